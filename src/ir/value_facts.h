// What is known of each integer and pointer value wherever it is used: its known bits and its ranges.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// All in the value's own width: an I32's masks and unsigned bounds are zero-extended, its signed bounds sign-extended.
// Floats and word vectors have no known bits and full ranges, unless they are constants.
struct Facts {
  uint64_t zeros = 0;
  uint64_t ones = 0;
  uint64_t unsigned_min = 0;
  uint64_t unsigned_max = UINT64_MAX;
  int64_t signed_min = INT64_MIN;
  int64_t signed_max = INT64_MAX;

  bool is_constant() const { return unsigned_min == unsigned_max; }
  bool is_non_negative() const { return signed_min >= 0; }
  bool is_nonzero() const { return unsigned_min > 0; }
  // For `bits` below 64.
  bool fits_unsigned(unsigned bits) const { return unsigned_max >> bits == 0; }
  bool fits_signed(unsigned bits) const { return signed_min >> (bits - 1) >= -1 && signed_max >> (bits - 1) <= 0; }
  unsigned trailing_zeros() const { return std::countr_one(zeros); }
};

// For reasoning about values that no instruction computes.
Facts constant_facts(uint64_t bits, Type type);
Facts sum_facts(const Facts& left, const Facts& right, Type type);
Facts compare_facts(Op op, const Facts& left, const Facts& right);

// A regular launch has whole warps in each row of a block, and few enough blocks that a thread's index fits an int.
enum class LaunchShape : uint8_t { Any, Regular };
inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kMaxRegularBlocks = 1U << 21;  // along x

class ValueFacts {
 public:
  // Knows only leaves until `update` is called: for passes that build facts as they walk.
  struct Incremental {};

  // One sweep over the function. With the module, the addresses of variables have their alignment.
  explicit ValueFacts(const Function& function, const Module* module = nullptr, LaunchShape shape = LaunchShape::Any);
  ValueFacts(const Function& function, const Module* module, Incremental);

  // Nothing is known of an instruction that is newer than the analysis.
  Facts operator[](Value value) const {
    return value.index < is_known_.size() && is_known_[value.index] ? facts_[value.index] : without_analysis(value);
  }
  // Works a value's facts out afresh from those of its operands.
  void update(Value value) { set(value, derive(function_[value], value)); }
  void set(Value value, const Facts& facts);
  // The same for an instruction that need not be in the function; `self` names it if it is a phi.
  Facts derive(const Instruction& instruction, Value self = {}) const;

  // Whether the two values have no set bit in common, so that or, xor and add agree on them.
  bool are_disjoint(Value left, Value right) const;
  // The no-wrap flags that the operands' ranges prove for an add, subtract, multiply or left shift.
  uint8_t provable_flags(const Instruction& instruction) const;

 private:
  Facts without_analysis(Value value) const;
  Facts of_phi(const Instruction& phi, Value self) const;
  Facts of_recurrence(Value phi, Value next, const Facts& start) const;
  Facts on_edge(Facts facts, Value value, BlockId from, BlockId to) const;
  Facts of_launch_value(const Instruction& instruction) const;

  const Function& function_;
  const Module* module_;
  LaunchShape shape_ = LaunchShape::Any;
  std::vector<Facts> facts_;
  std::vector<uint8_t> is_known_;
};

}  // namespace wavecc::ir
