// The GPUs that this process may use, and the host memory that they share.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/hsa/local_memory.h"
#include "runtime/hsa/session.h"
#include "runtime/hsa/settings.h"

namespace wavecc::hsa {

class Device;
class Staging;
struct Place;

struct FreeMemory {
  const Api* api = nullptr;
  std::function<void(std::byte*)> instead = {};  // For memory that is not just a pool's.
  LocalListing listing = nullptr;                // of a GPU's own memory
  void operator()(std::byte* start) {
    listing.reset();
    instead ? instead(start) : void(api->amd_memory_pool_free(start));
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
  const Settings& settings() const { return settings_; }
  hsa_agent_t cpu_agent() const { return cpu_agent_; }
  bool is_emulated() const { return is_emulated_; }
  // Says, once, why the emulator was chosen unasked. It waits for real work: build systems run programs that only ask
  // about the devices, and parse all that those print.
  void tell_if_emulating() const;
  // The emulator is checking accesses, and can see the ends of allocations only if they are not pooled.
  bool wants_exact_allocations() const { return is_emulated_ && settings_.check; }
  // Where launches on a real GPU append their times; empty if nowhere. The emulator keeps its own statistics.
  const std::string& timing_path() const { return timing_path_; }
  std::span<const std::unique_ptr<Device>> devices() const { return devices_; }

  // Coherent host memory that every GPU can reach at the same address.
  Buffer allocate_host(size_t size) const { return allocate_shared(coherent_pool_, size); }
  // The same, but out of the GPUs' reach until it is shared.
  Buffer allocate_unshared_host(size_t size) const { return allocate(coherent_pool_, size); }
  void share(const std::byte* start) const;
  Buffer allocate_kernel_arguments(size_t size) const { return allocate_shared(argument_pool_, size); }
  Buffer allocate(hsa_amd_memory_pool_t pool, size_t size) const;
  // Like host memory, but if the kernel has shared virtual memory, Sequence::prefetch can move its pages to a GPU.
  Buffer allocate_managed(size_t size) const;
  bool can_move_pages() const { return can_move_pages_; }
  // Whether that GPU's atomics on the pool's memory would be lost on the way. Never, if the user says there are none.
  bool loses_atomics(hsa_agent_t gpu, hsa_amd_memory_pool_t pool) const;
  bool loses_host_atomics(hsa_agent_t gpu) const { return loses_atomics(gpu, coherent_pool_); }

  // Pins the program's own memory, and returns the GPUs' address for it, which may be another.
  void* lock(void* start, size_t size) const;
  void unlock(void* start) const;

  Staging& staging() const { return *staging_; }
  // These block, and are not ordered with any queue. A copy takes any memory; a fill takes device memory. After a fault
  // they may do nothing.
  void copy(void* destination, const void* source, size_t size) const;
  void fill(void* destination, uint32_t pattern, size_t size) const;

 private:
  void start_session(const Settings& settings, std::span<const isa::Target* const> targets);
  void find_devices(const Settings& settings);
  Buffer allocate_shared(hsa_amd_memory_pool_t pool, size_t size) const;
  hsa_status_t set_managed_access(std::byte* start, size_t size, hsa_amd_svm_attribute_t access) const;
  Place locate(const void* start) const;
  static hsa_status_t on_system_event(const hsa_amd_event_t* event, void* platform);

  const Settings settings_;
  std::unique_ptr<Session> session_;
  bool is_emulated_ = false;
  std::string notice_;
  mutable std::atomic<bool> has_told_ = false;
  bool can_move_pages_ = false;
  std::string timing_path_;
  hsa_amd_memory_pool_t coherent_pool_ = {};
  hsa_amd_memory_pool_t argument_pool_ = {};
  hsa_agent_t cpu_agent_ = {};
  std::vector<hsa_agent_t> gpu_agents_;
  std::unique_ptr<Staging> staging_;
  std::vector<std::unique_ptr<Device>> devices_;
};

// How many times in this process the checking emulator has found something wrong.
size_t check_finding_count();

}  // namespace wavecc::hsa
