// Turns a lambda on one lane's values into a LaneFunction. The lambda's types say how registers are read and written.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "runtime/emu/alu/lane_function.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/numerics.h"

namespace wavecc::emu {

// A half-precision source, which a float holds exactly.
struct Half {
  float value;
  operator float() const { return value; }
};

// A half-precision result. Sums and products of halves are exact in a double, so it is rounded only once.
inline uint32_t half(double value) { return to_half(value); }

// The instruction's setting, the same for all lanes. A `bool` parameter takes the lane's own bit of it.
struct Control {
  uint32_t bits;
};

template <typename Value>
inline Value read_lane(const Row* row, unsigned i, uint32_t control) {
  if constexpr (std::is_same_v<Value, bool>) {
    return (control & kLaneBits.lane[i]) != 0;
  } else if constexpr (std::is_same_v<Value, Control>) {
    return {control};
  } else if constexpr (std::is_same_v<Value, Half>) {
    return {from_half(row->lane[i])};
  } else if constexpr (sizeof(Value) == 8) {
    return std::bit_cast<Value>(uint64_t{row[1].lane[i]} << 32 | row[0].lane[i]);
  } else if constexpr (sizeof(Value) == 4) {
    return std::bit_cast<Value>(row->lane[i]);
  } else {
    return static_cast<Value>(row->lane[i]);
  }
}

// Returns the lane's bit of the mask.
template <typename Value>
inline bool write_lane(Row* row, unsigned i, Value value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return value;
  } else if constexpr (std::is_class_v<Value>) {
    write_lane(row, i, value.value);
    return value.flag;
  } else if constexpr (sizeof(Value) == 8) {
    row[0].lane[i] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value));
    row[1].lane[i] = static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 32);
  } else if constexpr (sizeof(Value) == 4) {
    row->lane[i] = std::bit_cast<uint32_t>(value);
  } else {
    row->lane[i] = static_cast<uint16_t>(value);
  }
  return false;
}

template <typename Value>
inline constexpr unsigned kRowsOf = std::is_same_v<Value, bool> ? 0 : (sizeof(Value) + 3) / 4;
template <typename Value>
inline constexpr unsigned kRowsOf<Flagged<Value>> = kRowsOf<Value>;

template <typename Call, typename Positions>
struct LaneLoop;

template <typename Lambda, typename Result, typename... Parameters, size_t... kPositions>
struct LaneLoop<Result (Lambda::*)(Parameters...) const, std::index_sequence<kPositions...>> {
  static uint32_t run(const Row* a, const Row* b, const Row* c, Row* result, uint32_t lanes, uint32_t control) {
    const Row* const sources[] = {a, b, c, nullptr};
    Row values[2];
    uint32_t mask = 0;
    for (unsigned i = 0; i < kRowLanes; ++i) {
      const bool flag = write_lane(values, i, Lambda{}(read_lane<Parameters>(sources[kPositions], i, control)...));
      mask |= kLaneBits.lane[i] & (flag ? ~0U : 0);
    }
    for (unsigned row = 0; row != kRowsOf<Result>; ++row) copy_lanes(result[row], values[row], lanes);
    return mask & lanes;
  }
};

template <typename Lambda, typename Result, typename... Parameters>
auto lane_loop_of(Result (Lambda::*call)(Parameters...) const)
    -> LaneLoop<decltype(call), std::index_sequence_for<Parameters...>>;

template <typename Lambda>
using LaneLoopOf = decltype(lane_loop_of(&Lambda::operator()));

// For operations that are rare, or that call a function for each lane.
template <typename Lambda>
constexpr LaneFunctionChooser lanewise(Lambda) {
  return []() -> LaneFunction { return LaneLoopOf<Lambda>::run; };
}

// For operations that are worth building for the host's widest vectors.
template <typename Lambda>
constexpr LaneFunctionChooser vectorised(Lambda) {
  return HostBuilds<&LaneLoopOf<Lambda>::run>::best;
}

}  // namespace wavecc::emu
