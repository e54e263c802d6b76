#include "runtime/hsa/virtual_memory.h"

#include <unistd.h>

#include <algorithm>

#include "support/format.h"

namespace wavecc::hsa {
namespace {

void check_room(const Session& session, hsa_status_t status, size_t size) {
  if (status != HSA_STATUS_SUCCESS)
    throw Error(ErrorKind::OutOfMemory, formatted("cannot allocate {} bytes: {}", size, session.describe(status)));
}

// ROCr names one of the owner's pools, and not always the one that the memory came from. Null if it is no GPU of ours.
const Device* owner_of(const Platform& platform, VirtualMemoryHandle memory) {
  hsa_amd_memory_pool_t pool = {};
  int type = 0;
  if (platform.api().amd_vmem_get_alloc_properties_from_handle(memory, &pool, &type) != HSA_STATUS_SUCCESS)
    return nullptr;
  for (const std::unique_ptr<Device>& device : platform.devices())
    if (std::ranges::count(platform.session().pools_of(device->agent()), pool.handle, &hsa_amd_memory_pool_t::handle) !=
        0)
      return device.get();
  return nullptr;
}

}  // namespace

bool has_virtual_memory(const Platform& platform) {
  const Api& api = platform.api();
  bool is_supported = false;
  return api.amd_vmem_set_access != nullptr &&
         api.system_get_info(kHasVirtualMemory, &is_supported) == HSA_STATUS_SUCCESS && is_supported;
}

AddressRange::AddressRange(const Platform& platform, size_t size, uint64_t wanted) : api_(platform.api()), size_(size) {
  check_room(platform.session(), api_.amd_vmem_address_reserve(&start_, size, wanted, 0), size);
}

PhysicalMemory::PhysicalMemory(const Device& device, size_t size) : device_(&device), size_(size) {
  check_room(device.platform().session(),
             device.api().amd_vmem_handle_create(device.memory_pool(), size, kPinnedMemory, 0, &handle_), size);
}

PhysicalMemory::PhysicalMemory(const Platform& platform, int descriptor) {
  platform.session().check(platform.api().amd_vmem_import_shareable_handle(descriptor, &handle_),
                           "import another process's memory");
  device_ = owner_of(platform, handle_);
  // ROCr has no call for the size. The descriptor is a dma-buf, which tells it so (the kernel's dma-buf.rst).
  const off_t end = lseek(descriptor, 0, SEEK_END);
  if (device_ == nullptr || end <= 0) {
    platform.api().amd_vmem_handle_release(handle_);
    throw Error(ErrorKind::NotSupported, "the imported memory belongs to no GPU that this process uses");
  }
  size_ = end;
}

int PhysicalMemory::export_descriptor() const {
  int descriptor = -1;
  device_->platform().session().check(device_->api().amd_vmem_export_shareable_handle(&descriptor, handle_, 0),
                                      "share memory with other processes");
  return descriptor;
}

VirtualMapping::VirtualMapping(std::byte* start, size_t size, const PhysicalMemory& memory)
    : session_(memory.device().platform().session()), start_(start), size_(size) {
  session_.check(session_.api().amd_vmem_map(start, size, 0, memory.handle(), 0), "map virtual memory");
  listing_ = memory.device().local_memory().list({start, size});
}

VirtualMapping::~VirtualMapping() {
  listing_.reset();
  session_.api().amd_vmem_unmap(start_, size_);
}

void VirtualMapping::set_access(const Device& device, hsa_access_permission_t permission) const {
  const VirtualMemoryAccess access = {permission, device.agent()};
  session_.check(session_.api().amd_vmem_set_access(start_, size_, &access, 1), "give access to virtual memory");
}

}  // namespace wavecc::hsa
