// The HSA C API as a table. ROCr fills it on a machine with a GPU, and the emulator elsewhere.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

namespace wavecc::hsa {

struct Api {
#define HSA_FUNCTION(name) decltype(&::hsa_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses): a member
#define HSA_OPTIONAL_FUNCTION(name, ...) hsa_status_t (*name)(__VA_ARGS__) = nullptr;  // NOLINT: as above
#include "runtime/hsa/api.def"
};

}  // namespace wavecc::hsa
