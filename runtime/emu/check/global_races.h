// Finds accesses by two waves of a dispatch to the same bytes of global memory that nothing orders.
//
// A wave learns of another's progress only at a barrier, or by a read that sees other waves' writes: an atomic that
// returns a value, or a volatile or atomic load. Such a read is taken to order all that has happened so far, anywhere,
// before all that the reader's group does next. That may miss a race but never invents one, whatever protocol the
// program has built. Whether the protocol has the fences that it needs is the business of coherence.h.
#pragma once

#include <cstdint>

#include "runtime/emu/check/access_table.h"
#include "runtime/emu/check/findings.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// Follows one work-group. Groups run on several of the host's threads, so a write is noted before its data moves and a
// read afterwards. Whoever has seen a value then finds its writer in the table.
class GlobalRaceCheck {
 public:
  // What the table holds up to `dispatch_start` is from earlier dispatches.
  GlobalRaceCheck(const Group& group, AccessTable& table, uint64_t dispatch_start, Findings& findings);

  void before_write(const Wave& wave, const Step& step, const MemoryAccess& access);
  void after_access(const Wave& wave, const Step& step, const MemoryAccess& access);
  // The group's waves have met, at a barrier or through LDS.
  void order_within_group() { ordered_within_ = table_.tick(); }

  // A bit for each wave that has raced with another of the group.
  uint32_t racing_waves() const { return racing_waves_; }

 private:
  struct Conflict {
    GlobalUse earlier = {};  // with only the bytes that are in conflict, and none if there is no race
    uint64_t line = 0;
  };

  GlobalUse use_by(const Wave& wave, const Step& step, GlobalUse::Kind kind) const;
  uint64_t unordered_bytes(const GlobalUse& earlier, const GlobalUse& later) const;
  void acquire() { ordered_within_ = ordered_across_ = table_.tick(); }
  Conflict note_read(AccessLine& line, const GlobalUse& use);
  Conflict note_store(AccessLine& line, const GlobalUse& use, const AccessLine::Values& earlier_values) const;
  Conflict note_atomic(AccessLine& line, const GlobalUse& use) const;
  void report(const Wave& wave, const Step& step, const MemoryAccess& access, const Conflict& conflict);

  AccessTable& table_;
  Findings& findings_;
  uint32_t group_;
  // Accesses up to these times come before whatever the group does next.
  uint64_t ordered_within_;  // its own
  uint64_t ordered_across_;  // other groups'
  uint32_t racing_waves_ = 0;
};

}  // namespace wavecc::emu
