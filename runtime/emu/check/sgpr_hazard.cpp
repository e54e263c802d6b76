// GFX12 may miss a write to an SGPR pair that a VALU instruction has read before, unless s_wait_alu waits for it.
#include <algorithm>
#include <bitset>
#include <vector>

#include "isa/immediates.h"
#include "runtime/emu/check/hazards.h"

namespace wavecc::emu {
namespace {

class SgprHazard final : public HazardCheck {
 public:
  using HazardCheck::HazardCheck;

  void check(const Wave& wave, const Step& step) override {
    if (step.unit == Unit::Smem || step.unit == Unit::Vmem) return unlanded_.clear();
    std::erase_if(unlanded_, [&](const Write& write) { return isa::waits_for(step.instruction, write.dependence); });
    const bool is_valu = step.unit == Unit::Valu;
    if (!is_valu && step.unit != Unit::Salu) return;
    for_each_sgpr(step.reads, [&](unsigned number) {
      // The scalar unit waits for the VALU by itself, and then all of that kind have landed.
      if (!is_valu) std::erase_if(unlanded_, [&](const Write& write) { return write.dependence == of_valu(number); });
      const auto write = std::ranges::find(unlanded_, number, &Write::number);
      if (write != unlanded_.end())
        report(wave, step, "s_wait_alu must come before a read of the result of", *write->step);
      if (is_valu) was_read_[number / 2] = true;
    });
    // LLVM's functions read their return address with no wait.
    if (step.instruction.op == isa::Op::s_swappc_b64) return;
    for_each_sgpr(step.writes, [&](unsigned number) {
      std::erase_if(unlanded_, [&](const Write& write) { return write.number == number; });
      if (was_read_[number / 2]) unlanded_.push_back({number, is_valu ? of_valu(number) : isa::kSaluResults, &step});
    });
  }

 private:
  struct Write {
    unsigned number;
    isa::Dependence dependence;
    const Step* step;
  };

  static isa::Dependence of_valu(unsigned number) {
    return number / 2 == isa::kVcc / 2 ? isa::kValuResultsInVcc : isa::kValuResultsInSgprs;
  }

  // m0 and EXEC have no such fault.
  template <typename Visit>
  static void for_each_sgpr(const std::vector<RegisterUse>& uses, Visit visit) {
    for (const RegisterUse& use : uses)
      for (unsigned number = use.first; number < std::min(use.end(), isa::kM0); ++number) visit(number);
  }

  std::bitset<isa::kM0 / 2> was_read_;
  std::vector<Write> unlanded_;
};

}  // namespace

std::unique_ptr<HazardCheck> make_sgpr_hazard_check(Findings& findings) {
  return std::make_unique<SgprHazard>(findings);
}

}  // namespace wavecc::emu
