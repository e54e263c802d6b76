// The longer floating-point routines.
#include "runtime/emu/numerics.h"

#include <algorithm>
#include <array>
#include <cfenv>
#include <numbers>

namespace wavecc::emu {
namespace {

constexpr uint16_t kHalfInfinity = 0x7c00;
constexpr uint16_t kLargestHalf = 0x7bff;

// The fraction of 2/pi, most significant bit first.
constexpr std::array<uint64_t, 19> kTwoOverPi = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

template <typename Float>
struct Layout {
  static constexpr bool kSingle = std::is_same_v<Float, float>;
  static constexpr int kMantissaBits = std::numeric_limits<Float>::digits - 1;
  static constexpr int kBias = std::numeric_limits<Float>::max_exponent - 1;
  // Division scales by this power of two when the quotient's exponent reaches kLargeQuotient, or is denormal.
  static constexpr int kScale = kSingle ? 64 : 128;
  static constexpr int kLargeQuotient = kSingle ? 96 : 768;
  static constexpr int kTinyNumerator = kSingle ? 23 : 53;
};

template <typename Float>
int biased_exponent(Float value) {
  return static_cast<int>(bits_of(std::fabs(value)) >> Layout<Float>::kMantissaBits);
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

// `magnitude` is a value that a half holds exactly.
uint16_t encode_half(double magnitude) {
  if (magnitude < 0x1p-14) return static_cast<uint16_t>(magnitude * 0x1p24);
  return static_cast<uint16_t>((bits_of(magnitude) >> 42) - ((1023 - 15) << 10));
}

// Exact at whole quarter turns, where multiplying by pi first would leave a remainder.
double quarter_turn_sine(double turns, int extra_quarters) {
  if (!std::isfinite(turns)) return std::numeric_limits<double>::quiet_NaN();
  const double quarters = 4 * (turns - std::trunc(turns));
  const double whole = std::round(quarters);
  const double angle = (quarters - whole) * (std::numbers::pi / 2);
  const int quadrant = (static_cast<int>(whole) + extra_quarters) & 3;
  const double value = quadrant % 2 == 0 ? std::sin(angle) : std::cos(angle);
  return quadrant < 2 ? value : 0 - value;
}

}  // namespace

uint16_t to_half(double value) {
  const auto sign = static_cast<uint16_t>(bits_of(value) >> 48 & 0x8000);
  if (std::isnan(value)) return sign | 0x7e00 | static_cast<uint16_t>(bits_of(value) >> 42 & 0x1ff);
  if (std::isinf(value)) return sign | kHalfInfinity;
  // Adding a number whose last place is the half's makes the host do the rounding.
  const double shifter = std::copysign(power_of_two(std::clamp(biased_exponent(value) - 1023, -14, 16) + 42), value);
  const double magnitude = std::fabs((value + shifter) - shifter);
  if (magnitude <= 65504) return sign | encode_half(magnitude);
  const int direction = std::fegetround();
  const bool away = direction == FE_TONEAREST || direction == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  return sign | (away ? kHalfInfinity : kLargestHalf);
}

uint16_t to_half_toward_zero(float value) {
  const uint16_t nearest = to_half(value);
  return std::fabs(from_half(nearest)) > std::fabs(value) ? nearest - 1 : nearest;
}

uint16_t to_bfloat(float value) {
  const uint32_t bits = bits_of(value);
  return static_cast<uint16_t>((std::isnan(value) ? bits | kQuietBit<float> : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

float median(float a, float b, float c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

double seed(double exact) {
  if (!std::isnormal(exact)) return exact;
  // There is no noise just above a power of two. Newton's method cannot round the reciprocal of an all-ones mantissa
  // correctly unless it starts there, and AMD's division is documented to be correct.
  const uint64_t noise = (bits_of(exact) << 12 >> 39) * 0x9e3779b97f4a7c15U;
  return std::bit_cast<double>(bits_of(exact) ^ noise >> 37);
}

double sine_of_turns(double turns) { return turns == 0 ? turns : quarter_turn_sine(turns, 0); }
double cosine_of_turns(double turns) { return quarter_turn_sine(turns, 1); }

double frexp_mantissa(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}

int32_t frexp_exponent(double value) {
  int exponent = 0;
  if (std::isfinite(value)) std::frexp(value, &exponent);
  return exponent;
}

uint32_t class_bit(uint64_t bits, unsigned exponent_bits, unsigned mantissa_bits) {
  const uint64_t mantissa = bits & ((uint64_t{1} << mantissa_bits) - 1);
  const uint64_t all_ones = (uint64_t{1} << exponent_bits) - 1;
  const uint64_t exponent = bits >> mantissa_bits & all_ones;
  if (exponent == all_ones && mantissa != 0) return mantissa >> (mantissa_bits - 1) != 0 ? 2 : 1;
  // Zero, denormal, normal and infinite spread outwards from the middle of the mask.
  unsigned size = exponent == all_ones ? 3 : 2;
  if (exponent == 0) size = mantissa != 0 ? 1 : 0;
  const bool negative = (bits >> (mantissa_bits + exponent_bits) & 1) != 0;
  return negative ? 0x20U >> size : 0x40U << size;
}

double two_over_pi_segment(double angle, uint32_t segment) {
  constexpr int kBitsKnown = 1201;
  const int exponent = biased_exponent(angle);
  const int shift = static_cast<int>(segment & 31) * 53 + std::max(exponent - 1077, 0);
  uint64_t digits = 0;
  for (int bit = shift; bit < shift + 53; ++bit)
    digits = digits << 1 | (bit < kBitsKnown ? kTwoOverPi[bit / 64] >> (63 - bit % 64) & 1 : 0);
  return std::ldexp(static_cast<double>(digits), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

// Moves the operands to where no step of the division over- or underflows. The flag says that only one of them moved,
// so that the quotient must be moved back.
template <typename Float>
Flagged<Float> divide_scale(Float value, Float denominator, Float numerator) {
  using L = Layout<Float>;
  if (numerator == 0 || denominator == 0) return {std::numeric_limits<Float>::quiet_NaN(), false};
  const auto scaled = [value](bool wanted, int power) { return wanted ? std::ldexp(value, power) : value; };
  if (biased_exponent(numerator) - biased_exponent(denominator) >= L::kLargeQuotient)
    return {scaled(value == denominator, L::kScale), true};
  if (biased_exponent(denominator) == 0) return {scaled(/*wanted=*/true, L::kScale), false};
  constexpr Float kSmallestNormal = std::numeric_limits<Float>::min();
  const bool tiny_reciprocal = std::fabs(denominator) > 1 / kSmallestNormal;
  const bool tiny_quotient = std::fabs(numerator) / kSmallestNormal < std::fabs(denominator);
  if (tiny_reciprocal) return {scaled(!tiny_quotient || value == denominator, -L::kScale), tiny_quotient};
  if (tiny_quotient) return {scaled(value == numerator, L::kScale), true};
  return {scaled(biased_exponent(numerator) <= L::kTinyNumerator, L::kScale), false};
}

template <typename Float>
Float divide_fused(Float a, Float b, Float c, bool scaled) {
  using L = Layout<Float>;
  const Float sum = std::fma(a, b, c);
  if (!scaled) return sum;
  if (biased_exponent(c) >= L::kBias) return std::ldexp(sum, L::kScale);
  // Hardware rounds once. Rounding twice differs only when the first lands midway between two denormals.
  const Float result = std::ldexp(sum, -L::kScale);
  const Float midway = std::ldexp(std::numeric_limits<Float>::denorm_min(), L::kScale - 1);
  const Float error = std::fma(a, b, c - sum);
  if (error == 0 || std::fabs(sum - std::ldexp(result, L::kScale)) != midway) return result;
  return std::ldexp(sum + std::copysign(midway, error), -L::kScale);
}

template <typename Float>
Float divide_fixup(Float quotient, Float denominator, Float numerator) {
  using L = Layout<Float>;
  constexpr Float kInfinity = std::numeric_limits<Float>::infinity();
  if (std::isnan(numerator)) return quieted(numerator);
  if (std::isnan(denominator)) return quieted(denominator);
  if ((denominator == 0 && numerator == 0) || (std::isinf(denominator) && std::isinf(numerator)))
    return -std::numeric_limits<Float>::quiet_NaN();
  const bool underflows = biased_exponent(numerator) - biased_exponent(denominator) < -(L::kBias + L::kMantissaBits);
  Float magnitude = std::isnan(quotient) ? kInfinity : std::fabs(quotient);
  if (std::isinf(denominator) || numerator == 0 || underflows) magnitude = 0;
  if (denominator == 0 || std::isinf(numerator)) magnitude = kInfinity;
  return std::signbit(denominator) != std::signbit(numerator) ? -magnitude : magnitude;
}

template Flagged<float> divide_scale(float, float, float);
template Flagged<double> divide_scale(double, double, double);
template float divide_fused(float, float, float, bool);
template double divide_fused(double, double, double, bool);
template float divide_fixup(float, float, float);
template double divide_fixup(double, double, double);

}  // namespace wavecc::emu
