// Finds reads of global memory that a cache could serve with stale data on hardware.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/emu/check/findings.h"
#include "runtime/emu/check/waits.h"
#include "runtime/emu/check/write_log.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// Follows one work-group. It goes by the data that really passes between waves, so a compiler may leave out any
// wait or invalidate that no data needs.
class CoherenceCheck {
 public:
  CoherenceCheck(const Group& group, WriteLog& log, Findings& findings);

  void check(const Wave& wave, const Step& step, const MemoryAccess& access, const WaitCheck& waits);
  // Call before each vector memory instruction.
  void before_step(const Wave& wave, const Step& step, const WaitCheck& waits);
  // Call for each wave when a barrier opens.
  void pass_barrier(const Wave& wave, const WaitCheck& waits);

 private:
  struct Store {
    uint32_t number;  // on its wait counter
    uint32_t time;
  };

  // Times are the log's.
  struct WaveTimes {
    std::deque<Store> unfinished;
    uint32_t published = 0;  // its stores up to then had finished when a barrier opened
    uint32_t acquired = 0;   // the latest barrier before it invalidated its L0 cache
    bool has_invalidated_l0 = false;
    bool has_invalidated_l1 = false;
  };

  struct CachedLine {
    uint64_t line = 0;
    uint32_t time = 0;
  };

  void check_scalar_load(const Wave& wave, const Step& step, const MemoryAccess& access);
  void check_load(const Wave& wave, const Step& step, const MemoryAccess& access);
  void note_cache_control(const Wave& wave, const Step& step);
  void note_store(const Wave& wave, const Step& step, const MemoryAccess& access, const WaitCheck& waits);
  uint32_t finished_until(const Wave& wave, const WaitCheck& waits);
  const char* why_stale(const Wave& wave, const GlobalWrite& write, uint64_t address, Reach reach) const;

  const Launch& launch_;
  WriteLog& log_;
  WriteLog::Cursor cursor_;
  Findings& findings_;
  uint32_t group_;
  WaitCounter store_counter_;
  std::vector<WaveTimes> waves_;
  uint32_t barrier_time_ = 0;
  uint32_t synchronised_time_ = 0;  // of the latest read that could have told the group of another's writes
  uint32_t written_back_time_ = 0;
  bool has_invalidated_ = false;
  std::array<CachedLine, 128> lines_ = {};  // some of those loaded since the group last invalidated
};

}  // namespace wavecc::emu
