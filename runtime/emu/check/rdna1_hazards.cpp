// The faults of the first RDNA chips, which software must steer round. The names are those of LLVM's AMDGPU.td.
#include <algorithm>
#include <array>

#include "isa/immediates.h"
#include "runtime/emu/check/hazards.h"

namespace wavecc::emu {
namespace {

using isa::Op;

// By SGPR: an instruction that may still be about to read it.
class PendingReads {
 public:
  void add(const Step& step) {
    for (const RegisterUse& use : step.reads) add(step, use.first, use.end());
  }
  void add(const Step& step, unsigned first, unsigned end) {
    if (end > readers_.size()) return;
    std::fill(&readers_[first], &readers_[first] + (end - first), &step);
    is_empty_ = false;
  }
  void clear() {
    if (!is_empty_) readers_ = {};
    is_empty_ = true;
  }
  // Of a register that the step names as a destination.
  const Step* overtaken_by(const Step& step) const {
    for (const RegisterUse& use : step.writes)
      for (unsigned number = use.first; number < use.end() && number < readers_.size(); ++number)
        if (readers_[number] != nullptr && use.slot != RegisterUse::kImplicit) return readers_[number];
    return nullptr;
  }

 private:
  std::array<const Step*, isa::kScalarRegisterCount> readers_ = {};
  bool is_empty_ = true;
};

bool names(const std::vector<RegisterUse>& uses, unsigned number) {
  return std::ranges::any_of(uses, [&](const RegisterUse& use) { return use.first <= number && number < use.end(); });
}

class Rdna1Hazards final : public HazardCheck {
 public:
  using HazardCheck::HazardCheck;

  void check(const Wave& wave, const Step& step) override {
    check_write_after_access(wave, step);
    check_write_after_scalar_load(wave, step);
    check_exec_write(wave, step);
    check_accesses_across_branch(wave, step);
  }

 private:
  static bool is_access(const Step& step) { return step.unit == Unit::Vmem || step.unit == Unit::Lds; }

  // FeatureVMEMtoScalarWriteHazard
  void check_write_after_access(const Wave& wave, const Step& step) {
    const isa::Instruction& instruction = step.instruction;
    if (step.unit == Unit::Valu || isa::waits_for(instruction, isa::kAccessSources) ||
        (instruction.op == Op::s_waitcnt && instruction.immediate == 0)) {
      of_accesses_.clear();
    } else if (is_access(step)) {
      of_accesses_.add(step);
      if (!step.info->has(isa::kCacheControl)) of_accesses_.add(step, isa::kExec, isa::kExec + 1);
    } else if (const Step* access = of_accesses_.overtaken_by(step)) {
      report(wave, step, "s_waitcnt_depctr must come before a scalar write of a source of", *access);
    }
  }

  // FeatureSMEMtoVectorWriteHazard
  void check_write_after_scalar_load(const Wave& wave, const Step& step) {
    if (step.unit == Unit::Smem) return of_scalar_loads_.add(step);
    if ((step.unit == Unit::Salu && step.info->format != isa::Format::SOPP) || step.counters.waits_until[kLgkm] == 0)
      return of_scalar_loads_.clear();
    if (const Step* load = step.unit == Unit::Valu ? of_scalar_loads_.overtaken_by(step) : nullptr)
      report(wave, step, "a scalar instruction must come before a VALU write of a source of", *load);
  }

  // FeatureVcmpxExecWARHazard
  void check_exec_write(const Wave& wave, const Step& step) {
    if (step.unit != Unit::Valu) {
      if (isa::waits_for(step.instruction, isa::kSaluResults)) exec_reader_ = nullptr;
      if (names(step.reads, isa::kExec)) exec_reader_ = &step;
      return;
    }
    if (exec_reader_ != nullptr && names(step.writes, isa::kExec))
      report(wave, step, "s_waitcnt_depctr must come before a VALU write of the EXEC that is read by", *exec_reader_);
    if (std::ranges::any_of(step.writes, [](const RegisterUse& use) { return !use.is_vector(); }))
      exec_reader_ = nullptr;
  }

  // FeatureLdsBranchVmemWARHazard
  void check_accesses_across_branch(const Wave& wave, const Step& step) {
    if (step.counters.waits_until[kVs] == 0) latest_access_ = nullptr;
    has_branched_ |= step.info->has(isa::kBranch);
    // LLVM takes no care across a call.
    if (step.instruction.op == Op::s_swappc_b64 || step.instruction.op == Op::s_setpc_b64) latest_access_ = nullptr;
    if (!is_access(step)) return;
    const auto is_flat = [](const Step& access) { return access.info->format == isa::Format::FLAT; };
    if (latest_access_ != nullptr && has_branched_ && latest_access_->unit != step.unit && !is_flat(step))
      report(wave, step, "s_waitcnt_vscnt must come between a branch and this, after", *latest_access_);
    latest_access_ = is_flat(step) ? nullptr : &step;
    has_branched_ = false;
  }

  PendingReads of_accesses_;
  PendingReads of_scalar_loads_;
  const Step* exec_reader_ = nullptr;
  const Step* latest_access_ = nullptr;
  bool has_branched_ = false;  // since then
};

}  // namespace

std::unique_ptr<HazardCheck> make_rdna1_hazard_check(Findings& findings) {
  return std::make_unique<Rdna1Hazards>(findings);
}

}  // namespace wavecc::emu
