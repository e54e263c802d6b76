// The processes share a count of the records, and a ring in which each is marked when its stream comes to it. A wait
// polls that from a stream's own thread.
#include "runtime/core/ipc_event.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <utility>

#include "runtime/core/runtime.h"

namespace wavecc::core {
namespace {

constexpr uint64_t kEventHandleVersion = 0x77450001;  // "wE", and 1
constexpr size_t kRecordsInRing = 1024;
constexpr timespec kRecordPollingInterval = {0, 20'000};

struct EventHandle {
  uint64_t version;
  SharedFile::Ticket ticket;
  std::array<char, sizeof(cudaIpcEventHandle_t) - sizeof version - sizeof ticket> unused;
};

// A process's descriptor becomes readable when it ends, even before its parent has waited for it.
bool ends_within(pid_t process, const timespec& time) {
  pollfd watched = {static_cast<int>(syscall(SYS_pidfd_open, process, 0)), POLLIN, 0};
  const bool has_ended = (watched.fd < 0 && errno == ESRCH) || ppoll(&watched, 1, &time, nullptr) > 0;
  if (watched.fd >= 0) close(watched.fd);
  return has_ended;
}

}  // namespace

// Records are numbered from 1. Those of different streams may end in any order.
struct SharedEvent::Records {
  struct Slot {
    std::atomic<uint64_t> ended;  // the last record here that is over
    std::atomic<pid_t> process;   // of the one after that
  };

  std::atomic<uint64_t> begun;   // the last number that was given out
  std::atomic<uint64_t> latest;  // the last whose slot is filled in
  std::array<Slot, kRecordsInRing> slots;

  Slot& slot_of(uint64_t record) { return slots[record % kRecordsInRing]; }
};

std::shared_ptr<SharedEvent> SharedEvent::create() {
  std::optional<SharedFile> file = SharedFile::create(sizeof(Records), "event");
  if (!file) fail(cudaErrorOperatingSystem);
  return std::make_shared<SharedEvent>(std::move(*file));
}

std::shared_ptr<SharedEvent> SharedEvent::open(const cudaIpcEventHandle_t& handle) {
  const auto shared = std::bit_cast<EventHandle>(handle);
  require(shared.version == kEventHandleVersion);
  require(shared.ticket.process != getpid(), cudaErrorDeviceUninitialized);
  std::optional<SharedFile> file = SharedFile::open(shared.ticket);
  if (!file || file->size() != sizeof(Records)) fail(cudaErrorMapBufferObjectFailed);
  return std::make_shared<SharedEvent>(std::move(*file));
}

SharedEvent::SharedEvent(SharedFile file) : file_(std::move(file)), records_(reinterpret_cast<Records*>(file_.map())) {
  require(records_ != nullptr, cudaErrorMemoryAllocation);
}

SharedEvent::~SharedEvent() { munmap(records_, sizeof(Records)); }

cudaIpcEventHandle_t SharedEvent::handle() const {
  return std::bit_cast<cudaIpcEventHandle_t>(EventHandle{kEventHandleVersion, file_.ticket(), {}});
}

void SharedEvent::record(Stream& stream) {
  const uint64_t record = ++records_->begun;
  // A full ring holds the caller up, as a full queue does.
  if (record > kRecordsInRing) wait_for(record - kRecordsInRing);
  records_->slot_of(record).process = getpid();
  uint64_t latest = records_->latest;
  while (latest < record && !records_->latest.compare_exchange_weak(latest, record)) continue;
  stream.run([event = shared_from_this(), record] { event->records_->slot_of(record).ended = record; });
}

bool SharedEvent::is_over(uint64_t record) const { return records_->slot_of(record).ended >= record; }

bool SharedEvent::is_pending() const {
  const uint64_t record = records_->latest;
  return !is_over(record) && !ends_within(records_->slot_of(record).process, {});
}

bool SharedEvent::wait_for(uint64_t record) const {
  while (!is_over(record) && !ends_within(records_->slot_of(record).process, kRecordPollingInterval)) continue;
  return is_over(record);
}

std::shared_ptr<Completion> SharedEvent::completion(Context& context) {
  const std::lock_guard lock(mutex_);
  const uint64_t record = records_->latest;
  if (is_over(record)) return nullptr;
  if (std::exchange(awaited_, record) == record) return completion_;
  const std::shared_ptr<Stream> waiter = context.create_stream(cudaStreamNonBlocking, 0);
  waiter->run([event = shared_from_this(), record, &device = context.device()] {
    if (event->wait_for(record)) return;
    hsa::tell_user("a process ended before the event that it had recorded");
    device.record_fault(hsa::Fault::Other);
  });
  return completion_ = waiter->mark();
}

}  // namespace wavecc::core
