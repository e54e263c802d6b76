// The numbers by which the Linux kernel and ROCr name a GPU's instruction set.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wavecc::isa {

// "gfx90a" for a topology file's gfx_target_version of 90010. Empty for 0, which a CPU has.
std::string name_of_version(uint64_t version);

// What HSA_OVERRIDE_GFX_VERSION, or its form for this node of the topology, makes ROCr call a GPU. Empty if neither is
// set to a version.
std::string overriding_name(std::string_view node);

}  // namespace wavecc::isa
