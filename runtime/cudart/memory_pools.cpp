// The runtime API: allocation in stream order. All of a GPU's pools draw on its one allocator, and differ only in
// what they count. Memory is ready as soon as it is allocated, and is reused once its stream has passed the free.
#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "runtime/core/capture.h"
#include "runtime/core/runtime.h"

using namespace wavecc::core;

namespace {

struct MemoryPool {
  explicit MemoryPool(Context& owner, size_t most = 0) : context(owner), limit(most) {}

  // The reserved figures follow the used ones, as nothing is held back for one pool.
  void count(int64_t change) {
    const std::lock_guard lock(mutex);
    const uint64_t used = attributes[cudaMemPoolAttrUsedMemCurrent] + change;
    require(change < 0 || limit == 0 || used <= limit, cudaErrorMemoryAllocation);
    attributes[cudaMemPoolAttrUsedMemCurrent] = attributes[cudaMemPoolAttrReservedMemCurrent] = used;
    for (cudaMemPoolAttr peak : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh})
      attributes[peak] = std::max(attributes[peak], used);
  }

  Context& context;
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
    Context& context = runtime().context(device);
    const std::lock_guard lock(pools.mutex_);
    Choice& choice = pools.choices_[device];
    for (cudaMemPool_t* pool : {&choice.usual, &choice.for_graphs})
      if (*pool == nullptr) MemoryPools::add(pool, std::make_shared<MemoryPool>(context));
    if (choice.current == nullptr) choice.current = choice.usual;
    action(choice);
  }

 private:
  std::mutex mutex_;
  std::map<int, Choice> choices_;
};

bool is_flag(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }

Allocation allocate_from(const std::shared_ptr<MemoryPool>& pool, size_t size) {
  const Block block = pool->context.pool().allocate(size);
  pool->count(static_cast<int64_t>(size));
  const Block counted(block.get(), [pool, block, size](std::byte*) { pool->count(-static_cast<int64_t>(size)); });
  Allocation allocation = {block.get(), size, MemoryKind::Device, pool->context.ordinal(), 0, counted};
  runtime().memory().add(allocation);
  return allocation;
}

cudaMemPool_t graph_pool(int device) {
  cudaMemPool_t pool = nullptr;
  DevicePools::with(device, [&](DevicePools::Choice& choice) { pool = choice.for_graphs; });
  return pool;
}

}  // namespace

Allocation wavecc::core::allocate_for_graph(int device, size_t size) {
  return allocate_from(MemoryPools::get(graph_pool(device)), size);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t handle) {
  return call([&] {
    deref(pointer) = nullptr;
    const std::shared_ptr<Stream> stream = find_stream(handle);
    if (size == 0) return;
    const std::shared_ptr<MemoryPool> source = MemoryPools::get(pool);
    const bool is_captured = captures().is_capturing(*stream);
    const Allocation allocation =
        is_captured ? allocate_for_graph(source->context.ordinal(), size) : allocate_from(source, size);
    if (is_captured) submit(*stream, MemoryAllocation{allocation});
    *pointer = allocation.start;
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return call([&] {
    cudaMemPool_t pool = nullptr;
    require_success(cudaDeviceGetMemPool(&pool, find_stream(stream)->context().ordinal()));
    require_success(cudaMallocFromPoolAsync(pointer, size, pool, stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return call([&] {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    if (pointer == nullptr) return;
    std::optional<Allocation> allocation = runtime().memory().take(pointer, {MemoryKind::Device});
    require(allocation.has_value());
    submit(*stream, MemoryRelease{std::move(*allocation)});
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { DevicePools::with(device, [&](DevicePools::Choice& choice) { deref(pool) = choice.usual; }); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { DevicePools::with(device, [&](DevicePools::Choice& choice) { deref(pool) = choice.current; }); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call([&] {
    require(MemoryPools::get(pool)->context.ordinal() == device);
    DevicePools::with(device, [&](DevicePools::Choice& choice) { choice.current = pool; });
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call([&] {
    require(deref(properties).allocType == cudaMemAllocationTypePinned);
    require(properties->handleTypes == cudaMemHandleTypeNone && properties->location.type == cudaMemLocationTypeDevice,
            cudaErrorNotSupported);
    MemoryPools::add(pool,
                     std::make_shared<MemoryPool>(runtime().context(properties->location.id), properties->maxSize));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call([&] {
    DevicePools::with(MemoryPools::get(pool)->context.ordinal(), [&](DevicePools::Choice& choice) {
      require(pool != choice.usual);
      if (pool == choice.current) choice.current = choice.usual;
    });
    MemoryPools::take(pool);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return call([&] {
    const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
    require(value != nullptr && attribute != cudaMemPoolAttrUsedMemCurrent &&
            attribute != cudaMemPoolAttrReservedMemCurrent);
    const uint64_t number = is_flag(attribute) ? *static_cast<int*>(value) : *static_cast<uint64_t*>(value);
    require(attribute <= cudaMemPoolAttrReleaseThreshold || number == 0);
    const std::lock_guard lock(pool->mutex);
    pool->attributes.at(attribute) = number;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return call([&] {
    const std::shared_ptr<MemoryPool> pool = MemoryPools::get(handle);
    const std::lock_guard lock(pool->mutex);
    if (is_flag(attribute)) {
      deref(static_cast<int*>(value)) = static_cast<int>(pool->attributes.at(attribute));
    } else {
      deref(static_cast<uint64_t*>(value)) = pool->attributes.at(attribute);
    }
  });
}

// A GPU's memory is shared as a whole, so access that has been granted is never taken back.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  return call([&] {
    Context& owner = MemoryPools::get(pool)->context;
    for (const cudaMemAccessDesc& access : std::span(&deref(accesses), count)) {
      require(access.location.type == cudaMemLocationTypeDevice);
      const Context& peer = runtime().context(access.location.id);
      if (access.flags == cudaMemAccessFlagsProtNone || &peer == &owner) continue;
      require(peer.device().can_reach(owner.device()), cudaErrorInvalidDevice);
      owner.gpu().set_shared_with(peer.gpu(), true);
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return call([&] {
    Pool& allocator = MemoryPools::get(pool)->context.pool();
    if (allocator.reserved_bytes() > bytes_to_keep) allocator.trim();
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return call([&] { runtime().context(device).pool().trim(); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  constexpr std::array kInPool = {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                  cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  return call([&] { require_success(cudaMemPoolGetAttribute(graph_pool(device), kInPool.at(attribute), value)); });
}
