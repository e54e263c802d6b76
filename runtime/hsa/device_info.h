// What HSA says about one GPU.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "isa/target.h"
#include "runtime/hsa/session.h"

namespace wavecc::hsa {

// Attributes that are newer than the oldest HSA headers that we are built with.
inline constexpr int kAgentAvailableMemory = 0xA015;
inline constexpr int kAgentDieCount = 0xA111;
inline constexpr int kAgentMemoryProperties = 0xA114;
inline constexpr uint64_t kIntegratedProperty = 1 << 1;  // ROCr takes its flag, 1, for the number of a bit.

struct DeviceInfo {
  std::string name;
  std::string uuid;
  uint64_t memory_bytes = 0;
  uint32_t compute_units = 0;
  // CUDA's: groups of four SIMDs, each of which runs whole blocks. On GFX11 that is a pair of compute units.
  uint32_t multiprocessors = 0;
  uint32_t dies = 1;
  uint32_t clock_mhz = 0;
  uint32_t memory_clock_mhz = 0;
  uint32_t memory_bus_bits = 0;
  uint32_t l2_cache_bytes = 0;
  uint32_t pci_domain = 0;
  uint32_t pci_bus = 0;
  uint32_t pci_device = 0;
  bool is_integrated = false;
};

// `pool` is the GPU's own memory.
DeviceInfo query_info(const Session& session, hsa_agent_t agent, hsa_amd_memory_pool_t pool, const isa::Target& chip);

// What a GPU really is, among these cards, when HSA_OVERRIDE_GFX_VERSION makes ROCr call it `named`. In doubt, the
// candidate with the fewest registers; `named` if there is none.
const isa::Target& chip_behind(const isa::Target& named, const std::string& uuid, std::span<const Card> cards);

}  // namespace wavecc::hsa
