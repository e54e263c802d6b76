// Chooses between ROCr and the emulator, and manages what all GPUs share.
#include "runtime/hsa/platform.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include "elf/launch_protocol.h"
#include "runtime/emu/hsa/service.h"
#include "runtime/hsa/device.h"
#include "runtime/hsa/error.h"
#include "runtime/hsa/process.h"
#include "runtime/hsa/sequence.h"
#include "runtime/hsa/staging.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

std::atomic<size_t> check_findings = 0;

std::unique_ptr<Session> start_emulator(const Settings& settings, const std::vector<const isa::Target*>& targets) {
  emu::ServiceOptions options;
  const std::vector<std::string> no_uuids(targets.size());
  for (size_t index : visible_devices(settings.rocr_visible_devices, no_uuids))
    options.targets.push_back(targets[index]);
  options.machine = emu::Machine::Forgiving;
  options.gpu.check = settings.check;
  options.gpu.is_strict = settings.is_strict;
  options.gpu.bus_has_atomics = settings.uses_bus_atomics;
  options.gpu.stats_path = settings.stats_path;
  options.gpu.inspection = settings.inspection;
  options.gpu.terminal = isatty(STDERR_FILENO) != 0 ? stderr : nullptr;
  options.report = [check = settings.check](const emu::Fault& fault) {
    tell_user(fault.message);
    // Hardware reports these too, so they are no findings of the checker.
    const bool is_deliberate = fault.kind == emu::FaultKind::Trap || fault.address == elf::kStackOverflowAddress;
    if (check && !is_deliberate) ++check_findings;
  };
  return std::make_unique<Session>(emu::serve_hsa(std::move(options)), "the emulator");
}

std::unique_ptr<Session> start_rocr(const Settings& settings, std::span<const Card> cards) {
  RocrSearch search = find_rocr(settings.paths, cards);
  if (search.session) return std::move(search.session);
  std::string message = "no AMD GPU can be used";
  if (settings.rocr_visible_devices)
    append_formatted(message, "\n  ROCR_VISIBLE_DEVICES is '{}', and hides the rest", *settings.rocr_visible_devices);
  if (cards.empty()) message += "\n  the kernel shows none";
  for (const Card& card : cards)
    append_formatted(message, "\n  {}: {}", short_description(card), obstacle(card, settings.paths, search));
  throw Error(ErrorKind::NoDevice, message + "\n  WAVECC_DEVICE=emu runs programs on the emulator instead");
}

}  // namespace

size_t check_finding_count() { return check_findings; }

Platform::Platform(const Settings& settings, std::span<const isa::Target* const> targets)
    : settings_(settings), staging_(std::make_unique<Staging>(*this)) {
  start_session(settings, targets);
  watch_process();
  api().system_get_info(HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED, &can_move_pages_);
  for (hsa_agent_t cpu : session_->agents(HSA_DEVICE_TYPE_CPU)) {
    constexpr uint32_t kArguments = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT;
    if (argument_pool_.handle == 0) {
      argument_pool_ = session_->find_pool(cpu, kArguments);
      cpu_agent_ = cpu;
    }
    if (coherent_pool_.handle == 0)
      coherent_pool_ = session_->find_pool(cpu, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, kArguments);
  }
  if (argument_pool_.handle == 0)
    throw Error(ErrorKind::NoDevice, session_->origin() + " has no memory pool for kernel arguments");
  if (coherent_pool_.handle == 0) coherent_pool_ = argument_pool_;
  find_devices(settings);
  // Without a handler ROCr aborts the process at a page fault.
  session_->check(api().amd_register_system_event_handler(on_system_event, this), "watch for GPU faults");
}

// hsa_shut_down destroys ROCr's own queues, which is no safer after a page fault than destroying ours.
Platform::~Platform() {
  if (std::ranges::any_of(devices_, &Device::is_lost)) session_->never_shut_down();
}

void Platform::start_session(const Settings& settings, std::span<const isa::Target* const> targets) {
  const std::vector<Card> cards =
      settings.backend == Backend::Emulator ? std::vector<Card>() : find_cards(settings.paths);
  const std::string why_emulated = why_no_card_serves(cards);
  is_emulated_ = settings.backend != Backend::Rocr && !why_emulated.empty();
  if (!is_emulated_) {
    session_ = start_rocr(settings, cards);
    timing_path_ = settings.stats_path;
    if (settings.check) tell_user("WAVECC_CHECK does nothing on a real GPU; add WAVECC_DEVICE=emu");
    return;
  }
  std::vector<const isa::Target*> emulated = settings.emulated_targets;
  if (emulated.empty()) emulated.push_back(&target_to_emulate(settings, targets));
  if (settings.backend == Backend::Automatic)
    notice_ = formatted("{}; emulating {} (WAVECC_DEVICE=emu hides this line)", why_emulated, emulated[0]->name);
  session_ = start_emulator(settings, emulated);
}

void Platform::tell_if_emulating() const {
  if (!notice_.empty() && !has_told_.exchange(true)) tell_user(notice_);
}

void Platform::find_devices(const Settings& settings) {
  std::vector<hsa_agent_t> supported;
  std::vector<std::string> uuids;
  for (hsa_agent_t agent : session_->agents(HSA_DEVICE_TYPE_GPU)) {
    if (isa::find_target(session_->agent_text(agent, HSA_AGENT_INFO_NAME)) == nullptr) continue;
    supported.push_back(agent);
    uuids.push_back(session_->agent_text(agent, HSA_AMD_AGENT_INFO_UUID));
  }
  const std::vector<Card> overridden =
      settings.overrides_target && !is_emulated_ ? find_cards(settings.paths) : std::vector<Card>();
  for (size_t index : visible_devices(settings.cuda_visible_devices, uuids)) {
    gpu_agents_.push_back(supported[index]);
    devices_.push_back(std::make_unique<Device>(*this, supported[index], overridden));
  }
  if (devices_.empty())
    throw Error(ErrorKind::NoDevice,
                formatted("{}_VISIBLE_DEVICES hides every GPU", supported.empty() ? "ROCR" : "CUDA"));
}

// At a page fault the kernel driver evicts all the process's queues on that GPU, ROCr's own among them, and never
// restores them (Linux, kfd_dqm_evict_pasid). ROCr then stops listening for page faults (Runtime::VMFaultHandler), so
// that one on another GPU would be a hang. The other events, a GPU's reset or a memory error, are no better.
hsa_status_t Platform::on_system_event(const hsa_amd_event_t* event, void* platform) {
  const Platform& self = *static_cast<Platform*>(platform);
  const bool is_page_fault = event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  if (is_page_fault && event->memory_fault.virtual_address == elf::kStackOverflowAddress)
    tell_user("a thread's stack overflowed; raise cudaLimitStackSize");
  else if (is_page_fault && !self.is_emulated_)
    tell_user(formatted("the GPU faulted at address {:#x}; WAVECC_DEVICE=emu WAVECC_CHECK=1 finds the instruction",
                        event->memory_fault.virtual_address));
  if (is_page_fault && std::ranges::any_of(self.devices_, &Device::loses_host_atomics))
    tell_user("if that is pinned memory, and the program has no atomics there, set WAVECC_PCIE_ATOMICS=0");
  // Every kind of event starts with its agent.
  const auto is_culprit = [&](const Device& device) {
    return device.agent().handle == event->memory_fault.agent.handle;
  };
  const Fault fault = is_page_fault ? Fault::IllegalAddress : Fault::Other;
  for (const std::unique_ptr<Device>& device : self.devices_) {
    if (self.is_emulated_ && is_culprit(*device)) device->record_fault(fault);
    if (!self.is_emulated_ && !is_culprit(*device)) device->lose(fault);
  }
  // This comes last, so that no other GPU takes the abandoned work for done.
  for (const std::unique_ptr<Device>& device : self.devices_)
    if (!self.is_emulated_ && is_culprit(*device)) device->lose_with_its_work(fault);
  return HSA_STATUS_SUCCESS;
}

Buffer Platform::allocate(hsa_amd_memory_pool_t pool, size_t size) const {
  void* start = nullptr;
  const hsa_status_t status = api().amd_memory_pool_allocate(pool, std::max<size_t>(size, 1), 0, &start);
  if (status != HSA_STATUS_SUCCESS)
    throw Error(ErrorKind::OutOfMemory, formatted("cannot allocate {} bytes: {}", size, session_->describe(status)));
  return {static_cast<std::byte*>(start), FreeMemory{&api()}};
}

Buffer Platform::allocate_shared(hsa_amd_memory_pool_t pool, size_t size) const {
  Buffer buffer = allocate(pool, size);
  share(buffer.get());
  return buffer;
}

void Platform::share(const std::byte* start) const {
  session_->check(api().amd_agents_allow_access(gpu_agents_.size(), gpu_agents_.data(), nullptr, start),
                  "share host memory with the GPU");
}

// As in HIP, these are ordinary pages that the kernel driver is told of (clr, Device::SvmAllocInit).
Buffer Platform::allocate_managed(size_t size) const {
  if (!can_move_pages_) return allocate_host(size);
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw Error(ErrorKind::OutOfMemory, formatted("cannot map {} bytes", size));
  // A fork would make the pages copy-on-write, and the driver stop the queues to follow them.
  madvise(pages, size, MADV_DONTFORK);
  const auto unmap = [this, size](std::byte* start) {
    set_managed_access(start, size, HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS);
    munmap(start, size);
  };
  Buffer buffer(static_cast<std::byte*>(pages), FreeMemory{.instead = unmap});
  session_->check(set_managed_access(buffer.get(), size, HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE),
                  "share managed memory with the GPU");
  return buffer;
}

hsa_status_t Platform::set_managed_access(std::byte* start, size_t size, hsa_amd_svm_attribute_t access) const {
  std::vector<hsa_amd_svm_attribute_pair_t> attributes;
  attributes.reserve(gpu_agents_.size());
  for (const hsa_agent_t agent : gpu_agents_) attributes.push_back({access, agent.handle});
  return api().amd_svm_attributes_set(start, size, attributes.data(), attributes.size());
}

void* Platform::lock(void* start, size_t size) const {
  std::vector<hsa_agent_t> agents = gpu_agents_;
  void* alias = nullptr;
  session_->check(api().amd_memory_lock_to_pool(start, size, agents.data(), agents.size(), coherent_pool_, 0, &alias),
                  "pin host memory");
  return alias;
}

void Platform::unlock(void* start) const { api().amd_memory_unlock(start); }

// Whatever is not a GPU's own memory is taken for pageable.
Place Platform::locate(const void* start) const {
  Place place = {static_cast<std::byte*>(const_cast<void*>(start))};
  hsa_amd_pointer_info_t info = {};
  info.size = sizeof info;
  session_->check(api().amd_pointer_info(place.start, &info, nullptr, nullptr, nullptr), "look a pointer up");
  if (info.type != HSA_EXT_POINTER_TYPE_HSA) return place;
  for (const std::unique_ptr<Device>& device : devices_) {
    if (device->agent().handle != info.agentOwner.handle) continue;
    place.residence = Residence::Device;
    place.device = device.get();
  }
  return place;
}

void Platform::copy(void* destination, const void* source, size_t size) const {
  if (size != 0) staging_->copy({locate(destination), locate(source), {size}});
}

// ROCr describes each hop from the GPU to the memory.
bool Platform::loses_atomics(hsa_agent_t gpu, hsa_amd_memory_pool_t pool) const {
  if (!settings_.uses_bus_atomics) return false;
  const auto ask = [&](hsa_amd_agent_memory_pool_info_t attribute, void* value) {
    return api().amd_agent_memory_pool_get_info(gpu, pool, attribute, value) == HSA_STATUS_SUCCESS;
  };
  uint32_t hop_count = 0;
  if (!ask(HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS, &hop_count) || hop_count == 0) return false;
  std::vector<hsa_amd_memory_pool_link_info_t> hops(hop_count);
  return ask(HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, hops.data()) && !std::ranges::all_of(hops, [](const auto& hop) {
           return hop.atomic_support_32bit && hop.atomic_support_64bit;
         });
}

void Platform::fill(void* destination, uint32_t pattern, size_t size) const {
  const Place place = locate(destination);
  WAVECC_ASSERT(place.device != nullptr);
  Sequence(*place.device, QueueUse::Chore).fill({place, {size}, pattern});
}

}  // namespace wavecc::hsa
