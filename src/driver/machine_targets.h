// The targets that this machine's GPUs need.
#pragma once

#include <string>
#include <vector>

#include "isa/target.h"

namespace wavecc::driver {

inline constexpr const char* kTopologyFolder = "/sys/class/kfd/kfd/topology/nodes";

// One for each GPU that we can compile for, under the name that ROCr will give it.
std::vector<const isa::Target*> targets_of_machine(const std::string& topology = kTopologyFolder);

// The target itself, unless HSA_OVERRIDE_GFX_VERSION makes another chip of this machine pose as it. Then a target of
// the same name whose code also fits that chip's registers and avoids its faults.
const isa::Target* suited_to_machine(const isa::Target* target, const std::string& topology = kTopologyFolder);

}  // namespace wavecc::driver
