// Floating-point arithmetic where the GPU differs from the host: half precision, approximations and division steps.
#pragma once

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

// Rounds in the host's current direction.
uint16_t to_half(double value);
uint16_t to_half_toward_zero(float value);
uint16_t to_bfloat(float value);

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
double seed(double exact);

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
uint32_t class_bit(uint64_t bits, unsigned exponent_bits, unsigned mantissa_bits);
// v_trig_preop_f64: the `segment`th 53 bits of 2/pi that matter when reducing `angle`.
double two_over_pi_segment(double angle, uint32_t segment);

// A result with a bit for a lane mask.
template <typename Value>
struct Flagged {
  Value value;
  bool flag;
};

// The three instructions that frame a correctly rounded division, for float and double.
template <typename Float>
Flagged<Float> divide_scale(Float value, Float denominator, Float numerator);
template <typename Float>
Float divide_fused(Float a, Float b, Float c, bool scaled);
template <typename Float>
Float divide_fixup(Float quotient, Float denominator, Float numerator);

}  // namespace wavecc::emu
