// The table from which Poisson's numbers of a small mean are drawn, by Walker's method of aliases ("An efficient method
// for generating discrete random variables with general distributions", 1977).
#pragma once

#include <vector>

namespace wavecc::random {

// From this mean on, NVIDIA's numbers are rounded normal ones.
constexpr double kLeastNormalMean = 2000;

// Of n slots, a uniform number u picks slot floor(u n). That gives its own value if u is below its limit.
struct Slot {
  double limit;
  unsigned own;
  unsigned alias;
};

std::vector<Slot> poisson_table(double mean);

}  // namespace wavecc::random
