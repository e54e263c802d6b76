// The runtime API: what a device says about itself. It poses as compute capability 8.0, with a compute unit for each
// multiprocessor, and claims only the features that wavecc has.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/core/array.h"
#include "runtime/core/kernel_launch.h"
#include "runtime/core/runtime.h"

using namespace wavecc;
using namespace wavecc::core;

namespace {

void describe_identity(const hsa::DeviceInfo& info, cudaDeviceProp& p) {
  info.name.copy(p.name, sizeof p.name - 1);
  const size_t dash = info.uuid.find('-');
  if (dash != std::string::npos) info.uuid.copy(p.uuid.bytes, sizeof p.uuid.bytes, dash + 1);
  p.major = 8;
  p.pciDomainID = info.pci_domain;
  p.pciBusID = info.pci_bus;
  p.pciDeviceID = info.pci_device;
  p.totalGlobalMem = info.memory_bytes;
  p.multiProcessorCount = info.multiprocessors;
  p.integrated = info.is_integrated ? 1 : 0;
  p.clockRate = info.clock_mhz * 1000;
  p.memoryClockRate = info.memory_clock_mhz * 1000;
  p.memoryBusWidth = info.memory_bus_bits;
  p.l2CacheSize = info.l2_cache_bytes;
}

void describe_limits(const isa::Target& target, cudaDeviceProp& p) {
  p.warpSize = 32;
  p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = hsa::kMaxBlockThreads;
  p.maxThreadsDim[2] = kMaxBlockDepth;
  p.maxGridSize[0] = INT_MAX;
  p.maxGridSize[1] = p.maxGridSize[2] = kMaxGridHeight;
  p.maxThreadsPerMultiProcessor = max_threads_per_multiprocessor(target);
  p.maxBlocksPerMultiProcessor = hsa::max_resident_blocks(target);
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.sharedMemPerBlock = kDefaultSharedBytes;
  p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = hsa::kMaxSharedBytes;
  p.totalConstMem = 65536;
  p.memPitch = INT_MAX;
  p.singleToDoublePrecisionPerfRatio = target.features.fast_f64 ? 2 : 16;

  p.textureAlignment = p.surfaceAlignment = Pool::kAlignment;
  p.texturePitchAlignment = 32;
  p.maxTexture1DLinear = kMaxLinearTextureWidth;
  p.maxTexture1D = p.maxSurface1D = p.maxTexture1DLayered[0] = kMaxTextureWidth;
  for (int* sizes : {p.maxTexture2D, p.maxSurface2D, p.maxTexture2DLinear, p.maxTexture2DLayered}) {
    sizes[0] = kMaxTextureWidth;
    sizes[1] = kMaxTextureHeight;
  }
  p.maxTexture2DLinear[2] = INT_MAX;
  p.maxTexture1DLayered[1] = p.maxTexture2DLayered[2] = kMaxTextureDepth;
  std::fill_n(p.maxTexture3D, 3, kMaxTextureDepth);
  std::fill_n(p.maxSurface3D, 3, kMaxTextureDepth);
}

cudaDeviceProp properties_of(int ordinal) {
  const hsa::Device& device = runtime().context(ordinal).device();
  cudaDeviceProp p = {};
  describe_identity(device.info(), p);
  describe_limits(device.target(), p);
  p.asyncEngineCount = 2;
  p.deviceOverlap = p.concurrentKernels = p.cooperativeLaunch = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.unifiedAddressing = p.canMapHostMemory = p.hostRegisterSupported = p.memoryPoolsSupported = 1;
  p.managedMemory = p.concurrentManagedAccess = p.directManagedMemAccessFromHost = 1;
  return p;
}

#define ATTRIBUTE(name, value) \
  case cudaDevAttr##name:      \
    return value

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  switch (attribute) {
    ATTRIBUTE(MaxThreadsPerBlock, p.maxThreadsPerBlock);
    ATTRIBUTE(MaxBlockDimX, p.maxThreadsDim[0]);
    ATTRIBUTE(MaxBlockDimY, p.maxThreadsDim[1]);
    ATTRIBUTE(MaxBlockDimZ, p.maxThreadsDim[2]);
    ATTRIBUTE(MaxGridDimX, p.maxGridSize[0]);
    ATTRIBUTE(MaxGridDimY, p.maxGridSize[1]);
    ATTRIBUTE(MaxGridDimZ, p.maxGridSize[2]);
    ATTRIBUTE(MaxSharedMemoryPerBlock, p.sharedMemPerBlock);
    ATTRIBUTE(TotalConstantMemory, p.totalConstMem);
    ATTRIBUTE(WarpSize, p.warpSize);
    ATTRIBUTE(MaxPitch, p.memPitch);
    ATTRIBUTE(MaxRegistersPerBlock, p.regsPerBlock);
    ATTRIBUTE(ClockRate, p.clockRate);
    ATTRIBUTE(TextureAlignment, p.textureAlignment);
    ATTRIBUTE(GpuOverlap, p.deviceOverlap);
    ATTRIBUTE(MultiProcessorCount, p.multiProcessorCount);
    ATTRIBUTE(KernelExecTimeout, p.kernelExecTimeoutEnabled);
    ATTRIBUTE(Integrated, p.integrated);
    ATTRIBUTE(CanMapHostMemory, p.canMapHostMemory);
    ATTRIBUTE(ComputeMode, p.computeMode);
    ATTRIBUTE(MaxTexture1DWidth, p.maxTexture1D);
    ATTRIBUTE(MaxTexture2DWidth, p.maxTexture2D[0]);
    ATTRIBUTE(MaxTexture2DHeight, p.maxTexture2D[1]);
    ATTRIBUTE(MaxTexture3DWidth, p.maxTexture3D[0]);
    ATTRIBUTE(MaxTexture3DHeight, p.maxTexture3D[1]);
    ATTRIBUTE(MaxTexture3DDepth, p.maxTexture3D[2]);
    ATTRIBUTE(MaxTexture2DLayeredWidth, p.maxTexture2DLayered[0]);
    ATTRIBUTE(MaxTexture2DLayeredHeight, p.maxTexture2DLayered[1]);
    ATTRIBUTE(MaxTexture2DLayeredLayers, p.maxTexture2DLayered[2]);
    ATTRIBUTE(SurfaceAlignment, p.surfaceAlignment);
    ATTRIBUTE(ConcurrentKernels, p.concurrentKernels);
    ATTRIBUTE(EccEnabled, p.ECCEnabled);
    ATTRIBUTE(PciBusId, p.pciBusID);
    ATTRIBUTE(PciDeviceId, p.pciDeviceID);
    ATTRIBUTE(TccDriver, p.tccDriver);
    ATTRIBUTE(MemoryClockRate, p.memoryClockRate);
    ATTRIBUTE(GlobalMemoryBusWidth, p.memoryBusWidth);
    ATTRIBUTE(L2CacheSize, p.l2CacheSize);
    ATTRIBUTE(MaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor);
    ATTRIBUTE(AsyncEngineCount, p.asyncEngineCount);
    ATTRIBUTE(UnifiedAddressing, p.unifiedAddressing);
    ATTRIBUTE(MaxTexture1DLayeredWidth, p.maxTexture1DLayered[0]);
    ATTRIBUTE(MaxTexture1DLayeredLayers, p.maxTexture1DLayered[1]);
    ATTRIBUTE(PciDomainId, p.pciDomainID);
    ATTRIBUTE(TexturePitchAlignment, p.texturePitchAlignment);
    ATTRIBUTE(MaxTexture1DLinearWidth, p.maxTexture1DLinear);
    ATTRIBUTE(ComputeCapabilityMajor, p.major);
    ATTRIBUTE(ComputeCapabilityMinor, p.minor);
    ATTRIBUTE(StreamPrioritiesSupported, p.streamPrioritiesSupported);
    ATTRIBUTE(GlobalL1CacheSupported, p.globalL1CacheSupported);
    ATTRIBUTE(LocalL1CacheSupported, p.localL1CacheSupported);
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor);
    ATTRIBUTE(MaxRegistersPerMultiprocessor, p.regsPerMultiprocessor);
    ATTRIBUTE(ManagedMemory, p.managedMemory);
    ATTRIBUTE(IsMultiGpuBoard, p.isMultiGpuBoard);
    ATTRIBUTE(MultiGpuBoardGroupID, p.multiGpuBoardGroupID);
    ATTRIBUTE(HostNativeAtomicSupported, p.hostNativeAtomicSupported);
    ATTRIBUTE(SingleToDoublePrecisionPerfRatio, p.singleToDoublePrecisionPerfRatio);
    ATTRIBUTE(PageableMemoryAccess, p.pageableMemoryAccess);
    ATTRIBUTE(ConcurrentManagedAccess, p.concurrentManagedAccess);
    ATTRIBUTE(ComputePreemptionSupported, p.computePreemptionSupported);
    ATTRIBUTE(CanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem);
    ATTRIBUTE(CooperativeLaunch, p.cooperativeLaunch);
    ATTRIBUTE(CooperativeMultiDeviceLaunch, p.cooperativeMultiDeviceLaunch);
    ATTRIBUTE(MaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin);
    ATTRIBUTE(HostRegisterSupported, p.hostRegisterSupported);
    ATTRIBUTE(PageableMemoryAccessUsesHostPageTables, p.pageableMemoryAccessUsesHostPageTables);
    ATTRIBUTE(DirectManagedMemAccessFromHost, p.directManagedMemAccessFromHost);
    ATTRIBUTE(MaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor);
    ATTRIBUTE(MaxPersistingL2CacheSize, p.persistingL2CacheMaxSize);
    ATTRIBUTE(MaxAccessPolicyWindowSize, p.accessPolicyMaxWindowSize);
    ATTRIBUTE(ReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock);
    ATTRIBUTE(MemoryPoolsSupported, p.memoryPoolsSupported);
    ATTRIBUTE(ClusterLaunch, p.clusterLaunch);
    ATTRIBUTE(IpcEventSupport, p.ipcEventSupported);
    ATTRIBUTE(VirtualMemoryManagementSupported, 0);
    ATTRIBUTE(GenericCompressionSupported, 0);
    ATTRIBUTE(HandleTypePosixFileDescriptorSupported, 0);
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, 0);
    case cudaDevAttrMax:
      break;
  }
  fail(cudaErrorInvalidValue);
}

#undef ATTRIBUTE

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call([&] { deref(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call([&] { deref(value) = attribute_of(properties_of(device), attribute); });
}

// All have the same capabilities, so only the size of their memory tells them apart.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call([&] {
    deref(device) = 0;
    for (int ordinal = runtime().device_count() - 1; ordinal >= 0; --ordinal)
      if (properties_of(ordinal).totalGlobalMem >= deref(wanted).totalGlobalMem) *device = ordinal;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return call([&] {
    const hsa::DeviceInfo& info = runtime().context(device).device().info();
    require(text != nullptr && length > 0);
    std::snprintf(text, length, "%04x:%02x:%02x.0", info.pci_domain, info.pci_bus, info.pci_device);
  });
}

// The domain and the function may be left out.
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return call([&] {
    std::vector<unsigned long> fields;
    char* end = nullptr;
    do {
      fields.push_back(std::strtoul(end ? end + 1 : &deref(text), &end, 16));
    } while (*end == ':');
    if (fields.size() == 2) fields.insert(fields.begin(), 0);
    require(fields.size() == 3);
    for (deref(device) = 0;; ++*device) {
      const hsa::DeviceInfo& info = runtime().context(*device).device().info();
      if (fields == std::vector<unsigned long>{info.pci_domain, info.pci_bus, info.pci_device}) return;
    }
  });
}
