// A GPU's memory in other processes. Each emulates GPUs of its own, and those with one number count as the same.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "runtime/emu/hsa/system.h"
#include "support/rounding.h"

namespace wavecc::emu {
namespace {

struct IpcHandle {
  SharedFile::Ticket ticket;
  uint64_t size;
  uint64_t node;  // of the GPU that owns it
};

// Unlike ROCr, this needs the GPUs to be idle the first time.
hsa_status_t ipc_create(void* start, size_t size, hsa_amd_ipc_memory_t* handle) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  const auto found = system.regions.find(static_cast<const std::byte*>(start));
  if (found == system.regions.end() || found->second.pool == nullptr || found->second.size != size)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Region& region = found->second;
  if (!region.file) {
    const size_t whole_pages = align_up(size, kPageSize);
    region.file = move_into_file({region.pages.data(), whole_pages}, whole_pages, "memory");
  }
  if (!region.file) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *handle = std::bit_cast<hsa_amd_ipc_memory_t>(IpcHandle{region.file->ticket(), size, region.owner->node});
  return HSA_STATUS_SUCCESS;
}

hsa_status_t ipc_attach(const hsa_amd_ipc_memory_t* handle, size_t size, uint32_t count, const hsa_agent_t* agents,
                        void** start) {
  const auto shared = std::bit_cast<IpcHandle>(*handle);
  System& system = running_system();
  const auto owner = std::ranges::find(system.agents, shared.node, &Agent::node);
  const std::optional<SharedFile> file = SharedFile::open(shared.ticket);
  if (!file || size != shared.size || file->size() != align_up(size, kPageSize) || owner == system.agents.end())
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Region region = {.size = size, .pages = Pages(size), .owner = owner->get()};
  std::byte* address = file->map(region.pages.data());
  if (address == nullptr) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  for (const hsa_agent_t user : std::span(agents, count)) {
    const Agent* agent = system.find_agent(user);
    if (agent == nullptr || !agent->gpu) return HSA_STATUS_ERROR_INVALID_AGENT;
    const Access access = agent == region.owner ? Access::ReadWrite : Access::AcrossBus;
    region.mappings.try_emplace(agent, *agent->gpu, address, size, access);
  }
  const std::lock_guard lock(system.mutex);
  system.regions.emplace(address, std::move(region));
  *start = address;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t ipc_detach(void* start) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  return system.regions.erase(static_cast<const std::byte*>(start)) != 0 ? HSA_STATUS_SUCCESS
                                                                         : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

}  // namespace

// Pages of zeros are not copied, so a huge allocation still costs the host nothing.
std::optional<SharedFile> move_into_file(std::span<std::byte> pages, size_t used_bytes, const std::string& label) {
  static constexpr std::byte kZeros[kPageSize] = {};
  std::optional<SharedFile> file = SharedFile::create(pages.size(), label);
  std::byte* copy = file ? file->map() : nullptr;
  if (!file || copy == nullptr) return std::nullopt;
  for (size_t offset = 0; offset < used_bytes; offset += kPageSize)
    if (std::memcmp(&pages[offset], kZeros, kPageSize) != 0) std::memcpy(copy + offset, &pages[offset], kPageSize);
  munmap(copy, pages.size());
  if (file->map(pages.data()) == nullptr) return std::nullopt;
  return file;
}

void add_ipc_functions(hsa::Api& api) {
  api.amd_ipc_memory_create = ipc_create;
  api.amd_ipc_memory_attach = ipc_attach;
  api.amd_ipc_memory_detach = ipc_detach;
}

}  // namespace wavecc::emu
