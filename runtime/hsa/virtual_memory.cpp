#include "runtime/hsa/virtual_memory.h"

#include "support/format.h"

namespace wavecc::hsa {
namespace {

// MEMORY_TYPE_PINNED in ROCm 6's hsa_ext_amd.h.
constexpr int kPinned = 1;

void check_room(const Session& session, hsa_status_t status, size_t size) {
  if (status != HSA_STATUS_SUCCESS)
    throw Error(ErrorKind::OutOfMemory, formatted("cannot allocate {} bytes: {}", size, session.describe(status)));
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

PhysicalMemory::PhysicalMemory(const Device& device, size_t size) : device_(device) {
  check_room(device.platform().session(),
             device.api().amd_vmem_handle_create(device.memory_pool(), size, kPinned, 0, &handle_), size);
}

VirtualMapping::VirtualMapping(std::byte* start, size_t size, const PhysicalMemory& memory)
    : session_(memory.device().platform().session()), start_(start), size_(size) {
  session_.check(session_.api().amd_vmem_map(start, size, 0, memory.handle(), 0), "map virtual memory");
}

void VirtualMapping::set_access(const Device& device, hsa_access_permission_t permission) const {
  const VirtualMemoryAccess access = {permission, device.agent()};
  session_.check(session_.api().amd_vmem_set_access(start_, size_, &access, 1), "give access to virtual memory");
}

}  // namespace wavecc::hsa
