// The driver API: starting, errors and devices.
#include <cstdio>

#include "runtime/core/error_text.h"
#include "runtime/core/peers.h"
#include "runtime/core/properties.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

CUresult cuInit(unsigned flags) { return flags != 0 ? CUDA_ERROR_INVALID_VALUE : call_at_any_time(runtime); }

CUresult cuDriverGetVersion(int* version) {
  return call_at_any_time([&] { deref(version) = CUDA_VERSION; });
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
  const ErrorText& shared = text_of(as<cudaError_t>(error));
  // An error that wavecc never returns may have only its name.
  if (result == CUDA_SUCCESS && shared.error == as<cudaError_t>(error)) *text = shared.text;
  return result;
}

// No profiler can attach, and without one these do nothing.
CUresult cuProfilerStart() { return call(current_context); }
CUresult cuProfilerStop() { return call(current_context); }

CUresult cuDeviceGetCount(int* count) {
  return answer(count, [&] { return runtime().device_count(); });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return answer(device, [&] { return runtime().gpu(ordinal).ordinal(); });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return call([&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", runtime().gpu(device).device().info().name.c_str());
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return answer(uuid, [&] { return properties_of(device).uuid; });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) { return cuDeviceGetUuid(uuid, device); }

CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device) {
  return call(write_bus_id, text, length, device);
}

CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* text) { return answer(device, device_with_bus_id, text); }

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return answer(bytes, [&] { return properties_of(device).totalGlobalMem; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return answer(value, device_attribute, as<cudaDeviceAttr>(attribute), device);
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return call([&] {
    deref(major) = properties_of(device).major;
    deref(minor) = properties_of(device).minor;
  });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return answer(can, can_access_peer, device, peer);
}

CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer) {
  return answer(value, peer_attribute, as<cudaDeviceP2PAttr>(attribute), device, peer);
}
