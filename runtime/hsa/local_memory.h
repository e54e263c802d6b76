// The table from which kernels learn what is their GPU's own memory, where every atomic instruction works
// (elf/load_protocol.h). What it does not list, they update by compare-and-swap, which is right anywhere.
#pragma once

#include <hsa/hsa_ext_amd.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "elf/load_protocol.h"

namespace wavecc::hsa {

class Device;

// The pages that a GPU owns, as runs of neighbours.
class LocalRuns {
 public:
  // Each gives the run that the pages have joined, or were part of.
  elf::LocalRange add(elf::LocalRange pages);
  elf::LocalRange remove(elf::LocalRange pages);

  // The run that a pointer into this granule most likely belongs to, or an empty one.
  elf::LocalRange best_for(uint64_t granule) const;
  std::vector<elf::LocalRange> all() const;

 private:
  std::map<uint64_t, uint64_t> ends_;  // by start
};

class LocalMemory;

// Takes memory off the table again.
struct UnlistMemory {
  LocalMemory* table = nullptr;
  size_t size = 0;
  void operator()(std::byte* start) const;
};
using LocalListing = std::unique_ptr<std::byte, UnlistMemory>;

// No table is made until a code object asks for it. All members may be called from any thread.
class LocalMemory {
 public:
  LocalMemory(Device& device, hsa_amd_memory_pool_t pool) : device_(device), pool_(pool) {}
  ~LocalMemory() { reset(); }

  // Takes memory of this GPU. The listing must end before HSA gets the addresses back.
  LocalListing list(std::span<std::byte> memory);

  // What the variable of a code object must hold. It is good until `reset`.
  elf::LocalMemoryWords words_for(const std::byte* variable);
  void reset();

 private:
  friend UnlistMemory;

  void write_entries_around(elf::LocalRange run) const;

  Device& device_;
  hsa_amd_memory_pool_t pool_;
  std::mutex mutex_;
  LocalRuns runs_;
  elf::LocalRange* table_ = nullptr;  // in device memory
  size_t entries_ = 0;
};

}  // namespace wavecc::hsa
