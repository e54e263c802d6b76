// The GPUs that this process may use, and the host memory that they share.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/hsa/local_memory.h"
#include "runtime/hsa/session.h"
#include "runtime/hsa/settings.h"

namespace wavecc::hsa {

class Device;

struct FreeMemory {
  const Api* api = nullptr;
  LocalListing listing = nullptr;  // of a GPU's own memory
  void operator()(std::byte* start) {
    listing.reset();
    api->amd_memory_pool_free(start);
  }
};

// A page-aligned allocation from an HSA memory pool.
using Buffer = std::unique_ptr<std::byte, FreeMemory>;

// There can be one at a time. All members may be called from any thread.
class Platform {
 public:
  // Throws Error if there is no usable device. `targets` are those that the program has code for.
  Platform(const Settings& settings, std::span<const isa::Target* const> targets);
  ~Platform();

  const Session& session() const { return *session_; }
  const Api& api() const { return session_->api(); }
  bool is_emulated() const { return is_emulated_; }
  // The emulator is checking accesses, and can see the ends of allocations only if they are not pooled.
  bool wants_exact_allocations() const { return is_emulated_ && is_checked_; }
  // Where launches on a real GPU append their times; empty if nowhere. The emulator keeps its own statistics.
  const std::string& timing_path() const { return timing_path_; }
  std::span<const std::unique_ptr<Device>> devices() const { return devices_; }

  // Coherent host memory that every GPU can reach at the same address.
  Buffer allocate_host(size_t size) const { return allocate_shared(coherent_pool_, size); }
  Buffer allocate_kernel_arguments(size_t size) const { return allocate_shared(argument_pool_, size); }
  Buffer allocate(hsa_amd_memory_pool_t pool, size_t size) const;

  // Pins the program's own memory, and returns the GPUs' address for it, which may be another.
  void* lock(void* start, size_t size) const;
  void unlock(void* start) const;

  // These block, and are not ordered with any queue. A copy takes any memory; a fill takes device memory.
  void copy(void* destination, const void* source, size_t size) const;
  void fill(void* destination, uint32_t pattern, size_t size) const;

 private:
  void start_session(const Settings& settings, std::span<const isa::Target* const> targets);
  void find_devices(const Settings& settings);
  Buffer allocate_shared(hsa_amd_memory_pool_t pool, size_t size) const;
  static hsa_status_t on_system_event(const hsa_amd_event_t* event, void* platform);

  std::unique_ptr<Session> session_;
  bool is_emulated_ = false;
  bool is_checked_ = false;
  std::string timing_path_;
  hsa_amd_memory_pool_t coherent_pool_ = {};
  hsa_amd_memory_pool_t argument_pool_ = {};
  std::vector<hsa_agent_t> gpu_agents_;
  std::vector<std::unique_ptr<Device>> devices_;
};

// How many times in this process the checking emulator has found something wrong.
size_t check_finding_count();

}  // namespace wavecc::hsa
