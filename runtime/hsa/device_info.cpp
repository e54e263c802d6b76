// Asks HSA about one GPU, and makes up for what an older ROCr does not know.
#include "runtime/hsa/device_info.h"

#include <algorithm>
#include <string_view>

#include "runtime/hsa/occupancy.h"

namespace wavecc::hsa {
namespace {

bool is_integrated(const Session& session, hsa_agent_t agent, const isa::Target& chip) {
  constexpr std::string_view kAlwaysIntegrated[] = {"gfx902",  "gfx90c",  "gfx1033", "gfx1035", "gfx1036",
                                                    "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153"};
  return (session.agent_value<uint64_t>(agent, kAgentMemoryProperties).value_or(0) & kIntegratedProperty) != 0 ||
         std::ranges::find(kAlwaysIntegrated, chip.name) != std::end(kAlwaysIntegrated);
}

}  // namespace

DeviceInfo query_info(const Session& session, hsa_agent_t agent, hsa_amd_memory_pool_t pool, const isa::Target& chip) {
  DeviceInfo info;
  info.name = session.agent_text(agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  if (info.name.empty()) info.name = "AMD " + session.agent_text(agent, HSA_AGENT_INFO_NAME);
  info.uuid = session.agent_text(agent, HSA_AMD_AGENT_INFO_UUID);
  session.api().amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &info.memory_bytes);
  info.compute_units = session.agent_number(agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  // HIP counts these too (clr, Device::populateOCLDeviceConstants). They are fewer on gfx90a with HSA_COOP_CU_COUNT=1.
  const uint32_t cooperating = session.agent_number(agent, HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT);
  info.multiprocessors =
      std::max(1u, (cooperating != 0 ? cooperating : info.compute_units) / compute_units_per_multiprocessor(chip));
  info.dies = std::max(1u, session.agent_number(agent, kAgentDieCount));
  info.clock_mhz = session.agent_number(agent, HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY);
  info.memory_clock_mhz = session.agent_number(agent, HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY);
  info.memory_bus_bits = session.agent_number(agent, HSA_AMD_AGENT_INFO_MEMORY_WIDTH);
  uint32_t cache_bytes[4] = {};
  session.api().agent_get_info(agent, HSA_AGENT_INFO_CACHE_SIZE, cache_bytes);
  info.l2_cache_bytes = cache_bytes[1];
  const uint32_t location = session.agent_number(agent, HSA_AMD_AGENT_INFO_BDFID);
  info.pci_domain = session.agent_number(agent, HSA_AMD_AGENT_INFO_DOMAIN);
  info.pci_bus = location >> 8 & 0xff;
  info.pci_device = location >> 3 & 0x1f;
  info.is_integrated = is_integrated(session, agent, chip);
  return info;
}

const isa::Target& chip_behind(const isa::Target& named, const std::string& uuid, std::span<const Card> cards) {
  const bool is_identified = std::ranges::any_of(cards, [&](const Card& card) { return card.uuid == uuid; });
  const isa::Target* chip = nullptr;
  for (const Card& card : cards) {
    const isa::Target* candidate = isa::find_target(card.target_name);
    // A chip that reads descriptors differently cannot run the code at all.
    if (candidate == nullptr || (is_identified && card.uuid != uuid) || candidate->family != named.family ||
        candidate->vgpr_descriptor_granule != named.vgpr_descriptor_granule)
      continue;
    if (chip == nullptr || candidate->vgpr_file_size < chip->vgpr_file_size) chip = candidate;
  }
  return *(chip != nullptr ? chip : &named);
}

}  // namespace wavecc::hsa
