// Floating-point operations, conversions, and the instructions that the device library names directly.
#include <algorithm>

#include "ir/queries.h"
#include "isel/exact_float.h"
#include "isel/select.h"
#include "isel/selector.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::isel {

using ir::Op;
using ir::Type;
using machine::constant;
using M = isa::Op;

namespace {

struct FloatOp {
  Op op;
  M single;
  M twice;  // for doubles
  M half = M::none;
};

constexpr FloatOp kFloatOps[] = {
    {Op::FloatAdd, M::v_add_f32, M::v_add_f64, M::v_add_f16},
    {Op::FloatSubtract, M::v_add_f32, M::v_add_f64, M::v_add_f16},
    {Op::FloatMultiply, M::v_mul_f32, M::v_mul_f64, M::v_mul_f16},
    {Op::FusedMultiplyAdd, M::v_fma_f32, M::v_fma_f64, M::v_fma_f16},
    {Op::FloatMinimum, M::v_min_f32, M::v_min_f64},
    {Op::FloatMaximum, M::v_max_f32, M::v_max_f64},
    {Op::Floor, M::v_floor_f32, M::v_floor_f64},
    {Op::Ceiling, M::v_ceil_f32, M::v_ceil_f64},
    {Op::RoundToZero, M::v_trunc_f32, M::v_trunc_f64},
    {Op::RoundToEven, M::v_rndne_f32, M::v_rndne_f64},
};

isa::Type operand_type(Type type) {
  return type == Type::F64 ? isa::Type::F64 : type == Type::F32 ? isa::Type::F32 : isa::Type::F16;
}

bool is_nan(const ir::Instruction& number) {
  if (number.type == Type::F32) return (number.immediate & INT32_MAX) > 0x7f800000;
  return (number.immediate & INT64_MAX) > 0x7ff0000000000000;
}

}  // namespace

Source Selector::float_source(Value value) {
  Source source;
  while (true) {
    const ir::Instruction* negation = match(value, Op::FloatNegate);
    const ir::Instruction* magnitude = match(value, Op::FloatAbsolute);
    if (negation == nullptr && magnitude == nullptr) break;
    if (negation != nullptr && !source.abs) source.neg = !source.neg;
    source.abs |= magnitude != nullptr;
    value = function_[value].operands[0];
  }
  source.operand = out_.source(words(value), operand_type(function_[value].type));
  return source;
}

bool Selector::is_never_signalling(Value value, unsigned depth) const {
  const ir::Instruction& instruction = function_[value];
  switch (instruction.op) {
    case Op::Constant:
      return !is_nan(instruction);
    case Op::Bitcast: {  // a float passes through a shuffle as an integer
      const ir::Instruction& shuffle = function_[instruction.operands[0]];
      if (shuffle.op != Op::Shuffle || function_[shuffle.operands[0]].op != Op::Bitcast) return false;
      return is_never_signalling(function_[shuffle.operands[0]].operands[0], depth);
    }
    case Op::Phi:
    case Op::Select:
    case Op::FloatNegate:
    case Op::FloatAbsolute:
      return depth != 0 && instruction.operands.size() <= 3 &&
             std::all_of(instruction.operands.begin() + (instruction.op == Op::Select ? 1 : 0),
                         instruction.operands.end(),
                         [&](Value operand) { return is_never_signalling(operand, depth - 1); });
    default:
      return (instruction.op >= Op::FloatAdd && instruction.op <= Op::RoundToEven) ||
             (instruction.op >= Op::FloatConvert && instruction.op <= Op::UnsignedToFloat);
  }
}

// v_min and v_max ignore a quiet NaN, as CUDA's do, but pass a signalling one on.
Source Selector::quiet_source(Value value) {
  constexpr unsigned kMaxSearchDepth = 3;
  Source source = float_source(value);
  if (is_never_signalling(value, kMaxSearchDepth)) return source;
  const Operand number = source.operand;
  source.operand = out_.reuse(kQuieted, words_of(number), OperandKind::Vector, [&] {
    return out_.valu(number.count == 2 ? M::v_max_f64 : M::v_max_f32, {number, number});
  });
  return source;
}

// v_fma_mix_f32 converts any of its sources from either half of a register: op_sel_hi says which sources are halves,
// and op_sel which half. It saves nothing if a conversion has other uses, and unlike v_fma_f32 it is never dual-issued.
Operand Selector::fuse_mixed_precision(const ir::Instruction& fma) {
  auto half_in = [&](Value operand) {
    const ir::Instruction* conversion = foldable(operand, Op::FloatConvert);
    const ir::Instruction* bits = conversion != nullptr ? match(conversion->operands[0], Op::HalfFromBits) : nullptr;
    return bits != nullptr && !constant_of(bits->operands[0]) ? bits->operands[0] : Value{};
  };
  const bool has_constant =
      std::ranges::any_of(fma.operands, [&](Value operand) { return constant_of(operand).has_value(); });
  if (!isa::is_available(M::v_fma_mix_f32, target_) || has_constant ||
      std::ranges::none_of(fma.operands, [&](Value operand) { return static_cast<bool>(half_in(operand)); }))
    return {};
  Sources sources;
  uint8_t halves = 0;
  uint8_t high_halves = 0;
  for (size_t slot = 0; slot < fma.operands.size(); ++slot) {
    const Value bits = half_in(fma.operands[slot]);
    const ir::Instruction* shift = bits ? match(bits, Op::ShiftRightLogical) : nullptr;
    const bool is_high = shift != nullptr && constant_of(shift->operands[1]) == 16U;
    sources.push_back(word(is_high ? shift->operands[0] : bits ? bits : fma.operands[slot]));
    halves |= (bits ? 1 : 0) << slot;
    high_halves |= (is_high ? 1 : 0) << slot;
  }
  machine::Instruction& mixed = out_.valu_to(out_.vgprs(), M::v_fma_mix_f32, sources);
  mixed.op_sel_hi = halves;
  mixed.op_sel = high_halves;
  return mixed.dst[0];
}

Words Selector::select_float(const ir::Instruction& instruction) {
  const Op op = instruction.op;
  const Value first = instruction.operands[0];
  const bool is_double = instruction.type == Type::F64;
  const bool is_rough = !is_double && instruction.has(ir::kApproximate);
  if (op == Op::FloatNegate || op == Op::FloatAbsolute) {
    Words result = words(first);
    const uint32_t sign = 1U << (ir::bit_count(instruction.type) - 1) % 32;
    result.back() = op == Op::FloatNegate ? bitwise(Op::Xor, result.back(), constant(sign))
                                          : bitwise(Op::And, result.back(), constant(sign - 1));
    return result;
  }
  if (op == Op::SquareRoot) {
    if (is_rough) return {out_.valu(M::v_sqrt_f32, {float_source(first)})};
    const Operand value = out_.in_registers(OperandKind::Vector, words(first));
    return words_of(is_double ? square_root_f64(out_, value)
                              : square_root_f32(out_, value, module_.flush_f32_denormals));
  }
  if (op == Op::FusedMultiplyAdd && instruction.type == Type::F32) {
    if (const Operand mixed = fuse_mixed_precision(instruction); !mixed.is_none()) return {mixed};
  }

  Sources sources;
  const bool needs_quiet = op == Op::FloatMinimum || op == Op::FloatMaximum;
  for (const Value operand : instruction.operands)
    sources.push_back(needs_quiet ? quiet_source(operand) : float_source(operand));
  if (op == Op::FloatDivide) {
    if (is_double) return words_of(divide_f64(out_, sources[0], sources[1]));
    if (!is_rough) return {divide_f32(out_, sources[0], sources[1], module_.flush_f32_denormals)};
    const Operand reciprocal = out_.valu(M::v_rcp_f32, {sources[1]});
    constexpr uint64_t kOne = 0x3f800000;
    return {constant_of(first) == kOne ? reciprocal : out_.valu(M::v_mul_f32, {sources[0], reciprocal})};
  }
  if (op == Op::FloatSubtract) sources[1] = -sources[1];
  const FloatOp* row = std::ranges::find(kFloatOps, op, &FloatOp::op);
  WAVECC_ASSERT(row != std::end(kFloatOps));
  M chosen = is_double ? row->twice : instruction.type == Type::F32 ? row->single : row->half;
  // A subtraction needs no modifier, so it keeps the short encoding.
  if (chosen == M::v_add_f32 && sources[0].neg != sources[1].neg) {
    if (sources[0].neg) std::swap(sources[0], sources[1]);
    sources[1].neg = false;
    chosen = M::v_sub_f32;
  }
  return words_of(out_.valu(chosen, sources));
}

// These conversions pick the byte out of a word by themselves.
Operand Selector::convert_byte(Value byte) {
  constexpr M kByByte[] = {M::v_cvt_f32_ubyte0, M::v_cvt_f32_ubyte1, M::v_cvt_f32_ubyte2, M::v_cvt_f32_ubyte3};
  const ir::Instruction* masked = match(byte, Op::And);
  if (masked != nullptr && constant_of(masked->operands[1]) == uint64_t{UINT8_MAX}) byte = masked->operands[0];
  const ir::Instruction* shifted = match(byte, Op::ShiftRightLogical);
  const uint64_t bits = shifted != nullptr ? constant_of(shifted->operands[1]).value_or(0) % 32 : 0;
  if (bits == 0 || bits % 8 != 0) return out_.valu(kByByte[0], {word(byte)});
  return out_.valu(kByByte[bits / 8], {word(shifted->operands[0])});
}

Words Selector::select_conversion(Value value) {
  const ir::Instruction& instruction = function_[value];
  const Value operand = instruction.operands[0];
  WAVECC_ASSERT(instruction.type != Type::I64 && function_[operand].type != Type::I64);
  const bool to_double = instruction.type == Type::F64;
  const bool from_double = function_[operand].type == Type::F64;
  if (instruction.type == Type::F32 && function_[operand].type == Type::I32 && facts_[operand].fits_unsigned(8))
    return {convert_byte(operand)};
  switch (instruction.op) {
    case Op::FloatConvert:
      if (!to_double && !from_double)
        return {
            out_.valu(instruction.type == Type::F16 ? M::v_cvt_f16_f32 : M::v_cvt_f32_f16, {float_source(operand)})};
      return words_of(out_.valu(to_double ? M::v_cvt_f64_f32 : M::v_cvt_f32_f64, {float_source(operand)}));
    case Op::SignedToFloat:
      return words_of(out_.valu(to_double ? M::v_cvt_f64_i32 : M::v_cvt_f32_i32, {word(operand)}));
    case Op::UnsignedToFloat:
      return words_of(out_.valu(to_double ? M::v_cvt_f64_u32 : M::v_cvt_f32_u32, {word(operand)}));
    default: {
      const M to_signed = from_double ? M::v_cvt_i32_f64 : M::v_cvt_i32_f32;
      const M to_unsigned = from_double ? M::v_cvt_u32_f64 : M::v_cvt_u32_f32;
      const Operand result =
          out_.valu(instruction.op == Op::FloatToSigned ? to_signed : to_unsigned, {float_source(operand)});
      return {plan_.is_divergent(value, block_) ? result : out_.in_sgpr(result)};
    }
  }
}

Words Selector::select_machine(Value value) {
  const ir::Instruction& instruction = function_[value];
  const auto op = static_cast<M>(instruction.immediate);
  const isa::OpInfo& info = isa::info(op);
  auto require = [&](bool holds) {
    if (holds) return;
    throw InputError(formatted("'{}' cannot be used in this way on {}", info.name, target_.name), instruction.location);
  };
  require(info.is_valu() && can_select(op, target_) &&
          !info.has(isa::kReadsDestination | isa::kReadsVcc | isa::kWritesExec | isa::kCrossLane | isa::kMatrix));
  require(instruction.operands.size() == static_cast<size_t>(std::ranges::find(info.src, isa::Type::None) - info.src));

  Sources sources;
  for (size_t slot = 0; slot < instruction.operands.size(); ++slot) {
    const Value operand = instruction.operands[slot];
    const Type type = function_[operand].type;
    require(type == Type::I1 ? info.src[slot] == isa::Type::Mask
                             : ir::word_count(type) == isa::dwords_of(info.src[slot], target_));
    if (type == Type::I1) {
      sources.push_back(mask(operand));
    } else if (ir::is_float(type) && info.src[slot] == operand_type(type) && info.format != isa::Format::VOP3P) {
      sources.push_back(float_source(operand));
    } else {
      sources.push_back(out_.source(words(operand), info.src[slot]));
    }
  }
  // Whole turns make no difference, and taking them off is exact.
  if (target_.family->sine_has_short_range && (op == M::v_sin_f32 || op == M::v_cos_f32))
    sources[0] = out_.valu(M::v_sub_f32, {sources[0], out_.valu(M::v_rndne_f32, sources)});
  const Operand result = out_.valu(op, sources);
  require(instruction.type == Type::I1 ? info.dst[0] == isa::Type::Mask
                                       : ir::word_count(instruction.type) == result.count);
  if (instruction.type == Type::I1) return {result};
  if (!isa::is_16_bit(info.dst[0])) return words_of(result);
  return {bitwise(Op::And, result, constant(0xffff))};
}

}  // namespace wavecc::isel
