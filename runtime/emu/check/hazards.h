// Finds dependent instructions that a wave issues closer together than the hardware allows.
#pragma once

#include <memory>

#include "isa/target.h"
#include "runtime/emu/check/findings.h"

namespace wavecc::emu {

// Follows one wave.
class HazardCheck {
 public:
  HazardCheck() = default;
  HazardCheck(const HazardCheck&) = delete;
  HazardCheck& operator=(const HazardCheck&) = delete;
  virtual ~HazardCheck() = default;

  virtual void check(const Wave& wave, const Step& step) = 0;
};

std::unique_ptr<HazardCheck> make_gfx9_hazard_check(const isa::Target& target, Findings& findings);
std::unique_ptr<HazardCheck> make_gfx11_hazard_check(const isa::Target& target, Findings& findings);

}  // namespace wavecc::emu
