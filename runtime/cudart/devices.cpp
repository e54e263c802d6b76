// The runtime API: choosing, describing, configuring, waiting for and resetting devices.
#include "runtime/core/context_lifetime.h"
#include "runtime/core/peers.h"
#include "runtime/core/properties.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaGetDeviceCount(int* count) {
  store_if_wanted(count, 0);
  return answer(count, [] { return runtime().device_count(); });
}

cudaError_t cudaGetDevice(int* device) {
  return answer(device, [] { return runtime().gpu(current_device()).ordinal(); });
}

cudaError_t cudaSetDevice(int device) { return call(choose_device, device); }

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return call([&] {
    Context& context = runtime().primary_context(device);
    if (flags != 0) context.set_flags(device_flags);
    hold_for_runtime_api(context);
  });
}

// All have the same capabilities, so only the size of their memory tells them apart.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call([&] {
    deref(device) = 0;
    for (int ordinal = runtime().device_count() - 1; ordinal >= 0; --ordinal)
      if (properties_of(ordinal).totalGlobalMem >= deref(wanted).totalGlobalMem) *device = ordinal;
  });
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return answer(properties, properties_of, device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return answer(value, device_attribute, attribute, device);
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return call(write_bus_id, text, length, device);
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) { return answer(device, device_with_bus_id, text); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call([&] { current_context().set_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return answer(flags, [] { return current_context().flags() | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call([&] { current_context().set_limit(limit, value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return answer(value, [&] { return current_context().limit(limit); });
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
  return call([] { synchronize(current_context_even_if_faulted()); });
}

cudaError_t cudaDeviceReset() {
  return call([] {
    Context& primary = runtime().primary_context(current_device());
    end_context(primary);
    primary.require_healthy();  // A page fault on a card outlasts the reset.
    last_error() = cudaSuccess;
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(can, can_access_peer, device, peer);
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return answer(value, peer_attribute, attribute, device, peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call([&] { enable_peer_access(current_context(), runtime().primary_context(peer), flags); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return call([&] { disable_peer_access(current_context(), runtime().primary_context(peer)); });
}
