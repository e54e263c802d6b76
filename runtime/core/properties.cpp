// Fills in a device's properties, and reads its attributes from them.
#include "runtime/core/properties.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <optional>

#include "runtime/core/array.h"
#include "runtime/core/kernel_launch.h"
#include "runtime/core/runtime.h"
#include "runtime/hsa/bus_id.h"
#include "runtime/hsa/virtual_memory.h"

namespace wavecc::core {
namespace {

constexpr int kNoNumaNode = -1;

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
  std::ranges::copy(hsa::kMaxGrid, p.maxGridSize);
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
  p.maxTexture1D = p.maxSurface1D = p.maxTexture1DLayered[0] = p.maxSurface1DLayered[0] = kMaxTextureWidth;
  for (int* sizes : {p.maxTexture2D, p.maxSurface2D, p.maxTexture2DLinear, p.maxTexture2DLayered, p.maxSurface2DLayered,
                     p.maxTexture2DGather}) {
    sizes[0] = kMaxTextureWidth;
    sizes[1] = kMaxTextureHeight;
  }
  p.maxTexture1DMipmap = p.maxTexture2DMipmap[0] = p.maxTexture2DMipmap[1] = kMaxMipmapSide;
  p.maxTexture2DLinear[2] = INT_MAX;
  p.maxTexture1DLayered[1] = p.maxTexture2DLayered[2] = kMaxTextureDepth;
  p.maxSurface1DLayered[1] = p.maxSurface2DLayered[2] = kMaxTextureDepth;
  p.maxTextureCubemap = p.maxTextureCubemapLayered[0] = kMaxTextureHeight;
  p.maxTextureCubemapLayered[1] = kMaxTextureDepth / kCubeFaces;
  for (int* sizes : {p.maxTexture3D, p.maxTexture3DAlt, p.maxSurface3D}) std::fill_n(sizes, 3, kMaxTextureDepth);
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
    ATTRIBUTE(CanTex2DGather, 1);
    ATTRIBUTE(MaxTexture2DGatherWidth, p.maxTexture2DGather[0]);
    ATTRIBUTE(MaxTexture2DGatherHeight, p.maxTexture2DGather[1]);
    ATTRIBUTE(MaxTexture3DWidthAlt, p.maxTexture3DAlt[0]);
    ATTRIBUTE(MaxTexture3DHeightAlt, p.maxTexture3DAlt[1]);
    ATTRIBUTE(MaxTexture3DDepthAlt, p.maxTexture3DAlt[2]);
    ATTRIBUTE(MaxTextureCubemapWidth, p.maxTextureCubemap);
    ATTRIBUTE(MaxTextureCubemapLayeredWidth, p.maxTextureCubemapLayered[0]);
    ATTRIBUTE(MaxTextureCubemapLayeredLayers, p.maxTextureCubemapLayered[1]);
    ATTRIBUTE(MaxSurface1DWidth, p.maxSurface1D);
    ATTRIBUTE(MaxSurface2DWidth, p.maxSurface2D[0]);
    ATTRIBUTE(MaxSurface2DHeight, p.maxSurface2D[1]);
    ATTRIBUTE(MaxSurface3DWidth, p.maxSurface3D[0]);
    ATTRIBUTE(MaxSurface3DHeight, p.maxSurface3D[1]);
    ATTRIBUTE(MaxSurface3DDepth, p.maxSurface3D[2]);
    ATTRIBUTE(MaxSurface1DLayeredWidth, p.maxSurface1DLayered[0]);
    ATTRIBUTE(MaxSurface1DLayeredLayers, p.maxSurface1DLayered[1]);
    ATTRIBUTE(MaxSurface2DLayeredWidth, p.maxSurface2DLayered[0]);
    ATTRIBUTE(MaxSurface2DLayeredHeight, p.maxSurface2DLayered[1]);
    ATTRIBUTE(MaxSurface2DLayeredLayers, p.maxSurface2DLayered[2]);
    ATTRIBUTE(MaxTexture2DLinearWidth, p.maxTexture2DLinear[0]);
    ATTRIBUTE(MaxTexture2DLinearHeight, p.maxTexture2DLinear[1]);
    ATTRIBUTE(MaxTexture2DLinearPitch, p.maxTexture2DLinear[2]);
    ATTRIBUTE(MaxTexture2DMipmappedWidth, p.maxTexture2DMipmap[0]);
    ATTRIBUTE(MaxTexture2DMipmappedHeight, p.maxTexture2DMipmap[1]);
    ATTRIBUTE(MaxTexture1DMipmappedWidth, p.maxTexture1DMipmap);
    ATTRIBUTE(CanUse64BitStreamMemOps, 1);
    ATTRIBUTE(CanUseStreamWaitValueNor, 1);
    ATTRIBUTE(MemSyncDomainCount, 1);
    ATTRIBUTE(NumaId, kNoNumaNode);
    ATTRIBUTE(HostNumaId, kNoNumaNode);
    ATTRIBUTE(VirtualMemoryManagementSupported, hsa::has_virtual_memory(runtime().platform()));
    ATTRIBUTE(HandleTypePosixFileDescriptorSupported, hsa::has_virtual_memory(runtime().platform()));
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, p.memoryPoolSupportedHandleTypes);
    default:
      // The rest are features that wavecc lacks, and their limits.
      require(attribute >= cudaDevAttrMaxThreadsPerBlock && attribute < cudaDevAttrMax);
      return 0;
  }
}

#undef ATTRIBUTE

}  // namespace

cudaDeviceProp properties_of(int ordinal) {
  const hsa::Device& device = runtime().gpu(ordinal).device();
  cudaDeviceProp p = {};
  describe_identity(device.info(), p);
  describe_limits(device.target(), p);
  p.asyncEngineCount = 2;
  p.deviceOverlap = p.concurrentKernels = p.cooperativeLaunch = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.unifiedAddressing = p.canMapHostMemory = p.hostRegisterSupported = p.memoryPoolsSupported = 1;
  p.ipcEventSupported = 1;
  p.memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor;
  p.managedMemory = p.concurrentManagedAccess = p.directManagedMemAccessFromHost = 1;
  return p;
}

int device_attribute(cudaDeviceAttr attribute, int device) { return attribute_of(properties_of(device), attribute); }

void write_bus_id(char* text, int length, int device) {
  const hsa::DeviceInfo& info = runtime().gpu(device).device().info();
  require(text != nullptr && length > 0);
  std::snprintf(text, length, "%04x:%02x:%02x.0", info.pci_domain, info.pci_bus, info.pci_device);
}

int device_with_bus_id(const char* text) {
  const std::optional<hsa::BusId> wanted = hsa::parse_bus_id(&deref(text));
  require(wanted.has_value());
  for (int device = 0;; ++device) {
    const hsa::DeviceInfo& info = runtime().gpu(device).device().info();
    if (wanted == hsa::BusId{info.pci_domain, info.pci_bus, info.pci_device}) return device;
  }
}

}  // namespace wavecc::core
