// With xnack, a run of memory instructions starts again from its first after a page fault, so it must not destroy its
// inputs.
#include <algorithm>
#include <vector>

#include "runtime/emu/check/hazards.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

// LLVM looks this many instructions back for a replay hazard, and its code breaks the rule over longer distances.
constexpr size_t kReplayWindow = 5;

class ReplayCheck final : public HazardCheck {
 public:
  // On RDNA, LLVM breaks only runs of scalar loads.
  ReplayCheck(const isa::Target& target, Findings& findings)
      : HazardCheck(findings), checks_vector_runs_(target.hazards.wait_states) {}

  void check(const Wave& wave, const Step& step) override {
    // LLVM does not always break a run inside s_clause.
    if (step.instruction.op == isa::Op::s_clause) left_in_clause_ = step.instruction.immediate + 2;
    if (left_in_clause_ > 0) {
      --left_in_clause_;
      return run_.clear();
    }
    if (!run_.empty() && run_.back()->unit != step.unit) run_.clear();
    if (step.unit != Unit::Smem && (step.unit != Unit::Vmem || !checks_vector_runs_)) return;
    const bool has_loaded = std::any_of(run_.begin(), run_.end(), [](const Step* at) { return !at->writes.empty(); });
    run_.push_back(&step);
    if (has_loaded && destroys_inputs())
      findings().add(wave, step, [&] {
        return formatted(
            "hazard: the run of memory instructions from {} overwrites a register that it reads, so it "
            "cannot be replayed (xnack)",
            describe_step(wave, *run_.front()));
      });
    if (run_.size() > kReplayWindow) run_.erase(run_.begin());
  }

 private:
  bool destroys_inputs() const {
    for (const Step* writer : run_)
      for (const RegisterUse& written : writer->writes)
        for (const Step* reader : run_)
          for (const RegisterUse& read : reader->reads)
            if (read.overlaps(written)) return true;
    return false;
  }

  bool checks_vector_runs_;
  std::vector<const Step*> run_;
  unsigned left_in_clause_ = 0;  // s_clause itself included
};

}  // namespace

std::unique_ptr<HazardCheck> make_replay_check(const isa::Target& target, Findings& findings) {
  return std::make_unique<ReplayCheck>(target, findings);
}

}  // namespace wavecc::emu
