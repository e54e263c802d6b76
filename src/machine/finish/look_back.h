// Rewrites a function block by block, and lets the rewriter look back from where it stands along every path.
// Blocks further down are seen without what will be added to them, which errs on the safe side.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "machine/allocated_program.h"

namespace wavecc::machine {

class LookBack {
 public:
  // How far a search has come, in a measure of its own that stays below kStop.
  using Distance = unsigned;
  static constexpr Distance kStop = 32;

  explicit LookBack(AllocatedFunction& function)
      : blocks_(function.blocks), predecessors_(blocks_.size()), visits_(blocks_.size()) {
    for (uint32_t block = 0; block < blocks_.size(); ++block)
      for (const uint32_t successor : blocks_[block].successors) predecessors_[successor].push_back(block);
  }

  // Calls prepare(instruction) for each in turn, which may search, and insert others before it.
  template <typename Prepare>
  void rewrite(Prepare prepare) {
    for (block_ = 0; block_ < blocks_.size(); ++block_) {
      std::vector<isa::Instruction>& instructions = blocks_[block_].instructions;
      out_.clear();
      out_.reserve(instructions.size());
      for (const isa::Instruction& instruction : instructions) {
        prepare(instruction);
        out_.push_back(instruction);
      }
      if (out_.size() != instructions.size()) instructions.swap(out_);
    }
  }

  void insert(isa::Instruction added, const isa::Instruction& before) {
    added.location = before.location;
    out_.push_back(added);
  }

  // Calls step(earlier instruction, distance) backwards along every path, until it returns kStop for the new distance.
  template <typename Step>
  void search(Step step) {
    const auto walk = [&](std::span<const isa::Instruction> instructions, uint32_t block, Distance distance) {
      for (size_t index = instructions.size(); index-- > 0;) {
        if (instructions[index].op == isa::Op::s_swappc_b64) return;  // the return from it waited out every hazard
        distance = step(instructions[index], distance);
        if (distance == kStop) return;
      }
      for (const uint32_t predecessor : predecessors_[block]) {
        Visit& visit = visits_[predecessor];
        if (visit.search != search_) visit = {search_, 0};
        if ((visit.distances >> distance & 1) == 0) paths_.emplace_back(predecessor, distance);
        visit.distances |= 1U << distance;
      }
    };
    ++search_;
    walk(out_, block_, 0);
    while (!paths_.empty()) {
      const auto [block, distance] = paths_.back();
      paths_.pop_back();
      walk(surely_run(blocks_[block]), block, distance);
    }
  }

 private:
  struct Visit {
    uint32_t search = 0;
    uint32_t distances = 0;  // a bit for each at which that search has entered the block
  };

  // A taken conditional branch leaves the block before the s_branch that follows it.
  static std::span<const isa::Instruction> surely_run(const AllocatedBlock& block) {
    const std::span<const isa::Instruction> all = block.instructions;
    const bool has_two_branches = all.size() >= 2 && info(all[all.size() - 2].op).has(isa::kBranch);
    return has_two_branches ? all.first(all.size() - 1) : all;
  }

  std::vector<AllocatedBlock>& blocks_;
  std::vector<SmallVector<uint32_t, 2>> predecessors_;
  uint32_t block_ = 0;
  std::vector<isa::Instruction> out_;  // the current block so far
  uint32_t search_ = 0;
  std::vector<Visit> visits_;
  std::vector<std::pair<uint32_t, Distance>> paths_;
};

}  // namespace wavecc::machine
