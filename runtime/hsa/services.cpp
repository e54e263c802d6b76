// Keeps the services block, and empties its ring of messages.
#include "runtime/hsa/services.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <new>
#include <vector>

#include "runtime/hsa/device.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

constexpr size_t kGridBarrierBytes = 16 * sizeof(uint32_t);
// CUDA's buffer holds only the arguments, and ours the format too.
constexpr size_t kRingBytesPerPrintfByte = 8;

}  // namespace

__wavecc_services_block* Services::block() {
  const std::lock_guard lock(mutex_);
  if (!block_) {
    block_ = device_.platform().allocate_host(sizeof(__wavecc_services_block));
    new (block_.get()) __wavecc_services_block();
    shared()->version = WAVECC_SERVICES_VERSION;
  }
  if (!grid_barrier_) {
    grid_barrier_ = device_.allocate(kGridBarrierBytes);
    shared()->grid_barrier = reinterpret_cast<unsigned*>(grid_barrier_.get());
  }
  if (!messages_) allocate_messages();
  if (!heap_) allocate_heap();
  return shared();
}

void Services::allocate_messages() {
  const size_t bytes = std::bit_ceil(std::max<size_t>(limits_.printf_bytes, 4096)) * kRingBytesPerPrintfByte;
  messages_ = device_.platform().allocate_host(bytes);
  std::memset(messages_.get(), 0, bytes);
  shared()->messages = reinterpret_cast<unsigned long long*>(messages_.get());
  shared()->message_capacity = bytes / sizeof(uint64_t);
  shared()->message_consumed = shared()->message_reserved;
}

void Services::allocate_heap() {
  heap_ = device_.allocate(limits_.heap_bytes);
  device_.platform().fill(heap_.get(), 0, limits_.heap_bytes);
  shared()->heap = reinterpret_cast<unsigned char*>(heap_.get());
  shared()->heap_bytes = limits_.heap_bytes;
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
  if (messages_ && limits.printf_bytes != old.printf_bytes) allocate_messages();
  if (heap_ && limits.heap_bytes != old.heap_bytes) allocate_heap();
}

void Services::reset() {
  const std::lock_guard lock(mutex_);
  limits_ = {};
  for (Buffer* buffer : {&block_, &messages_, &heap_, &grid_barrier_, &shared_pool_}) buffer->reset();
}

void Services::flush() {
  const std::lock_guard lock(mutex_);
  if (!messages_) return;
  __wavecc_services_block& ring = *shared();
  const uint64_t mask = ring.message_capacity - 1;
  std::vector<uint64_t> words;
  uint64_t position = ring.message_consumed;
  while (const uint64_t header = __atomic_load_n(&ring.messages[position & mask], __ATOMIC_ACQUIRE)) {
    words.resize(std::clamp<uint64_t>(header & 0xffffffff, 1, ring.message_capacity));
    for (uint64_t& word : words) {
      word = ring.messages[position & mask];
      ring.messages[position++ & mask] = 0;
    }
    __atomic_store_n(&ring.message_consumed, position, __ATOMIC_RELEASE);
    const std::string text = format_message(std::span(words).subspan(1));
    std::fwrite(text.data(), 1, text.size(), header >> 32 == WAVECC_MESSAGE_STDERR ? stderr : stdout);
  }
  if (!words.empty()) std::fflush(stdout);
  if (const uint64_t dropped = __atomic_exchange_n(&ring.messages_dropped, 0, __ATOMIC_RELAXED))
    tell_user(formatted("{} messages from device printf were lost; raise cudaLimitPrintfFifoSize", dropped));
}

bool Services::has_failed_assertion() const {
  const std::lock_guard lock(mutex_);
  return block_ && __atomic_load_n(&shared()->assertion_failed, __ATOMIC_ACQUIRE) != 0;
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
  if (!grid_barrier_) return;
  if (is_cooperative) device_.platform().fill(grid_barrier_.get(), 0, kGridBarrierBytes);
  __atomic_store_n(&shared()->is_cooperative, is_cooperative, __ATOMIC_RELEASE);
}

}  // namespace wavecc::hsa
