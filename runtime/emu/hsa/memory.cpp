// Memory pools. As with ROCr, a GPU reaches its own pool's allocations, and others only once it is allowed to.
#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <set>
#include <span>

#include "isa/target.h"
#include "runtime/emu/hsa/system.h"
#include "runtime/emu/row.h"

namespace wavecc::emu {
namespace {

size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

// Hardware maps whole pages. The checker is stricter, but lets a load fetch the whole of the last word.
size_t reachable_size(const System& system, size_t size) {
  return round_up(size, system.options.gpu.check ? sizeof(uint32_t) : kPageSize);
}

// False if one of the handles is not an agent's.
bool map_exactly_to(const System& system, const void* start, Region& region, std::span<const hsa_agent_t> handles) {
  std::set<const Agent*> agents;
  for (hsa_agent_t handle : handles) agents.insert(system.find_agent(handle));
  if (agents.contains(nullptr)) return false;
  if (region.pool != nullptr) agents.insert(region.pool->owner);
  std::erase_if(region.mappings, [&](const auto& mapping) { return !agents.contains(mapping.first); });
  for (const Agent* agent : agents) {
    const Access access = region.pool != nullptr && region.pool->owner == agent ? Access::ReadWrite : Access::AcrossBus;
    if (agent->gpu) region.mappings.try_emplace(agent, *agent->gpu, start, region.size, access);
  }
  return true;
}

auto find_region(System& system, const void* start, bool is_from_pool) {
  auto [region, end] = system.regions.equal_range(static_cast<const std::byte*>(start));
  while (region != end && (region->second.pool != nullptr) != is_from_pool) ++region;
  return region == end ? system.regions.end() : region;
}

// The last region that starts at or before the byte, if it holds it.
auto region_holding(System& system, const void* start) {
  const auto* address = static_cast<const std::byte*>(start);
  const auto next = system.regions.upper_bound(address);
  const bool holds = next != system.regions.begin() && address < std::prev(next)->first + std::prev(next)->second.size;
  return holds ? std::prev(next) : system.regions.end();
}

hsa_status_t pointer_info(const void* start, hsa_amd_pointer_info_t* info, void* (* /*allocate*/)(size_t),
                          uint32_t* /*agent_count*/, hsa_agent_t** /*agents*/) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto region = region_holding(system, start);
  const bool is_known = region != system.regions.end() && region->second.owner != nullptr;
  info->type = is_known ? HSA_EXT_POINTER_TYPE_HSA : HSA_EXT_POINTER_TYPE_UNKNOWN;
  if (!is_known) return HSA_STATUS_SUCCESS;
  info->agentOwner = handle_of<hsa_agent_t>(region->second.owner);
  info->agentBaseAddress = const_cast<std::byte*>(region->first);
  info->sizeInBytes = region->second.size;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t iterate_pools(hsa_agent_t handle, hsa_status_t (*visit)(hsa_amd_memory_pool_t, void*), void* data) {
  const Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr) return HSA_STATUS_ERROR_INVALID_AGENT;
  for (const MemoryPool& pool : agent->pools)
    if (const hsa_status_t status = visit(handle_of<hsa_amd_memory_pool_t>(&pool), data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t pool_get_info(hsa_amd_memory_pool_t handle, hsa_amd_memory_pool_info_t attribute, void* value) {
  const MemoryPool& pool = object_of<MemoryPool>(handle);
  switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
      return answer(value, HSA_AMD_SEGMENT_GLOBAL);
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
      return answer(value, pool.flags);
    case HSA_AMD_MEMORY_POOL_INFO_SIZE:
      return answer(value, pool.capacity);
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
      return answer(value, true);
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t agent_pool_get_info(hsa_agent_t handle, hsa_amd_memory_pool_t pool,
                                 hsa_amd_agent_memory_pool_info_t attribute, void* value) {
  const Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr) return HSA_STATUS_ERROR_INVALID_AGENT;
  const Agent& owner = *object_of<MemoryPool>(pool).owner;
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS) return answer(value, &owner == agent ? 0U : 1U);
  if (attribute == HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO) {
    hsa_amd_memory_pool_link_info_t link = {};
    link.link_type = HSA_AMD_LINK_INFO_TYPE_PCIE;
    link.atomic_support_32bit = link.atomic_support_64bit = running_system().options.gpu.bus_has_atomics;
    return answer(value, link);
  }
  if (attribute != HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (&owner == agent) return answer(value, HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT);
  // The host sees all of a server card's memory, but often only a window of a desktop card's.
  const bool may_be_allowed = agent->gpu || owner.gpu->target().features.several_dies;
  return answer(value, may_be_allowed ? HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT
                                      : HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED);
}

// So that the checks see never-written data. The rest of a huge allocation stays untouched, and costs the host nothing.
void poison(std::byte* start, size_t size) {
  constexpr size_t kMaxPoisoned = size_t{64} << 20;
  std::fill_n(reinterpret_cast<uint32_t*>(start), std::min(size, kMaxPoisoned) / 4, kPoison);
}

hsa_status_t pool_allocate(hsa_amd_memory_pool_t handle, size_t size, uint32_t flags, void** start) {
  if (size == 0 || flags != 0 || start == nullptr) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  System& system = running_system();
  MemoryPool& pool = object_of<MemoryPool>(handle);
  if (size > pool.capacity) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  size = reachable_size(system, size);
  const std::lock_guard lock(system.mutex);
  if (size > pool.capacity - pool.used) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  try {
    Pages pages(size);
    std::byte* address = pages.data();
    if (system.options.gpu.check && pool.owner->gpu) poison(address, size);
    Region& region = system.regions.emplace(address, Region{size, &pool, std::move(pages), pool.owner})->second;
    map_exactly_to(system, address, region, {});
    pool.used += size;
    *start = address;
    return HSA_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
}

hsa_status_t release(void* start, bool is_from_pool) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto region = find_region(system, start, is_from_pool);
  if (region == system.regions.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (is_from_pool) region->second.pool->used -= region->second.size;
  system.regions.erase(region);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t allow_access(uint32_t count, const hsa_agent_t* agents, const uint32_t* flags, const void* start) {
  if (count == 0 || agents == nullptr || flags != nullptr) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto region = find_region(system, start, /*is_from_pool=*/true);
  if (region == system.regions.end()) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  const bool are_agents = map_exactly_to(system, start, region->second, {agents, count});
  return are_agents ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_AGENT;
}

hsa_status_t lock_to_pool(void* start, size_t size, hsa_agent_t* agents, int count, hsa_amd_memory_pool_t pool,
                          uint32_t flags, void** alias) {
  if (start == nullptr || size == 0 || agents == nullptr || count <= 0 || flags != 0 || alias == nullptr)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (object_of<MemoryPool>(pool).owner->gpu) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  // Up to the end of the last word, which cannot be in another page.
  const auto address = reinterpret_cast<uintptr_t>(start);
  Region region = {round_up(address + size, sizeof(uint32_t)) - address};
  if (!map_exactly_to(system, start, region, {agents, static_cast<size_t>(count)}))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  system.regions.emplace(static_cast<std::byte*>(start), std::move(region));
  *alias = start;
  return HSA_STATUS_SUCCESS;
}

// The kernel driver also notices when the pages are unmapped. Here they must first be given no access.
hsa_status_t svm_attributes_set(void* start, size_t size, hsa_amd_svm_attribute_pair_t* attributes, size_t count) {
  System& system = running_system();
  if (!system.options.has_shared_virtual_memory) return HSA_STATUS_ERROR;
  std::vector<hsa_agent_t> agents;
  for (const auto& [attribute, value] : std::span(attributes, count)) {
    if (attribute == HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS) continue;
    if (attribute != HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    agents.push_back({value});
  }
  if (agents.empty()) return release(start, /*is_from_pool=*/false);
  const std::lock_guard lock(system.mutex);
  Region region = {.size = reachable_size(system, size), .is_shared_virtual = true};
  if (!map_exactly_to(system, start, region, agents)) return HSA_STATUS_ERROR_INVALID_AGENT;
  system.regions.emplace(static_cast<std::byte*>(start), std::move(region));
  return HSA_STATUS_SUCCESS;
}

}  // namespace

bool is_shared_virtual_memory(const void* start, size_t size) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto region = region_holding(system, start);
  return region != system.regions.end() && region->second.is_shared_virtual &&
         static_cast<const std::byte*>(start) + size <= region->first + region->second.size;
}

// As with ROCr, whose small allocations are cut from such blocks, a GPU's memory starts at a multiple of 2 MiB.
Pages::Pages(size_t size) {
  constexpr size_t kHugePageSize = size_t{2} << 20;
  size = round_up(size, kPageSize) + kPageSize;
  void* room =
      mmap(nullptr, size + kHugePageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(room) % kHugePageSize;
  std::byte* start = static_cast<std::byte*>(room) + before;
  if (before != 0) munmap(room, before);
  munmap(start + size, kHugePageSize - before);
  if (running_system().options.machine == Machine::Faithful) madvise(start, size, MADV_DONTFORK);  // As libhsakmt does.
  start_ = {start, Unmap{size}};
}

void Pages::Unmap::operator()(std::byte* start) const { munmap(start, size); }

void add_memory_functions(hsa::Api& api) {
  api.amd_agent_iterate_memory_pools = iterate_pools;
  api.amd_memory_pool_get_info = pool_get_info;
  api.amd_agent_memory_pool_get_info = agent_pool_get_info;
  api.amd_memory_pool_allocate = pool_allocate;
  api.amd_memory_pool_free = [](void* start) { return release(start, /*is_from_pool=*/true); };
  api.amd_agents_allow_access = allow_access;
  api.amd_memory_lock_to_pool = lock_to_pool;
  api.amd_memory_unlock = [](void* start) { return release(start, /*is_from_pool=*/false); };
  api.amd_pointer_info = pointer_info;
  api.amd_svm_attributes_set = svm_attributes_set;
}

}  // namespace wavecc::emu
