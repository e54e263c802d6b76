// A write is a small copy. A wait polls from the stream's own thread.
#include "runtime/core/stream_memory.h"

#include <chrono>
#include <cstring>
#include <thread>

#include "runtime/core/capture.h"
#include "runtime/core/runtime.h"
#include "runtime/core/thread_state.h"

namespace wavecc::core {
namespace {

constexpr std::chrono::microseconds kPollingInterval(20);

void check_word(const void* address, size_t size) {
  require(reinterpret_cast<uintptr_t>(address) % size == 0 && runtime().memory().find(address).has_value());
}

bool passes(uint64_t word, uint64_t value, size_t size, WordTest test) {
  const unsigned unused_bits = 8 * (sizeof word - size);
  switch (test) {
    case WordTest::AtLeast:  // Cyclically, so that counters may wrap.
      return static_cast<int64_t>((word - value) << unused_bits) >= 0;
    case WordTest::Equal:
      return word == value;
    case WordTest::AnyBitSet:
      return (word & value) != 0;
    case WordTest::AnyBitClearInBoth:
      break;
  }
  return ~(word | value) << unused_bits != 0;
}

}  // namespace

void write_word(cudaStream_t handle, void* address, uint64_t value, size_t size) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  check_word(address, size);
  Copy copy = make_copy(address, &value, size, cudaMemcpyDefault);
  stage(stream->gpu(), copy, &Copy::source);
  std::memcpy(copy.source.start, &value, size);
  submit(*stream, std::move(copy));
}

void wait_for_word(cudaStream_t handle, const void* address, uint64_t value, size_t size, WordTest test) {
  const std::shared_ptr<Stream> stream = find_stream(handle);
  check_word(address, size);
  captures().forbid(*stream, cudaErrorStreamCaptureUnsupported);
  order(*stream);
  const auto word = std::make_shared<uint64_t>(0);
  stream->run(
      [=, read = make_copy(word.get(), address, size, cudaMemcpyDefault), &device = stream->context().device()] {
        // After a fault, and at exit, nobody may be left to write the word.
        while (device.fault() == hsa::Fault::None && !is_waiting_to_exit()) {
          perform(read);
          if (passes(*word, value, size, test)) return;
          std::this_thread::sleep_for(kPollingInterval);
        }
      });
}

}  // namespace wavecc::core
