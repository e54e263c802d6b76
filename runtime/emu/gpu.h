// The software GPU. It executes encoded bytes in the host's own address space: a device address is a host address.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace wavecc::elf {
class LineTable;
}

namespace wavecc::isa {
struct Target;
}

namespace wavecc::emu {

// As many work-groups as fit on this many compute units are resident together, and so may wait for one another.
constexpr uint32_t kComputeUnits = 16;

// Flat addresses with these high halves reach the work-group's LDS and the work-item's scratch.
constexpr uint32_t kSharedAperture = 0x10000;
constexpr uint32_t kPrivateAperture = 0x20000;

// What a person wants to see of each dispatch.
struct Inspection {
  bool traces = false;
  uint64_t traced_block = 0;  // Blocks count along x first.
  uint32_t traced_wave = 0;
  bool profiles = false;
  // Gets the trace as it happens, and then the profile.
  std::function<void(const std::string&)> print = {};
  // If set, gets the line coverage of each dispatch that has a line table, as an lcov tracefile.
  std::function<void(const std::string&)> take_coverage = {};
  // If set, gets the run of the wave named above, as JSON.
  std::function<void(const std::string&)> take_recording = {};
};

struct Options {
  bool check = false;           // Report what hardware would get silently wrong.
  bool is_strict = false;       // With `check`: also report every barrier that a thread of the group misses.
  bool bus_has_atomics = true;  // Some slots, enclosures and virtual machines carry none at all.
  std::string stats_path = {};  // If not empty, each dispatch appends a JSON line to this file.
  uint32_t threads = 0;         // Host threads that run work-groups; 0 means one for each core.
  // When every wave only waits for global memory to change, the host has this long to change it.
  uint32_t deadlock_milliseconds = 20000;
  // If not null, a dispatch that takes longer than `progress_milliseconds` shows its progress there.
  std::FILE* terminal = nullptr;
  uint32_t progress_milliseconds = 2000;
  Inspection inspection = {};
};

enum class Access : uint8_t {
  ReadWrite,
  AcrossBus,  // The same, but it is the host's memory or another GPU's, so only some atomics work.
  ReadOnly,
  Code,  // Readable and executable. The bytes must not change while the range is registered.
};

// The fields of an AQL kernel dispatch packet.
struct Dispatch {
  std::string kernel_name = {};                   // For messages and statistics.
  std::array<uint32_t, 3> grid_size = {1, 1, 1};  // In work-items.
  std::array<uint32_t, 3> group_size = {1, 1, 1};
  uint32_t private_segment_size = 0;
  uint32_t group_segment_size = 0;
  uint64_t kernel_object = 0;  // The address of the kernel descriptor.
  uint64_t kernarg_address = 0;

  // What the kernel gets as its dispatch pointer, queue pointer and dispatch id. A kernel that follows either
  // pointer needs the memory behind it registered.
  uint64_t packet_address = 0;
  uint64_t queue_address = 0;
  uint64_t dispatch_id = 0;

  // The code object's source lines, if it has any, and the address that it was loaded at.
  std::shared_ptr<const elf::LineTable> lines = nullptr;
  uint64_t image_address = 0;

  uint64_t most_resident_waves = UINT64_MAX;  // One group runs however low this is.
  std::function<bool()> is_cancelled = {};    // Asked often. If so, the dispatch ends with a fault.
};

enum class FaultKind : uint8_t {
  Memory,              // An access to an address that is not registered, or not registered for that access.
  Trap,                // s_trap
  IllegalInstruction,  // Unknown to the target or to the emulator.
  InvalidDispatch,     // The packet or the descriptor asks for what the hardware cannot do.
  Deadlock,
  Check,  // Only with Options::check.
};

struct Fault {
  FaultKind kind = FaultKind::Memory;
  std::string message;   // Names the kernel and the instruction. Several lines perhaps, with no final newline.
  uint64_t address = 0;  // The address accessed, for FaultKind::Memory.
};

// All members may be called from any thread at any time, also while dispatches run.
class Gpu {
 public:
  Gpu(const isa::Target& target, Options options);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  const isa::Target& target() const;

  // Lets kernels reach exactly these bytes. Ranges may overlap; an access must lie within one of them.
  // A loaded code object is added one segment at a time, after relocation.
  void add_memory(const void* start, size_t size, Access access = Access::ReadWrite);

  // Removes the latest range added at `start`. On return no wave can touch it, so the host may free it.
  void remove_memory(const void* start);

  // Whether all these bytes lie in ranges that have been added.
  bool reaches(const void* start, size_t size) const;

  // Runs a kernel to its end or to its first fault, on the calling thread and on others. Dispatches from several
  // threads run concurrently.
  std::optional<Fault> dispatch(const Dispatch& dispatch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wavecc::emu
