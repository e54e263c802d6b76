// Vectors that serve as sets.
#pragma once

#include <algorithm>
#include <vector>

namespace wavecc {

template <typename Item>
void sort_and_merge(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace wavecc
