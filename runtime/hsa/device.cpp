// Asks HSA about one GPU.
#include "runtime/hsa/device.h"

#include <vector>

namespace wavecc::hsa {
namespace {

DeviceInfo query_info(const Session& session, hsa_agent_t agent, hsa_amd_memory_pool_t pool) {
  DeviceInfo info;
  info.name = session.agent_text(agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  if (info.name.empty()) info.name = "AMD " + session.agent_text(agent, HSA_AGENT_INFO_NAME);
  info.uuid = session.agent_text(agent, HSA_AMD_AGENT_INFO_UUID);
  session.api().amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &info.memory_bytes);
  info.compute_units = session.agent_number(agent, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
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
  return info;
}

}  // namespace

Device::Device(const Platform& platform, hsa_agent_t agent)
    : platform_(platform),
      agent_(agent),
      target_(*isa::find_target(platform.session().agent_text(agent, HSA_AGENT_INFO_NAME))),
      pool_(platform.session().find_pool(agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)),
      services_(*this) {
  if (pool_.handle == 0) throw Error(ErrorKind::NoDevice, "the GPU has no memory pool of its own");
  info_ = query_info(platform.session(), agent, pool_);
}

Buffer Device::allocate(size_t size) const {
  Buffer buffer = platform_.allocate(pool_, size);
  buffer.get_deleter().listing = local_memory_.list({buffer.get(), size});
  return buffer;
}

bool Device::can_reach(const Device& peer) const {
  hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  api().amd_agent_memory_pool_get_info(agent_, peer.pool_, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

void Device::share(const Buffer& buffer, std::span<const Device* const> peers) const {
  std::vector<hsa_agent_t> agents = {agent_};
  for (const Device* peer : peers) agents.push_back(peer->agent_);
  platform_.session().check(api().amd_agents_allow_access(agents.size(), agents.data(), nullptr, buffer.get()),
                            "share memory with another GPU");
}

void Device::record_fault(Fault fault) {
  Fault none = Fault::None;
  fault_.compare_exchange_strong(none, services_.has_failed_assertion() ? Fault::Assertion : fault);
}

void Device::reset() {
  local_memory_.reset();
  services_.reset();
  fault_ = Fault::None;
}

}  // namespace wavecc::hsa
