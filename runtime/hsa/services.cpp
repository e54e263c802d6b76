// Keeps the services block, and empties its ring of messages.
#include "runtime/hsa/services.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "runtime/hsa/device.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

constexpr size_t kGridBarrierBytes = 16 * sizeof(uint32_t);
constexpr size_t kWideLockBytes = WAVECC_WIDE_LOCKS * sizeof(uint32_t);
// CUDA's buffer holds only the arguments, and ours the format too.
constexpr size_t kRingBytesPerPrintfByte = 8;

constexpr unsigned kKindShift = 32;

uint64_t length_of(uint64_t header, uint64_t capacity) {
  return std::clamp<uint64_t>(static_cast<uint32_t>(header), 1, capacity);
}

}  // namespace

// The host cannot touch device memory, so a field is changed in `copy_` and then sent. Its neighbours may be in use.
#define WAVECC_FIELD(name) offsetof(__wavecc_services_block, name), sizeof copy_.name

void Services::send(size_t offset, size_t bytes) const {
  device_.platform().copy(block_.get() + offset, reinterpret_cast<const std::byte*>(&copy_) + offset, bytes);
}

__wavecc_services_block* Services::block() {
  const std::lock_guard lock(mutex_);
  if (!block_) {
    allocate_messages();
    copy_.version = WAVECC_SERVICES_VERSION;
    grid_barrier_ = device_.allocate(kGridBarrierBytes);
    copy_.grid_barrier = reinterpret_cast<unsigned*>(grid_barrier_.get());
    wide_locks_ = device_.allocate(kWideLockBytes);
    device_.platform().fill(wide_locks_.get(), 0, kWideLockBytes);
    copy_.wide_locks = reinterpret_cast<unsigned*>(wide_locks_.get());
    allocate_heap();
    Buffer block = device_.allocate(sizeof copy_);
    device_.platform().copy(block.get(), &copy_, sizeof copy_);
    block_ = std::move(block);
  }
  return reinterpret_cast<__wavecc_services_block*>(block_.get());
}

void Services::allocate_messages() {
  const size_t bytes = std::bit_ceil(std::max<size_t>(limits_.printf_bytes, 4096)) * kRingBytesPerPrintfByte;
  Buffer messages = device_.platform().allocate_host(bytes);
  std::memset(messages.get(), 0, bytes);
  Buffer alerts = device_.platform().allocate_host(sizeof(__wavecc_services_alerts));
  const std::lock_guard lock(ring_mutex_);
  messages_ = std::move(messages);
  alerts_ = std::move(alerts);
  copy_.alerts = new (alerts_.get()) __wavecc_services_alerts();
  copy_.messages = reinterpret_cast<unsigned long long*>(messages_.get());
  copy_.message_capacity = bytes / sizeof(uint64_t);
}

void Services::allocate_heap() {
  Buffer heap = device_.allocate(limits_.heap_bytes);
  device_.platform().fill(heap.get(), 0, limits_.heap_bytes);
  heap_ = std::move(heap);
  copy_.heap = reinterpret_cast<unsigned char*>(heap_.get());
  copy_.heap_bytes = limits_.heap_bytes;
}

Services::Limits Services::limits() const {
  const std::lock_guard lock(mutex_);
  return limits_;
}

bool Services::is_heap_in_use() const {
  constexpr size_t kTellingBytes = 4096;
  const std::lock_guard lock(mutex_);
  if (!heap_) return false;
  std::vector<std::byte> start(std::min(kTellingBytes, limits_.heap_bytes));
  if (!start.empty()) device_.platform().copy(start.data(), heap_.get(), start.size());
  return std::ranges::any_of(start, [](std::byte byte) { return byte != std::byte{0}; });
}

void Services::set_limits(Limits limits) {
  flush();
  const std::lock_guard lock(mutex_);
  const Limits old = limits_;
  limits_ = limits;
  if (!block_) return;
  copy_.message_reserved = copy_.message_consumed;
  if (limits.printf_bytes != old.printf_bytes) {
    allocate_messages();
    send(0, sizeof copy_);
  }
  if (limits.heap_bytes != old.heap_bytes) {
    allocate_heap();
    send(0, sizeof copy_);
  }
}

void Services::reset() {
  const std::lock_guard lock(mutex_);
  limits_ = {};
  for (Buffer* buffer : {&block_, &heap_, &grid_barrier_, &wide_locks_, &shared_pool_}) buffer->reset();
  const std::lock_guard ring_lock(ring_mutex_);
  messages_.reset();
  alerts_.reset();
  copy_ = {};
  has_printed_error_ = false;
}

// With nothing to print it makes no copy. Nor does it after a fault, when the GPU may never finish one.
void Services::flush() {
  const std::lock_guard lock(mutex_);
  if (!block_) return;
  const uint64_t start = copy_.message_consumed;
  print_messages();
  const bool has_dropped = __atomic_exchange_n(&copy_.alerts->messages_dropped, 0, __ATOMIC_ACQUIRE) != 0;
  if (device_.fault() != Fault::None) {
    if (has_dropped) tell_user("messages from device printf were lost; raise cudaLimitPrintfFifoSize");
  } else if (has_dropped || copy_.message_consumed != start) {
    send(WAVECC_FIELD(message_consumed));
    report_dropped_messages();
  }
}

void Services::print_messages() {
  const std::lock_guard lock(ring_mutex_);
  unsigned long long* const ring = copy_.messages;
  unsigned long long& position = copy_.message_consumed;
  const uint64_t mask = copy_.message_capacity - 1;
  std::vector<uint64_t> words;
  while (const uint64_t header = __atomic_load_n(&ring[position & mask], __ATOMIC_ACQUIRE)) {
    words.resize(length_of(header, copy_.message_capacity));
    for (uint64_t& word : words) word = std::exchange(ring[position++ & mask], 0);
    const bool is_error = header >> kKindShift == WAVECC_MESSAGE_STDERR;
    has_printed_error_ |= is_error;
    const std::string text = format_message(std::span(words).subspan(1));
    std::fwrite(text.data(), 1, text.size(), is_error ? stderr : stdout);
  }
  if (!words.empty()) std::fflush(stdout);
}

// The count only grows, so a kernel that is still running can go on adding to it.
void Services::report_dropped_messages() {
  const uint64_t reported = copy_.messages_dropped;
  device_.platform().copy(&copy_.messages_dropped, block_.get() + offsetof(__wavecc_services_block, messages_dropped),
                          sizeof copy_.messages_dropped);
  if (const uint64_t dropped = copy_.messages_dropped - reported)
    tell_user(formatted("{} messages from device printf were lost; raise cudaLimitPrintfFifoSize", dropped));
}

bool Services::holds_error_message() const {
  const uint64_t capacity = copy_.message_capacity;
  for (uint64_t position = copy_.message_consumed; position - copy_.message_consumed < capacity;) {
    const uint64_t header = __atomic_load_n(&copy_.messages[position & (capacity - 1)], __ATOMIC_ACQUIRE);
    if (header == 0 || header >> kKindShift == WAVECC_MESSAGE_STDERR) return header != 0;
    position += length_of(header, capacity);
  }
  return false;
}

// Code objects of version 1 raise no alert, but only an assertion writes to stderr.
bool Services::has_failed_assertion() const {
  const std::lock_guard lock(ring_mutex_);
  return alerts_ && (__atomic_load_n(&copy_.alerts->assertion_failed, __ATOMIC_ACQUIRE) != 0 || has_printed_error_ ||
                     holds_error_message());
}

void Services::lend_shared_pool(const std::string& kernel, elf::LaunchWords& words) {
  const std::lock_guard lock(mutex_);
  constexpr uint32_t kMaxSlots = elf::kSharedPoolHeaderBytes / sizeof(uint32_t);
  words.shared_pool_slots = std::min(device_.info().compute_units, kMaxSlots);
  if (!shared_pool_) {
    shared_pool_ =
        device_.allocate(elf::kSharedPoolHeaderBytes + size_t{words.shared_pool_slots} * elf::kSharedPoolSlotBytes);
    device_.platform().fill(shared_pool_.get(), 0, elf::kSharedPoolHeaderBytes);
  }
  words.shared_pool = reinterpret_cast<uintptr_t>(shared_pool_.get());
  if (pool_users_.insert(kernel).second) {
    tell_user(
        formatted("{} asks for more shared memory than the {} bytes that {} has for a block; it is kept in global "
                  "memory, which is slow",
                  kernel, device_.target().lds_bytes_per_group, device_.target().name));
  }
}

void Services::set_cooperative(bool is_cooperative) {
  const std::lock_guard lock(mutex_);
  if (!block_ || device_.fault() != Fault::None) return;
  if (is_cooperative) device_.platform().fill(grid_barrier_.get(), 0, kGridBarrierBytes);
  copy_.is_cooperative = is_cooperative ? 1 : 0;
  send(WAVECC_FIELD(is_cooperative));
}

#undef WAVECC_FIELD

}  // namespace wavecc::hsa
