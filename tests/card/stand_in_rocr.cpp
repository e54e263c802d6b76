// A libhsa-runtime64.so.1 that is the emulator at its most faithful, so that the runtime takes it for a card. It counts
// what it is asked. These variables describe the machine:
//   STAND_IN_GPUS           targets, separated by commas; gfx1100 if unset
//   STAND_IN_CHECK          if set, the emulator's checks are on
//   STAND_IN_SVM            if set, the kernel has shared virtual memory
//   STAND_IN_NO_ATOMICS     if set, the slots carry no PCIe atomics
//   STAND_IN_ANSWERS        ATTRIBUTE=VALUE,... for hsa_agent_get_info to give instead: 32 bits, or 64 after "=="
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>

#include "isa/target.h"
#include "runtime/emu/hsa/service.h"
#include "tests/card/stand_in.h"

namespace wavecc {
namespace {

using hsa::Api;
using AnyFunction = void (*)();

struct State {
  Api api;
  std::mutex mutex;
  std::map<std::string, long> counts;
  std::atomic<bool> has_run_destructors = false;
};

std::vector<std::string> items_of(const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  std::istringstream text(value != nullptr ? value : otherwise);
  std::vector<std::string> items;
  for (std::string item; std::getline(text, item, ',');) items.push_back(item);
  return items;
}

Api serve() {
  emu::ServiceOptions options;
  for (const std::string& name : items_of("STAND_IN_GPUS", "gfx1100"))
    options.targets.push_back(isa::find_target(name));
  options.gpu.check = std::getenv("STAND_IN_CHECK") != nullptr;
  options.gpu.bus_has_atomics = std::getenv("STAND_IN_NO_ATOMICS") == nullptr;
  options.has_shared_virtual_memory = std::getenv("STAND_IN_SVM") != nullptr;
  options.report = [](const emu::Fault& fault) { std::fprintf(stderr, "stand-in: %s\n", fault.message.c_str()); };
  return emu::serve_hsa(options);
}

State& state() {
  static State& instance = *new State{serve(), {}, {}};
  return instance;
}

const struct StaticObject {
  ~StaticObject() { state().has_run_destructors = true; }
} kStaticObject;

void note(const char* what) {
  const std::lock_guard lock(state().mutex);
  ++state().counts[what];
}

long count(const char* what) {
  const std::lock_guard lock(state().mutex);
  return state().counts[what];
}

}  // namespace
}  // namespace wavecc

extern "C" {
StandInControls stand_in_controls = {wavecc::count, nullptr};
}

namespace wavecc {
namespace {

hsa_status_t agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void* value) {
  int number = 0;  // AMD's attributes lie outside the range of the enumeration.
  std::memcpy(&number, &attribute, sizeof number);
  for (const std::string& answer : items_of("STAND_IN_ANSWERS", "")) {
    if (std::stoi(answer, nullptr, 0) != number) continue;
    const uint64_t given = std::stoull(answer.substr(answer.rfind('=') + 1), nullptr, 0);
    std::memcpy(value, &given, answer.find("==") == std::string::npos ? sizeof(uint32_t) : sizeof given);
    return HSA_STATUS_SUCCESS;
  }
  return state().api.agent_get_info(agent, attribute, value);
}

// The packet that this thread is writing.
thread_local const hsa_kernel_dispatch_packet_t* next_packet = nullptr;
std::atomic<uint64_t> lanes_with_scratch = 0;

hsa_status_t queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                          void (*on_error)(hsa_status_t, hsa_queue_t*, void*), void* data, uint32_t private_bytes,
                          uint32_t group_bytes, hsa_queue_t** queue) {
  constexpr uint64_t kSlotsPerComputeUnit = 32;
  uint32_t compute_units = 0;
  char name[64] = {};
  agent_get_info(agent, static_cast<hsa_agent_info_t>(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT), &compute_units);
  agent_get_info(agent, HSA_AGENT_INFO_NAME, name);
  lanes_with_scratch = compute_units * kSlotsPerComputeUnit * isa::find_target(name)->wave_size;
  return state().api.queue_create(agent, size, type, on_error, data, private_bytes, group_bytes, queue);
}

uint64_t queue_add_write_index_screlease(const hsa_queue_t* queue, uint64_t packets) {
  const uint64_t index = state().api.queue_add_write_index_screlease(queue, packets);
  next_packet = static_cast<const hsa_kernel_dispatch_packet_t*>(queue->base_address) + index % queue->size;
  return index;
}

void signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
  constexpr uint64_t kKeptScratchBytes = 140 << 20;
  if (const hsa_kernel_dispatch_packet_t* packet = std::exchange(next_packet, nullptr)) {
    note("packets");
    const bool is_dispatch = (packet->header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
    if (is_dispatch && packet->private_segment_size * lanes_with_scratch > kKeptScratchBytes) note("scratch loans");
  }
  state().api.signal_store_screlease(signal, value);
}

hsa_signal_value_t signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                         hsa_signal_value_t operand, uint64_t timeout, hsa_wait_state_t hint) {
  const hsa_signal_value_t value = state().api.signal_wait_scacquire(signal, condition, operand, timeout, hint);
  if (value == 0) note("waits");
  return value;
}

hsa_status_t executable_freeze(hsa_executable_t executable, const char* options) {
  if (stand_in_controls.before_freezing != nullptr) stand_in_controls.before_freezing();
  return state().api.executable_freeze(executable, options);
}

hsa_status_t executable_destroy(hsa_executable_t executable) {
  if (state().has_run_destructors) std::abort();
  return state().api.executable_destroy(executable);
}

const Api& watched_api() {
  static const Api table = [] {
    Api api = state().api;
    api.agent_get_info = agent_get_info;
    api.queue_create = queue_create;
    api.queue_add_write_index_screlease = queue_add_write_index_screlease;
    api.signal_store_screlease = signal_store_screlease;
    api.signal_wait_scacquire = signal_wait_scacquire;
    api.executable_freeze = executable_freeze;
    api.executable_destroy = executable_destroy;
    return api;
  }();
  return table;
}

template <auto kMember, const char* kName, typename Result, typename... Arguments>
Result counted(Arguments... arguments) {
  note(kName);
  note("");
  return (watched_api().*kMember)(arguments...);
}

template <auto kMember, const char* kName, typename Result, typename... Arguments>
AnyFunction counted_like(Result (* /*function*/)(Arguments...)) {
  if (state().api.*kMember == nullptr) return nullptr;
  return reinterpret_cast<AnyFunction>(counted<kMember, kName, Result, Arguments...>);
}

}  // namespace

// The dynamic linker asks `find_NAME` for the function behind each symbol.
#define HSA_FUNCTION(name)                                                                                      \
  constexpr char name##_text[] = #name;                                                                         \
  extern "C" AnyFunction find_##name() { return counted_like<&Api::name, name##_text>(decltype(Api::name){}); } \
  void exported_##name() __asm__("hsa_" #name) __attribute__((ifunc("find_" #name)));
#include "runtime/hsa/api.def"

}  // namespace wavecc
