#include "runtime/curand/poisson_table.h"

#include <cassert>
#include <cmath>

namespace wavecc::random {

// Many tables give the distribution. This one's extent and order of filling are those that give NVIDIA's numbers.
std::vector<Slot> poisson_table(double mean) {
  assert(mean > 0 && mean < kLeastNormalMean);
  const auto probability = [&](unsigned value) {
    int sign = 0;
    return std::exp(value * std::log(mean) - mean - lgamma_r(value + 1.0, &sign));
  };
  // Each value whose probability does not underflow has a slot.
  auto least = static_cast<unsigned>(mean);
  while (least > 0 && probability(least - 1) > 0) --least;
  std::vector<double> shares;
  for (unsigned value = least; probability(value) > 0; ++value) shares.push_back(probability(value));
  const auto count = static_cast<unsigned>(shares.size());

  std::vector<Slot> slots;
  std::vector<unsigned> donors;
  for (unsigned index = 0; index < count; ++index) {
    shares[index] *= count;
    slots.push_back({1, least + index, least + index});
    if (shares[index] >= 1) donors.push_back(index);
  }
  // Passes over the slots fill each short one from the last that has a share to spare, which may then be short itself.
  for (bool has_filled = true; has_filled;) {
    has_filled = false;
    for (unsigned index = 0; index < count && !donors.empty(); ++index) {
      Slot& slot = slots[index];
      if (shares[index] >= 1 || slot.alias != slot.own) continue;
      slot.limit = (index + shares[index]) / count;
      slot.alias = least + donors.back();
      shares[donors.back()] -= 1 - shares[index];
      if (shares[donors.back()] < 1) donors.pop_back();
      has_filled = true;
    }
  }
  return slots;
}

}  // namespace wavecc::random
