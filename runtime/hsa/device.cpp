// A GPU's memory, and the way from a fault to a reset.
#include "runtime/hsa/device.h"

#include <utility>
#include <vector>

#include "runtime/hsa/copy_engine.h"
#include "runtime/hsa/queue_set.h"
#include "runtime/hsa/transfer_kernels.h"

namespace wavecc::hsa {

Device::Device(const Platform& platform, hsa_agent_t agent, std::span<const Card> overridden)
    : platform_(platform),
      agent_(agent),
      target_(*isa::find_target(platform.session().agent_text(agent, HSA_AGENT_INFO_NAME))),
      chip_(chip_behind(target_, platform.session().agent_text(agent, HSA_AMD_AGENT_INFO_UUID), overridden)),
      pool_(platform.session().find_pool(agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)),
      signals_(platform, agent),
      services_(*this),
      transfer_kernels_(std::make_unique<TransferKernels>(*this)),
      upload_engine_(std::make_unique<CopyEngine>(*this)),
      download_engine_(std::make_unique<CopyEngine>(*this)),
      queues_(std::make_unique<QueueSet>(*this)) {
  if (pool_.handle == 0) throw Error(ErrorKind::NoDevice, "the GPU has no memory pool of its own");
  info_ = query_info(platform.session(), agent, pool_, chip_);
  // An APU has no slot on the way.
  loses_host_atomics_ = !info_.is_integrated && platform.loses_host_atomics(agent);
}

// The members free memory after the copy engines have gone, so the table, which each free would update, goes first.
// After a fault it is never updated.
Device::~Device() {
  if (!wait_until_halted()) local_memory_.reset();
}

Buffer Device::allocate(size_t size) const {
  Buffer buffer = platform_.allocate(pool_, size);
  buffer.get_deleter().listing = local_memory_.list({buffer.get(), size});
  return buffer;
}

bool Device::is_reachable_by(hsa_amd_memory_pool_t pool, hsa_agent_t agent) const {
  hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  api().amd_agent_memory_pool_get_info(agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access);
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

bool Device::can_reach(const Device& peer) const {
  return is_reachable_by(peer.pool_, agent_) && (&peer == this || !platform_.loses_atomics(agent_, peer.pool_));
}

Buffer Device::allocate_for_host_writes(size_t size) const {
  const hsa_agent_t agents[] = {agent_, platform_.cpu_agent()};
  void* start = nullptr;
  if (!is_reachable_by(pool_, platform_.cpu_agent()) ||
      api().amd_memory_pool_allocate(pool_, size, 0, &start) != HSA_STATUS_SUCCESS)
    return nullptr;
  Buffer buffer(static_cast<std::byte*>(start), FreeMemory{&api()});
  if (api().amd_agents_allow_access(std::size(agents), agents, nullptr, start) != HSA_STATUS_SUCCESS) return nullptr;
  return buffer;
}

std::optional<uint64_t> Device::available_bytes() const {
  return platform_.session().agent_value<uint64_t>(agent_, kAgentAvailableMemory);
}

void Device::share(const Buffer& buffer, std::span<const Device* const> peers) const {
  std::vector<hsa_agent_t> agents = {agent_};
  for (const Device* peer : peers) agents.push_back(peer->agent_);
  platform_.session().check(api().amd_agents_allow_access(agents.size(), agents.data(), nullptr, buffer.get()),
                            "share memory with another GPU");
}

// ROCr suspends only the queue that faulted. The others are stopped too, since their memory may be freed as soon as
// their signals have ended. That takes a thread, because the caller may be one of ROCr's, or be using a queue.
void Device::record_fault(Fault fault) {
  if (services_.has_failed_assertion()) fault = Fault::Assertion;
  const std::lock_guard lock(halt_mutex_);
  if (fault_ != Fault::None) return;
  fault_ = fault;
  halter_ = std::thread([this] {
    queues_->stop_all();
    signals_.abandon(Signaller::Queue);
  });
}

void Device::lose(Fault fault) {
  is_lost_ = true;
  record_fault(fault);
}

void Device::lose_with_its_work(Fault fault) {
  lose(fault);
  signals_.abandon(Signaller::Queue);
  signals_.abandon(Signaller::Rocr);
}

bool Device::wait_until_halted() {
  std::unique_lock lock(halt_mutex_);
  std::thread halter = std::move(halter_);
  lock.unlock();
  if (!halter.joinable()) return false;
  halter.join();
  return true;
}

void Device::reset() {
  const bool has_faulted = wait_until_halted();
  if (is_lost_) return tell_user("a reset cannot undo this fault: with AMD's driver, only a new process can");
  if (platform_.is_emulated() && fault_ == Fault::IllegalAddress)
    tell_user("the emulator recovers from an illegal address; a card would need a new process");
  queues_->trim();
  local_memory_.reset();
  services_.reset();
  const std::lock_guard lock(halt_mutex_);
  if (!has_faulted || is_lost_) return;
  signals_.resume(Signaller::Queue);
  fault_ = Fault::None;
}

}  // namespace wavecc::hsa
