// Starting and stopping the emulated HSA runtime, and its agents.
#include "runtime/emu/hsa/system.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "isa/target.h"
#include "runtime/hsa/device_info.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

constexpr size_t kGpuMemoryBytes = size_t{8} << 30;
constexpr size_t kHostMemoryBytes = size_t{64} << 30;

struct Lifetime {
  std::mutex mutex;
  ServiceOptions next_options;
  unsigned users = 0;
  std::unique_ptr<System> system;
};

// Never destroyed: a program's static destructors may still call the runtime.
Lifetime& lifetime() {
  static Lifetime& instance = *new Lifetime;
  return instance;
}

Agent& add_agent(System& system) {
  Agent& agent = *system.agents.emplace_back(std::make_unique<Agent>());
  agent.node = system.agents.size() - 1;
  return agent;
}

std::unique_ptr<System> make_system(const ServiceOptions& options) {
  constexpr uint32_t kFine = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
  auto system = std::make_unique<System>();
  system->options = options;
  Agent& cpu = add_agent(*system);
  cpu.pools = {{&cpu, kFine, kHostMemoryBytes},
               {&cpu, kFine | HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT, kHostMemoryBytes}};
  for (const isa::Target* target : options.targets) {
    Agent& agent = add_agent(*system);
    agent.gpu = std::make_unique<Gpu>(*target, options.gpu);
    agent.pools = {{&agent, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, kGpuMemoryBytes}};
  }
  return system;
}

hsa_status_t init() {
  Lifetime& state = lifetime();
  const std::lock_guard lock(state.mutex);
  if (state.users++ == 0) state.system = make_system(state.next_options);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t shut_down() {
  Lifetime& state = lifetime();
  const std::lock_guard lock(state.mutex);
  if (state.users == 0) return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (--state.users == 0) state.system.reset();
  return HSA_STATUS_SUCCESS;
}

hsa_status_t status_string(hsa_status_t status, const char** text) {
  constexpr std::pair<hsa_status_t, const char*> kTexts[] = {
      {HSA_STATUS_SUCCESS, "success"},
      {HSA_STATUS_ERROR_INVALID_ARGUMENT, "an argument is invalid"},
      {HSA_STATUS_ERROR_INVALID_ALLOCATION, "the allocation is invalid"},
      {HSA_STATUS_ERROR_OUT_OF_RESOURCES, "out of memory"},
      {HSA_STATUS_ERROR_INVALID_CODE_OBJECT, "the code object is invalid"},
      {HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS, "the code object is for another GPU"},
      {HSA_STATUS_ERROR_INVALID_SYMBOL_NAME, "there is no such global symbol"},
  };
  for (const auto& [known, words] : kTexts)
    if (known == status) return answer(static_cast<void*>(text), words);
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t system_get_info(hsa_system_info_t attribute, void* value) {
  if (attribute == HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED)
    return answer(value, running_system().options.has_shared_virtual_memory);
  if (attribute == hsa::kHasVirtualMemory) return answer(value, true);
  if (attribute != HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return answer<uint64_t>(value, 1'000'000'000);
}

hsa_status_t iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void*), void* data) {
  for (const std::unique_ptr<Agent>& agent : running_system().agents)
    if (const hsa_status_t status = visit(handle_of<hsa_agent_t>(agent.get()), data)) return status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t answer_text(void* result, std::string_view text) {
  static_cast<char*>(result)[text.copy(static_cast<char*>(result), 63)] = '\0';
  return HSA_STATUS_SUCCESS;
}

// The clocks and the memory bus are those of a plausible small card; nothing in the emulator depends on them.
hsa_status_t gpu_info(const Agent& agent, int attribute, void* value) {
  const isa::Target& target = agent.gpu->target();
  switch (attribute) {
    case HSA_AGENT_INFO_NAME:
      return answer_text(value, target.name);
    case HSA_AGENT_INFO_PROFILE:
      return answer(value, HSA_PROFILE_BASE);
    case HSA_AGENT_INFO_QUEUE_MIN_SIZE:
      return answer(value, kMinQueuePackets);
    case HSA_AGENT_INFO_QUEUE_MAX_SIZE:
      return answer(value, kMaxQueuePackets);
    case HSA_AGENT_INFO_CACHE_SIZE:
      return answer(value, std::array<uint32_t, 4>{16 << 10, 2 << 20, 0, 0});
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
      return answer_text(value, formatted("wavecc emulator ({})", target.name));
    case HSA_AMD_AGENT_INFO_UUID:
      return answer_text(value, formatted("GPU-{:016x}", agent.node));
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT:
      // Each of the scheduler's units has four SIMDs, which on RDNA makes two of AMD's.
      return answer(value, kComputeUnits * target.family->compute_units_per_multiprocessor);
    case hsa::kAgentAvailableMemory: {
      const std::lock_guard lock(running_system().mutex);
      return answer<uint64_t>(value, agent.pools.front().capacity - agent.pools.front().used);
    }
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY:
    case HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY:
      return answer<uint32_t>(value, 1000);
    case HSA_AMD_AGENT_INFO_MEMORY_WIDTH:
      return answer<uint32_t>(value, 256);
    case HSA_AMD_AGENT_INFO_BDFID:
      return answer(value, agent.node << 8);
    case HSA_AMD_AGENT_INFO_DOMAIN:
      return answer<uint32_t>(value, 0);
    default:
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t agent_get_info(hsa_agent_t handle, hsa_agent_info_t attribute, void* value) {
  const Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr) return HSA_STATUS_ERROR_INVALID_AGENT;
  // AMD's attributes lie outside the range of the standard enumeration.
  int number = 0;
  std::memcpy(&number, &attribute, sizeof number);
  if (number == HSA_AGENT_INFO_DEVICE) return answer(value, agent->gpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU);
  return agent->gpu ? gpu_info(*agent, number, value) : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t register_system_event_handler(hsa_amd_system_event_callback_t handler, void* data) {
  System& system = running_system();
  const std::lock_guard lock(system.mutex);
  system.event_handler = handler;
  system.event_handler_data = data;
  return HSA_STATUS_SUCCESS;
}

}  // namespace

Agent* System::find_agent(hsa_agent_t handle) const {
  for (const std::unique_ptr<Agent>& agent : agents)
    if (handle_of<hsa_agent_t>(agent.get()).handle == handle.handle) return agent.get();
  return nullptr;
}

// Like ROCr, this aborts the process if the client has asked to hear nothing, and reports only the first page fault.
void raise_page_fault(Agent& agent, const Fault& fault) {
  System& system = running_system();
  if (system.options.report) system.options.report(fault);
  const bool is_faithful = system.options.machine == Machine::Faithful;
  if (is_faithful) {
    const std::lock_guard no_copies(agent.eviction_mutex);
    agent.is_evicted = true;
  }
  hsa_amd_event_t event = {};
  event.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  event.memory_fault = {handle_of<hsa_agent_t>(&agent), fault.address, HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT};
  std::unique_lock lock(system.mutex);
  if (std::exchange(system.has_reported_page_fault, true) && is_faithful) return;
  const hsa_amd_system_event_callback_t handler = system.event_handler;
  void* data = system.event_handler_data;
  lock.unlock();
  if (handler == nullptr || handler(&event, data) != HSA_STATUS_SUCCESS) std::abort();
}

System& running_system() {
  WAVECC_ASSERT(lifetime().system != nullptr);
  return *lifetime().system;
}

hsa::Api serve_hsa(ServiceOptions options) {
  const std::lock_guard lock(lifetime().mutex);
  lifetime().next_options = std::move(options);
  hsa::Api api;
  api.init = init;
  api.shut_down = shut_down;
  api.status_string = status_string;
  api.system_get_info = system_get_info;
  api.iterate_agents = iterate_agents;
  api.agent_get_info = agent_get_info;
  api.amd_register_system_event_handler = register_system_event_handler;
  add_memory_functions(api);
  add_ipc_functions(api);
  add_virtual_memory_functions(api);
  add_signal_functions(api);
  add_queue_functions(api);
  add_transfer_functions(api);
  add_loader_functions(api);
#define HSA_FUNCTION(name) WAVECC_ASSERT(api.name != nullptr);
#define HSA_OPTIONAL_FUNCTION(name, ...)
#include "runtime/hsa/api.def"
  return api;
}

}  // namespace wavecc::emu
