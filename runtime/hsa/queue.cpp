// Writes dispatch and barrier packets, and keeps what they use until they have run.
#include "runtime/hsa/queue.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <thread>
#include <utility>

#include "runtime/hsa/device.h"
#include "runtime/hsa/transfer_protocol.h"
#include "support/error.h"
#include "support/format.h"
#include "support/json.h"

namespace wavecc::hsa {
namespace {

constexpr uint32_t kPackets = 4096;
// However long nobody asks for a mark, there are this many checkpoints in a full queue or a full argument ring.
constexpr uint32_t kCheckpointsPerRing = 4;
static_assert(2 * kMaxArgumentBytes < ArgumentRing::kBytes / kCheckpointsPerRing);

constexpr uint32_t kInOrder = 1 << HSA_PACKET_HEADER_BARRIER |
                              HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                              HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
constexpr uint32_t kSetupShift = 16;
constexpr uint32_t kDispatchWord = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE | kInOrder |
                                   3 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS << kSetupShift;
constexpr uint32_t kBarrierWord = HSA_PACKET_TYPE_BARRIER_AND << HSA_PACKET_HEADER_TYPE | kInOrder;

Fault fault_for(int status) {
  switch (status) {
    case HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION:
    case HSA_STATUS_ERROR_MEMORY_FAULT:
      return Fault::IllegalAddress;
    case HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION:
      return Fault::IllegalInstruction;
    case HSA_STATUS_ERROR_EXCEPTION:
      return Fault::Trap;
    case HSA_STATUS_ERROR_OUT_OF_RESOURCES:
    case HSA_STATUS_ERROR_INVALID_ALLOCATION:
      return Fault::OutOfResources;
    default:
      return Fault::Other;
  }
}

hsa_kernel_dispatch_packet_t packet_for(const Launch& launch, const Dispatch& dispatch, uint32_t first_block,
                                        void* arguments) {
  hsa_kernel_dispatch_packet_t packet = {};
  packet.workgroup_size_x = launch.block[0];
  packet.workgroup_size_y = launch.block[1];
  packet.workgroup_size_z = launch.block[2];
  packet.grid_size_x = std::min(dispatch.blocks_in_part, launch.grid[0] - first_block) * launch.block[0];
  packet.grid_size_y = launch.grid[1] * launch.block[1];
  packet.grid_size_z = launch.grid[2] * launch.block[2];
  packet.private_segment_size = dispatch.private_bytes;
  packet.group_segment_size = dispatch.group_bytes;
  packet.kernel_object = dispatch.kernel->object;
  packet.kernarg_address = arguments;
  return packet;
}

void append_time(const std::string& path, std::string_view kernel, const Signal::Times& times) {
  const std::chrono::duration<double, std::micro> elapsed = times.end - times.start;
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) throw Error(ErrorKind::Other, formatted("cannot append to WAVECC_STATS, '{}'", path));
  print_formatted(file, "{{\"kernel\": {}, \"microseconds\": {:.1f}}}\n", json_string(kernel), elapsed.count());
  std::fclose(file);
}

}  // namespace

Queue::Queue(Device& device) : device_(device), api_(device.api()), arguments_(device) {
  const Session& session = device.platform().session();
  const uint32_t packets =
      std::max(std::min(kPackets, session.agent_number(device.agent(), HSA_AGENT_INFO_QUEUE_MAX_SIZE)),
               session.agent_number(device.agent(), HSA_AGENT_INFO_QUEUE_MIN_SIZE));
  session.check(api_.queue_create(device.agent(), packets, HSA_QUEUE_TYPE_MULTI, on_error, &device, UINT32_MAX,
                                  UINT32_MAX, &queue_),
                "create a queue");
  const hsa_status_t status = api_.amd_profiling_set_profiler_enabled(queue_, 1);
  if (status != HSA_STATUS_SUCCESS) api_.queue_destroy(queue_);
  session.check(status, "turn on a queue's timestamps");
}

// After a page fault ~AqlQueue can wait for ever, for a mark that AqlQueue::ExceptionHandler has left out.
Queue::~Queue() {
  if (!device_.is_lost()) api_.queue_destroy(queue_);
}

void Queue::on_error(hsa_status_t status, hsa_queue_t* /*source*/, void* device) {
  Device& gpu = *static_cast<Device*>(device);
  if (!gpu.platform().is_emulated() && !gpu.services().has_failed_assertion())
    tell_user("the GPU stopped: " + gpu.platform().session().describe(status));
  gpu.record_fault(fault_for(status));
}

void Queue::stop() {
  if (!is_stopped_.exchange(true)) api_.queue_inactivate(queue_);
}

Queue::Position Queue::launch(uint64_t client, const Launch& launch, std::span<const SignalPointer> awaited) {
  const std::string& name = launch.kernel->source->name;
  Dispatch dispatch = plan_dispatch(launch, device_.target());
  dispatch.words.multiprocessors = device_.info().multiprocessors;
  if (dispatch.needs_shared_pool) device_.services().lend_shared_pool(name, dispatch.words);
  if (dispatch.needs_block_counter) dispatch.words.block_counter = block_counter();
  const bool is_timed = !device_.platform().timing_path().empty() && !is_transfer_kernel(name);

  std::unique_lock lock(mutex_);
  pass_to(client);
  if (!awaited.empty()) add_barriers(awaited, nullptr);
  // The parts go in under one lock, since they share the block counter, which is zero again only after the last.
  std::vector<SignalPointer> timed;
  for (uint64_t first_block = 0; first_block < launch.grid[0]; first_block += dispatch.blocks_in_part) {
    const std::span<std::byte> arguments =
        arguments_.reserve(dispatch.argument_bytes, dispatch.kernel->source->metadata.kernarg_segment_align);
    const SignalPointer signal = is_timed ? timed.emplace_back(device_.new_signal(Signaller::Queue)) : signal_if_due();
    if (!make_room()) return packets_;
    write_arguments(launch, dispatch, first_block, queue_, arguments);
    arguments_.flush(arguments);
    publish(packet_for(launch, dispatch, first_block, arguments.data()), kDispatchWord, signal);
  }
  const Position position = packets_;
  lock.unlock();

  if (is_timed) {
    timed.back()->wait();
    if (device_.fault() == Fault::None)
      append_time(device_.platform().timing_path(), name, {timed.front()->times().start, timed.back()->times().end});
  }
  return position;
}

// A queue runs one kernel at a time, so they can all use one.
uint64_t Queue::block_counter() {
  std::call_once(has_block_counter_, [&] {
    block_counter_ = device_.allocate(sizeof(uint32_t));
    device_.platform().fill(block_counter_.get(), 0, sizeof(uint32_t));
  });
  return reinterpret_cast<uintptr_t>(block_counter_.get());
}

SignalPointer Queue::signal_after(Position position) {
  const std::lock_guard lock(mutex_);
  if (position <= passed_.packets) return nullptr;
  const auto next = std::ranges::lower_bound(checkpoints_, position, {}, &Checkpoint::packets);
  return next != checkpoints_.end() ? next->signal : add_mark({});
}

SignalPointer Queue::mark(uint64_t client, std::span<const SignalPointer> awaited) {
  const std::lock_guard lock(mutex_);
  pass_to(client);
  return add_mark(awaited);
}

// Closes the last client's packets with a signal, if they have none.
void Queue::pass_to(uint64_t client) {
  if (std::exchange(last_client_, client) != client && last_checkpoint().packets != packets_) add_mark({});
}

SignalPointer Queue::add_mark(std::span<const SignalPointer> awaited) {
  const std::shared_ptr<Signal> signal = device_.new_signal(Signaller::Queue);
  if (awaited.empty() && api_.queue_load_read_index_scacquire(queue_) == packets_) signal->expect_soon();
  add_barriers(awaited, signal);
  return signal;
}

void Queue::add_barriers(std::span<const SignalPointer> awaited, const SignalPointer& signal) {
  do {
    hsa_barrier_and_packet_t packet = {};
    const auto now = awaited.first(std::min(awaited.size(), std::size(packet.dep_signal)));
    awaited = awaited.subspan(now.size());
    const SignalPointer completion = awaited.empty() && signal ? signal : signal_if_due();
    if (!make_room()) return;
    std::ranges::transform(now, packet.dep_signal, &Signal::handle);
    awaited_.insert(awaited_.end(), now.begin(), now.end());
    publish(packet, kBarrierWord, completion);
  } while (!awaited.empty());
}

std::shared_ptr<Signal> Queue::signal_if_due() {
  const Checkpoint& last = last_checkpoint();
  const bool is_due = packets_ - last.packets >= queue_->size / kCheckpointsPerRing ||
                      arguments_.end() - last.argument_bytes >= ArgumentRing::kBytes / kCheckpointsPerRing;
  return is_due ? device_.new_signal(Signaller::Queue) : nullptr;
}

// Waits until the next slot and the reserved arguments are free. The read index cannot tell, since it may pass a kernel
// that is still running, and reading its own packet. False after a fault.
bool Queue::make_room() {
  const auto is_full = [&] {
    return packets_ - passed_.packets >= queue_->size - 1 ||
           arguments_.end() - passed_.argument_bytes > ArgumentRing::kBytes;
  };
  if (device_.fault() != Fault::None) return false;
  while (is_full()) {
    WAVECC_ASSERT(!checkpoints_.empty());
    checkpoints_.front().signal->wait();
    passed_ = {checkpoints_.front().packets, checkpoints_.front().argument_bytes};
    checkpoints_.pop_front();
  }
  // The packet processor may report a packet as done just before it gives up the slot.
  while (device_.fault() == Fault::None && packets_ - api_.queue_load_read_index_scacquire(queue_) >= queue_->size)
    std::this_thread::yield();
  return device_.fault() == Fault::None;
}

template <typename Packet>
void Queue::publish(Packet packet, uint32_t first_word, const SignalPointer& signal) {
  if (signal) {
    // Letting go of the signals that have ended keeps their pool small.
    for (; !checkpoints_.empty() && checkpoints_.front().signal->has_ended(); checkpoints_.pop_front())
      passed_ = {checkpoints_.front().packets, checkpoints_.front().argument_bytes};
    checkpoints_.push_back({packets_ + 1, arguments_.end(), signal, std::exchange(awaited_, {})});
    packet.completion_signal = signal->handle();
  }
  const uint64_t index = api_.queue_add_write_index_screlease(queue_, 1);
  WAVECC_ASSERT(index == packets_);
  ++packets_;
  auto* slot = reinterpret_cast<uint32_t*>(static_cast<Packet*>(queue_->base_address) + index % queue_->size);
  // The packet processor may be watching this slot, so the word that holds the header goes last.
  std::memcpy(slot + 1, reinterpret_cast<const uint32_t*>(&packet) + 1, sizeof packet - sizeof first_word);
  __atomic_store_n(slot, first_word, __ATOMIC_RELEASE);
  api_.signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

}  // namespace wavecc::hsa
