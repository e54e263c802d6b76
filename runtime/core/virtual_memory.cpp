// Checks CUDA's rules for virtual memory, and shows the address space what has been mapped.
#include "runtime/core/virtual_memory.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "runtime/core/runtime.h"

namespace wavecc::core {
namespace {

bool is_whole(size_t size) { return size != 0 && size % VirtualMemory::kGranularity == 0; }

// The entry of a map of disjoint ranges that holds this address, or the map's end.
template <typename Map>
auto holder_of(Map& ranges, std::byte* address) {
  const auto next = ranges.upper_bound(address);
  if (next == ranges.begin()) return ranges.end();
  const auto holder = std::prev(next);
  return static_cast<size_t>(address - holder->first) < holder->second.size ? holder : ranges.end();
}

hsa_access_permission_t permission_for(cudaMemAccessFlags access) {
  if (access == cudaMemAccessFlagsProtReadWrite) return HSA_ACCESS_PERMISSION_RW;
  if (access == cudaMemAccessFlagsProtRead) return HSA_ACCESS_PERMISSION_RO;
  require(access == cudaMemAccessFlagsProtNone);
  return hsa::kNoAccess;
}

}  // namespace

VirtualMemory& virtual_memory() {
  require(hsa::has_virtual_memory(runtime().platform()), cudaErrorNotSupported);
  return immortal<VirtualMemory>();
}

std::byte* VirtualMemory::reserve(size_t size, size_t alignment, uint64_t wanted) {
  require(is_whole(size) && (alignment == 0 || std::has_single_bit(alignment)) && wanted % kGranularity == 0);
  alignment = std::max(alignment, kGranularity);
  require(size <= SIZE_MAX - alignment, cudaErrorMemoryAllocation);
  // First just the size, as a program that grows a range asks for the addresses right behind it.
  auto reserved = std::make_unique<hsa::AddressRange>(runtime().platform(), size, wanted);
  if (reinterpret_cast<uintptr_t>(reserved->start()) % alignment != 0) {
    reserved = nullptr;
    reserved = std::make_unique<hsa::AddressRange>(runtime().platform(), size + alignment, 0);
  }
  std::byte* start = reserved->start() + -reinterpret_cast<uintptr_t>(reserved->start()) % alignment;
  const std::lock_guard lock(mutex_);
  ranges_[start] = {std::move(reserved), size};
  return start;
}

void VirtualMemory::free(std::byte* start, size_t size) {
  const std::lock_guard lock(mutex_);
  const auto range = ranges_.find(start);
  require(range != ranges_.end() && range->second.size == size);
  require(mappings_.lower_bound(start) == mappings_.lower_bound(start + size));
  ranges_.erase(range);
}

VirtualMemory::Handle VirtualMemory::create(int device, size_t size, cudaMemAllocationHandleType shareable_as) {
  require(is_whole(size));
  auto memory = std::make_unique<hsa::PhysicalMemory>(runtime().gpu(device).device(), size);
  const std::lock_guard lock(mutex_);
  physical_[++last_handle_] = {std::move(memory), device, shareable_as};
  return last_handle_;
}

int VirtualMemory::export_descriptor(Handle handle) {
  if (runtime().platform().is_emulated()) runtime().wait_until_idle();  // The emulator moves the pages.
  const std::lock_guard lock(mutex_);
  const Physical& physical = find_physical(handle);
  require(physical.shareable_as == cudaMemHandleTypePosixFileDescriptor);
  return physical.memory->export_descriptor();
}

VirtualMemory::Handle VirtualMemory::import_descriptor(int descriptor) {
  auto memory = std::make_unique<hsa::PhysicalMemory>(runtime().platform(), descriptor);
  int device = 0;
  while (&runtime().gpu(device).device() != &memory->device()) ++device;
  const std::lock_guard lock(mutex_);
  physical_[++last_handle_] = {std::move(memory), device};
  return last_handle_;
}

VirtualMemory::Physical& VirtualMemory::find_physical(Handle handle) {
  const auto found = physical_.find(handle);
  require(found != physical_.end() && found->second.handles != 0);
  return found->second;
}

VirtualMemory::Mappings::iterator VirtualMemory::mapping_at(std::byte* address) {
  const auto mapping = holder_of(mappings_, address);
  require(mapping != mappings_.end());
  return mapping;
}

VirtualMemory::Handle VirtualMemory::retain(std::byte* address) {
  const std::lock_guard lock(mutex_);
  const Handle handle = mapping_at(address)->second.handle;
  ++physical_.at(handle).handles;
  return handle;
}

void VirtualMemory::drop_if_unused(Handle handle) {
  const Physical& physical = physical_.at(handle);
  if (physical.handles == 0 && physical.mappings == 0) physical_.erase(handle);
}

void VirtualMemory::release(Handle handle) {
  const std::lock_guard lock(mutex_);
  --find_physical(handle).handles;
  drop_if_unused(handle);
}

int VirtualMemory::device_of(Handle handle) {
  const std::lock_guard lock(mutex_);
  return find_physical(handle).device;
}

cudaMemAllocationHandleType VirtualMemory::shareable_as(Handle handle) {
  const std::lock_guard lock(mutex_);
  return find_physical(handle).shareable_as;
}

void VirtualMemory::map(std::byte* start, size_t size, Handle handle) {
  const std::lock_guard lock(mutex_);
  Physical& physical = find_physical(handle);
  require(is_whole(size) && size <= physical.memory->size() && reinterpret_cast<uintptr_t>(start) % kGranularity == 0);
  const auto range = holder_of(ranges_, start);
  require(range != ranges_.end() && size <= range->second.size - (start - range->first));
  require(holder_of(mappings_, start) == mappings_.end() &&
          mappings_.lower_bound(start) == mappings_.lower_bound(start + size));
  mappings_.emplace(start, Mapping{std::make_unique<hsa::VirtualMapping>(start, size, *physical.memory), size, handle});
  ++physical.mappings;
}

std::vector<VirtualMemory::Mappings::iterator> VirtualMemory::whole_mappings(std::byte* start, size_t size) {
  std::vector<Mappings::iterator> found;
  size_t covered = 0;
  while (covered < size) {
    const auto mapping = mappings_.find(start + covered);
    require(mapping != mappings_.end());
    found.push_back(mapping);
    covered += mapping->second.size;
  }
  require(size != 0 && covered == size);
  return found;
}

void VirtualMemory::unmap(std::byte* start, size_t size) {
  runtime().wait_until_idle();
  const std::lock_guard lock(mutex_);
  for (const Mappings::iterator mapping : whole_mappings(start, size)) {
    const Handle handle = mapping->second.handle;
    mappings_.erase(mapping);
    --physical_.at(handle).mappings;
    drop_if_unused(handle);
  }
  publish_around(start, size);
}

void VirtualMemory::set_access(std::byte* start, size_t size, int device, cudaMemAccessFlags access) {
  const hsa::Device& user = runtime().gpu(device).device();
  const hsa_access_permission_t permission = permission_for(access);
  const std::lock_guard lock(mutex_);
  for (const Mappings::iterator found : whole_mappings(start, size)) {
    Mapping& mapping = found->second;
    const auto old = mapping.access.find(device);
    // ROCr maps the memory anew, which a running kernel might notice.
    if (access == (old == mapping.access.end() ? cudaMemAccessFlagsProtNone : old->second)) continue;
    require(user.can_reach(physical_.at(mapping.handle).memory->device()), cudaErrorInvalidDevice);
    mapping.mapped->set_access(user, permission);
    mapping.access[device] = access;
    if (access == cudaMemAccessFlagsProtNone) mapping.access.erase(device);
  }
  publish_around(start, size);
}

cudaMemAccessFlags VirtualMemory::access_of(std::byte* address, int device) {
  const std::lock_guard lock(mutex_);
  const Mapping& mapping = mapping_at(address)->second;
  const auto found = mapping.access.find(device);
  return found == mapping.access.end() ? cudaMemAccessFlagsProtNone : found->second;
}

// Copies and fills run across mappings, so each run of them that a GPU can reach is one allocation to the rest of the
// runtime. This redraws the runs that touch a range which has changed.
void VirtualMemory::publish_around(std::byte* start, size_t size) {
  AddressSpace& memory = runtime().memory();
  std::byte* first = start;
  std::byte* end = start + size;
  const auto is_mapped = [&](std::byte* address) { return holder_of(mappings_, address) != mappings_.end(); };
  if (const std::optional<Allocation> before = memory.find(first - 1); before && is_mapped(first - 1))
    first = before->start;
  if (const std::optional<Allocation> after = memory.find(end); after && is_mapped(end))
    end = after->start + after->size;

  std::vector<Allocation> runs;
  for (auto next = mappings_.lower_bound(first); next != mappings_.lower_bound(end); ++next) {
    const auto& [address, mapping] = *next;
    if (mapping.access.empty()) continue;
    const int owner = physical_.at(mapping.handle).device;
    const int device = mapping.access.contains(owner) ? owner : mapping.access.begin()->first;
    if (runs.empty() || runs.back().start + runs.back().size != address)
      runs.push_back({address, 0, MemoryKind::Internal, device, 0, Block(Block(), address)});
    runs.back().size += mapping.size;
  }
  memory.replace(first, end, runs);
}

}  // namespace wavecc::core
