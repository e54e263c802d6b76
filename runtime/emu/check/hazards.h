// Finds dependent instructions that a wave issues closer together than the hardware allows.
#pragma once

#include <memory>
#include <string>

#include "isa/target.h"
#include "runtime/emu/check/findings.h"
#include "runtime/emu/step.h"

namespace wavecc::emu {

// Follows one wave.
class HazardCheck {
 public:
  explicit HazardCheck(Findings& findings) : findings_(findings) {}
  HazardCheck(const HazardCheck&) = delete;
  HazardCheck& operator=(const HazardCheck&) = delete;
  virtual ~HazardCheck() = default;

  virtual void check(const Wave& wave, const Step& step) = 0;

 protected:
  Findings& findings() const { return findings_; }
  void report(const Wave& wave, const Step& step, const char* what, const Step& earlier) const {
    findings_.add(wave, step, [&] { return std::string("hazard: ") + what + " " + describe_step(wave, earlier); });
  }

 private:
  Findings& findings_;
};

std::unique_ptr<HazardCheck> make_wait_state_check(const isa::Target& target, Findings& findings);
std::unique_ptr<HazardCheck> make_replay_check(const isa::Target& target, Findings& findings);
std::unique_ptr<HazardCheck> make_rdna_hazard_check(const isa::Target& target, Findings& findings);
std::unique_ptr<HazardCheck> make_rdna1_hazard_check(Findings& findings);
std::unique_ptr<HazardCheck> make_sgpr_hazard_check(Findings& findings);

}  // namespace wavecc::emu
