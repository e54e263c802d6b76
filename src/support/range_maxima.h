// Numbers by point, to a range of which one can add, and of a range of which one can ask the greatest.
#pragma once

#include <algorithm>
#include <bit>
#include <climits>
#include <cstddef>
#include <span>
#include <vector>

namespace wavecc {

// A segment tree, so that long ranges cost no more than short ones. A node holds by how much its span's greatest number
// exceeds its parent's. So that number is the sum along the path from the root, and no addition is ever pushed down.
class RangeMaxima {
 public:
  explicit RangeMaxima(std::span<const int> numbers) : leaves_(std::bit_ceil(numbers.size() + 2)), nodes_(2 * leaves_) {
    std::fill_n(&nodes_[leaves_], leaves_, kNone);
    std::ranges::copy(numbers, &nodes_[leaves_ + 1]);
    for (size_t node = leaves_ - 1; node != 0; --node) lift(node);
  }

  void add(size_t start, size_t end, int amount) {
    size_t left = leaves_ + start;
    for (size_t right = leaves_ + end + 1; left / 2 != right / 2; left /= 2, right /= 2) {
      if (left % 2 == 0) nodes_[left + 1] += amount;
      if (right % 2 != 0) nodes_[right - 1] += amount;
      lift(left / 2);
      lift(right / 2);
    }
    for (left /= 2; left != 0; left /= 2) lift(left);
  }

  // Far below zero for an empty range.
  int greatest(size_t start, size_t end) const {
    int on_left = kNone;
    int on_right = kNone;
    size_t left = leaves_ + start;
    for (size_t right = leaves_ + end + 1; left / 2 != right / 2; left /= 2, right /= 2) {
      if (left % 2 == 0) on_left = std::max(on_left, nodes_[left + 1]);
      if (right % 2 != 0) on_right = std::max(on_right, nodes_[right - 1]);
      on_left += nodes_[left / 2];
      on_right += nodes_[right / 2];
    }
    int result = std::max(on_left, on_right);
    for (left /= 2; left != 0; left /= 2) result += nodes_[left];
    return result;
  }

 private:
  static constexpr int kNone = INT_MIN / 4;

  void lift(size_t node) {
    const int excess = std::max(nodes_[2 * node], nodes_[2 * node + 1]);
    nodes_[2 * node] -= excess;
    nodes_[2 * node + 1] -= excess;
    nodes_[node] += excess;
  }

  size_t leaves_;  // Point n is leaf n + 1, so that every range has a leaf on each side.
  std::vector<int> nodes_;
};

}  // namespace wavecc
