// When one wave would issue each instruction if it had the machine to itself, and how long it holds each resource.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/emu/timing/caches.h"
#include "runtime/emu/timing/costs.h"
#include "runtime/emu/timing/operand_banks.h"

namespace wavecc::emu {

enum Resource : uint8_t { kValuPipe, kTranscendentalPipe, kScalarPipe, kLdsPort, kCachePort, kL2Port, kDram };
inline constexpr unsigned kResourceCount = 7;
using Demands = std::array<uint64_t, kResourceCount>;  // in clocks

// What one instruction's accesses ask for.
struct MemoryWork {
  PortCost lds;
  PortCost cache;
  Fetch fetch;
};

class WaveClock {
 public:
  WaveClock(const isa::Target& target, const Machine& machine);

  void advance(const Step& step, const MemoryWork& work);
  void wait_until(uint64_t time);

  uint64_t now() const { return now_; }
  // Of its stalls, what it would be spared if other groups had fetched its lines.
  uint64_t spare() const { return spare_; }
  const Demands& demands() const { return demands_; }
  // Each line of code that it has come to, some more than once.
  const std::vector<uint64_t>& fetched_code() const { return fetched_code_; }

 private:
  static constexpr unsigned kRemembered = 64;

  struct Finish {
    uint64_t time = 0;
    unsigned spare = 0;
  };

  // When the latest few instructions of one kind give their results, for s_delay_alu.
  struct Recent {
    std::array<uint64_t, 4> ready = {};
    uint64_t count = 0;

    void add(uint64_t time) { ready[++count % ready.size()] = time; }
    uint64_t back(unsigned distance) const { return ready[(count + 1 - distance) % ready.size()]; }
  };

  // Operations finish in order, as far as a wait can tell.
  struct Queue {
    std::array<Finish, kRemembered> finish = {};
    uint64_t count = 0;
  };

  void fetch(const Step& step);
  void run_hint(const Step& step);
  uint64_t occupy(Resource resource, unsigned clocks);
  void obey_delay(unsigned dependence);
  void wait_for_operands(const Step& step);
  uint64_t run_valu(const Step& step);
  uint64_t run_memory(const Step& step, const MemoryWork& work);

  const isa::Target& target_;
  const Machine& machine_;
  uint64_t now_ = 0;
  uint64_t next_address_ = 0;
  uint64_t valu_drained_ = 0;
  uint64_t valu_sgprs_ready_ = 0;
  uint64_t salu_ready_ = 0;
  uint64_t spare_ = 0;
  Recent recent_valu_;
  Recent recent_transcendental_;
  unsigned later_delay_ = 0;  // the second half of an s_delay_alu, and how many instructions it is still to skip
  unsigned delay_skips_ = 0;
  OperandBanks banks_;
  Demands demands_ = {};
  std::array<uint64_t, kResourceCount> free_at_ = {};
  std::array<uint64_t, kRegisterCount> ready_at_ = {};
  std::array<Queue, kWaitCounterCount> queues_ = {};
  std::vector<uint64_t> cached_code_;  // line numbers, direct-mapped
  std::vector<uint64_t> fetched_code_;
};

}  // namespace wavecc::emu
