// The state of running waves and work-groups.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/emu/gpu.h"
#include "runtime/emu/row.h"
#include "runtime/emu/step.h"

namespace wavecc::emu {

class MemoryView;
struct Group;
struct Launch;

// Ends the dispatch. Whoever catches it adds the kernel and the instruction.
struct FaultError : std::runtime_error {
  FaultError(FaultKind fault_kind, const std::string& message, uint64_t accessed = 0)
      : std::runtime_error(message), kind(fault_kind), address(accessed) {}

  FaultKind kind;
  uint64_t address;
};

// Fields of the MODE register, each two bits wide.
inline constexpr unsigned kModeRoundSingle = 0;
inline constexpr unsigned kModeRoundOthers = 2;
inline constexpr unsigned kModeDenormalsSingle = 4;
inline constexpr unsigned kModeDenormalsOthers = 6;
inline constexpr uint32_t kModeClampsNan = 1U << 8;
inline constexpr uint32_t kModeIeee = 1U << 9;
inline constexpr uint32_t kModeIndexesRegisters = 1U << 27;
// Rounds to nearest and keeps denormals, as the host does, and takes register numbers as they are.
inline constexpr uint32_t kPlainMode = 3U << kModeDenormalsSingle | 3U << kModeDenormalsOthers;

// A wave that has looked this often for what others wrote is probably waiting for them, and gives up its turn.
inline constexpr uint32_t kPollsPerTurn = 32;

enum class WaveState : uint8_t { Running, AtBarrier, Ended };

// From global memory, since the wave started or passed a barrier.
enum class FirstLoad : uint8_t { NotIssued, Issued, Awaited };

struct Wave {
  std::array<uint32_t, 256> sgpr = {};
  bool scc = false;
  WaveState state = WaveState::Ended;
  unsigned halves = 1;
  uint32_t mode = 0;
  std::array<uint32_t, 2> flat_scratch = {};  // where it is a hardware register
  bool has_signalled = false;                 // GFX12: its arrival at the barrier that it has yet to wait for
  std::array<Row*, 2> rows = {};              // each half's vector registers
  const Step* step = nullptr;                 // the next to run, or the one running
  const Step* paused_at = nullptr;
  uint64_t jump_address = 0;

  Group* group = nullptr;
  const Launch* launch = nullptr;
  MemoryView* memory = nullptr;
  unsigned index = 0;  // in its group
  bool is_observed = false;

  // What the scheduler needs to tell waiting from working.
  uint32_t polls = 0;  // reads in this turn that would see another group's writes
  FirstLoad first_load = FirstLoad::NotIssued;
  uint64_t global_reads = 0;
  uint64_t memory_changes = 0;
  uint64_t acquisitions = 0;  // its atomic instructions that gave results and changed memory
  uint64_t changes_seen = 0;  // when it last threw the dice
  uint32_t dice = 0;

  std::vector<Row> register_storage;
  // Each lane's bytes are together. They are poisoned as the stack grows, since most of a dynamic one is never used.
  std::unique_ptr<uint8_t[]> scratch;
  uint32_t scratch_poisoned = 0;

  unsigned lane_count() const { return halves * kRowLanes; }
  uint64_t pair(unsigned first) const { return uint64_t{sgpr[first + 1]} << 32 | sgpr[first]; }
  void set_pair(unsigned first, uint64_t value) {
    sgpr[first] = static_cast<uint32_t>(value);
    sgpr[first + 1] = static_cast<uint32_t>(value >> 32);
  }
  uint64_t lane_mask(unsigned first) const { return halves == 1 ? sgpr[first] : pair(first); }
  uint64_t exec() const { return lane_mask(isa::kExec); }

  uint64_t read(const ScalarSource& source) const {
    return (uint64_t{sgpr[source.high]} << 32 | sgpr[source.low]) | source.constant;
  }
  void write(ScalarTarget target, uint64_t value) {
    sgpr[target.low] = static_cast<uint32_t>(value);
    sgpr[target.high] = static_cast<uint32_t>(value >> 32);
  }
  uint64_t evaluate(const ScalarOperation& operation) {
    return operation.function(read(operation.src[0]), read(operation.src[1]), read(operation.src[2]), scc);
  }
  uint32_t& lane(unsigned row, unsigned lane) const { return rows[lane / kRowLanes][row].lane[lane % kRowLanes]; }

  bool are_all(uint64_t lanes) const { return std::countr_one(lanes) >= static_cast<int>(lane_count()); }
  bool has_plain_mode(uint32_t bits) const { return ((mode ^ kPlainMode) & bits) == 0; }
};

enum class Space : uint8_t { Global, Constant, Lds, Scratch };  // Constant is global memory through the scalar cache.
enum class Transfer : uint8_t { Load, Store, Atomic };

// Addresses in LDS and scratch are offsets.
struct MemoryAccess {
  Space space = Space::Global;
  Transfer transfer = Transfer::Load;
  unsigned bytes = 0;
  uint64_t lanes = 0;
  const uint64_t* address = nullptr;  // by lane
};

// Watches one work-group run. Checks, statistics and tracing are observers, so that they cost nothing when off.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void before_step(const Wave&, const Step&) {}
  // Before the data of a store or an atomic moves, with addresses that are known to be good.
  virtual void before_global_write(const Wave&, const Step&, const MemoryAccess&) {}
  // After the data has moved. One instruction may make several.
  virtual void on_access(const Wave&, const Step&, const MemoryAccess&) {}
  virtual void after_step(const Wave&, const Step&) {}
  virtual void on_barrier_release() {}
  virtual void on_group_end() {}
};

struct Group {
  uint64_t number = 0;
  std::array<uint32_t, 3> id = {};
  std::array<uint32_t, 3> size = {};  // smaller at the edge of a ragged grid
  std::vector<Wave> waves;
  std::vector<uint32_t> lds;
  std::vector<std::unique_ptr<Observer>> observers;

  std::array<uint32_t, 3> thread_of(const Wave& wave, unsigned lane) const {
    const uint32_t flat = wave.index * wave.lane_count() + lane;
    return {flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]};
  }
};

}  // namespace wavecc::emu
