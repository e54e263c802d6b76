// When one wave would issue each instruction if it had the machine to itself, and how long it holds each resource.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/emu/timing/costs.h"

namespace wavecc::emu {

enum Resource : uint8_t { kValuPipe, kTranscendentalPipe, kScalarPipe, kLdsPort, kCachePort, kDram };
inline constexpr unsigned kResourceCount = 6;
using Demands = std::array<uint64_t, kResourceCount>;  // in clocks

class WaveClock {
 public:
  WaveClock(const isa::Target& target, const Machine& machine);

  // The clocks that the instruction's accesses kept the two ports busy.
  void advance(const Step& step, unsigned lds_clocks, unsigned cache_clocks);
  void wait_until(uint64_t time);

  uint64_t now() const { return now_; }
  const Demands& demands() const { return demands_; }

 private:
  static constexpr unsigned kRemembered = 64;

  // Operations finish in order, as far as a wait can tell.
  struct Queue {
    std::array<uint64_t, kRemembered> finish = {};
    uint64_t count = 0;
  };

  void fetch(const Step& step);
  void run_hint(const Step& step);
  uint64_t occupy(Resource resource, unsigned clocks);
  uint64_t run_memory(const Step& step, unsigned lds_clocks, unsigned cache_clocks);

  const isa::Target& target_;
  const Machine& machine_;
  uint64_t now_ = 0;
  uint64_t next_address_ = 0;
  uint64_t valu_drained_ = 0;
  Demands demands_ = {};
  std::array<uint64_t, kResourceCount> free_at_ = {};
  std::array<uint64_t, kRegisterCount> ready_at_ = {};
  std::array<Queue, kWaitCounterCount> queues_ = {};
  std::vector<uint64_t> cached_code_;  // line numbers, direct-mapped
};

}  // namespace wavecc::emu
