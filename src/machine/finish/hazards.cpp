// Before each instruction, looks back along every path for one that it must not follow so closely.
#include <algorithm>
#include <bitset>
#include <utility>

#include "machine/finish/look_back.h"
#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"
#include "machine/finish/separations.h"
#include "machine/finish/wait_states.h"
#include "support/error.h"

namespace wavecc::machine {
namespace {

using namespace isa;

// With xnack, adjacent memory instructions of one kind may all be run again after a page fault. That is harmless
// only if none of them writes a register that any of them reads (LLVM's checkSoftClauseHazards).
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

// LLVM's FeatureMADIntraFwdBug. The addend's high half is left out: where only the low half of the result matters, it
// may be any register.
bool is_overlapping_wide_multiply(const Instruction& instruction) {
  if (instruction.op != Op::v_mad_u64_u32 && instruction.op != Op::v_mad_i64_i32) return false;
  return std::any_of(instruction.src.begin(), instruction.src.end(), [&](const Operand& source) {
    return source.is_vgpr() && vgpr(source.index).overlaps(instruction.dst[0]);
  });
}

class HazardResolver {
 public:
  HazardResolver(AllocatedFunction& function, const Target& target) : code_(function), target_(target) {
    for (const AllocatedBlock& block : function.blocks)
      for (const Instruction& instruction : block.instructions) present_flags_ |= info(instruction.op).flags;
  }

  void run() {
    code_.rewrite([&](const Instruction& instruction) {
      if (!target_.hazards.wait_states) separate(code_, instruction, present_flags_, target_);
      pad_with_wait_states(instruction);
      WAVECC_ASSERT(!target_.hazards.mad64_overlap || !is_overlapping_wide_multiply(instruction));
    });
  }

 private:
  unsigned missing_wait_states(const Instruction& instruction) {
    unsigned reach = target_.hazards.wait_states ? most_wait_states_before(instruction, target_) : 0;
    if (reach == 0) return 0;
    if ((present_flags_ & kMatrix) != 0) reach = kMaxWaitStatesAfterMatrix;
    unsigned missing = 0;
    code_.search([&](const Instruction& earlier, LookBack::Distance between) {
      const unsigned needed = wait_states_between(earlier, instruction, target_);
      if (needed > between) missing = std::max(missing, needed - between);
      between += earlier.op == Op::s_nop ? earlier.immediate + 1U : 1U;
      return between < reach ? between : LookBack::kStop;
    });
    return missing;
  }

  void pad_with_wait_states(const Instruction& instruction) {
    constexpr unsigned kLongestNop = 8;
    unsigned missing = missing_wait_states(instruction);
    if (missing != 0) run_.end();
    if (target_.features.xnack && run_.must_break_before(instruction)) missing = 1;
    for (; missing != 0; missing -= std::min(missing, kLongestNop))
      code_.insert(make_immediate(Op::s_nop, std::min(missing, kLongestNop) - 1), instruction);
  }

  LookBack code_;
  const Target& target_;
  uint32_t present_flags_ = 0;  // of all the function's instructions
  ReplayedRun run_;
};

}  // namespace

// A call or a return waits out every hazard, so the code on its other side need not know what came before.
// Hazards that a choice of registers avoids are the allocator's business.
void resolve_hazards(AllocatedFunction& function, const Target& target) {
  HazardResolver(function, target).run();
  if (target.hazards.sgpr_read_by_valu) insert_sgpr_waits(function);
}

}  // namespace wavecc::machine
