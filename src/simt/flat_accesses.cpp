#include "simt/flat_accesses.h"

#include <algorithm>
#include <vector>

#include "ir/call_graph.h"
#include "ir/queries.h"
#include "opt/atomics.h"
#include "simt/writer.h"

namespace wavecc::simt {

using ir::AddressSpace;
using ir::Instruction;
using ir::Op;
using ir::Value;

namespace {

Value write_is_private(Writer& out, Value pointer) {
  return out.emit(Op::IsInSpace, ir::Type::I1, {pointer}, static_cast<uint64_t>(AddressSpace::Private));
}

bool is_flat_update(const Instruction& access) {
  return ir::has_property(access.op, ir::kAtomic) && access.op != Op::AtomicLoad && access.op != Op::AtomicStore &&
         access.space == AddressSpace::Generic;
}

// Accesses that are known to be private have only their offset by now.
bool makes_private_pointer(const ir::Function& function) {
  return contains(function, [&](const Instruction& user) {
    if (user.op == Op::Aperture) return static_cast<AddressSpace>(user.immediate) == AddressSpace::Private;
    return user.op != Op::SegmentOffset &&
           std::ranges::any_of(user.operands, [&](Value operand) { return function[operand].op == Op::StackAddress; });
  });
}

Value write_guarded_update(Writer& out, Value /*value*/, const Instruction& atomic) {
  const auto update_own = [&] {
    Instruction own = atomic;
    own.space = AddressSpace::Private;
    own.operands[0] = out.convert(Op::SegmentOffset, ir::Type::I32, atomic.operands[0]);
    return opt::write_private_atomic(out, own);
  };
  return out.either(write_is_private(out, atomic.operands[0]), update_own, [&] { return out.insert(atomic); });
}

}  // namespace

void keep_atomics_from_scratch(ir::Module& module) {
  const auto has_flat_update = [](const ir::Function& function) { return contains(function, is_flat_update); };
  if (std::ranges::none_of(module.functions, has_flat_update)) return;
  const ir::CallGraph calls(module);
  std::vector<bool> makes_pointer;
  makes_pointer.reserve(module.functions.size());
  for (const ir::Function& function : module.functions) makes_pointer.push_back(makes_private_pointer(function));
  std::vector<bool> may_see_pointer(module.functions.size());
  for (uint32_t kernel = 0; kernel < module.functions.size(); ++kernel) {
    if (!module.functions[kernel].is_kernel) continue;
    const std::vector<uint32_t> reached = calls.reachable_from(kernel);
    if (std::ranges::none_of(reached, [&](uint32_t index) { return makes_pointer[index]; })) continue;
    for (const uint32_t index : reached) may_see_pointer[index] = true;
  }
  for (uint32_t index = 0; index < module.functions.size(); ++index)
    if (may_see_pointer[index]) expand_in_order(module.functions[index], is_flat_update, write_guarded_update);
}

void keep_wide_accesses_from_scratch(ir::Function& function) {
  const auto is_wanted = [&](const Instruction& access) {
    const bool is_whole = access.op == Op::AtomicLoad || access.op == Op::AtomicStore ||
                          ((access.op == Op::Load || access.op == Op::Store) && access.has(ir::kVolatile));
    return is_whole && access.space == AddressSpace::Generic && access.width == ir::Width::Whole &&
           ir::word_count(ir::accessed_type(function, access)) > 1;
  };
  expand_in_order(function, is_wanted, [](Writer& out, Value, const Instruction& access) {
    const Value pointer = access.operands[0];
    const Value is_own = write_is_private(out, pointer);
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
