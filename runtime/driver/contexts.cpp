// The driver API: errors, devices and contexts. Every context on a GPU is a name for that GPU's one primary context.
#include <cstdio>
#include <vector>

#include "runtime/driver/call.h"

using namespace wavecc::core;

namespace {

struct ContextName {
  int device = 0;
};

using ContextNames = HandleTable<ContextName, cudaErrorDeviceUninitialized>;

thread_local std::vector<CUcontext> context_stack;

CUcontext primary_context(int device) {
  Context& context = runtime().context(device);
  ContextNames::add_as(&context, std::make_shared<ContextName>(ContextName{device}));
  return reinterpret_cast<CUcontext>(&context);
}

void push(CUcontext context) {
  current_device() = ContextNames::get(context)->device;
  context_stack.push_back(context);
}

// The runtime API may have chosen another GPU since the context was pushed, or no context may have been.
CUcontext current() {
  if (!context_stack.empty() && ContextNames::get(context_stack.back())->device == current_device())
    return context_stack.back();
  return primary_context(current_device());
}

CUcontext pop() {
  CUcontext popped = current();
  if (!context_stack.empty()) context_stack.pop_back();
  if (!context_stack.empty()) current_device() = ContextNames::get(context_stack.back())->device;
  return popped;
}

cudaDeviceProp properties_of(CUdevice device) {
  cudaDeviceProp properties;
  require_success(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

CUresult cuInit(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  const cudaError_t earlier = last_error();
  const cudaError_t error = call(runtime);
  last_error() = earlier;
  return static_cast<CUresult>(error);
}

CUresult cuDriverGetVersion(int* version) {
  if (version == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *name = nullptr;
#define __WAVECC_RESULT(result, number) \
  if (error == (number)) *name = "CUDA_" #result;
#include "wavecc/driver_results.def"
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return result;
}

CUresult cuDeviceGetCount(int* count) {
  return forward([&] { return cudaGetDeviceCount(count); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_call([&] { deref(device) = runtime().context(ordinal).ordinal(); });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driver_call([&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", runtime().context(device).device().info().name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driver_call([&] { deref(uuid) = properties_of(device).uuid; });
}

CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device) {
  return forward([&] { return cudaDeviceGetPCIBusId(text, length, device); });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_call([&] { deref(bytes) = properties_of(device).totalGlobalMem; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return forward([&] { return cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device); });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_call([&] {
    deref(major) = properties_of(device).major;
    deref(minor) = properties_of(device).minor;
  });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return forward([&] { return cudaDeviceCanAccessPeer(can, device, peer); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_call([&] { deref(context) = primary_context(device); });
}

// The runtime API holds the primary context too, for as long as the process lives.
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_call([&] { runtime().context(device).wait_until_idle(); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return forward([&] {
    const int earlier = std::exchange(current_device(), device);
    const cudaError_t error = cudaDeviceReset();
    current_device() = earlier;
    return error;
  });
}

CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  return driver_call([&] {
    require_success(cudaInitDevice(device, flags, 1));
    ContextNames::add(context, std::make_shared<ContextName>(ContextName{device}));
    push(*context);
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return driver_call([&] {
    Context& primary = runtime().context(ContextNames::get(context)->device);
    primary.wait_until_idle();
    primary.device().services().flush();
    if (!context_stack.empty() && context_stack.back() == context) pop();
    std::erase(context_stack, context);
    ContextNames::take(context);
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_call([&] { push(context); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_call([&] { store_if_wanted(context, pop()); });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_call([&] {
    if (context == nullptr) return void(pop());
    push(context);
    if (context_stack.size() > 1) context_stack.erase(context_stack.end() - 2);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_call([&] { deref(context) = current(); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return forward([&] { return cudaGetDevice(device); });
}

CUresult cuCtxSynchronize() { return forward(cudaDeviceSynchronize); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return forward([&] { return cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return forward([&] { return cudaDeviceGetLimit(value, static_cast<cudaLimit>(limit)); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return driver_call([&] { require_success(cudaDeviceEnablePeerAccess(ContextNames::get(peer)->device, flags)); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return driver_call([&] { require_success(cudaDeviceDisablePeerAccess(ContextNames::get(peer)->device)); });
}
