// AQL queues. Each has a thread that does what a GPU's packet processor does.
#include <hsa/amd_hsa_queue.h>

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>

#include "isa/target.h"
#include "runtime/emu/hsa/signal.h"
#include "runtime/emu/hsa/system.h"
#include "runtime/hsa/transfer_protocol.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using Packet = hsa_kernel_dispatch_packet_t;
using ErrorCallback = void (*)(hsa_status_t, hsa_queue_t*, void*);

// ROCr's MAX_WAVE_SCRATCH.
constexpr uint64_t kMaxScratchBytesPerWave = 8387584;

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

uint64_t clock_ticks() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

bool is_barrier(const Packet& packet) { return (packet.header & 0xff) == HSA_PACKET_TYPE_BARRIER_AND; }

// What is wrong with the packet itself; the GPU judges the rest. Empty if nothing is.
std::string_view flaw_of(const Packet& packet) {
  const auto field = [&](unsigned shift, unsigned width) { return packet.header >> shift & ((1u << width) - 1); };
  if (packet.completion_signal.handle != 0 && !object_of<Signal>(packet.completion_signal).is_fit_to_complete())
    return "its completion signal is not 1";
  if (field(HSA_PACKET_HEADER_BARRIER, 1) == 0) return "without the barrier bit, a card would start it early";
  if (is_barrier(packet)) return "";
  if (field(HSA_PACKET_HEADER_TYPE, 8) != HSA_PACKET_TYPE_KERNEL_DISPATCH) return "it is no dispatch and no barrier";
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

  ~PacketProcessor() { stop(); }

  // On return no wave of this queue runs.
  void stop() {
    is_stopped_ = true;
    doorbell_.store(kStop);
    if (thread_.joinable()) thread_.join();
  }

  bool is_evicted() const { return agent_.is_evicted; }

  static PacketProcessor& of(const hsa_queue_t* queue) {
    return *reinterpret_cast<const QueueHeader*>(queue)->processor;
  }
  hsa_queue_t& queue() { return header_.visible.hsa_queue; }

  std::atomic<uint64_t> read_index = 0;
  std::atomic<uint64_t> write_index = 0;
  std::atomic<bool> has_timestamps = false;

 private:
  static constexpr hsa_signal_value_t kStop = INT64_MAX;

  Packet& slot(uint64_t index) { return reinterpret_cast<Packet*>(ring_.data())[index & (queue().size - 1)]; }

  bool must_stop() const { return is_stopped_ || is_evicted(); }

  // False when the queue has been stopped.
  bool wait_for_packet(uint64_t index) {
    const auto wanted = static_cast<hsa_signal_value_t>(index);
    while (true) {
      // A client may ring once more after the stop, and so undo its ring.
      const hsa_signal_value_t rung = doorbell_.wait(HSA_SIGNAL_CONDITION_GTE, wanted, std::chrono::seconds(1));
      if (must_stop()) return false;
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
      const uint64_t start = clock_ticks();
      const std::optional<Fault> fault = execute(packet, index);
      if (must_stop()) return;
      if (fault) return raise(*fault);
      const hsa_signal_t completion = packet.completion_signal;
      __atomic_store_n(header_word(packet), HSA_PACKET_TYPE_INVALID, __ATOMIC_RELEASE);
      read_index = index + 1;
      using Times = hsa_amd_profiling_dispatch_time_t;
      if (completion.handle != 0)
        object_of<Signal>(completion).complete(has_timestamps ? Times{start, clock_ticks()} : Times{});
    }
  }

  std::optional<Fault> execute(const Packet& packet, uint64_t index) {
    if (const std::string_view flaw = flaw_of(packet); !flaw.empty())
      return Fault{FaultKind::InvalidDispatch, formatted("invalid AQL packet: {}", flaw)};
    if (is_barrier(packet)) {
      wait_for_all(reinterpret_cast<const hsa_barrier_and_packet_t&>(packet).dep_signal, [&] { return must_stop(); });
      return std::nullopt;
    }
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
    dispatch.is_cancelled = [this] { return must_stop(); };
    if (running_system().options.machine == Machine::Forgiving && hsa::is_transfer_kernel(dispatch.kernel_name))
      return perform_transfer(*agent_.gpu, dispatch);
    if (!lend_scratch(dispatch)) return Fault{FaultKind::InvalidDispatch, "ROCr grants no wave so much scratch memory"};
    try {
      return agent_.gpu->dispatch(dispatch);
    } catch (const std::exception& error) {
      return Fault{FaultKind::InvalidDispatch, formatted("cannot emulate {}: {}", dispatch.kernel_name, error.what())};
    }
  }

  // When memory is short, ROCr lets fewer waves run (GpuAgent::AcquireQueueMainScratch).
  bool lend_scratch(Dispatch& dispatch) const {
    const uint64_t wave_bytes = uint64_t{dispatch.private_segment_size} * agent_.gpu->target().wave_size;
    if (wave_bytes == 0) return true;
    const std::lock_guard lock(running_system().mutex);
    dispatch.most_resident_waves = (agent_.pools.front().capacity - agent_.pools.front().used) / wave_bytes;
    return wave_bytes <= kMaxScratchBytesPerWave;
  }

  static Dispatch blank_dispatch(uint64_t kernel_object) {
    System& system = running_system();
    const std::lock_guard lock(system.mutex);
    const auto known = system.kernels.find(kernel_object);
    return known == system.kernels.end() ? Dispatch{.kernel_name = formatted("{:#x}", kernel_object)} : known->second;
  }

  // Like ROCr, this aborts the process if the client has asked to hear nothing.
  void raise(const Fault& fault) {
    if (fault.kind == FaultKind::Memory) return raise_page_fault(agent_, fault);
    if (running_system().options.report) running_system().options.report(fault);
    if (on_error_ == nullptr) std::abort();
    on_error_(status_for(fault.kind), &queue(), on_error_data_);
  }

  QueueHeader header_ = {};
  Agent& agent_;
  ErrorCallback on_error_;
  void* on_error_data_;
  Pages ring_;
  Mapping ring_mapping_;
  Mapping header_mapping_;
  Signal doorbell_ = Signal(-1);
  std::atomic<bool> is_stopped_ = false;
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
    WAVECC_ASSERT(!PacketProcessor::of(queue).is_evicted());  // ROCr could hang.
    delete &PacketProcessor::of(queue);
    return HSA_STATUS_SUCCESS;
  };
  api.queue_inactivate = [](hsa_queue_t* queue) {
    PacketProcessor::of(queue).stop();
    return HSA_STATUS_SUCCESS;
  };
  api.amd_profiling_set_profiler_enabled = [](hsa_queue_t* queue, int is_enabled) {
    PacketProcessor::of(queue).has_timestamps = is_enabled != 0;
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
