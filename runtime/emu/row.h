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

[[gnu::always_inline]] inline void fill(Row& row, uint32_t value) {
  for (uint32_t& lane : row.lane) lane = value;
}

[[gnu::always_inline]] inline void copy_lanes(Row& __restrict to, const Row& __restrict from, uint32_t lanes) {
  if (lanes == ~0U) {
    // Left to itself g++ copies 16 bytes at a time, and the next instruction's wider loads then stall.
    using Octet [[gnu::vector_size(32), gnu::may_alias]] = uint32_t;
    for (unsigned i = 0; i < kRowLanes; i += 8)
      *reinterpret_cast<Octet*>(&to.lane[i]) = *reinterpret_cast<const Octet*>(&from.lane[i]);
    return;
  }
  for (unsigned i = 0; i < kRowLanes; ++i) {
    const uint32_t taken = (lanes & kLaneBits.lane[i]) != 0 ? ~0U : 0;
    to.lane[i] = (from.lane[i] & taken) | (to.lane[i] & ~taken);
  }
}

template <typename Visit>
[[gnu::always_inline]] inline void for_each_lane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

// The product runs on any x86-64, so hot functions are built a second time for hosts with AVX2, and one of the two is
// chosen at run time. The function must be always_inline for the second build to take its body.
template <auto kFunction>
struct TwoBuilds;

template <typename Result, typename... Arguments, Result (*kFunction)(Arguments...)>
struct TwoBuilds<kFunction> {
  static Result baseline(Arguments... arguments) { return kFunction(arguments...); }

#ifdef __x86_64__
  [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static Result wide(Arguments... arguments) {
    return kFunction(arguments...);
  }

  static auto best() -> Result (*)(Arguments...) {
    __builtin_cpu_init();
    const bool is_wide =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    return is_wide ? wide : baseline;
  }
#else
  static auto best() -> Result (*)(Arguments...) { return baseline; }
#endif
};

}  // namespace wavecc::emu
