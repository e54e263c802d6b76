// The addresses of symbols, and the split of an access's address into registers and an offset.
#include "isa/legality.h"
#include "isel/selector.h"
#include "machine/kernel_arguments.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::AddressSpace;
using ir::Op;
using machine::constant;
using M = isa::Op;

Words Selector::symbol_address(const ir::Instruction& leaf) {
  const auto index = static_cast<uint32_t>(leaf.immediate);
  const bool is_function = leaf.op == Op::FunctionAddress;
  if (!is_function && module_.globals[index].space == AddressSpace::Shared) {
    // A function that is kept only for its address may name a variable that no kernel has.
    const auto& offsets = layout_.shared(function_).offsets;
    WAVECC_ASSERT(offsets.contains(index) || !function_.is_kernel);
    return {constant(offsets.contains(index) ? offsets.at(index) : 0), aperture(AddressSpace::Shared)};
  }
  const uint32_t reference = is_function ? layout_.reference_to_function(index) : layout_.reference_to_global(index);
  auto make = [&] {
    return out_.append({.kind = machine::Kind::Address, .dst = {out_.sgprs(2)}, .reference = reference}).dst[0];
  };
  // Nothing survives a call in a register, so a callee's address is not worth keeping.
  return words_of(is_function ? make() : out_.reuse(kSymbolAddress, {constant(reference)}, OperandKind::Scalar, make));
}

// The high word of the generic addresses that lie in shared or private memory.
Operand Selector::aperture(AddressSpace space) {
  const unsigned source = space == AddressSpace::Shared ? isa::kSharedBase : isa::kPrivateBase;
  return out_.reuse(kAperture, {constant(source)}, OperandKind::Scalar, [&] {
    if (target_.family->has_aperture_registers) return out_.salu(M::s_mov_b64, machine::named(source, 2)).word(1);
    const uint32_t offset = space == AddressSpace::Shared ? machine::kHiddenSharedBase : machine::kHiddenPrivateBase;
    return out_
        .append({.flags = machine::kUnchanging,
                 .op = M::s_load_b32,
                 .dst = {out_.sgprs()},
                 .src = {machine::named(machine::kHiddenArguments, 2)},
                 .offset = static_cast<int32_t>(offset)})
        .dst[0];
  });
}

// A kernel's frame starts at 0.
Operand Selector::frame_offset(uint32_t slot) {
  const Operand offset = constant(frame_.offsets[slot]);
  if (function_.is_kernel) return offset;
  return out_.reuse(kFrameAddress, {offset}, OperandKind::Scalar,
                    [&] { return out_.salu(M::s_add_i32, machine::named(machine::kFramePointer), offset); });
}

// Peels constant terms off a pointer or a segment offset. Gives no value if nothing else is left.
Value Selector::without_constants(Value address, int64_t& constant) {
  while (const ir::Instruction* sum = match(address, Op::PointerAdd)) {
    const std::optional<uint64_t> bytes = constant_of(sum->operands[1]);
    if (!bytes) return address;
    constant = static_cast<int64_t>(constant + *bytes);
    address = sum->operands[0];
  }
  if (function_[address].type != ir::Type::I32) return address;
  while (!word(address).is_constant()) {
    const ir::Instruction* sum = match(address, Op::Add);
    const unsigned side = sum != nullptr && word(sum->operands[0]).is_constant() ? 0 : 1;
    if (sum == nullptr || !word(sum->operands[side]).is_constant()) return address;
    constant += static_cast<int32_t>(word(sum->operands[side]).value);
    address = sum->operands[1 - side];
  }
  constant += static_cast<int32_t>(word(address).value);
  return {};
}

Words Selector::reused_sum(const Words& left, const Words& right) {
  const OperandKind file = has_vector(left) || has_vector(right) ? OperandKind::Vector : OperandKind::Scalar;
  return words_of(out_.reuse(kWideSum, {left[0], left[1], right[0], right[1]}, file,
                             [&] { return out_.in_registers(file, add_wide(left, right)); }));
}

Words Selector::plus_constant(const Words& base, int64_t bytes) {
  return bytes == 0 ? base : reused_sum(base, constant_words(bytes));
}

// A scalar base with a 32-bit offset in a VGPR is the cheapest form, but that offset is unsigned.
Address Selector::global_address(Value pointer, M op) {
  if (!isa::is_available(op, target_)) return {out_.in_registers(OperandKind::Vector, words(pointer)), {}, 0};
  int64_t bytes = 0;
  const Value base = without_constants(pointer, bytes);
  const isa::OffsetRange range = isa::offset_range(op, target_);
  const int64_t offset = range.contains(bytes) ? bytes : bytes & range.max;
  const int64_t rest = bytes - offset;
  auto with_scalar_base = [&](const Words& scalar, Operand lane_offset) {
    const Operand scalar_base = out_.in_registers(OperandKind::Scalar, plus_constant(scalar, rest));
    return Address{out_.in_vgpr(lane_offset), scalar_base, static_cast<int32_t>(offset)};
  };
  if (is_scalar(base)) return with_scalar_base(words(base), constant(0));

  auto is_lane_offset = [&](const ir::Instruction* sum) {
    return sum != nullptr && is_scalar(sum->operands[0]) && facts_[sum->operands[1]].fits_unsigned(32);
  };
  const ir::Instruction* sum = match(base, Op::PointerAdd);
  if (is_lane_offset(sum)) return with_scalar_base(words(sum->operands[0]), word(sum->operands[1]));
  if (sum != nullptr && is_scalar(sum->operands[1])) {
    const ir::Instruction* inner = match(sum->operands[0], Op::PointerAdd);
    if (is_lane_offset(inner)) {
      const Words scalar = words(inner->operands[0]);
      return with_scalar_base(reused_sum(scalar, words(sum->operands[1])), word(inner->operands[1]));
    }
  }
  return {out_.in_registers(OperandKind::Vector, plus_constant(words(base), rest)), {}, static_cast<int32_t>(offset)};
}

// The sum wraps at 32 bits, so the register part may be negative.
Address Selector::shared_address(Value offset, unsigned displacement) {
  int64_t bytes = displacement;
  const Value base = without_constants(offset, bytes);
  if (bytes < 0 || bytes > UINT16_MAX) return {out_.in_vgpr(word(offset)), {}, static_cast<int32_t>(displacement)};
  return {out_.in_vgpr(base ? word(base) : constant(0)), {}, static_cast<int32_t>(bytes)};
}

// Here it does not: the register part must be a valid offset by itself.
Address Selector::scratch_address(Value offset, M op, unsigned displacement) {
  int64_t bytes = displacement;
  Value base = without_constants(offset, bytes);
  const ir::Instruction* segment = base ? match(base, Op::SegmentOffset) : nullptr;
  const bool is_in_frame = segment != nullptr && function_[segment->operands[0]].op == Op::StackAddress;
  if (is_in_frame) bytes += frame_.offsets[function_[segment->operands[0]].immediate];
  const bool fits = bytes >= 0 && isa::offset_range(op, target_).contains(bytes);
  if (fits && (is_in_frame || (!base && function_.is_kernel))) {
    return {{}, machine::named(machine::kFramePointer), static_cast<int32_t>(bytes)};
  }
  if (!fits || !base || !facts_[base].is_non_negative()) {
    base = offset;
    bytes = displacement;
  }
  // A buffer's scalar offset counts the bytes of a whole wave.
  if (word(base).is_vector() || machine::has_scratch_resource(target_))
    return {out_.in_vgpr(word(base)), {}, static_cast<int32_t>(bytes)};
  return {{}, out_.in_sgpr(word(base)), static_cast<int32_t>(bytes)};
}

// A flat access chooses its memory before it adds its offset, so none is folded into it.
Address Selector::address_of(const ir::Instruction& access, M op, unsigned displacement) {
  const Value address = access.operands[0];
  const bool is_segment = access.space == AddressSpace::Shared || access.space == AddressSpace::Private;
  WAVECC_ASSERT(is_segment == (function_[address].type == ir::Type::I32));
  switch (access.space) {
    case AddressSpace::Generic:
      return {out_.in_registers(OperandKind::Vector, plus_constant(words(address), displacement)), {}, 0};
    case AddressSpace::Shared:
      return shared_address(address, displacement);
    case AddressSpace::Private:
      return scratch_address(address, op, displacement);
    default:
      WAVECC_ASSERT(displacement == 0);
      return global_address(address, op);
  }
}

}  // namespace wavecc::isel
