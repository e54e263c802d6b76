// Before each instruction, looks back along every path for one that it must not follow so closely.
// Blocks further down are seen without their own padding, which errs on the safe side.
#include <algorithm>
#include <bitset>
#include <span>
#include <utility>

#include "isa/immediates.h"
#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"
#include "machine/finish/wait_states.h"
#include "support/error.h"

namespace wavecc::machine {
namespace {

using namespace isa;

// With xnack, adjacent memory instructions of one kind may all be run again after a page fault. That is harmless
// only if none of them writes a register that any of them reads.
class ReplayedRun {
 public:
  // Returns whether the instruction must be kept out of the current run, in which case it starts the next.
  bool must_break_before(const Instruction& instruction) {
    const OpInfo& row = info(instruction.op);
    const Kind kind = row.is_smem() ? Kind::Scalar : row.is_vmem() ? Kind::Vector : Kind::None;
    const bool continues = std::exchange(kind_, kind) == kind;
    if (kind == Kind::None) return false;
    if (continues) {
      // A load that is run again after a later store could also see what that stored.
      const bool stores_after_load = row.has(kStore | kAtomic) && written_.any();
      add(instruction);
      if (!stores_after_load && (read_ & written_).none()) return false;
    }
    read_.reset();
    written_.reset();
    add(instruction);
    return continues;
  }

  void end() { kind_ = Kind::None; }

 private:
  enum class Kind : uint8_t { None, Scalar, Vector };
  using Units = std::bitset<kUnitCount>;

  static void mark(Units& units, const UnitRanges& ranges) {
    for (const UnitRange range : ranges)
      for (unsigned unit = range.first; unit < range.end; ++unit) units[unit] = true;
  }

  void add(const Instruction& instruction) {
    mark(read_, reads_of(instruction));
    mark(written_, writes_of(instruction));
  }

  Kind kind_ = Kind::None;
  Units read_;
  Units written_;
};

// A taken conditional branch leaves the block before the s_branch that follows it.
std::span<const Instruction> surely_run(const AllocatedBlock& block) {
  const std::span<const Instruction> all = block.instructions;
  const bool has_two_branches = all.size() >= 2 && info(all[all.size() - 2].op).has(kBranch);
  return has_two_branches ? all.first(all.size() - 1) : all;
}

// The addend's high half is left out: where only the low half of the result matters, it may be any register.
bool is_overlapping_wide_multiply(const Instruction& instruction) {
  if (instruction.op != Op::v_mad_u64_u32 && instruction.op != Op::v_mad_i64_i32) return false;
  return std::any_of(instruction.src.begin(), instruction.src.end(), [&](const Operand& source) {
    return source.is_vgpr() && vgpr(source.index).overlaps(instruction.dst[0]);
  });
}

class HazardResolver {
 public:
  HazardResolver(AllocatedFunction& function, const Target& target)
      : blocks_(function.blocks), target_(target), predecessors_(blocks_.size()), visits_(blocks_.size()) {
    for (uint32_t block = 0; block < blocks_.size(); ++block) {
      for (const uint32_t successor : blocks_[block].successors) predecessors_[successor].push_back(block);
      for (const Instruction& instruction : blocks_[block].instructions) present_flags_ |= info(instruction.op).flags;
    }
  }

  void run() {
    for (block_ = 0; block_ < blocks_.size(); ++block_) {
      std::vector<Instruction>& instructions = blocks_[block_].instructions;
      out_.clear();
      out_.reserve(instructions.size());
      for (const Instruction& instruction : instructions) {
        if (target_.hazards.wait_states) pad_with_wait_states(instruction);
        if (target_.is_gfx11()) separate_on_gfx11(instruction);
        WAVECC_ASSERT(!target_.hazards.mad64_overlap || !is_overlapping_wide_multiply(instruction));
        out_.push_back(instruction);
      }
      if (out_.size() != instructions.size()) instructions.swap(out_);
    }
  }

 private:
  // How far a search has come, in a measure of its own that stays below 32.
  using Distance = unsigned;
  static constexpr Distance kStop = 32;

  // Calls step(earlier instruction, distance) backwards along every path, until it returns kStop for the new distance.
  template <typename Step>
  void look_back(Step step) {
    const auto walk = [&](std::span<const Instruction> instructions, uint32_t block, Distance distance) {
      for (size_t index = instructions.size(); index-- > 0;) {
        if (instructions[index].op == Op::s_swappc_b64) return;  // the return from it waited out every hazard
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

  void insert(Instruction added, const Instruction& before) {
    added.location = before.location;
    out_.push_back(added);
  }

  unsigned missing_wait_states(const Instruction& instruction) {
    unsigned reach = most_wait_states_before(instruction, target_);
    if (reach == 0) return 0;
    if ((present_flags_ & kMatrix) != 0) reach = kMostWaitStatesAfterMatrix;
    unsigned missing = 0;
    look_back([&](const Instruction& earlier, Distance between) {
      const unsigned needed = wait_states_between(earlier, instruction, target_);
      if (needed > between) missing = std::max(missing, needed - between);
      between += earlier.op == Op::s_nop ? earlier.immediate + 1U : 1U;
      return between < reach ? between : kStop;
    });
    return missing;
  }

  void pad_with_wait_states(const Instruction& instruction) {
    constexpr unsigned kLongestNop = 8;
    unsigned missing = missing_wait_states(instruction);
    if (missing != 0) run_.end();
    if (target_.features.xnack && run_.must_break_before(instruction)) missing = 1;
    for (; missing != 0; missing -= std::min(missing, kLongestNop))
      insert(make_immediate(Op::s_nop, std::min(missing, kLongestNop) - 1), instruction);
  }

  // The result of a transcendental instruction is safe after six VALU instructions, or two more transcendental ones.
  bool needs_transcendental_wait(const Instruction& instruction) {
    constexpr Distance kEnoughValu = 6;
    constexpr Distance kOneTranscendental = 8;
    const UnitRanges read = reads_of(instruction);
    bool is_needed = false;
    look_back([&](const Instruction& earlier, Distance distance) {
      const OpInfo& row = info(earlier.op);
      const bool has_waited = earlier.op == Op::s_waitcnt_depctr && depctr_valu_results(earlier.immediate) == 0;
      if (has_waited || row.is_lds() || (row.is_vmem() && !row.has(kCacheControl))) return kStop;
      if (!row.is_valu()) return distance;
      if (row.has(kTranscendental)) {
        is_needed = is_needed || leaves_function(instruction) || read.overlaps(units_of(earlier.dst[0]));
        distance += kOneTranscendental;
      }
      ++distance;
      return distance % kOneTranscendental < kEnoughValu && distance < 2 * kOneTranscendental ? distance : kStop;
    });
    return is_needed;
  }

  // Whether, on some path, the last VALU instruction passes the test.
  template <typename Test>
  bool last_valu_may_be(Test test, bool counts_nop) {
    bool is_found = false;
    look_back([&](const Instruction& earlier, Distance distance) {
      if (!info(earlier.op).is_valu() || (earlier.op == Op::v_nop && !counts_nop)) return distance;
      is_found = is_found || test(earlier);
      return kStop;
    });
    return is_found;
  }

  void separate_on_gfx11(const Instruction& instruction) {
    const OpInfo& row = info(instruction.op);
    const bool leaves = leaves_function(instruction);
    if (!row.is_valu() && !leaves) return;
    if (target_.hazards.trans_result && (present_flags_ & kTranscendental) != 0 &&
        needs_transcendental_wait(instruction))
      insert(make_immediate(Op::s_waitcnt_depctr, kDepctrValuResults), instruction);

    const bool permutes = instruction.op == Op::v_permlane16_b32 || instruction.op == Op::v_permlanex16_b32 ||
                          instruction.op == Op::v_permlane64_b32;
    if ((permutes || leaves) &&
        last_valu_may_be([](const Instruction& earlier) { return writes_of(earlier).overlaps(kExecUnits); }, false)) {
      // v_nop would be discarded before it reached the VALU.
      const Operand any = permutes ? instruction.src[0] : vgpr(0);
      insert(make_instruction(Op::v_mov_b32, {any}, {any}), instruction);
    }

    const auto feeds_matrix = [&](const Instruction& earlier) {
      return info(earlier.op).has(kMatrix) &&
             (leaves || earlier.dst[0].overlaps(instruction.src[0]) || earlier.dst[0].overlaps(instruction.src[1]));
    };
    if ((row.has(kMatrix) || leaves) && last_valu_may_be(feeds_matrix, true)) insert({.op = Op::v_nop}, instruction);
  }

  struct Visit {
    uint32_t search = 0;
    uint32_t distances = 0;  // a bit for each at which that search has entered the block
  };

  std::vector<AllocatedBlock>& blocks_;
  const Target& target_;
  std::vector<SmallVector<uint32_t, 2>> predecessors_;
  uint32_t present_flags_ = 0;  // of all the function's instructions
  uint32_t block_ = 0;
  std::vector<Instruction> out_;  // the current block so far
  ReplayedRun run_;
  uint32_t search_ = 0;
  std::vector<Visit> visits_;
  std::vector<std::pair<uint32_t, Distance>> paths_;
};

}  // namespace

// A call or a return waits out every hazard, so the code on its other side need not know what came before.
// Hazards that a choice of registers avoids are the allocator's business.
void resolve_hazards(AllocatedFunction& function, const Target& target) { HazardResolver(function, target).run(); }

}  // namespace wavecc::machine
