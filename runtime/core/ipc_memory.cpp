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
#include "support/format.h"
#include "support/shared_file.h"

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

  bool is_valid() const { return version == kMemoryHandleVersion && size <= chunk_size && offset <= chunk_size - size; }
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

std::string label_of_pool_on(const Gpu& gpu) {
  return formatted("pool {} on {}", kMemoryHandleVersion, bus_address_of(gpu));
}

// The owner needs it too, for the copies that it makes.
Block attach(const MemoryHandle& shared, const Gpu& owner, const std::vector<const Gpu*>& users) {
  const hsa::Api& api = runtime().platform().api();
  std::vector<hsa_agent_t> agents = {owner.device().agent()};
  for (const Gpu* user : users)
    if (user != &owner) agents.push_back(user->device().agent());
  void* chunk = nullptr;
  require(api.amd_ipc_memory_attach(&shared.chunk, shared.chunk_size, agents.size(), agents.data(), &chunk) ==
              HSA_STATUS_SUCCESS,
          cudaErrorMapBufferObjectFailed);
  return {static_cast<std::byte*>(chunk) + shared.offset,
          [&api, chunk](std::byte*) { api.amd_ipc_memory_detach(chunk); }};
}

MemoryHandle share(const Allocation& allocation) {
  const hsa::Platform& platform = runtime().platform();
  hsa_amd_pointer_info_t chunk = {};
  chunk.size = sizeof chunk;
  platform.session().check(platform.api().amd_pointer_info(allocation.start, &chunk, nullptr, nullptr, nullptr),
                           "look a pointer up");
  MemoryHandle shared = {kMemoryHandleVersion,
                         getpid(),
                         bus_address_of(runtime().gpu(allocation.device)),
                         static_cast<uint32_t>(allocation.start - static_cast<std::byte*>(chunk.agentBaseAddress)),
                         allocation.size,
                         chunk.sizeInBytes,
                         {}};
  if (platform.is_emulated()) runtime().wait_until_idle();  // The emulator moves the pages.
  platform.session().check(
      platform.api().amd_ipc_memory_create(chunk.agentBaseAddress, chunk.sizeInBytes, &shared.chunk),
      "share memory with other processes");
  return shared;
}

}  // namespace

cudaIpcMemHandle_t export_memory(const void* pointer) {
  current_context();
  const std::optional<Allocation> found = runtime().memory().find(pointer);
  // What has no owner is from a stream-ordered pool, which CUDA shares by other calls.
  if (!found || found->kind != MemoryKind::Device || found->owner == nullptr) fail(cudaErrorInvalidValue);
  return std::bit_cast<cudaIpcMemHandle_t>(share(*found));
}

void* import_memory(const cudaIpcMemHandle_t& handle, unsigned flags) {
  Context& context = current_context();
  const auto shared = std::bit_cast<MemoryHandle>(handle);
  require(flags == cudaIpcMemLazyEnablePeerAccess && shared.is_valid());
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
  const Block block = attach(shared, owner, {&context.gpu()});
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

void require_known_handle_type(cudaMemAllocationHandleType type) {
  require(type == cudaMemHandleTypeNone || type == cudaMemHandleTypePosixFileDescriptor, cudaErrorNotSupported);
}

int descriptor_in(void* handle, cudaMemAllocationHandleType type) {
  require_known_handle_type(type);
  require(type != cudaMemHandleTypeNone);
  return static_cast<int>(reinterpret_cast<intptr_t>(handle));
}

int new_pool_descriptor(const Gpu& gpu) {
  const std::optional<SharedFile> file = SharedFile::create(0, label_of_pool_on(gpu));
  const int descriptor = file ? file->new_descriptor() : -1;
  require(descriptor >= 0, cudaErrorOperatingSystem);
  return descriptor;
}

Gpu& gpu_of_pool_descriptor(int descriptor) {
  const std::optional<SharedFile> file = SharedFile::open(descriptor);
  for (int ordinal = 0; ordinal < runtime().device_count(); ++ordinal)
    if (file && file->has_label(label_of_pool_on(runtime().gpu(ordinal)))) return runtime().gpu(ordinal);
  fail(cudaErrorInvalidValue);
}

cudaMemPoolPtrExportData export_pool_allocation(const void* pointer) {
  const std::optional<Allocation> found = runtime().memory().find(pointer);
  if (!found || !found->is_from_shareable_pool || found->start != pointer) fail(cudaErrorInvalidValue);
  return std::bit_cast<cudaMemPoolPtrExportData>(share(*found));
}

// A GPU may be given access to the pool later, but HSA takes an attachment's GPUs at once. So all that can have it do.
void* import_pool_allocation(const Gpu& owner, const cudaMemPoolPtrExportData& data) {
  const auto shared = std::bit_cast<MemoryHandle>(data);
  require(shared.is_valid() && shared.bus_address == bus_address_of(owner));
  std::vector<const Gpu*> users;
  for (int ordinal = 0; ordinal < runtime().device_count(); ++ordinal)
    if (const Gpu& user = runtime().gpu(ordinal); user.device().can_reach(owner.device())) users.push_back(&user);
  const Block block = attach(shared, owner, users);
  require(runtime().memory().add({block.get(), shared.size, MemoryKind::Device, owner.ordinal(), 0, block}),
          cudaErrorMapBufferObjectFailed);
  return block.get();
}

}  // namespace wavecc::core
