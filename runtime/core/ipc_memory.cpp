// HSA shares only its own allocations, whole. So a handle names a chunk of our pool, and a stretch within it.
#include "runtime/core/ipc_memory.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/core/immortal.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

constexpr uint32_t kMemoryHandleVersion = 0x774d0001;  // "wM", and 1

struct MemoryHandle {
  uint32_t version;
  int32_t process;
  uint32_t bus_address;  // of the GPU, since processes may number those differently
  uint32_t offset;
  uint64_t size;
  uint64_t chunk_size;
  hsa_amd_ipc_memory_t chunk;
};

struct Import {
  cudaIpcMemHandle_t handle;
  uint64_t allocation_id;  // A reset may have ended it.
  unsigned opens;
};

struct Imports {
  std::mutex mutex;
  std::map<std::byte*, Import> by_start;

  void forget_ended() {
    std::erase_if(by_start, [](const auto& entry) {
      const std::optional<Allocation> allocation = runtime().memory().find(entry.first);
      return !allocation || allocation->id != entry.second.allocation_id;
    });
  }
};

uint32_t bus_address_of(const Gpu& gpu) {
  const hsa::DeviceInfo& info = gpu.device().info();
  return info.pci_domain << 16 | info.pci_bus << 8 | info.pci_device;
}

Gpu& reachable_gpu_at(uint32_t bus_address, const Gpu& user) {
  if (bus_address_of(user) == bus_address) return runtime().gpu(user.ordinal());
  for (int ordinal = 0; ordinal < runtime().device_count(); ++ordinal) {
    Gpu& gpu = runtime().gpu(ordinal);
    if (bus_address_of(gpu) == bus_address && user.device().can_reach(gpu.device())) return gpu;
  }
  fail(cudaErrorPeerAccessUnsupported);
}

// The owner needs it too, for the copies that it makes.
Block attach(const MemoryHandle& shared, const Gpu& owner, const Gpu& user) {
  const hsa::Api& api = runtime().platform().api();
  std::vector<hsa_agent_t> agents = {owner.device().agent()};
  if (&user != &owner) agents.push_back(user.device().agent());
  void* chunk = nullptr;
  require(api.amd_ipc_memory_attach(&shared.chunk, shared.chunk_size, agents.size(), agents.data(), &chunk) ==
              HSA_STATUS_SUCCESS,
          cudaErrorMapBufferObjectFailed);
  return {static_cast<std::byte*>(chunk) + shared.offset,
          [&api, chunk](std::byte*) { api.amd_ipc_memory_detach(chunk); }};
}

}  // namespace

cudaIpcMemHandle_t export_memory(const void* pointer) {
  current_context();
  const std::optional<Allocation> found = runtime().memory().find(pointer);
  // What has no owner is from a stream-ordered pool, which CUDA shares by other calls.
  if (!found || found->kind != MemoryKind::Device || found->owner == nullptr) fail(cudaErrorInvalidValue);
  const hsa::Platform& platform = runtime().platform();
  hsa_amd_pointer_info_t chunk = {};
  chunk.size = sizeof chunk;
  platform.session().check(platform.api().amd_pointer_info(found->start, &chunk, nullptr, nullptr, nullptr),
                           "look a pointer up");
  MemoryHandle shared = {kMemoryHandleVersion,
                         getpid(),
                         bus_address_of(runtime().gpu(found->device)),
                         static_cast<uint32_t>(found->start - static_cast<std::byte*>(chunk.agentBaseAddress)),
                         found->size,
                         chunk.sizeInBytes,
                         {}};
  if (platform.is_emulated()) runtime().wait_until_idle();  // The emulator moves the pages.
  platform.session().check(
      platform.api().amd_ipc_memory_create(chunk.agentBaseAddress, chunk.sizeInBytes, &shared.chunk),
      "share memory with other processes");
  return std::bit_cast<cudaIpcMemHandle_t>(shared);
}

void* import_memory(const cudaIpcMemHandle_t& handle, unsigned flags) {
  Context& context = current_context();
  const auto shared = std::bit_cast<MemoryHandle>(handle);
  require(flags == cudaIpcMemLazyEnablePeerAccess && shared.version == kMemoryHandleVersion &&
          shared.size <= shared.chunk_size && shared.offset <= shared.chunk_size - shared.size);
  require(shared.process != getpid(), cudaErrorDeviceUninitialized);
  Imports& imports = immortal<Imports>();
  const std::lock_guard lock(imports.mutex);
  imports.forget_ended();
  for (auto& [start, import] : imports.by_start) {
    if (!std::ranges::equal(import.handle.reserved, handle.reserved) ||
        runtime().memory().find(start).value_or(Allocation{}).owner != &context)
      continue;
    ++import.opens;
    return start;
  }
  const Gpu& owner = reachable_gpu_at(shared.bus_address, context.gpu());
  const Block block = attach(shared, owner, context.gpu());
  require(runtime().memory().add({block.get(), shared.size, MemoryKind::Internal, owner.ordinal(), 0, block, &context}),
          cudaErrorMapBufferObjectFailed);
  imports.by_start[block.get()] = {handle, runtime().memory().find(block.get()).value_or(Allocation{}).id, 1};
  return block.get();
}

void close_imported_memory(void* pointer) {
  current_context();
  Imports& imports = immortal<Imports>();
  std::unique_lock lock(imports.mutex);
  imports.forget_ended();
  const auto found = imports.by_start.find(static_cast<std::byte*>(pointer));
  require(found != imports.by_start.end());
  if (--found->second.opens != 0) return;
  imports.by_start.erase(found);
  lock.unlock();
  // It stays attached until the kernels that may use it have ended.
  const std::optional<Allocation> allocation = runtime().memory().take(pointer, {MemoryKind::Internal});
  runtime().wait_until_idle();
}

}  // namespace wavecc::core
