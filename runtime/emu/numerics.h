// Floating-point arithmetic where the GPU differs from the host: half precision and approximations.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace wavecc::emu {

inline uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
inline uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }
inline float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }

// Exact. A signalling NaN stays one.
inline float from_half(uint32_t bits) {
  const uint32_t magnitude = (bits & 0x7fff) << 13;
  const uint32_t denormal = bits_of(as_float(magnitude + 0x38800000) - 0x1p-14F);
  const uint32_t normal = magnitude + (magnitude >= 0x0f800000 ? 0x70000000 : 0x38000000);
  return as_float((magnitude < 0x00800000 ? denormal : normal) | (bits & 0x8000) << 16);
}
inline float from_bfloat(uint32_t bits) { return as_float(bits << 16); }

template <typename Float>
int biased_exponent(Float value) {
  return static_cast<int>(bits_of(std::fabs(value)) >> (std::numeric_limits<Float>::digits - 1));
}

inline double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

// Rounds in the host's current direction. It has no branches, so that loops over lanes vectorise.
inline uint32_t to_half(double value) {
  constexpr uint32_t kInfinity = 0x7c00;
  constexpr uint32_t kQuietNan = 0x7e00;
  constexpr int kDroppedBits = 52 - 10;
  constexpr uint32_t kRebias = (1023 - 15) << 10;
  // Adding a number whose last place is the half's makes the host do the rounding.
  const int exponent = std::min(std::max(biased_exponent(value) - 1023, -14), 16);
  const double shifter = std::copysign(power_of_two(exponent + kDroppedBits), value);
  const double rounded = (value + shifter) - shifter;
  // Scaled so, it overflows where a half does: to infinity or to the largest number, as the direction has it.
  const double magnitude = std::fabs(rounded * 0x1p1008) * 0x1p-1008;
  const uint32_t normal = std::min(static_cast<uint32_t>(bits_of(magnitude) >> kDroppedBits) - kRebias, kInfinity);
  const auto denormal = static_cast<uint32_t>(bits_of(magnitude + 0x1p28));
  const uint32_t nan = kQuietNan | (static_cast<uint32_t>(bits_of(value) >> kDroppedBits) & 0x1ff);
  const uint32_t number = magnitude < 0x1p-14 ? denormal : normal;
  return (static_cast<uint32_t>(bits_of(value) >> 48) & 0x8000) | (std::isnan(value) ? nan : number);
}
uint16_t to_half_toward_zero(float value);

inline uint32_t to_bfloat(float value) {
  const uint32_t bits = bits_of(value);
  return (std::isnan(value) ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

inline float flushed(float value) {
  return (bits_of(value) & 0x7f800000) == 0 ? as_float(bits_of(value) & 0x80000000) : value;
}

// Truncates and saturates; NaN gives 0.
template <typename Integer, typename Float>
Integer saturating_cast(Float value) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Float kAbove = static_cast<Float>(static_cast<uint64_t>(Limits::max()) + 1);
  if (value >= kAbove) return Limits::max();
  if (value > static_cast<Float>(Limits::min())) return static_cast<Integer>(value);
  return value < 0 ? Limits::min() : Integer{0};
}

template <typename Float>
inline constexpr auto kQuietBit = decltype(bits_of(Float{})){1} << (std::numeric_limits<Float>::digits - 2);

template <typename Float>
bool is_signalling(Float value) {
  return std::isnan(value) && (bits_of(value) & kQuietBit<Float>) == 0;
}

template <typename Float>
Float quieted(Float value) {
  return std::bit_cast<Float>(bits_of(value) | kQuietBit<Float>);
}

// IEEE mode: a quiet NaN gives way to the other operand and a signalling one does not. -0 is less than +0.
template <bool kMaximum, typename Float>
Float extreme(Float a, Float b) {
  const Float equal = std::bit_cast<Float>(kMaximum ? bits_of(a) & bits_of(b) : bits_of(a) | bits_of(b));
  Float result = (kMaximum ? a > b : a < b) || std::isnan(b) ? a : b;
  result = a == b ? equal : result;
  result = is_signalling(b) ? quieted(b) : result;
  return is_signalling(a) ? quieted(a) : result;
}
template <typename Float>
Float minimum(Float a, Float b) {
  return extreme<false>(a, b);
}
template <typename Float>
Float maximum(Float a, Float b) {
  return extreme<true>(a, b);
}
float median(float a, float b, float c);

// What the f32 transcendental unit makes of an exact result: within one ulp, often not the nearest, never denormal.
// A result that a float holds exactly stays exact.
inline float approximated(double exact) {
  const uint32_t noise = static_cast<uint32_t>(bits_of(exact) >> 8) * 0x9e3779b1U;
  return flushed(static_cast<float>(exact * (noise >> 31 != 0 ? 1 + 0x1p-26 : 1 - 0x1p-26)));
}
// The f64 unit gives only a seed, good to 2^29 ulp.
inline double seed(double exact) {
  // There is no noise just above a power of two. Newton's method cannot round the reciprocal of an all-ones mantissa
  // correctly unless it starts there, and AMD's division is documented to be correct.
  const uint64_t noise = (bits_of(exact) << 12 >> 39) * 0x9e3779b97f4a7c15U;
  return std::bit_cast<double>(bits_of(exact) ^ (std::isnormal(exact) ? noise >> 37 : 0));
}

// The angle is in turns.
double sine_of_turns(double turns);
double cosine_of_turns(double turns);

template <typename Float>
Float fraction(Float value, Float below_one) {
  const Float result = value - std::floor(value);
  return result > below_one ? below_one : result;
}
double frexp_mantissa(double value);
int32_t frexp_exponent(double value);
// The bit of v_cmp_class's mask that stands for a value with these fields.
template <unsigned kExponentBits, unsigned kMantissaBits, typename Bits>
uint32_t class_bit(Bits bits) {
  constexpr Bits kSign = Bits{1} << (kExponentBits + kMantissaBits);
  constexpr Bits kSmallestNormal = Bits{1} << kMantissaBits;
  constexpr Bits kInfinity = kSign - kSmallestNormal;
  const Bits magnitude = bits & (kSign - 1);
  // Zero, denormal, normal and infinite spread outwards from the middle of the mask.
  const uint32_t size =
      (magnitude != 0 ? 1 : 0) + (magnitude >= kSmallestNormal ? 1 : 0) + (magnitude == kInfinity ? 1 : 0);
  const uint32_t number = (bits & kSign) != 0 ? 0x20U >> size : 0x40U << size;
  const uint32_t nan = (bits & kSmallestNormal / 2) != 0 ? 2 : 1;
  return magnitude > kInfinity ? nan : number;
}
// v_trig_preop_f64: the `segment`th 53 bits of 2/pi that matter when reducing `angle`.
double two_over_pi_segment(double angle, uint32_t segment);

// A result with a bit for a lane mask.
template <typename Value>
struct Flagged {
  Value value;
  bool flag;
};

}  // namespace wavecc::emu
