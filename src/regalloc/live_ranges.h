// Where each temporary is live, as intervals along the function's blocks in their final order.
#pragma once

#include <cstdint>
#include <vector>

#include "machine/machine_ir.h"
#include "support/small_vector.h"

namespace wavecc::regalloc {

// A block's start takes two points and so does each instruction: it reads at the first and writes at the second.
using Point = uint32_t;
inline constexpr Point kPointsPerInstruction = 2;

struct Range {
  Point start = 0;
  Point end = 0;  // exclusive
  // What the temporary holds meanwhile, seen through copies. Ranges that hold one value may overlap in one register.
  machine::TempId value = 0;
};

using RangeList = SmallVector<Range, 2>;  // ascending and disjoint

struct LiveRanges {
  std::vector<RangeList> of_temp;  // empty for a temporary of the other register file
  std::vector<Point> calls;        // the points at which calls read
  Point point_count = 0;
};

// For one register file. The function has no phis.
LiveRanges compute_live_ranges(const machine::Function& function, bool of_vectors);

bool can_share_register(const RangeList& first, const RangeList& second);
void absorb_ranges(RangeList& into, RangeList& from);

}  // namespace wavecc::regalloc
