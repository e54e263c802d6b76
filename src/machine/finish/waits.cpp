// Counted waits. A forward analysis finds, at the start of each block, which registers a memory access may still be
// about to write, and at least how many later accesses of the same counter have been issued. As accesses finish in
// order, waiting until that many are left proves that the register is written.
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"
#include "machine/finish/wait_instructions.h"

namespace wavecc::machine {
namespace {

using namespace isa;

struct PendingWrite {
  Counter counter;
  uint16_t unit;
  uint8_t later_accesses;

  bool operator==(const PendingWrite&) const = default;
};

// What may be in flight on any path to a point.
struct InFlight {
  std::vector<PendingWrite> writes;  // one per counter and register, sorted
  uint8_t busy = 0;                  // a bit per counter that may not be zero
  uint8_t unordered = 0;             // a bit per counter with an access that may overtake the others
  uint8_t flat = 0;                  // a bit per counter in which that is a flat access

  // Returns whether anything changed.
  bool merge(const InFlight& other) {
    const InFlight before = *this;
    busy |= other.busy;
    unordered |= other.unordered;
    flat |= other.flat;
    writes.insert(writes.end(), other.writes.begin(), other.writes.end());
    std::sort(writes.begin(), writes.end(), [](const PendingWrite& a, const PendingWrite& b) {
      return std::tie(a.counter, a.unit, a.later_accesses) < std::tie(b.counter, b.unit, b.later_accesses);
    });
    const auto same_register = [](const PendingWrite& a, const PendingWrite& b) {
      return a.counter == b.counter && a.unit == b.unit;
    };
    writes.erase(std::unique(writes.begin(), writes.end(), same_register), writes.end());
    return *this != before;
  }
  bool operator==(const InFlight&) const = default;
};

// Follows the counters through one block. Accesses are numbered as they are issued; the numbers only ever grow, so
// starting another block needs no clearing.
class Scoreboard {
 public:
  explicit Scoreboard(const Target& target) : target_(target) {
    for (unsigned index = 0; index < kCounterCount; ++index)
      counters_[index].largest_wait = largest_wait(static_cast<Counter>(index), target);
  }

  void start_block(const InFlight& entry) {
    flat_ = entry.flat;
    for (unsigned index = 0; index < kCounterCount; ++index) {
      CounterState& counter = counters_[index];
      counter.finished = counter.issued;
      counter.issued += counter.largest_wait + 1;
      counter.is_busy = (entry.busy >> index & 1) != 0;
      counter.is_unordered = (entry.unordered >> index & 1) != 0;
      counter.written.clear();
    }
    for (const PendingWrite& write : entry.writes) {
      CounterState& counter = counters_[write.counter];
      counter.writer[write.unit] = counter.issued - write.later_accesses;
      counter.written.push_back(write.unit);
    }
  }

  void describe(InFlight& state) const {
    state.writes.clear();
    state.busy = state.unordered = 0;
    state.flat = flat_;
    for (unsigned index = 0; index < kCounterCount; ++index) {
      const CounterState& counter = counters_[index];
      state.busy |= counter.is_busy << index;
      state.unordered |= counter.is_unordered << index;
      for (const uint16_t unit : counter.written)
        if (counter.writer[unit] > counter.finished)
          state.writes.push_back({static_cast<Counter>(index), unit, counter.accesses_after(unit)});
    }
  }

  // Tightens `wait` to what must come before the instruction.
  void require_for(const Instruction& instruction, Wait& wait) const {
    if (leaves_function(instruction) || (instruction.op == Op::s_barrier && target_.hazards.barrier_needs_drain)) {
      wait = kWaitForAll;
      return;
    }
    const Family& family = *target_.family;
    const OpInfo& row = info(instruction.op);
    for (const Counter counter : {kLoadCounter, kLdsCounter, kScalarCounter}) {
      if (counters_[counter].written.empty()) continue;
      for (const UnitRange range : reads_of(instruction)) require_written(range, counter, wait);
      // Where vector loads write in order, a later one may reuse the destination of an earlier one.
      if (counter == kLoadCounter && family.loads_write_in_order && row.is_vmem() && row.format != Format::FLAT &&
          flat_ == 0)
        continue;
      for (const UnitRange range : writes_of(instruction)) require_written(range, counter, wait);
    }
    // Scalar loads take another path to memory, so a store could overtake one that is to read the old value.
    if ((row.format == Format::GLOBAL || row.format == Format::FLAT) && row.has(isa::kStore | isa::kAtomic))
      require_written(kScalarUnits, family.scalar_counter, wait);
  }

  // Returns the part of the wait that can have any effect.
  Wait apply(Wait wait) {
    for (unsigned index = 0; index < kCounterCount; ++index) {
      CounterState& counter = counters_[index];
      if (!counter.is_busy) wait[index] = kNoWait;
      if (wait[index] == 0) {
        counter.finished = counter.issued;
        counter.is_busy = counter.is_unordered = false;
        flat_ &= ~(1U << index);
        counter.written.clear();
      } else if (wait[index] <= counter.largest_wait && !counter.is_unordered) {
        counter.finished = std::max(counter.finished, counter.issued - wait[index]);
      }
    }
    return wait;
  }

  void issue(const Instruction& instruction) {
    const OpInfo& row = info(instruction.op);
    const UnitRange result = units_of(instruction.dst[0]);
    const bool is_message = instruction.op == Op::s_sendmsg || instruction.op == Op::s_sendmsg_rtn_b32 ||
                            instruction.op == Op::s_sendmsg_rtn_b64;
    if (row.is_smem() || is_message) return count(target_.family->scalar_counter, result, /*is_unordered=*/true);
    if (row.is_lds()) return count(kLdsCounter, result, /*is_unordered=*/false);
    if (!row.is_vmem()) return;
    if (row.has(kCacheControl)) {
      // Whether it is counted varies. It proves nothing about older accesses, but a fence must still wait for it.
      counters_[instruction.op == Op::global_wb ? kStoreCounter : kLoadCounter].is_busy = true;
      return;
    }
    const bool is_unordered = row.format == Format::FLAT && !target_.family->flat_counts_in_order;
    count(instruction.dst[0].is_none() ? target_.family->store_counter : kLoadCounter, result, is_unordered);
    if (row.format == Format::FLAT) count(kLdsCounter, result, is_unordered);
    if (is_unordered) flat_ = 1U << kLoadCounter | 1U << kLdsCounter;
  }

 private:
  struct CounterState {
    uint32_t issued = 0;
    uint32_t finished = 0;  // every access up to this one has
    uint8_t largest_wait = 0;
    bool is_busy = false;
    bool is_unordered = false;
    std::array<uint32_t, kUnitCount> writer = {};  // the last access that writes each register
    std::vector<uint16_t> written;                 // includes every register whose writer has not finished

    uint8_t accesses_after(unsigned unit) const {
      return static_cast<uint8_t>(std::min<uint32_t>(issued - writer[unit], largest_wait));
    }
  };

  // Until both counters have seen a flat access end, only a wait for zero means anything (GCN3 guide, "Flat Memory
  // Instructions"; hasPendingFlat in LLVM's SIInsertWaitcnts).
  void require_written(UnitRange range, Counter index, Wait& wait) const {
    const CounterState& counter = counters_[index];
    for (unsigned unit = range.first; unit < range.end; ++unit)
      if (counter.writer[unit] > counter.finished)
        wait[index] = counter.is_unordered || flat_ != 0 ? 0 : std::min(wait[index], counter.accesses_after(unit));
  }

  void count(Counter index, UnitRange result, bool is_unordered) {
    CounterState& counter = counters_[index];
    ++counter.issued;
    counter.is_busy = true;
    counter.is_unordered = counter.is_unordered || is_unordered;
    for (uint16_t unit = result.first; unit < result.end; ++unit) {
      counter.writer[unit] = counter.issued;
      counter.written.push_back(unit);
    }
  }

  const Target& target_;
  std::array<CounterState, kCounterCount> counters_;
  uint8_t flat_ = 0;
};

class WaitInserter {
 public:
  WaitInserter(AllocatedFunction& function, const Target& target)
      : blocks_(function.blocks),
        target_(target),
        scoreboard_(target),
        entries_(blocks_.size()),
        waits_(blocks_.size()) {}

  void run() {
    analyse();
    std::vector<Instruction> rewritten;
    for (size_t block = 0; block < blocks_.size(); ++block)
      rewrite(blocks_[block].instructions, waits_[block], rewritten);
  }

 private:
  struct PlacedWait {
    uint32_t before;  // an instruction's index, or the block's size
    Wait wait;
  };

  // An entry state only ever grows, so this ends; and each block's last visit saw its final state.
  void analyse() {
    std::vector<bool> is_stale(blocks_.size(), true);
    InFlight exit;
    for (size_t first_stale = 0; first_stale < blocks_.size();) {
      for (size_t block = std::exchange(first_stale, blocks_.size()); block < blocks_.size(); ++block) {
        if (!is_stale[block]) continue;
        is_stale[block] = false;
        visit(block);
        scoreboard_.describe(exit);
        if (exit.busy == 0) continue;
        for (const uint32_t successor : blocks_[block].successors) {
          if (!entries_[successor].merge(exit)) continue;
          is_stale[successor] = true;
          if (successor <= block) first_stale = std::min<size_t>(first_stale, successor);
        }
      }
    }
  }

  void visit(size_t block) {
    const std::vector<Instruction>& instructions = blocks_[block].instructions;
    scoreboard_.start_block(entries_[block]);
    waits_[block].clear();
    Wait wait = kWaitForNothing;
    const auto place = [&](size_t before) {
      if (wait == kWaitForNothing) return;
      const Wait effective = scoreboard_.apply(std::exchange(wait, kWaitForNothing));
      if (effective != kWaitForNothing) waits_[block].push_back({static_cast<uint32_t>(before), effective});
    };
    for (size_t index = 0; index < instructions.size(); ++index) {
      const Instruction& instruction = instructions[index];
      if (const std::optional<Wait> asked = wait_of(instruction, target_)) {
        std::ranges::transform(wait, *asked, wait.begin(), std::ranges::min);
        continue;
      }
      scoreboard_.require_for(instruction, wait);
      place(index);
      scoreboard_.issue(instruction);
    }
    place(instructions.size());
  }

  void rewrite(std::vector<Instruction>& instructions, const std::vector<PlacedWait>& waits,
               std::vector<Instruction>& out) const {
    const auto is_wait = [&](const Instruction& instruction) { return wait_of(instruction, target_).has_value(); };
    if (waits.empty()) {
      std::erase_if(instructions, is_wait);
      return;
    }
    out.clear();
    out.reserve(instructions.size() + 2 * waits.size());
    auto next = waits.begin();
    for (size_t index = 0; index < instructions.size(); ++index) {
      if (next != waits.end() && next->before == index)
        append_wait(out, (next++)->wait, target_, instructions[index].location);
      if (!is_wait(instructions[index])) out.push_back(instructions[index]);
    }
    if (next != waits.end()) append_wait(out, next->wait, target_, instructions.back().location);
    instructions.swap(out);
  }

  std::vector<AllocatedBlock>& blocks_;
  const Target& target_;
  Scoreboard scoreboard_;
  std::vector<InFlight> entries_;
  std::vector<std::vector<PlacedWait>> waits_;
};

}  // namespace

// Calls and returns wait for everything, so a function starts, and goes on after a call, with nothing in flight.
void insert_waits(AllocatedFunction& function, const Target& target) { WaitInserter(function, target).run(); }

}  // namespace wavecc::machine
