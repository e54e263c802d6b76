// The runtime API: choosing, configuring, waiting for and resetting devices.
#include "runtime/core/array.h"
#include "runtime/core/capture.h"
#include "runtime/core/registry.h"
#include "runtime/core/runtime.h"

using namespace wavecc;
using namespace wavecc::core;

namespace {

constexpr size_t kLargestStackLimit = 512 << 10;
constexpr size_t kLargestPrintfLimit = size_t{1} << 30;

void set_flags(Context& context, unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0);
  context.flags = flags;
}

void reset(Context& context) {
  context.wait_until_idle();
  context.device().services().flush();
  const int ordinal = context.ordinal();
  captures().abandon_all_on(context);
  Streams::remove_if([&](const Stream& stream) { return &stream.context() == &context; });
  Events::remove_if([&](const Event& event) { return &event.context() == &context; });
  Textures::remove_if([&](const Texture& texture) { return texture.device == ordinal; });
  Arrays::remove_if([&](const Array& array) { return array.memory.device == ordinal; });
  registry().unload_all_from(ordinal);
  runtime().memory().remove_all_of(ordinal);
  for (int peer = 0; peer < runtime().device_count(); ++peer) {
    runtime().context(peer).gpu().set_shared_with(context.gpu(), false);
    context.gpu().set_shared_with(runtime().context(peer).gpu(), false);
  }
  context.reset();
}

bool can_access(int device, int peer) {
  return runtime().context(device).device().can_reach(runtime().context(peer).device()) && device != peer;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return call([&] {
    deref(count) = 0;
    *count = runtime().device_count();
  });
}

cudaError_t cudaGetDevice(int* device) {
  return call([&] { deref(device) = runtime().context(current_device()).ordinal(); });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] { current_device() = runtime().context(device).ordinal(); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return call([&] {
    Context& context = runtime().context(device);
    if (flags != 0) set_flags(context, device_flags);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call([&] { set_flags(current_context(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call([&] { deref(flags) = current_context().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call([&] {
    Context& context = current_context();
    require(limit <= cudaLimitPersistingL2CacheSize);
    if (limit == cudaLimitPersistingL2CacheSize) return require(value == 0, cudaErrorUnsupportedLimit);
    if (limit == cudaLimitStackSize) {
      require(value <= kLargestStackLimit);
      context.stack_limit = value;
      return;
    }
    require(limit == cudaLimitPrintfFifoSize || limit == cudaLimitMallocHeapSize, cudaErrorUnsupportedLimit);
    const bool is_heap = limit == cudaLimitMallocHeapSize;
    require(value <= (is_heap ? context.device().info().memory_bytes : kLargestPrintfLimit), cudaErrorMemoryAllocation);
    hsa::Services::Limits limits = context.device().services().limits();
    (is_heap ? limits.heap_bytes : limits.printf_bytes) = value;
    context.wait_until_idle();
    require(!is_heap || !context.device().services().is_heap_in_use());
    context.device().services().set_limits(limits);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call([&] {
    Context& context = current_context();
    const hsa::Services::Limits limits = context.device().services().limits();
    const size_t values[] = {context.stack_limit, limits.printf_bytes, limits.heap_bytes};
    require(limit <= cudaLimitPersistingL2CacheSize);
    require(static_cast<size_t>(limit) < std::size(values), cudaErrorUnsupportedLimit);
    deref(value) = values[limit];
  });
}

// Shared memory and the cache are separate on AMD GPUs, and banks are four bytes wide. CUDA defines these calls as
// having no effect on such a device.

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return call([&] { current_context().cache_preference = config; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return call([&] { deref(config) = current_context().cache_preference; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) { return call(current_context); }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return call([&] { deref(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSynchronize() {
  return call([] {
    Context& context = runtime().context(current_device());
    captures().forbid_on_this_thread();
    context.wait_until_idle();
    context.finish_waiting();
  });
}

cudaError_t cudaDeviceReset() {
  return call([] {
    reset(runtime().context(current_device()));
    current_context();  // A page fault on a card outlasts the reset.
    last_error() = cudaSuccess;
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return call([&] { deref(can) = can_access(device, peer); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return call([&] {
    require(device != peer, cudaErrorInvalidDevice);
    const bool is_access =
        attribute == cudaDevP2PAttrAccessSupported || attribute == cudaDevP2PAttrCudaArrayAccessSupported;
    deref(value) = can_access(device, peer) && is_access;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call([&] {
    require(flags == 0);
    require(can_access(current_device(), peer), cudaErrorPeerAccessUnsupported);
    require(runtime().context(peer).gpu().set_shared_with(current_context().gpu(), true),
            cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return call([&] {
    current_context().wait_until_idle();
    require(runtime().context(peer).gpu().set_shared_with(current_context().gpu(), false),
            cudaErrorPeerAccessNotEnabled);
  });
}
