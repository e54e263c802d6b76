// The process's one runtime, which starts at the first call that needs a GPU.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/core/address_space.h"
#include "runtime/core/context.h"
#include "runtime/core/handle_table.h"

namespace wavecc::core {

class Runtime {
 public:
  explicit Runtime(const hsa::Settings& settings, std::span<const isa::Target* const> targets);

  const hsa::Platform& platform() const { return platform_; }
  AddressSpace& memory() { return memory_; }
  int device_count() const { return static_cast<int>(gpus_.size()); }
  // These two throw cudaErrorInvalidDevice if there is none. The context need not be active.
  Gpu& gpu(int ordinal) const { return primary_context(ordinal).gpu(); }
  Context& primary_context(int ordinal) const;
  // A new context, already active.
  Context& add_context(Gpu& gpu);
  // With those that are not active.
  std::vector<Context*> contexts() const;
  std::vector<Context*> contexts_on(const Gpu& gpu) const;
  void wait_until_idle() const;

  // Takes memory from the pool for `kind`, and enters it into the address space.
  Allocation allocate(Context& context, MemoryKind kind, size_t size, unsigned flags = 0);
  // Lets the GPUs reach the program's own memory. Throws if any of it is already known.
  Allocation pin(Context& context, MemoryKind kind, void* start, size_t size, unsigned flags = 0);
  // In a slot without PCIe atomics those two withhold host memory from the GPUs, until this is called.
  void reveal(const Allocation& allocation);

 private:
  Block lock(void* start, size_t size);

  hsa::Platform platform_;
  Pool host_pool_;
  Pool managed_pool_;
  std::vector<std::unique_ptr<Gpu>> gpus_;
  std::vector<std::unique_ptr<Context>> primary_contexts_;
  mutable std::mutex created_contexts_mutex_;
  std::vector<std::unique_ptr<Context>> created_contexts_;
  AddressSpace memory_;
};

// Throws, every time, if there is no usable GPU.
Runtime& runtime();
// Null until it has started.
Runtime* runtime_if_started();

// Whether the process has begun to exit, and is waiting for its streams.
bool is_waiting_to_exit();

}  // namespace wavecc::core
