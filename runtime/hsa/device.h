// One GPU: what it is, its memory, and whether it has faulted.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "isa/target.h"
#include "runtime/hsa/error.h"
#include "runtime/hsa/platform.h"
#include "runtime/hsa/services.h"

namespace wavecc::hsa {

struct DeviceInfo {
  std::string name;
  std::string uuid;
  uint64_t memory_bytes = 0;
  uint32_t compute_units = 0;
  uint32_t clock_mhz = 0;
  uint32_t memory_clock_mhz = 0;
  uint32_t memory_bus_bits = 0;
  uint32_t l2_cache_bytes = 0;
  uint32_t pci_domain = 0;
  uint32_t pci_bus = 0;
  uint32_t pci_device = 0;
};

// All members may be called from any thread.
class Device {
 public:
  Device(const Platform& platform, hsa_agent_t agent);

  const Platform& platform() const { return platform_; }
  const Api& api() const { return platform_.api(); }
  hsa_agent_t agent() const { return agent_; }
  const isa::Target& target() const { return target_; }
  const DeviceInfo& info() const { return info_; }
  hsa_amd_memory_pool_t memory_pool() const { return pool_; }
  Services& services() { return services_; }
  LocalMemory& local_memory() const { return local_memory_; }

  // Memory that only this GPU can reach; the host must use Platform::copy.
  Buffer allocate(size_t size) const;
  bool can_reach(const Device& peer) const;
  // From now on exactly this GPU and `peers` can reach one of its allocations.
  void share(const Buffer& buffer, std::span<const Device* const> peers) const;

  Fault fault() const { return fault_; }
  // Only the first counts.
  void record_fault(Fault fault);
  // Forgets the fault and the services' state. The queues and modules must be gone.
  void reset();

 private:
  const Platform& platform_;
  hsa_agent_t agent_;
  const isa::Target& target_;
  hsa_amd_memory_pool_t pool_;
  DeviceInfo info_;
  std::atomic<Fault> fault_ = Fault::None;
  mutable LocalMemory local_memory_{*this, pool_};
  Services services_;
};

}  // namespace wavecc::hsa
