// Bit operations that the scalar and the vector unit both have.
#pragma once

#include <bit>
#include <cstdint>

namespace wavecc::emu {

inline constexpr uint32_t kNoBit = 0xffffffff;

template <typename Unsigned>
uint32_t leading_zeros(Unsigned value) {
  return value == 0 ? kNoBit : static_cast<uint32_t>(std::countl_zero(value));
}

template <typename Unsigned>
uint32_t trailing_zeros(Unsigned value) {
  return value == 0 ? kNoBit : static_cast<uint32_t>(std::countr_zero(value));
}

template <typename Unsigned>
uint32_t leading_signs(Unsigned value) {
  return leading_zeros<Unsigned>(std::countl_one(value) != 0 ? ~value : value);
}

inline uint32_t reversed(uint32_t value) {
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(value);
}

// Unlike std::popcount, it vectorises on every host.
inline uint32_t count_ones(uint32_t value) {
  value -= value >> 1 & 0x55555555;
  value = (value & 0x33333333) + (value >> 2 & 0x33333333);
  value = (value + (value >> 4)) & 0x0f0f0f0f;
  value += value >> 8;
  return (value + (value >> 16)) & 0x3f;
}

// `width` is 1 to 32.
inline int32_t sign_extended(uint32_t value, unsigned width) {
  return static_cast<int32_t>(value << (32 - width)) >> (32 - width);
}

// The bit of an isa::Condition that this outcome of a comparison makes true.
template <typename Value>
uint32_t outcome_bit(Value a, Value b) {
  const uint32_t ordered = (a < b ? 1U : 0U) | (a == b ? 2U : 0U) | (a > b ? 4U : 0U);
  return ordered == 0 ? 8 : ordered;
}

}  // namespace wavecc::emu
