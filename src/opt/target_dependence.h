// What the optimiser has learnt of the target. Its result serves every target of which it would have learnt the same.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "ir/ir.h"

namespace wavecc::isa {
struct Target;
}

namespace wavecc::opt {

// The only way to the target that a pass has, so that none can look at it unnoticed.
class WatchedTarget {
 public:
  WatchedTarget(const isa::Target& target, std::atomic<bool>* was_seen = nullptr)
      : target_(target), was_seen_(was_seen) {}

  const isa::Target* operator->() const {
    if (was_seen_ != nullptr) *was_seen_ = true;
    return &target_;
  }
  operator const isa::Target&() const { return *operator->(); }

 private:
  const isa::Target& target_;
  std::atomic<bool>* was_seen_;
};

// To a HasInstruction or a TargetFact.
struct TargetAnswer {
  ir::Op question;
  uint64_t immediate;
  uint32_t value;
};

struct TargetDependence {
  bool holds_for(const isa::Target& other) const;

  std::vector<TargetAnswer> answers;
  bool is_total = false;  // a pass has looked at the target itself
};

}  // namespace wavecc::opt
