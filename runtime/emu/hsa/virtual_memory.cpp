// Virtual memory. A reservation is host address space that nothing can touch, and physical memory is shared pages,
// which the host's kernel can show at several addresses.
#include <sys/mman.h>

#include <algorithm>
#include <span>

#include "runtime/emu/hsa/system.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

struct Physical {
  MemoryPool& pool;
  void* pages;
  size_t size;
  size_t most_mapped = 0;               // Nothing past this many bytes has been written.
  std::optional<SharedFile> file = {};  // What the pages are, once other processes may have them.
  bool is_imported = false;             // Then it counts against the other process's pool.
};

// Each process emulates GPUs of its own, and those with one number count as the same.
std::string label_of_memory_on(const Agent& agent) { return formatted("virtual memory of node {}", agent.node); }

// With an old size of zero, mremap leaves the pages where they were as well.
bool show_at(const Physical& physical, const void* start, size_t size) {
  return mremap(physical.pages, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

bool is_whole_pages(size_t size) { return size != 0 && size % kPageSize == 0; }

void* hold_addresses(void* start, size_t size, int flags) {
  return mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

hsa_status_t reserve(void** start, size_t size, uint64_t wanted, uint64_t /*flags*/) {
  if (!is_whole_pages(size)) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  *start = hold_addresses(reinterpret_cast<void*>(wanted), size, 0);
  return *start == MAP_FAILED ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

hsa_status_t free_addresses(void* start, size_t size) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto* first = static_cast<std::byte*>(start);
  if (system.regions.lower_bound(first) != system.regions.lower_bound(first + size))
    return HSA_STATUS_ERROR_RESOURCE_FREE;
  munmap(start, size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t create(hsa_amd_memory_pool_t handle, size_t size, int /*type*/, uint64_t flags,
                    hsa::VirtualMemoryHandle* memory) {
  MemoryPool& pool = object_of<MemoryPool>(handle);
  if (!is_whole_pages(size) || flags != 0 || !pool.owner->gpu) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  const std::lock_guard lock(running_system().mutex);
  if (size > pool.capacity - pool.used) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  madvise(pages, size, MADV_DONTFORK);
  pool.used += size;
  *memory = handle_of<hsa::VirtualMemoryHandle>(new Physical{pool, pages, size});
  return HSA_STATUS_SUCCESS;
}

hsa_status_t release_physical(hsa::VirtualMemoryHandle memory) {
  const std::unique_ptr<Physical> physical(&object_of<Physical>(memory));
  const std::lock_guard lock(running_system().mutex);
  if (!physical->is_imported) physical->pool.used -= physical->size;
  munmap(physical->pages, physical->size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t map(void* start, size_t size, size_t offset, hsa::VirtualMemoryHandle memory, uint64_t /*flags*/) {
  Physical& physical = object_of<Physical>(memory);
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto* first = static_cast<std::byte*>(start);
  if (offset != 0 || size > physical.size ||
      system.regions.lower_bound(first) != system.regions.lower_bound(first + size))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (!show_at(physical, start, size)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  physical.most_mapped = std::max(physical.most_mapped, size);
  system.regions.emplace(first, Region{.size = size, .owner = physical.pool.owner, .physical_memory = memory.handle});
  return HSA_STATUS_SUCCESS;
}

hsa_status_t unmap(void* start, size_t size) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto region = system.regions.find(static_cast<std::byte*>(start));
  if (region == system.regions.end() || region->second.size != size) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  system.regions.erase(region);
  hold_addresses(start, size, MAP_FIXED);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t set_access(void* start, size_t size, const hsa::VirtualMemoryAccess* accesses, size_t count) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto found = system.regions.find(static_cast<std::byte*>(start));
  if (found == system.regions.end() || found->second.size != size) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  Region& region = found->second;
  for (const auto& [permission, handle] : std::span(accesses, count)) {
    const Agent* agent = system.find_agent(handle);
    if (agent == nullptr || !agent->gpu) return HSA_STATUS_ERROR_INVALID_AGENT;
    region.mappings.erase(agent);
    const Access access = permission == HSA_ACCESS_PERMISSION_RO ? Access::ReadOnly : Access::ReadWrite;
    if (permission != hsa::kNoAccess) region.mappings.try_emplace(agent, *agent->gpu, start, size, access);
  }
  return HSA_STATUS_SUCCESS;
}

// Unlike ROCr, this needs the GPUs to be idle the first time. A file for each handle from the start would use up the
// process's descriptors.
hsa_status_t export_physical(int* descriptor, hsa::VirtualMemoryHandle memory, uint64_t /*flags*/) {
  Physical& physical = object_of<Physical>(memory);
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  if (!physical.file) {
    physical.file = move_into_file({static_cast<std::byte*>(physical.pages), physical.size}, physical.most_mapped,
                                   label_of_memory_on(*physical.pool.owner));
    if (!physical.file) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    madvise(physical.pages, physical.size, MADV_DONTFORK);
    for (const auto& [start, region] : system.regions) {
      const bool is_shown = region.physical_memory != memory.handle || show_at(physical, start, region.size);
      WAVECC_ASSERT(is_shown);
    }
  }
  *descriptor = physical.file->new_descriptor();
  return *descriptor < 0 ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

hsa_status_t import_physical(int descriptor, hsa::VirtualMemoryHandle* memory) {
  const std::optional<SharedFile> file = SharedFile::open(descriptor);
  for (const std::unique_ptr<Agent>& agent : running_system().agents) {
    if (!file || !agent->gpu || !file->has_label(label_of_memory_on(*agent))) continue;
    void* pages = file->map();
    if (pages == nullptr) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    madvise(pages, file->size(), MADV_DONTFORK);
    *memory = handle_of<hsa::VirtualMemoryHandle>(
        new Physical{.pool = agent->pools.front(), .pages = pages, .size = file->size(), .is_imported = true});
    return HSA_STATUS_SUCCESS;
  }
  return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
}

hsa_status_t describe_physical(hsa::VirtualMemoryHandle memory, hsa_amd_memory_pool_t* pool, int* type) {
  *pool = handle_of<hsa_amd_memory_pool_t>(&object_of<Physical>(memory).pool);
  *type = hsa::kPinnedMemory;
  return HSA_STATUS_SUCCESS;
}

}  // namespace

void add_virtual_memory_functions(hsa::Api& api) {
  api.amd_vmem_address_reserve = reserve;
  api.amd_vmem_address_free = free_addresses;
  api.amd_vmem_handle_create = create;
  api.amd_vmem_handle_release = release_physical;
  api.amd_vmem_map = map;
  api.amd_vmem_unmap = unmap;
  api.amd_vmem_set_access = set_access;
  api.amd_vmem_export_shareable_handle = export_physical;
  api.amd_vmem_import_shareable_handle = import_physical;
  api.amd_vmem_get_alloc_properties_from_handle = describe_physical;
}

}  // namespace wavecc::emu
