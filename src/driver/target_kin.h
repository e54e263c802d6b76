// Which targets can share which stages. Each stage is given a row that stands for all who share it, and that is the
// same whichever of them are asked for. So a target's code does not depend on its company.
#pragma once

#include <span>
#include <vector>

#include "isa/target.h"

namespace wavecc::driver {

// Their rows differ in nothing that shapes code. They share every stage but `finish`.
struct Twins {
  isa::Target common;
  std::vector<const isa::Target*> members;
};

// They differ also in the size of the register file. They share the stages up to selection, which count no registers.
struct TargetKin {
  isa::Target common;  // with the smallest file
  std::vector<Twins> twins;
};

// Each `common` has its first member's name, for messages.
std::vector<TargetKin> group_into_kin(std::span<const isa::Target* const> targets);

}  // namespace wavecc::driver
