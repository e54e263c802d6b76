// The host's half of device printf, assert, malloc and grid-wide barriers, as wavecc/device_abi.h lays them out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "elf/launch_protocol.h"
#include "runtime/hsa/platform.h"
#include "wavecc/device_abi.h"

namespace wavecc::hsa {

// Nothing is allocated until a code object asks for the block.
class Services {
 public:
  struct Limits {
    size_t printf_bytes = size_t{1} << 20;
    size_t heap_bytes = size_t{8} << 20;
  };

  explicit Services(const Device& device) : device_(device) {}

  // In device memory.
  __wavecc_services_block* block();
  Limits limits() const;
  // No kernel may be running for these two. A heap whose size changes starts afresh, so it must not be in use.
  void set_limits(Limits limits);
  bool is_heap_in_use() const;
  void reset();

  // Prints the complete messages that kernels have written.
  void flush();
  bool has_failed_assertion() const;

  // Names the memory that stands in for LDS, for a launch of `kernel` that needs too much. Tells the user, once.
  void lend_shared_pool(const std::string& kernel, elf::LaunchWords& words);

  // Brackets a cooperative launch. No other may be running.
  void set_cooperative(bool is_cooperative);

 private:
  void allocate_messages();
  void allocate_heap();
  void send(size_t offset, size_t bytes) const;
  void print_messages();
  void report_dropped_messages();
  bool holds_error_message() const;

  const Device& device_;
  mutable std::mutex mutex_;
  // Taken second, to change the alerts or the ring. It is never held during a copy, which may end only once a fault has
  // been recorded, and recording one asks about assertions.
  mutable std::mutex ring_mutex_;
  Limits limits_;
  Buffer block_;
  __wavecc_services_block copy_ = {};  // What the host last wrote to the block, or read from it.
  bool has_printed_error_ = false;
  Buffer alerts_;
  Buffer messages_;
  Buffer heap_;
  Buffer grid_barrier_;
  Buffer wide_locks_;
  Buffer shared_pool_;
  std::set<std::string> pool_users_;
};

// The text of a message, from the words after its header. It is safe whatever they hold.
std::string format_message(std::span<const uint64_t> words);

}  // namespace wavecc::hsa
