// AQL queues. Each has a thread that does what a GPU's packet processor does.
#include <hsa/amd_hsa_queue.h>

#include <atomic>
#include <bit>
#include <cstdlib>
#include <optional>
#include <thread>

#include "runtime/emu/hsa/signal.h"
#include "runtime/emu/hsa/system.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using Packet = hsa_kernel_dispatch_packet_t;
using ErrorCallback = void (*)(hsa_status_t, hsa_queue_t*, void*);

class PacketProcessor;

// A client's hsa_queue_t is the start of this.
struct QueueHeader {
  amd_queue_t visible;
  PacketProcessor* processor;
};

uint32_t* header_word(Packet& packet) { return reinterpret_cast<uint32_t*>(&packet); }

hsa_status_t status_for(FaultKind kind) {
  switch (kind) {
    case FaultKind::Trap:
      return HSA_STATUS_ERROR_EXCEPTION;
    case FaultKind::IllegalInstruction:
      return static_cast<hsa_status_t>(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION);
    case FaultKind::InvalidDispatch:
      return HSA_STATUS_ERROR_INVALID_PACKET_FORMAT;
    default:
      return HSA_STATUS_ERROR;
  }
}

// What is wrong with the packet itself; the GPU judges the rest. Empty if nothing is.
std::string_view flaw_of(const Packet& packet) {
  const auto field = [&](unsigned shift, unsigned width) { return packet.header >> shift & ((1u << width) - 1); };
  if (field(HSA_PACKET_HEADER_TYPE, 8) != HSA_PACKET_TYPE_KERNEL_DISPATCH) return "it is not a kernel dispatch";
  if (field(HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_NONE ||
      field(HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_NONE)
    return "without both fences, caches stay stale";
  if (packet.setup < 1 || packet.setup > 3) return "it must have one, two or three dimensions";
  if ((packet.setup < 3 && packet.grid_size_z != 1) || (packet.setup < 2 && packet.grid_size_y != 1))
    return "an unused dimension must be 1";
  if (reinterpret_cast<uintptr_t>(packet.kernarg_address) % 16 != 0) return "its arguments are not 16-aligned";
  if (packet.reserved0 != 0 || packet.reserved2 != 0) return "a reserved field is set";
  return "";
}

class PacketProcessor {
 public:
  PacketProcessor(Agent& agent, uint32_t size, hsa_queue_type32_t type, ErrorCallback on_error, void* on_error_data)
      : agent_(agent),
        on_error_(on_error),
        on_error_data_(on_error_data),
        ring_(size * sizeof(Packet)),
        ring_mapping_(*agent.gpu, ring_.data(), size * sizeof(Packet), Access::ReadOnly),
        header_mapping_(*agent.gpu, &header_.visible, sizeof header_.visible, Access::ReadOnly) {
    header_.processor = this;
    header_.visible.group_segment_aperture_base_hi = kSharedAperture;
    header_.visible.private_segment_aperture_base_hi = kPrivateAperture;
    queue().type = type;
    queue().features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
    queue().base_address = ring_.data();
    queue().doorbell_signal = handle_of<hsa_signal_t>(&doorbell_);
    queue().size = size;
    for (uint32_t index = 0; index < size; ++index) slot(index).header = HSA_PACKET_TYPE_INVALID;
    thread_ = std::thread([this] { run(); });
  }

  ~PacketProcessor() {
    doorbell_.store(kStop);
    thread_.join();
  }

  static PacketProcessor& of(const hsa_queue_t* queue) {
    return *reinterpret_cast<const QueueHeader*>(queue)->processor;
  }
  hsa_queue_t& queue() { return header_.visible.hsa_queue; }

  std::atomic<uint64_t> read_index = 0;
  std::atomic<uint64_t> write_index = 0;

 private:
  static constexpr hsa_signal_value_t kStop = INT64_MAX;

  Packet& slot(uint64_t index) { return reinterpret_cast<Packet*>(ring_.data())[index & (queue().size - 1)]; }

  // False when the queue is being destroyed.
  bool wait_for_packet(uint64_t index) {
    const auto wanted = static_cast<hsa_signal_value_t>(index);
    while (true) {
      const hsa_signal_value_t rung = doorbell_.wait(HSA_SIGNAL_CONDITION_GTE, wanted, std::chrono::hours(1));
      if (rung == kStop) return false;
      if (rung >= wanted &&
          (__atomic_load_n(header_word(slot(index)), __ATOMIC_ACQUIRE) & 0xff) != HSA_PACKET_TYPE_INVALID)
        return true;
      std::this_thread::yield();
    }
  }

  // A fault suspends the queue for good, and leaves the packet's signal as it was.
  void run() {
    for (uint64_t index = 0; wait_for_packet(index); ++index) {
      Packet& packet = slot(index);
      if (const std::optional<Fault> fault = execute(packet, index)) return raise(*fault);
      const hsa_signal_t completion = packet.completion_signal;
      __atomic_store_n(header_word(packet), HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
      read_index = index + 1;
      if (completion.handle != 0) object_of<Signal>(completion).decrement();
    }
  }

  std::optional<Fault> execute(const Packet& packet, uint64_t index) {
    if (const std::string_view flaw = flaw_of(packet); !flaw.empty())
      return Fault{FaultKind::InvalidDispatch, formatted("invalid AQL packet: {}", flaw)};
    Dispatch dispatch = blank_dispatch(packet.kernel_object);
    dispatch.grid_size = {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z};
    dispatch.group_size = {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z};
    dispatch.private_segment_size = packet.private_segment_size;
    dispatch.group_segment_size = packet.group_segment_size;
    dispatch.kernel_object = packet.kernel_object;
    dispatch.kernarg_address = reinterpret_cast<uintptr_t>(packet.kernarg_address);
    dispatch.packet_address = reinterpret_cast<uintptr_t>(&packet);
    dispatch.queue_address = reinterpret_cast<uintptr_t>(&header_.visible);
    dispatch.dispatch_id = index;
    try {
      return agent_.gpu->dispatch(dispatch);
    } catch (const std::exception& error) {
      return Fault{FaultKind::InvalidDispatch, formatted("cannot emulate {}: {}", dispatch.kernel_name, error.what())};
    }
  }

  static Dispatch blank_dispatch(uint64_t kernel_object) {
    System& system = running_system();
    const std::lock_guard lock(system.mutex);
    const auto known = system.kernels.find(kernel_object);
    return known == system.kernels.end() ? Dispatch{.kernel_name = formatted("{:#x}", kernel_object)} : known->second;
  }

  // Like ROCr, this aborts the process if the client has asked to hear nothing.
  void raise(const Fault& fault) {
    System& system = running_system();
    if (system.options.report) system.options.report(fault);
    if (fault.kind != FaultKind::Memory) {
      if (on_error_ == nullptr) std::abort();
      return on_error_(status_for(fault.kind), &queue(), on_error_data_);
    }
    hsa_amd_event_t event = {};
    event.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT;
    event.memory_fault = {handle_of<hsa_agent_t>(&agent_), fault.address, HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT};
    std::unique_lock lock(system.mutex);
    const hsa_amd_system_event_callback_t handler = system.event_handler;
    void* data = system.event_handler_data;
    lock.unlock();
    if (handler == nullptr || handler(&event, data) != HSA_STATUS_SUCCESS) std::abort();
  }

  QueueHeader header_ = {};
  Agent& agent_;
  ErrorCallback on_error_;
  void* on_error_data_;
  Pages ring_;
  Mapping ring_mapping_;
  Mapping header_mapping_;
  Signal doorbell_ = Signal(-1);
  std::thread thread_;
};

hsa_status_t queue_create(hsa_agent_t handle, uint32_t size, hsa_queue_type32_t type, ErrorCallback on_error,
                          void* data, uint32_t /*private_size_hint*/, uint32_t /*group_size_hint*/,
                          hsa_queue_t** queue) {
  Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr || !agent->gpu) return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!std::has_single_bit(size) || size < kMinQueuePackets || size > kMaxQueuePackets || queue == nullptr)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  try {
    *queue = &(new PacketProcessor(*agent, size, type, on_error, data))->queue();
    return HSA_STATUS_SUCCESS;
  } catch (const std::exception&) {
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
}

}  // namespace

void add_queue_functions(hsa::Api& api) {
  api.queue_create = queue_create;
  api.queue_destroy = [](hsa_queue_t* queue) {
    delete &PacketProcessor::of(queue);
    return HSA_STATUS_SUCCESS;
  };
  api.queue_load_read_index_scacquire = [](const hsa_queue_t* queue) {
    return PacketProcessor::of(queue).read_index.load();
  };
  api.queue_add_write_index_screlease = [](const hsa_queue_t* queue, uint64_t count) {
    return PacketProcessor::of(queue).write_index.fetch_add(count);
  };
}

}  // namespace wavecc::emu
