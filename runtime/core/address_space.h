// Every range of memory that the runtime knows, so that a bare pointer can say what it points into.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/pool.h"

namespace wavecc::core {

class Context;

enum class MemoryKind : uint8_t {
  Device,
  Internal,  // Device memory that the program cannot free: a module's image, an array, virtual memory or
             // another process's.
  Pinned,
  Registered,
  Managed,
  ManagedVariable,
};

struct Allocation {
  std::byte* start = nullptr;
  size_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  int device = 0;
  unsigned flags = 0;
  // Starts at the GPUs' address for it, which differs from `start` only for the program's own memory.
  Block block = {};
  // It ends with this context. As in CUDA, pools' allocations and virtual memory belong to none.
  const Context* owner = nullptr;
  uint64_t id = 0;           // Given by the address space, and never again.
  bool is_withheld = false;  // Host memory that no GPU can reach yet (host_atomics.h).
  bool is_from_shareable_pool = false;
  void* pool = nullptr;  // The handle of the memory pool that it came from, unless that is the graphs' own.

  bool is_on_device() const { return kind == MemoryKind::Device || kind == MemoryKind::Internal; }
  bool is_managed() const { return kind == MemoryKind::Managed || kind == MemoryKind::ManagedVariable; }
  size_t offset_of(const void* pointer) const { return static_cast<const std::byte*>(pointer) - start; }
  void* device_address(const void* pointer) const { return block.get() + offset_of(pointer); }
};

// All members may be called from any thread.
class AddressSpace {
 public:
  // False if it overlaps another.
  bool add(const Allocation& allocation);
  // The one that holds this byte.
  std::optional<Allocation> find(const void* pointer) const;
  std::vector<Allocation> all() const;
  // Removes the one that starts here, if it is of one of these kinds.
  std::optional<Allocation> take(const void* start, std::initializer_list<MemoryKind> kinds);
  // In one step, puts these in place of all that start between `first` and `end`.
  void replace(const std::byte* first, const std::byte* end, std::span<const Allocation> allocations);
  void remove_all_of(const Context& owner);
  // For withheld memory that the GPUs can now reach, at that block.
  void note_revealed(const Allocation& allocation, Block block);

  bool has_reachable_host_memory() const;
  // Whether some memory has one address on the host and another on the GPUs.
  bool has_aliases() const { return has_aliases_; }

 private:
  mutable std::mutex mutex_;
  std::map<const std::byte*, Allocation> allocations_;
  uint64_t last_id_ = 0;
  std::atomic<bool> has_aliases_ = false;
};

}  // namespace wavecc::core
