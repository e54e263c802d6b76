// The few dependences that RDNA does not wait for by itself in wave32.
#include <algorithm>
#include <array>

#include "isa/immediates.h"
#include "runtime/emu/check/hazards.h"
#include "runtime/emu/launch.h"

namespace wavecc::emu {
namespace {

using isa::Op;

class RdnaHazards final : public HazardCheck {
 public:
  RdnaHazards(const isa::Target& target, Findings& findings) : HazardCheck(findings), target_(target) {}

  void check(const Wave& wave, const Step& step) override {
    const isa::Instruction& instruction = step.instruction;
    if (deallocation_ != nullptr && step.info->is_vector())
      report(wave, step, "the wave gave its VGPRs back at", *deallocation_);
    if (step.info->format == isa::Format::SCRATCH && step.info->has(isa::kStore)) scratch_store_ = &step;
    if (step.counters.waits_until[kVs] == 0) scratch_store_ = nullptr;
    if (instruction.op == Op::s_sendmsg && step.unit == Unit::Hint) {
      deallocation_ = &step;
      if (scratch_store_ != nullptr)
        report(wave, step, "the wave's scratch goes with its VGPRs, before", *scratch_store_);
    }
    const bool drains = isa::waits_for(instruction, isa::kValuResults);
    if (drains || step.unit == Unit::Vmem || step.unit == Unit::Lds) transcendentals_ = {};
    if (step.unit != Unit::Valu) return;

    if (target_.hazards.trans_result) check_transcendentals(wave, step);
    const bool is_permute = instruction.op == Op::v_permlane16_b32 || instruction.op == Op::v_permlanex16_b32 ||
                            instruction.op == Op::v_permlane64_b32;
    if (target_.hazards.permlane_after_cmpx && is_permute && exec_compare_ != nullptr)
      report(wave, step, "v_permlane needs another VALU instruction after", *exec_compare_);
    if (step.info->has(isa::kMatrix) && matrix_ != nullptr && reads_result(step, *matrix_, 2))
      report(wave, step, "a WMMA needs v_nop before taking a factor from", *matrix_);

    // The hardware discards v_nop too early for it to separate v_cmpx from v_permlane.
    if (instruction.op != Op::v_nop) exec_compare_ = step.info->has(isa::kWritesExec) ? &step : nullptr;
    matrix_ = step.info->has(isa::kMatrix) ? &step : nullptr;
  }

 private:
  struct Transcendental {
    const Step* step = nullptr;
    uint64_t valu_count = 0;
  };

  // Through a source below `slots`, or through any if that is kImplicit.
  static bool reads_result(const Step& reader, const Step& writer, unsigned slots) {
    return std::any_of(reader.reads.begin(), reader.reads.end(), [&](const RegisterUse& use) {
      return (use.slot < slots || slots == RegisterUse::kImplicit) && use.overlaps(writer.writes.front());
    });
  }

  // A result is safe after six other VALU instructions, or two transcendental ones.
  void check_transcendentals(const Wave& wave, const Step& step) {
    for (const Transcendental& earlier : transcendentals_)
      if (earlier.step != nullptr && valu_count_ - earlier.valu_count < 6 &&
          reads_result(step, *earlier.step, RegisterUse::kImplicit))
        report(wave, step, "s_waitcnt_depctr must come before so early a use of", *earlier.step);
    ++valu_count_;
    if (step.info->has(isa::kTranscendental))
      transcendentals_ = {Transcendental{&step, valu_count_}, transcendentals_[0]};
  }

  const isa::Target& target_;
  uint64_t valu_count_ = 0;
  std::array<Transcendental, 2> transcendentals_ = {};
  const Step* exec_compare_ = nullptr;  // if the latest VALU instruction was one
  const Step* matrix_ = nullptr;
  const Step* deallocation_ = nullptr;
  const Step* scratch_store_ = nullptr;  // that may not be done
};

}  // namespace

std::unique_ptr<HazardCheck> make_rdna_hazard_check(const isa::Target& target, Findings& findings) {
  return std::make_unique<RdnaHazards>(target, findings);
}

}  // namespace wavecc::emu
