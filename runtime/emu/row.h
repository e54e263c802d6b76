// The unit of vector work: 32 lanes of one register. A wave of 64 is two such halves.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace wavecc::emu {

inline constexpr unsigned kRowLanes = 32;
inline constexpr unsigned kMaxLanes = 64;

// What undefined registers and memory hold: a NaN as a float or as the top of a double, and wild as a pointer.
inline constexpr uint32_t kPoison = 0x7ffadead;

struct alignas(64) Row {
  uint32_t lane[kRowLanes];
};

// Testing a mask against a table vectorises where shifting it does not.
inline constexpr Row kLaneBits = [] {
  Row bits{};
  for (unsigned lane = 0; lane < kRowLanes; ++lane) bits.lane[lane] = 1U << lane;
  return bits;
}();

inline void fill(Row& row, uint32_t value) {
  for (uint32_t& lane : row.lane) lane = value;
}

inline uint32_t half_of(uint64_t mask, unsigned half) { return static_cast<uint32_t>(mask >> half * kRowLanes); }

// All ones if the lane's bit is set.
inline uint32_t lane_flag(uint32_t lanes, unsigned lane) { return (lanes & kLaneBits.lane[lane]) != 0 ? ~0U : 0; }

// For masking a copy with. g++ makes a plain one 16 bytes at a time, and the next instruction's wider loads then stall.
inline uint32_t hidden_ones() {
  uint32_t all_bits = ~0U;
  asm("" : "+r"(all_bits));
  return all_bits;
}

inline void copy_row(Row& __restrict to, const Row& __restrict from) {
  const uint32_t all_bits = hidden_ones();
  for (unsigned i = 0; i < kRowLanes; ++i) to.lane[i] = from.lane[i] & all_bits;
}

inline void copy_lanes(Row& __restrict to, const Row& __restrict from, uint32_t lanes) {
  if (lanes == ~0U) return copy_row(to, from);
  for (unsigned i = 0; i < kRowLanes; ++i)
    to.lane[i] = (from.lane[i] & lane_flag(lanes, i)) | (to.lane[i] & ~lane_flag(lanes, i));
}

template <typename Visit>
inline void for_each_lane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

}  // namespace wavecc::emu
