// Device memory whose addresses and pages are managed apart. ROCr has this from ROCm 6.0, on recent kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/hsa/device.h"

namespace wavecc::hsa {

// Nothing else here may be used without it.
bool has_virtual_memory(const Platform& platform);

class AddressRange {
 public:
  // `wanted` is a hint.
  AddressRange(const Platform& platform, size_t size, uint64_t wanted);
  ~AddressRange() { api_.amd_vmem_address_free(start_, size_); }
  AddressRange(const AddressRange&) = delete;
  AddressRange& operator=(const AddressRange&) = delete;

  std::byte* start() const { return static_cast<std::byte*>(start_); }

 private:
  const Api& api_;
  void* start_ = nullptr;
  size_t size_;
};

class PhysicalMemory {
 public:
  PhysicalMemory(const Device& device, size_t size);
  // What another process exported. The descriptor stays the caller's.
  PhysicalMemory(const Platform& platform, int descriptor);
  ~PhysicalMemory() { device_->api().amd_vmem_handle_release(handle_); }
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;

  const Device& device() const { return *device_; }
  size_t size() const { return size_; }
  VirtualMemoryHandle handle() const { return handle_; }
  // A new descriptor, which the caller closes.
  int export_descriptor() const;

 private:
  const Device* device_ = nullptr;
  size_t size_ = 0;
  VirtualMemoryHandle handle_ = {};
};

// At first no GPU may reach it. The range and the memory must outlive it.
class VirtualMapping {
 public:
  VirtualMapping(std::byte* start, size_t size, const PhysicalMemory& memory);
  ~VirtualMapping();
  VirtualMapping(const VirtualMapping&) = delete;
  VirtualMapping& operator=(const VirtualMapping&) = delete;

  void set_access(const Device& device, hsa_access_permission_t permission) const;

 private:
  const Session& session_;
  std::byte* start_;
  size_t size_;
  LocalListing listing_;
};

}  // namespace wavecc::hsa
