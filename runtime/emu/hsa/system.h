// The state behind the emulated HSA API, which its parts share.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/emu/hsa/service.h"
#include "runtime/emu/hsa/transfers.h"
#include "support/shared_file.h"

namespace wavecc::emu {

inline constexpr size_t kPageSize = 4096;
inline constexpr uint32_t kMinQueuePackets = 64;
inline constexpr uint32_t kMaxQueuePackets = 131072;

struct Agent;

struct MemoryPool {
  Agent* owner = nullptr;
  uint32_t flags = 0;
  size_t capacity = 0;
  size_t used = 0;
};

struct Agent {
  uint32_t node = 0;
  std::unique_ptr<Gpu> gpu;  // Null for the CPU.
  std::vector<MemoryPool> pools;

  // After a page fault nothing more runs on a faithful GPU. A copy holds the mutex, shared, while it runs.
  std::atomic<bool> is_evicted = false;
  std::shared_mutex eviction_mutex;
  Engine upload_engine;
  Engine download_engine;
};

// Zeroed pages, and one more that belongs to nobody, so that an overrun never lands in a neighbour.
class Pages {
 public:
  Pages() = default;
  explicit Pages(size_t size);  // Throws std::bad_alloc.

  std::byte* data() const { return start_.get(); }

 private:
  struct Unmap {
    size_t size;
    void operator()(std::byte* start) const;
  };
  std::unique_ptr<std::byte, Unmap> start_;
};

// Lets one GPU reach a range for as long as it lives.
class Mapping {
 public:
  Mapping(Gpu& gpu, const void* start, size_t size, Access access = Access::ReadWrite) : gpu_(gpu), start_(start) {
    gpu.add_memory(start, size, access);
  }
  ~Mapping() { gpu_.remove_memory(start_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

 private:
  Gpu& gpu_;
  const void* start_;
};

// An allocation from a pool, or else locked host memory, shared virtual memory or a loaded code object.
struct Region {
  size_t size = 0;
  MemoryPool* pool = nullptr;
  Pages pages = {};
  const Agent* owner = nullptr;  // Of its pages, if it has any.
  std::map<const Agent*, Mapping> mappings = {};
  bool is_shared_virtual = false;
  std::optional<SharedFile> file = {};  // What the pages are, once other processes may have them.
  uint64_t physical_memory = 0;         // The handle of the virtual memory's pages that it shows.
};

struct System {
  ServiceOptions options;
  std::vector<std::unique_ptr<Agent>> agents;

  std::mutex mutex;  // For the rest, and the pools' use.
  std::multimap<const std::byte*, Region> regions;
  // By the address of the descriptor: what a dispatch knows of its kernel that no packet says.
  std::unordered_map<uint64_t, Dispatch> kernels;
  hsa_amd_system_event_callback_t event_handler = nullptr;
  void* event_handler_data = nullptr;
  bool has_reported_page_fault = false;

  Engine page_mover;

  // Null if the handle is not an agent's.
  Agent* find_agent(hsa_agent_t handle) const;
};

// Only between hsa_init and hsa_shut_down.
System& running_system();

// Reports it as ROCr and the kernel driver would.
void raise_page_fault(Agent& agent, const Fault& fault);

bool is_shared_virtual_memory(const void* start, size_t size);

// Puts a file in place of the pages, with the same content. Those past `used_bytes` must be zeros.
std::optional<SharedFile> move_into_file(std::span<std::byte> pages, size_t used_bytes, const std::string& label);

template <typename Handle>
Handle handle_of(const void* object) {
  return {reinterpret_cast<uint64_t>(object)};
}

template <typename Object, typename Handle>
Object& object_of(Handle handle) {
  return *reinterpret_cast<Object*>(handle.handle);
}

// Stores the answer to a ..._get_info call.
template <typename Value>
hsa_status_t answer(void* result, Value value) {
  *static_cast<Value*>(result) = value;
  return HSA_STATUS_SUCCESS;
}

// Each part enters its functions into the table.
void add_memory_functions(hsa::Api& api);
void add_ipc_functions(hsa::Api& api);
void add_virtual_memory_functions(hsa::Api& api);
void add_signal_functions(hsa::Api& api);
void add_queue_functions(hsa::Api& api);
void add_transfer_functions(hsa::Api& api);
void add_loader_functions(hsa::Api& api);

}  // namespace wavecc::emu
