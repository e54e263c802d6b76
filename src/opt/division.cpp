// Expands integer division, for which the hardware has no instruction.
// By a constant: Granlund and Montgomery, "Division by Invariant Integers using Multiplication" (1994).
// Otherwise: a float reciprocal refined in fixed point, after Rodeheffer, "Software Integer Division" (2008).
// The divisor's part comes first and is pure, so that value numbering shares it and hoisting lifts it out of loops.
#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <tuple>

#include "ir/dominators.h"
#include "ir/queries.h"
#include "ir/value_facts.h"
#include "isa/opcode.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

__extension__ using Wide = unsigned __int128;

// Scaling by a little under a power of two keeps the estimate below the true reciprocal, whatever was rounded.
constexpr float kJustUnderOne = 1 - 0x1p-21F;

struct Division {
  Value quotient;
  Value remainder;
};

class Divider {
 public:
  explicit Divider(Builder& builder) : b_(builder) {}

  Division divide_unsigned(Value x, Value y, uint64_t largest_x) {
    if (const std::optional<uint64_t> divisor = constant_bits(b_.function(), y); divisor && *divisor != 0)
      return with_remainder(x, y, quotient_by_constant(x, *divisor, largest_x));
    if (b_.type_of(x) == Type::I64) return divide_wide(x, y);
    if (largest_x < 1U << 20) return with_remainder(x, y, small_quotient(x, y));
    const Value estimate = b_.convert(Op::FloatToUnsigned, Type::I32, scaled_reciprocal(to_float(y), 0x1p32F));
    // The refined reciprocal is under 2 too small, so the quotient is short by at most 2, or 1 if x is at most 2^31.
    return corrected(x, y, refined(estimate, y), largest_x <= 1U << 31 ? 1 : 2);
  }

  Division divide_signed(Value x, Value y, const Facts& x_facts, const Facts& y_facts) {
    const Type type = b_.type_of(x);
    if (y_facts.is_constant() && y_facts.signed_min > 1)
      return with_remainder(x, y, signed_quotient_by_constant(x, y_facts.signed_min));
    const Value x_sign = sign_of(x, x_facts);
    const Value y_sign = sign_of(y, y_facts);
    const uint64_t largest = std::max(-static_cast<uint64_t>(std::min<int64_t>(x_facts.signed_min, 0)),
                                      static_cast<uint64_t>(std::max<int64_t>(x_facts.signed_max, 0)));
    const Value x_magnitude = with_sign(x, x_sign);
    const Value y_magnitude =
        y_facts.is_constant() ? b_.constant(type, y_facts.signed_min < 0 ? -y_facts.unsigned_min : y_facts.unsigned_min)
                              : with_sign(y, y_sign);
    const Division magnitudes = divide_unsigned(x_magnitude, y_magnitude, largest);
    const Value quotient = with_sign(magnitudes.quotient, b_.binary(Op::Xor, x_sign, y_sign));
    return {quotient, with_sign(magnitudes.remainder, x_sign)};
  }

  // Most 64-bit divisions are of small numbers, and those take the 32-bit way, signed or not.
  template <typename DivideSlowly>
  Division with_fast_path(Value x, Value y, DivideSlowly divide_slowly) {
    const BlockId fast = b_.create_block();
    const BlockId slow = b_.create_block();
    const BlockId done = b_.create_block();
    const Value x_high = high_word(b_, x);
    b_.branch(b_.compare(Op::Equal, b_.binary(Op::Or, x_high, high_word(b_, y)), uint64_t{0}), fast, slow);
    b_.append_to(fast);
    const Value x_low = low_word(b_, x);
    const Division narrow = divide_unsigned(x_low, low_word(b_, y), UINT32_MAX);
    const Division quick{widened(b_, narrow.quotient), widened(b_, narrow.remainder)};
    b_.jump(done);
    b_.append_to(slow);
    const Division wide = divide_slowly();
    b_.jump(done);
    b_.append_to(done);
    return {b_.phi(done, Type::I64, {quick.quotient, wide.quotient}),
            b_.phi(done, Type::I64, {quick.remainder, wide.remainder})};
  }

 private:
  unsigned bits_of(Value value) const { return bit_count(b_.type_of(value)); }
  Value to_float(Value word) { return b_.convert(Op::UnsignedToFloat, Type::F32, word); }
  Value reciprocal(Value number) {
    return b_.emit(Op::Machine, Type::F32, {number}, static_cast<uint64_t>(isa::Op::v_rcp_iflag_f32));
  }
  Value scaled_reciprocal(Value number, float scale) {
    return b_.binary(Op::FloatMultiply, reciprocal(number), b_.f32(scale * kJustUnderOne));
  }
  Value fma(Value x, float factor, Value addend) {
    return b_.emit(Op::FusedMultiplyAdd, Type::F32, {x, b_.f32(factor), addend});
  }

  // All ones for a negative value, else zero.
  Value sign_of(Value value, const Facts& facts) {
    return facts.is_non_negative() ? b_.constant(b_.type_of(value), 0)
                                   : b_.binary(Op::ShiftRightArithmetic, value, bits_of(value) - 1);
  }
  Value with_sign(Value value, Value sign) { return b_.binary(Op::Subtract, b_.binary(Op::Xor, value, sign), sign); }

  Division with_remainder(Value x, Value y, Value quotient) {
    return {quotient, b_.binary(Op::Subtract, x, b_.binary(Op::Multiply, quotient, y))};
  }

  // (x + 1/2) / y is at least 1 / 2y from any integer, and below 2^20 the rounding errors are smaller than that.
  Value small_quotient(Value x, Value y) {
    const Value inverse = reciprocal(to_float(y));
    const Value centred = b_.binary(Op::FloatAdd, to_float(x), b_.f32(0.5F));
    return b_.binary(Op::And,
                     b_.convert(Op::FloatToUnsigned, Type::I32, b_.binary(Op::FloatMultiply, centred, inverse)),
                     low_bits(20));
  }

  // One step of Newton's method on z, an estimate from below of 2^bits / y.
  Value refined(Value z, Value y) {
    const Value error = b_.binary(Op::Multiply, b_.negate(y), z);
    return b_.binary(Op::Add, z, b_.binary(Op::UnsignedMultiplyHigh, z, error));
  }

  Division corrected(Value x, Value y, Value inverse, int steps) {
    Division result = with_remainder(x, y, b_.binary(Op::UnsignedMultiplyHigh, x, inverse));
    for (int step = 0; step < steps; ++step) {
      const Value is_short = b_.compare(Op::UnsignedLessEqual, y, result.remainder);
      const Value less = b_.binary(Op::Subtract, result.remainder, y);
      result.quotient = b_.select(is_short, b_.binary(Op::Add, result.quotient, 1), result.quotient);
      // Where nothing should be taken away the difference wraps, and the minimum ignores it.
      result.remainder = bits_of(x) == 32 ? b_.binary(Op::UnsignedMinimum, result.remainder, less)
                                          : b_.select(is_short, less, result.remainder);
    }
    return result;
  }

  Division divide_wide(Value x, Value y) {
    const Value y_high = to_float(high_word(b_, y));
    const Value estimate = scaled_reciprocal(fma(y_high, 0x1p32F, to_float(low_word(b_, y))), 0x1p64F);
    const Value high = b_.unary(Op::RoundToZero, b_.binary(Op::FloatMultiply, estimate, b_.f32(0x1p-32F)));
    const Value low = fma(high, -0x1p32F, estimate);
    const Value z =
        b_.emit(Op::Concatenate, Type::I64,
                {b_.convert(Op::FloatToUnsigned, Type::I32, low), b_.convert(Op::FloatToUnsigned, Type::I32, high)});
    return corrected(x, y, refined(refined(z, y), y), 2);
  }

  // With m = ceil(2^s / d), x * m >> s is x / d for every x whose x * (m * d - 2^s) is below 2^s.
  static std::optional<Wide> multiplier_for(uint64_t divisor, unsigned shift, uint64_t largest_x) {
    const Wide power = Wide{1} << shift;
    const Wide multiplier = (power + divisor - 1) / divisor;
    return (multiplier * divisor - power) * largest_x < power ? std::optional(multiplier) : std::nullopt;
  }

  Value quotient_by_constant(Value x, uint64_t divisor, uint64_t largest_x) {
    const unsigned bits = bits_of(x);
    const unsigned divisor_log2 = std::bit_width(divisor) - 1;
    if (std::has_single_bit(divisor)) return b_.binary(Op::ShiftRightLogical, x, divisor_log2);
    for (unsigned shift = 1; shift <= bits + divisor_log2; ++shift) {
      const std::optional<Wide> multiplier = multiplier_for(divisor, shift, largest_x);
      if (!multiplier) continue;
      const auto factor = static_cast<uint64_t>(*multiplier);
      if (shift >= bits)
        return b_.binary(Op::ShiftRightLogical, b_.binary(Op::UnsignedMultiplyHigh, x, factor), shift - bits);
      if (*multiplier * largest_x <= low_bits(bits))
        return b_.binary(Op::ShiftRightLogical, b_.binary(Op::Multiply, x, factor), shift);
    }
    if (divisor % 2 == 0)
      return quotient_by_constant(b_.binary(Op::ShiftRightLogical, x, 1), divisor / 2, largest_x / 2);
    // The multiplier needs one bit more than a register has; its top bit is added separately.
    const Wide excess = (Wide{2} << divisor_log2) - divisor;
    const Value partial = b_.binary(Op::UnsignedMultiplyHigh, x, static_cast<uint64_t>((excess << bits) / divisor + 1));
    const Value half_rest = b_.binary(Op::ShiftRightLogical, b_.binary(Op::Subtract, x, partial), 1);
    return b_.binary(Op::ShiftRightLogical, b_.binary(Op::Add, half_rest, partial), divisor_log2);
  }

  Value signed_quotient_by_constant(Value x, uint64_t divisor) {
    const unsigned bits = bits_of(x);
    if (std::has_single_bit(divisor)) {
      const unsigned shift = std::countr_zero(divisor);
      const Value sign = shift == 1 ? x : b_.binary(Op::ShiftRightArithmetic, x, bits - 1);
      const Value bias = b_.binary(Op::ShiftRightLogical, sign, bits - shift);
      return b_.binary(Op::ShiftRightArithmetic, b_.binary(Op::Add, x, bias, kNoSignedWrap), shift);
    }
    unsigned shift = bits;
    while (!multiplier_for(divisor, shift, uint64_t{1} << (bits - 1))) ++shift;
    const auto factor = static_cast<uint64_t>(*multiplier_for(divisor, shift, 0));
    Value product = b_.binary(Op::SignedMultiplyHigh, x, factor);
    if (sign_extend(factor, bits) < 0) product = b_.binary(Op::Add, product, x);
    const Value floor = b_.binary(Op::ShiftRightArithmetic, product, shift - bits);
    return b_.binary(Op::Add, floor, b_.binary(Op::ShiftRightLogical, x, bits - 1));
  }

  Builder& b_;
};

}  // namespace

bool expand_division(Function& function, const Context& context) {
  auto is_wanted = [](const Instruction& instruction) { return is_division(instruction.op); };
  if (!contains(function, is_wanted)) return false;
  const ValueFacts& facts = context.analyses.facts();
  const Dominators& dominators = context.analyses.dominators();
  // Value numbering cannot share what has branches in it, so a quotient and its remainder are paired here.
  std::map<std::tuple<Value, Value, bool>, std::pair<BlockId, Division>> done;
  return expand_instructions(function, is_wanted, [&](Builder& builder, Value, const Instruction& instruction) {
    const bool is_signed = instruction.op == Op::SignedDivide || instruction.op == Op::SignedRemainder;
    const Value x = instruction.operands[0];
    const Value y = instruction.operands[1];
    auto& [block, division] = done[{x, y, is_signed}];
    if (!division.quotient || !dominators.dominates(block, instruction.block)) {
      Divider divider(builder);
      auto divide = [&] {
        return is_signed ? divider.divide_signed(x, y, facts[x], facts[y])
                         : divider.divide_unsigned(x, y, facts[x].unsigned_max);
      };
      const bool has_fast_path = instruction.type == Type::I64 && function[y].op != Op::Constant;
      block = instruction.block;
      division = has_fast_path ? divider.with_fast_path(x, y, divide) : divide();
    }
    return instruction.op == Op::SignedDivide || instruction.op == Op::UnsignedDivide ? division.quotient
                                                                                      : division.remainder;
  });
}

}  // namespace wavecc::opt
