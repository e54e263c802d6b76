// The driver API's virtual memory: ranges of addresses, physical memory, and the mappings between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda_runtime_api.h"
#include "runtime/hsa/virtual_memory.h"

namespace wavecc::core {

// All members may be called from any thread.
class VirtualMemory {
 public:
  // NVIDIA's, and a whole number of ROCr's.
  static constexpr size_t kGranularity = 2 << 20;

  using Handle = uint64_t;

  std::byte* reserve(size_t size, size_t alignment, uint64_t wanted);
  void free(std::byte* start, size_t size);

  // Physical memory lasts until each handle to it is released and each mapping of it is gone.
  Handle create(int device, size_t size, cudaMemAllocationHandleType shareable_as);
  Handle retain(std::byte* address);
  void release(Handle handle);
  int device_of(Handle handle);
  cudaMemAllocationHandleType shareable_as(Handle handle);
  // The caller closes the descriptors. Imported memory cannot be exported again.
  int export_descriptor(Handle handle);
  Handle import_descriptor(int descriptor);

  void map(std::byte* start, size_t size, Handle handle);
  // These two take whole mappings that follow one another.
  void unmap(std::byte* start, size_t size);
  void set_access(std::byte* start, size_t size, int device, cudaMemAccessFlags access);
  cudaMemAccessFlags access_of(std::byte* address, int device);

 private:
  struct Range {
    std::unique_ptr<hsa::AddressRange> reserved;  // Larger than `size`, so that its start could be aligned.
    size_t size = 0;
  };

  struct Physical {
    std::unique_ptr<hsa::PhysicalMemory> memory;
    int device = 0;
    cudaMemAllocationHandleType shareable_as = cudaMemHandleTypeNone;
    size_t handles = 1;
    size_t mappings = 0;
  };

  struct Mapping {
    std::unique_ptr<hsa::VirtualMapping> mapped;
    size_t size = 0;
    Handle handle = 0;
    std::map<int, cudaMemAccessFlags> access = {};  // Of the GPUs that have any.
  };

  using Mappings = std::map<std::byte*, Mapping>;

  Physical& find_physical(Handle handle);
  Mappings::iterator mapping_at(std::byte* address);
  std::vector<Mappings::iterator> whole_mappings(std::byte* start, size_t size);
  void drop_if_unused(Handle handle);
  void publish_around(std::byte* start, size_t size);

  std::mutex mutex_;
  std::map<std::byte*, Range> ranges_;
  std::map<Handle, Physical> physical_;
  Mappings mappings_;
  Handle last_handle_ = 0;
};

// Throws cudaErrorNotSupported if ROCr has none.
VirtualMemory& virtual_memory();

}  // namespace wavecc::core
