// Which bits of a value can differ within a group of neighbouring lanes: a tile, a warp or a wave.
// Bits, because `threadIdx.x / 32` and `threadIdx.x < 64` are the same throughout a warp although threadIdx.x is not.
#pragma once

#include <cstdint>
#include <span>

#include "ir/ir.h"
#include "ir/value_facts.h"

namespace wavecc::simt {

inline constexpr uint64_t kAllBitsVary = UINT64_MAX;

class LaneGroups {
 public:
  // Each group starts at a multiple of `size`, a power of two. `facts` must be for the same shape.
  LaneGroups(const ir::Function& function, const ir::ValueFacts& facts, ir::LaunchShape shape, unsigned size)
      : function_(function), facts_(facts), shape_(shape), size_(size) {}

  // Among the lanes of a group that run the instruction together, given the same of its operands.
  uint64_t varying_bits(ir::Value value, std::span<const uint64_t> operands) const;

 private:
  uint64_t derive(const ir::Instruction& instruction, std::span<const uint64_t> operands) const;
  uint64_t of_sum(const ir::Instruction& sum, std::span<const uint64_t> operands) const;
  uint64_t of_shift(const ir::Instruction& shift, std::span<const uint64_t> operands) const;
  uint64_t of_ordering(const ir::Instruction& comparison, std::span<const uint64_t> operands) const;

  const ir::Function& function_;
  const ir::ValueFacts& facts_;
  ir::LaunchShape shape_;
  unsigned size_;
};

// The size of the smallest groups of which one is sure to hold all the lanes that a thread's mask names.
unsigned span_of_mask(const ir::Function& function, const ir::ValueFacts& facts, ir::Value mask);

}  // namespace wavecc::simt
