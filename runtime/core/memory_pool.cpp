// Counts what each pool has given out.
#include "runtime/core/memory_pool.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "runtime/core/capture.h"
#include "runtime/core/ipc_memory.h"
#include "runtime/core/peers.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

enum class Sharing : uint8_t { None, Exportable, Imported };

struct MemoryPool {
  explicit MemoryPool(Gpu& owner, Sharing shared = Sharing::None, size_t most = 0)
      : gpu(owner), sharing(shared), limit(most) {}

  // The reserved figures follow the used ones, as nothing is held back for one pool.
  void count(int64_t change) {
    const std::lock_guard lock(mutex);
    const uint64_t used = attributes[cudaMemPoolAttrUsedMemCurrent] + change;
    require(change < 0 || limit == 0 || used <= limit, cudaErrorMemoryAllocation);
    attributes[cudaMemPoolAttrUsedMemCurrent] = attributes[cudaMemPoolAttrReservedMemCurrent] = used;
    for (cudaMemPoolAttr peak : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh})
      attributes[peak] = std::max(attributes[peak], used);
  }

  Gpu& gpu;
  const Sharing sharing;
  const size_t limit;
  std::mutex mutex;
  std::array<uint64_t, cudaMemPoolAttrUsedMemHigh + 1> attributes = {0, 1, 1, 1};
};

using MemoryPools = HandleTable<MemoryPool, cudaErrorInvalidValue>;

class DevicePools {
 public:
  struct Choice {
    cudaMemPool_t usual = nullptr;
    cudaMemPool_t current = nullptr;
    cudaMemPool_t for_graphs = nullptr;
  };

  template <typename Action>
  static void with(int device, Action action) {
    DevicePools& pools = immortal<DevicePools>();
    Gpu& gpu = runtime().gpu(device);
    const std::lock_guard lock(pools.mutex_);
    Choice& choice = pools.choices_[device];
    for (cudaMemPool_t* pool : {&choice.usual, &choice.for_graphs})
      if (*pool == nullptr) MemoryPools::add(pool, std::make_shared<MemoryPool>(gpu));
    if (choice.current == nullptr) choice.current = choice.usual;
    action(choice);
  }

 private:
  std::mutex mutex_;
  std::map<int, Choice> choices_;
};

bool is_flag(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }

Allocation allocate_from(const std::shared_ptr<MemoryPool>& pool, size_t size) {
  const Block block = pool->gpu.pool().allocate(size);
  pool->count(static_cast<int64_t>(size));
  const Block counted(block.get(), [pool, block, size](std::byte*) { pool->count(-static_cast<int64_t>(size)); });
  return {.start = block.get(),
          .size = size,
          .device = pool->gpu.ordinal(),
          .block = counted,
          .is_from_shareable_pool = pool->sharing == Sharing::Exportable};
}

// The allocations of graphs that still exist. Between a free and the next launch, the address space does not know them.
class GraphAllocations {
 public:
  // Gives the allocation a block whose end takes it off the list.
  void add(Allocation& allocation) {
    allocation.block = Block(allocation.start, [this, block = allocation.block](std::byte* start) {
      const std::lock_guard lock(mutex_);
      entries_.erase(start);
    });
    const std::lock_guard lock(mutex_);
    entries_[allocation.start] = {allocation.size, allocation.device, allocation.block};
  }

  std::optional<Allocation> find(void* start) {
    const std::lock_guard lock(mutex_);
    const auto entry = entries_.find(start);
    if (entry == entries_.end()) return std::nullopt;
    Block block = entry->second.block.lock();
    if (!block) return std::nullopt;
    return Allocation{static_cast<std::byte*>(start),
                      entry->second.size,
                      MemoryKind::Device,
                      entry->second.device,
                      0,
                      std::move(block)};
  }

 private:
  struct Entry {
    size_t size = 0;
    int device = 0;
    std::weak_ptr<std::byte> block;
  };

  std::mutex mutex_;
  std::map<const void*, Entry> entries_;
};

cudaMemPool_t pool_of(int device, cudaMemPool_t DevicePools::Choice::* which) {
  cudaMemPool_t pool = nullptr;
  DevicePools::with(device, [&](DevicePools::Choice& choice) { pool = choice.*which; });
  return pool;
}

}  // namespace

cudaMemPool_t default_pool(int device) { return pool_of(device, &DevicePools::Choice::usual); }
cudaMemPool_t current_pool(int device) { return pool_of(device, &DevicePools::Choice::current); }

void set_current_pool(int device, cudaMemPool_t pool) {
  const std::shared_ptr<MemoryPool> chosen = MemoryPools::get(pool);
  require(chosen->gpu.ordinal() == device && chosen->sharing != Sharing::Imported);
  DevicePools::with(device, [&](DevicePools::Choice& choice) { choice.current = pool; });
}

void create_pool(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  require(deref(properties).allocType == cudaMemAllocationTypePinned);
  require(properties->location.type == cudaMemLocationTypeDevice, cudaErrorNotSupported);
  require_known_handle_type(properties->handleTypes);
  const Sharing sharing = properties->handleTypes == cudaMemHandleTypeNone ? Sharing::None : Sharing::Exportable;
  MemoryPools::add(pool,
                   std::make_shared<MemoryPool>(runtime().gpu(properties->location.id), sharing, properties->maxSize));
}

void destroy_pool(cudaMemPool_t pool) {
  DevicePools::with(MemoryPools::get(pool)->gpu.ordinal(), [&](DevicePools::Choice& choice) {
    require(pool != choice.usual);
    if (pool == choice.current) choice.current = choice.usual;
  });
  MemoryPools::take(pool);
}

void set_pool_attribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
  require(value != nullptr && attribute != cudaMemPoolAttrUsedMemCurrent &&
          attribute != cudaMemPoolAttrReservedMemCurrent);
  const uint64_t number = is_flag(attribute) ? *static_cast<int*>(value) : *static_cast<uint64_t*>(value);
  require(attribute <= cudaMemPoolAttrReleaseThreshold || number == 0);
  const std::lock_guard lock(pool->mutex);
  pool->attributes.at(attribute) = number;
}

void get_pool_attribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
  const std::lock_guard lock(pool->mutex);
  if (is_flag(attribute)) {
    deref(static_cast<int*>(value)) = static_cast<int>(pool->attributes.at(attribute));
  } else {
    deref(static_cast<uint64_t*>(value)) = pool->attributes.at(attribute);
  }
}

// A GPU's memory is shared as a whole, so access that has been granted is never taken back.
void set_pool_access(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  Gpu& owner = MemoryPools::get(pool)->gpu;
  for (const cudaMemAccessDesc& access : std::span(&deref(accesses), count)) {
    require(access.location.type == cudaMemLocationTypeDevice);
    const Gpu& user = runtime().gpu(access.location.id);
    if (access.flags == cudaMemAccessFlagsProtNone || &user == &owner) continue;
    require(user.device().can_reach(owner.device()), cudaErrorInvalidDevice);
    share_for_good(owner, user);
  }
}

cudaMemAccessFlags pool_access(cudaMemPool_t pool, const cudaMemLocation& location) {
  const Gpu& owner = MemoryPools::get(pool)->gpu;
  if (location.type == cudaMemLocationTypeHost) return cudaMemAccessFlagsProtNone;
  require(location.type == cudaMemLocationTypeDevice);
  const Gpu& user = runtime().gpu(location.id);
  return &user == &owner || is_shared_for_good(owner, user) ? cudaMemAccessFlagsProtReadWrite
                                                            : cudaMemAccessFlagsProtNone;
}

void trim_pool(cudaMemPool_t pool, size_t bytes_to_keep) {
  Pool& allocator = MemoryPools::get(pool)->gpu.pool();
  if (allocator.reserved_bytes() > bytes_to_keep) allocator.trim();
}

int export_pool(cudaMemPool_t handle, cudaMemAllocationHandleType type, unsigned long long flags) {
  const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
  require(pool->sharing == Sharing::Exportable && type == cudaMemHandleTypePosixFileDescriptor && flags == 0);
  return new_pool_descriptor(pool->gpu);
}

void import_pool(cudaMemPool_t* pool, void* handle, cudaMemAllocationHandleType type, unsigned long long flags) {
  require(flags == 0);
  MemoryPools::add(
      pool, std::make_shared<MemoryPool>(gpu_of_pool_descriptor(descriptor_in(handle, type)), Sharing::Imported));
}

void* import_into_pool(cudaMemPool_t handle, const cudaMemPoolPtrExportData& data) {
  const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
  require(pool->sharing == Sharing::Imported);
  return import_pool_allocation(pool->gpu, data);
}

void* allocate_from_pool(size_t size, cudaMemPool_t pool, cudaStream_t handle) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  if (size == 0) return nullptr;
  const std::shared_ptr<MemoryPool> source = MemoryPools::get(pool);
  require(source->sharing != Sharing::Imported);
  if (!captures().is_capturing(*stream)) {
    Allocation allocation = allocate_from(source, size);
    allocation.pool = pool;
    runtime().memory().add(allocation);
    return allocation.start;
  }
  const Allocation allocation = allocate_for_graph(source->gpu.ordinal(), size);
  submit(*stream, MemoryAllocation{allocation});
  return allocation.start;
}

void* allocate_in_stream(size_t size, cudaStream_t stream) {
  return allocate_from_pool(size, current_pool(find_stream(stream)->context().ordinal()), stream);
}

void free_in_stream(void* pointer, cudaStream_t handle) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  if (pointer == nullptr) return;
  std::optional<Allocation> allocation = runtime().memory().take(pointer, {MemoryKind::Device});
  if (!allocation && captures().is_capturing(*stream)) allocation = find_graph_allocation(pointer);
  require(allocation.has_value());
  submit(*stream, MemoryRelease{std::move(*allocation)});
}

Allocation allocate_for_graph(int device, size_t size) {
  Allocation allocation = allocate_from(MemoryPools::get(pool_of(device, &DevicePools::Choice::for_graphs)), size);
  immortal<GraphAllocations>().add(allocation);
  runtime().memory().add(allocation);
  return allocation;
}

std::optional<Allocation> find_graph_allocation(void* start) { return immortal<GraphAllocations>().find(start); }

void get_graph_memory_attribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  constexpr std::array kInPool = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                  cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require(static_cast<size_t>(attribute) < kInPool.size());
  get_pool_attribute(pool_of(device, &DevicePools::Choice::for_graphs), kInPool[attribute], value);
}

void trim_graph_memory(int device) { runtime().gpu(device).pool().trim(); }

}  // namespace wavecc::core
