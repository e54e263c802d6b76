#include "simt/flat_accesses.h"

#include "ir/queries.h"
#include "simt/writer.h"

namespace wavecc::simt {

using ir::AddressSpace;
using ir::Instruction;
using ir::Op;
using ir::Value;

void keep_wide_accesses_from_scratch(ir::Function& function) {
  const auto is_wanted = [&](const Instruction& access) {
    const bool is_whole = access.op == Op::AtomicLoad || access.op == Op::AtomicStore ||
                          ((access.op == Op::Load || access.op == Op::Store) && access.has(ir::kVolatile));
    return is_whole && access.space == AddressSpace::Generic && access.width == ir::Width::Whole &&
           ir::word_count(ir::accessed_type(function, access)) > 1;
  };
  expand_in_order(function, is_wanted, [](Writer& out, Value, const Instruction& access) {
    const Value pointer = access.operands[0];
    const Value is_own = out.emit(Op::IsInSpace, ir::Type::I1, {pointer}, static_cast<uint64_t>(AddressSpace::Private));
    const auto access_own = [&] {
      const Value offset = out.convert(Op::SegmentOffset, ir::Type::I32, pointer);
      const ir::Access own = {.alignment = 1U << access.alignment_log2, .space = AddressSpace::Private};
      if (access.type != ir::Type::Void) return out.load(access.type, offset, own);
      out.store(offset, access.operands[1], own);
      return Value{};
    };
    if (access.type != ir::Type::Void) return out.either(is_own, access_own, [&] { return out.insert(access); });
    out.when(is_own, access_own);
    out.when(out.binary(Op::Xor, is_own, out.boolean(true)), [&] { out.insert(access); });
    return Value{};
  });
}

}  // namespace wavecc::simt
