// The HSA C API as a table. ROCr fills it on a machine with a GPU, and the emulator elsewhere.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

namespace wavecc::hsa {

// ROCm 6's types and numbers for virtual memory, which older headers lack.
struct VirtualMemoryHandle {
  uint64_t handle;
};

struct VirtualMemoryAccess {
  hsa_access_permission_t permission;
  hsa_agent_t agent;
};

inline constexpr auto kHasVirtualMemory = static_cast<hsa_system_info_t>(0x205);
inline constexpr auto kNoAccess = static_cast<hsa_access_permission_t>(0);
inline constexpr int kPinnedMemory = 1;  // MEMORY_TYPE_PINNED

struct Api {
#define HSA_FUNCTION(name) decltype(&::hsa_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses): a member
#define HSA_OPTIONAL_FUNCTION(name, ...) hsa_status_t (*name)(__VA_ARGS__) = nullptr;  // NOLINT: as above
#include "runtime/hsa/api.def"
};

}  // namespace wavecc::hsa
