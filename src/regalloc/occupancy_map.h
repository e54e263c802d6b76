// Which registers of one file are taken at each point of a function.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "regalloc/live_ranges.h"

namespace wavecc::regalloc {

class RegisterSet {
 public:
  static constexpr unsigned kCapacity = 256;

  // The registers below `end` whose number is `remainder` modulo `step`.
  static RegisterSet every(unsigned step, unsigned end, unsigned remainder = 0) {
    RegisterSet set;
    for (unsigned number = remainder; number < end; number += step) set.insert(number);
    return set;
  }

  bool contains(unsigned number) const { return number < kCapacity && (words_[number / 64] >> number % 64 & 1) != 0; }
  void insert(unsigned number) { words_[number / 64] |= uint64_t{1} << number % 64; }
  void insert(const RegisterSet& other) {
    for (unsigned word = 0; word < kWords; ++word) words_[word] |= other.words_[word];
  }
  void remove(const RegisterSet& other) {
    for (unsigned word = 0; word < kWords; ++word) words_[word] &= ~other.words_[word];
  }
  // Keeps each register r for which `other` has r + distance.
  void keep_if_followed_by(const RegisterSet& other, unsigned distance) {
    for (unsigned word = 0; word < kWords; ++word) {
      const bool takes_from_next = distance != 0 && word + 1 < kWords;
      words_[word] &=
          other.words_[word] >> distance | (takes_from_next ? other.words_[word + 1] << (64 - distance) : 0);
    }
  }
  // kCapacity if the set is empty.
  unsigned lowest() const {
    for (unsigned word = 0; word < kWords; ++word) {
      if (words_[word] != 0) return word * 64 + std::countr_zero(words_[word]);
    }
    return kCapacity;
  }

 private:
  static constexpr unsigned kWords = kCapacity / 64;
  std::array<uint64_t, kWords> words_ = {};
};

// A segment tree over the points, so that long ranges cost no more than short ones. A node knows the registers taken
// throughout its span, and those taken anywhere in it.
class OccupancyMap {
 public:
  explicit OccupancyMap(Point point_count)
      : leaves_(std::bit_ceil(point_count + 1)), throughout_(leaves_), anywhere_(size_t{2} * leaves_) {}

  void take(const Range& range, unsigned number) {
    for_each_covering_node(range, [&](size_t node) {
      if (node < leaves_) throughout_[node].insert(number);
      for (; node != 0 && !anywhere_[node].contains(number); node /= 2) anywhere_[node].insert(number);
    });
  }

  void remove_taken(const Range& range, RegisterSet& set) const {
    for_each_covering_node(range, [&](size_t node) { set.remove(anywhere_[node]); });
    size_t left = (leaves_ + range.start) / 2;
    size_t right = (leaves_ + range.end - 1) / 2;
    for (; left != 0; left /= 2, right /= 2) {
      set.remove(throughout_[left]);
      if (right != left) set.remove(throughout_[right]);
    }
  }

 private:
  template <typename Visit>
  void for_each_covering_node(const Range& range, Visit visit) const {
    for (size_t left = leaves_ + range.start, right = leaves_ + range.end; left < right; left /= 2, right /= 2) {
      if (left % 2 != 0) visit(left++);
      if (right % 2 != 0) visit(--right);
    }
  }

  size_t leaves_;
  std::vector<RegisterSet> throughout_;
  std::vector<RegisterSet> anywhere_;
};

}  // namespace wavecc::regalloc
