// Writes dispatch packets, and waits for them without ever hanging on a faulted GPU.
#include "runtime/hsa/queue.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "support/format.h"

namespace wavecc::hsa {
namespace {

constexpr uint32_t kPackets = 1024;
constexpr size_t kArgumentRingBytes = size_t{1} << 20;
// A cache line, so that a scalar load that is wider than the last argument stays inside the segment.
constexpr size_t kArgumentAlignment = 64;
constexpr hsa_signal_value_t kCountdownStart = INT64_MAX;
constexpr uint64_t kFaultPollsPerSecond = 100;

constexpr uint32_t kHeader = HSA_PACKET_TYPE_KERNEL_DISPATCH << HSA_PACKET_HEADER_TYPE |
                             1 << HSA_PACKET_HEADER_BARRIER |
                             HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                             HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
constexpr uint32_t kSetup = 3 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS;

hsa_signal_value_t value_when_done(Queue::Ticket ticket) {
  return kCountdownStart - static_cast<hsa_signal_value_t>(ticket);
}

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

}  // namespace

Queue::Queue(Device& device)
    : device_(device), api_(device.api()), arguments_(device.platform().allocate_kernel_arguments(kArgumentRingBytes)) {
  const Session& session = device.platform().session();
  uint64_t ticks_per_second = 0;
  session.check(api_.system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &ticks_per_second), "read the clock rate");
  wait_timeout_ = ticks_per_second / kFaultPollsPerSecond;
  const uint32_t packets =
      std::max(std::min(kPackets, session.agent_number(device.agent(), HSA_AGENT_INFO_QUEUE_MAX_SIZE)),
               session.agent_number(device.agent(), HSA_AGENT_INFO_QUEUE_MIN_SIZE));
  session.check(api_.signal_create(kCountdownStart, 0, nullptr, &countdown_), "create a signal");
  const hsa_status_t status = api_.queue_create(device.agent(), packets, HSA_QUEUE_TYPE_MULTI, on_error, &device,
                                                UINT32_MAX, UINT32_MAX, &queue_);
  if (status != HSA_STATUS_SUCCESS) api_.signal_destroy(countdown_);
  session.check(status, "create a queue");
}

Queue::~Queue() {
  wait(last_ticket_);
  api_.queue_destroy(queue_);
  api_.signal_destroy(countdown_);
}

void Queue::on_error(hsa_status_t status, hsa_queue_t* /*source*/, void* device) {
  Device& gpu = *static_cast<Device*>(device);
  if (!gpu.platform().is_emulated() && !gpu.services().has_failed_assertion())
    tell_user("the GPU stopped: " + gpu.platform().session().describe(status));
  gpu.record_fault(fault_for(status));
}

bool Queue::is_done(Ticket ticket) const {
  return api_.signal_load_scacquire(countdown_) <= value_when_done(ticket) || device_.fault() != Fault::None;
}

void Queue::wait(Ticket ticket) const {
  while (!is_done(ticket))
    api_.signal_wait_scacquire(countdown_, HSA_SIGNAL_CONDITION_LT, value_when_done(ticket - 1), wait_timeout_,
                               HSA_WAIT_STATE_BLOCKED);
}

Queue::Ticket Queue::submit(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  Dispatch dispatch = plan_dispatch(launch, device_.target());
  if (dispatch.needs_shared_pool) device_.services().lend_shared_pool(launch.kernel->source->name, dispatch.words);
  const std::span<std::byte> arguments = reserve_arguments(dispatch.argument_bytes);
  // The packet processor may report a launch as done just before it gives up the slot.
  while (device_.fault() == Fault::None && last_ticket_ - api_.queue_load_read_index_scacquire(queue_) >= queue_->size)
    std::this_thread::yield();
  if (device_.fault() != Fault::None) return last_ticket_;
  write_arguments(launch, dispatch, queue_, arguments);
  publish(launch, dispatch, arguments.data());
  argument_starts_.push_back(arguments_end_ - arguments.size());
  ++last_ticket_;
  if (!device_.platform().timing_path().empty()) time_last_launch(launch);
  return last_ticket_;
}

// Every launch is then waited for, so the queue was empty and the kernel has just started.
void Queue::time_last_launch(const Launch& launch) const {
  const auto start = std::chrono::steady_clock::now();
  while (!is_done(last_ticket_)) std::this_thread::yield();
  const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
  std::string name;
  for (const unsigned char letter : launch.kernel->source->name)
    name += letter < ' ' || letter == '"' || letter == '\\' ? formatted("\\u{:04x}", letter) : std::string(1, letter);
  const std::string& path = device_.platform().timing_path();
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) throw Error(ErrorKind::Other, formatted("cannot append to WAVECC_STATS, '{}'", path));
  print_formatted(file, "{{\"kernel\": \"{}\", \"microseconds\": {:.1f}}}\n", name, elapsed.count());
  std::fclose(file);
}

// Also waits until the launch that last had the next packet slot is over, as a kernel may read its own packet.
std::span<std::byte> Queue::reserve_arguments(size_t size) {
  size = (size / kArgumentAlignment + 1) * kArgumentAlignment;
  const size_t room_before_wrap = kArgumentRingBytes - arguments_end_ % kArgumentRingBytes;
  const uint64_t start = size <= room_before_wrap ? arguments_end_ : arguments_end_ + room_before_wrap;
  arguments_end_ = start + size;
  while (!argument_starts_.empty() &&
         (argument_starts_.size() >= queue_->size || arguments_end_ - argument_starts_.front() > kArgumentRingBytes)) {
    argument_starts_.pop_front();
    wait(last_ticket_ - argument_starts_.size());
  }
  return {arguments_.get() + start % kArgumentRingBytes, size};
}

void Queue::publish(const Launch& launch, const Dispatch& dispatch, void* arguments) {
  const uint64_t index = api_.queue_add_write_index_screlease(queue_, 1);
  auto& packet = static_cast<hsa_kernel_dispatch_packet_t*>(queue_->base_address)[index & (queue_->size - 1)];
  packet.workgroup_size_x = launch.block[0];
  packet.workgroup_size_y = launch.block[1];
  packet.workgroup_size_z = launch.block[2];
  packet.reserved0 = 0;
  packet.grid_size_x = launch.grid[0] * launch.block[0];
  packet.grid_size_y = launch.grid[1] * launch.block[1];
  packet.grid_size_z = launch.grid[2] * launch.block[2];
  packet.private_segment_size = dispatch.private_bytes;
  packet.group_segment_size = dispatch.group_bytes;
  packet.kernel_object = dispatch.kernel->object;
  packet.kernarg_address = arguments;
  packet.reserved2 = 0;
  packet.completion_signal = countdown_;
  // The packet processor may be watching this slot, so the header and setup go last, and together.
  __atomic_store_n(reinterpret_cast<uint32_t*>(&packet), kHeader | kSetup << 16, __ATOMIC_RELEASE);
  api_.signal_store_screlease(queue_->doorbell_signal, static_cast<hsa_signal_value_t>(index));
}

}  // namespace wavecc::hsa
