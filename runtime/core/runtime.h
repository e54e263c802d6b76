// The process's one runtime, which starts at the first call that needs a GPU.
#pragma once

#include <memory>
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
  Pool& host_pool() { return host_pool_; }
  int device_count() const { return static_cast<int>(contexts_.size()); }
  // Throws cudaErrorInvalidDevice if there is none.
  Context& context(int ordinal) const;
  void wait_until_idle() const;

  // Takes memory from the pool for `kind`, and enters it into the address space.
  Allocation allocate(Context& context, MemoryKind kind, size_t size, unsigned flags = 0);
  // Lets the GPUs reach the program's own memory. Throws if any of it is already known.
  Allocation pin(int device, MemoryKind kind, void* start, size_t size, unsigned flags = 0);

 private:
  hsa::Platform platform_;
  Pool host_pool_;
  Pool managed_pool_;
  std::vector<std::unique_ptr<Gpu>> gpus_;
  std::vector<std::unique_ptr<Context>> contexts_;
  AddressSpace memory_;
};

// Throws, every time, if there is no usable GPU.
Runtime& runtime();
// Null until it has started.
Runtime* runtime_if_started();

// This thread's choice of GPU.
int& current_device();
// Its context. Throws the sticky error, if a kernel has failed there.
Context& current_context();

using Streams = HandleTable<Stream>;

// Also knows the default streams. Throws the sticky error of the stream's GPU.
std::shared_ptr<Stream> find_stream(cudaStream_t handle);

}  // namespace wavecc::core
