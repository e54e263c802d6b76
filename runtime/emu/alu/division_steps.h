// The three instructions that frame a correctly rounded division, for float and double. Each works out all its cases
// and then chooses, so that loops over lanes vectorise.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "runtime/emu/numerics.h"

namespace wavecc::emu {

template <typename Float>
struct DivisionRanges {
  static constexpr bool kSingle = std::is_same_v<Float, float>;
  static constexpr int kMantissaBits = std::numeric_limits<Float>::digits - 1;
  static constexpr int kBias = std::numeric_limits<Float>::max_exponent - 1;
  // Division scales by this when the quotient's exponent reaches kLargeQuotient, or is denormal.
  static constexpr Float kScale = kSingle ? 0x1p64 : 0x1p128;
  static constexpr int kLargeQuotient = kSingle ? 96 : 768;
  static constexpr int kTinyNumerator = kSingle ? 23 : 53;
};

// Moves the operands to where no step of the division over- or underflows. The flag says that only one of them moved,
// so that the quotient must be moved back. A later case overrides an earlier one.
template <typename Float>
Flagged<Float> divide_scale(Float value, Float denominator, Float numerator) {
  using R = DivisionRanges<Float>;
  constexpr Float kSmallestNormal = std::numeric_limits<Float>::min();
  // Truths are numbers here, since g++ does not vectorise logic on the bools of different comparisons.
  const int has_tiny_quotient = std::fabs(numerator) / kSmallestNormal < std::fabs(denominator);
  const int has_huge_quotient = biased_exponent(numerator) - biased_exponent(denominator) >= R::kLargeQuotient;
  const int has_normal_denominator = biased_exponent(denominator) != 0;
  const int has_no_zero = static_cast<int>(numerator != 0) & static_cast<int>(denominator != 0);
  Float factor = biased_exponent(numerator) <= R::kTinyNumerator ? R::kScale : 1;
  const Float if_numerator = value == numerator ? R::kScale : 1;
  const Float if_denominator = value == denominator ? R::kScale : 1;
  factor = has_tiny_quotient != 0 ? if_numerator : factor;
  const Float if_tiny_reciprocal = 1 / (has_tiny_quotient != 0 ? if_denominator : R::kScale);
  factor = std::fabs(denominator) > 1 / kSmallestNormal ? if_tiny_reciprocal : factor;
  factor = has_normal_denominator != 0 ? factor : R::kScale;
  factor = has_huge_quotient != 0 ? if_denominator : factor;
  const Float result = has_no_zero != 0 ? value * factor : std::numeric_limits<Float>::quiet_NaN();
  return {result, (((has_tiny_quotient & has_normal_denominator) | has_huge_quotient) & has_no_zero) != 0};
}

template <typename Float>
Float divide_fused(Float a, Float b, Float c, bool is_scaled) {
  using R = DivisionRanges<Float>;
  constexpr Float kMidway = std::numeric_limits<Float>::denorm_min() * R::kScale / 2;
  const Float sum = std::fma(a, b, c);
  // Hardware rounds once. Rounding twice differs only when the first lands midway between two denormals.
  const Float error = std::fma(a, b, c - sum);
  const Float nudged = error != 0 ? sum + std::copysign(kMidway, error) : sum;
  const Float down = (std::fabs(sum - sum / R::kScale * R::kScale) == kMidway ? nudged : sum) / R::kScale;
  const Float moved_back = biased_exponent(c) >= R::kBias ? sum * R::kScale : down;
  return is_scaled ? moved_back : sum;
}

template <typename Float>
Float divide_fixup(Float quotient, Float denominator, Float numerator) {
  using R = DivisionRanges<Float>;
  constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
  const Float top = std::fabs(numerator);
  const Float bottom = std::fabs(denominator);
  Float result = std::isnan(quotient) ? kInfinity : std::fabs(quotient);
  if (biased_exponent(top) - biased_exponent(bottom) < -(R::kBias + R::kMantissaBits)) result = 0;
  if (bottom == kInfinity || top == 0) result = 0;
  if (bottom == 0 || top == kInfinity) result = kInfinity;
  result = std::copysign(result, std::bit_cast<Float>(bits_of(numerator) ^ bits_of(denominator)));
  if (top == bottom && (top == 0 || top == kInfinity)) result = -std::numeric_limits<Float>::quiet_NaN();
  if (std::isnan(denominator)) result = quieted(denominator);
  return std::isnan(numerator) ? quieted(numerator) : result;
}

}  // namespace wavecc::emu
