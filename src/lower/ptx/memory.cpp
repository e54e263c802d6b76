// PTX's loads, stores, atomics and fences. Its shared addresses are offsets within the segment; its global ones are
// the same as generic ones. Cache hints change no result and are dropped.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "lower/ptx/instruction.h"
#include "lower/ptx/translator.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;

ir::AddressSpace take_space(Instruction& in) {
  if (!in.take_any({"shared", "shared::cta"}).empty()) return ir::AddressSpace::Shared;
  return in.take("global") ? ir::AddressSpace::Global : ir::AddressSpace::Generic;
}

ir::Scope take_scope(Instruction& in) {
  const std::string_view scope = in.take_any({"cta", "gpu", "gl", "sys"});
  return scope == "cta" ? ir::Scope::Block : scope == "sys" ? ir::Scope::System : ir::Scope::Device;
}

void take_cache_hints(Instruction& in) {
  in.take_any({"ca", "cs", "lu", "wb", "wt"});
  in.take_with_prefix("L1::");
  in.take_with_prefix("L2::");
}

Value read_address(Instruction& in, size_t index, ir::AddressSpace space, unsigned extra_bytes = 0) {
  Emitter& ir = in.ir();
  const Operand& address = in.operand(index);
  if (address.kind != Operand::Kind::Address) in.fail("needs an address in brackets");
  const bool is_offset = space == ir::AddressSpace::Shared;
  const DataType type = is_offset ? kU32 : kU64;
  Value sum = in.read(address.elements[0], type);
  if (!is_offset) sum = ir.convert(Op::Bitcast, ir::Type::Ptr, sum);
  const Op add = is_offset ? Op::Add : Op::PointerAdd;
  for (size_t term = 1; term < address.elements.size(); ++term)
    sum = ir.binary(add, sum, in.read(address.elements[term], type));
  return extra_bytes == 0 ? sum : ir.binary(add, sum, ir.constant(type.held_as(), extra_bytes));
}

ir::Width width_of(DataType type) {
  if (type.bits >= 32) return ir::Width::Whole;
  if (type.bits == 16) return type.is_signed() ? ir::Width::Signed16 : ir::Width::Unsigned16;
  return type.is_signed() ? ir::Width::Signed8 : ir::Width::Unsigned8;
}

// What .relaxed, .acquire, .release or .acq_rel and a scope ask of an access.
struct Ordering {
  bool is_atomic = false;
  uint8_t flags = 0;
  uint64_t scope = 0;
};

Ordering take_ordering(Instruction& in) {
  const std::string_view order = in.take_any({"relaxed", "acquire", "release", "acq_rel"});
  Ordering ordering{.is_atomic = !order.empty(), .scope = static_cast<uint64_t>(take_scope(in))};
  if (order == "acquire" || order == "acq_rel") ordering.flags |= ir::kAcquire;
  if (order == "release" || order == "acq_rel") ordering.flags |= ir::kRelease;
  return ordering;
}

void load_or_store(Instruction& in) {
  Emitter& ir = in.ir();
  const bool is_store = in.opcode() == "st";
  const DataType type = in.take_type();
  const ir::AddressSpace space = take_space(in);
  const unsigned count = in.take("v2") ? 2 : in.take("v4") ? 4 : 1;
  take_cache_hints(in);
  in.take("weak");
  const Ordering ordering = take_ordering(in);
  // Programs poll with `asm volatile` and .cg, which passes by the first cache.
  const bool is_polling = in.take("cg") && in.is_volatile() && !is_store;
  const bool is_volatile = !in.take_any({"volatile", "cv"}).empty() || is_polling;
  in.take("nc");
  const Operand& data = in.operand(is_store ? 1 : 0);
  const std::span<const Operand> elements =
      data.kind == Operand::Kind::Vector ? std::span(data.elements) : std::span(&data, 1);
  if (elements.size() != count || type.is_predicate()) in.fail("has the wrong operands for its type");
  const unsigned bytes = type.bits / 8;
  SmallVector<Value, 4> loaded;
  for (unsigned index = 0; index < count; ++index) {
    const Value address = read_address(in, is_store ? 0 : 1, space, index * bytes);
    const ir::Access access = {common_alignment(count * bytes, index * bytes), width_of(type), space,
                               static_cast<uint8_t>(ordering.flags | (is_volatile ? ir::kVolatile : 0))};
    const uint64_t scope = ordering.is_atomic ? ordering.scope : 0;
    if (is_store) {
      const Op op = ordering.is_atomic ? Op::AtomicStore : Op::Store;
      ir.memory(op, ir::Type::Void, {address, in.read(elements[index], type)}, access, scope);
    } else {
      const Op op = ordering.is_atomic ? Op::AtomicLoad : Op::Load;
      loaded.push_back(ir.memory(op, type.held_as(), {address}, access, scope));
    }
  }
  for (size_t index = 0; index < loaded.size(); ++index) in.write(elements[index], loaded[index], type);
}

Op take_atomic_operation(Instruction& in, DataType type) {
  if (in.take("exch")) return Op::AtomicExchange;
  if (in.take("add")) return type.is_float() ? Op::AtomicFloatAdd : Op::AtomicAdd;
  if (type.is_float()) in.fail_unsupported();
  if (in.take("cas")) return Op::AtomicCompareExchange;
  if (in.take("and")) return Op::AtomicAnd;
  if (in.take("or")) return Op::AtomicOr;
  if (in.take("xor")) return Op::AtomicXor;
  if (in.take("inc")) return Op::AtomicIncrement;
  if (in.take("dec")) return Op::AtomicDecrement;
  if (in.take("min")) return type.is_signed() ? Op::AtomicSignedMinimum : Op::AtomicUnsignedMinimum;
  if (in.take("max")) return type.is_signed() ? Op::AtomicSignedMaximum : Op::AtomicUnsignedMaximum;
  in.fail_unsupported();
}

void atomic(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  if (type.bits < 32 || type.is_pair) in.fail_unsupported();
  const Op op = take_atomic_operation(in, type);
  const ir::AddressSpace space = take_space(in);
  const size_t first = in.opcode() == "atom" ? 1 : 0;
  const Value address = read_address(in, first, space);
  const Value operand = in.read(first + 1, type);
  const Value replacement = op == Op::AtomicCompareExchange ? in.read(first + 2, type) : Value{};
  const Ordering ordering = take_ordering(in);
  const ir::Access access = {.alignment = type.bits / 8, .space = space, .flags = ordering.flags};
  const Value old = ir.memory(op, type.held_as(), {address, operand}, access, ordering.scope);
  if (replacement) ir.function()[old].operands.push_back(replacement);
  if (first == 1) in.write(old, type);
}

void fence(Instruction& in) {
  in.take_any({"sc", "acq_rel"});
  in.ir().emit(Op::Fence, ir::Type::Void, {}, static_cast<uint64_t>(take_scope(in)));
}

void prefetch(Instruction& in) {
  take_space(in);
  in.take_with_prefix("L");
}

Value read_pointer(Instruction& in) { return in.ir().convert(Op::Bitcast, ir::Type::Ptr, in.read(1, kU64)); }

void convert_address(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const bool is_from_generic = in.take("to");
  const ir::AddressSpace space = take_space(in);
  if (space == ir::AddressSpace::Global) return in.write(in.read(1, type), type);
  if (space != ir::AddressSpace::Shared || !is_from_generic) in.fail_unsupported();
  in.write(resize(ir, ir.emit(Op::SegmentOffset, ir::Type::I32, {read_pointer(in)}), type, false), type);
}

void test_space(Instruction& in) {
  Emitter& ir = in.ir();
  const Value pointer = read_pointer(in);
  const Value is_shared =
      ir.emit(Op::IsInSpace, ir::Type::I1, {pointer}, static_cast<uint64_t>(ir::AddressSpace::Shared));
  const Value is_local =
      ir.emit(Op::IsInSpace, ir::Type::I1, {pointer}, static_cast<uint64_t>(ir::AddressSpace::Private));
  const std::string_view space = in.take_any({"shared", "local", "global"});
  if (space.empty()) in.fail_unsupported();
  in.write(space == "shared"  ? is_shared
           : space == "local" ? is_local
                              : ir.bitwise_not(ir.binary(Op::Or, is_shared, is_local)),
           kPredicate);
}

constexpr Rule kRules[] = {
    {"ld", load_or_store},   {"ldu", load_or_store},    {"st", load_or_store},    {"atom", atomic},
    {"red", atomic},         {"membar", fence},         {"fence", fence},         {"prefetch", prefetch},
    {"prefetchu", prefetch}, {"cvta", convert_address}, {"isspacep", test_space},
};

}  // namespace

std::span<const Rule> memory_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
