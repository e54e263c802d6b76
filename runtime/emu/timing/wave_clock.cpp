// An in-order scoreboard for one wave.
#include "runtime/emu/timing/wave_clock.h"

#include <algorithm>

#include "isa/immediates.h"

namespace wavecc::emu {

using isa::Op;

WaveClock::WaveClock(const isa::Target& target, const Machine& machine)
    : target_(target),
      machine_(machine),
      cached_code_(machine.instruction_cache_bytes / Machine::kInstructionLineBytes) {}

void WaveClock::wait_until(uint64_t time) { now_ = std::max(now_, time); }

void WaveClock::advance(const Step& step, unsigned lds_clocks, unsigned cache_clocks) {
  fetch(step);
  if (step.unit == Unit::Hint) return run_hint(step);
  for (const RegisterUse& use : step.reads)
    for (unsigned number = use.first; number < use.end(); ++number) wait_until(ready_at_[number]);
  if (step.info->has(isa::kReadsScc)) wait_until(ready_at_[isa::kScc]);
  if (step.info->is_vector()) wait_until(ready_at_[isa::kExec]);

  // The result of a load is waited for by counter, not by register.
  uint64_t ready = 0;
  if (step.unit == Unit::Valu) {
    const ValuCost cost = valu_cost(step, target_);
    if (cost.has_own_pipe) wait_until(occupy(kValuPipe, 1));
    wait_until(occupy(cost.has_own_pipe ? kTranscendentalPipe : kValuPipe, cost.busy));
    ready = now_ + cost.latency;
    valu_drained_ = std::max(valu_drained_, ready);
  } else if (step.unit == Unit::Salu) {
    occupy(kScalarPipe, 1);
    ready = now_ + machine_.scalar_latency;
  } else {
    const uint64_t finish = run_memory(step, lds_clocks, cache_clocks);
    for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
      if (!step.counters.increments(counter)) continue;
      Queue& queue = queues_[counter];
      const uint64_t previous = queue.finish[queue.count % kRemembered];
      queue.finish[++queue.count % kRemembered] = std::max(previous, finish);
    }
  }
  for (const RegisterUse& use : step.writes) std::fill_n(&ready_at_[use.first], use.count, ready);
  if (step.info->has(isa::kWritesScc)) ready_at_[isa::kScc] = ready;
  now_ += machine_.issue_clocks;
}

// The first fetch of a line is free, because some other wave has paid for it. One that evicts another line is not.
void WaveClock::fetch(const Step& step) {
  if (step.address != next_address_ && next_address_ != 0) now_ += Machine::kJumpLatency;
  next_address_ = step.next_address();
  const uint64_t line = step.address / Machine::kInstructionLineBytes;
  uint64_t& cached = cached_code_[line & (cached_code_.size() - 1)];
  if (cached != line && cached != 0) now_ += Machine::kInstructionMissLatency;
  cached = line;
}

void WaveClock::run_hint(const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
    const Queue& queue = queues_[counter];
    const unsigned left = step.counters.waits_until[counter];
    if (left != kNoWait && left < queue.count) wait_until(queue.finish[(queue.count - left) % kRemembered]);
  }
  if (instruction.op == Op::s_waitcnt_depctr && isa::depctr_valu_results(instruction.immediate) == 0)
    wait_until(valu_drained_);
  if (instruction.op == Op::s_delay_alu || instruction.op == Op::s_clause) return;
  now_ += machine_.issue_clocks * (instruction.op == Op::s_nop ? (instruction.immediate & 15) + 1 : 1);
}

// Returns when the resource starts on the work.
uint64_t WaveClock::occupy(Resource resource, unsigned clocks) {
  const uint64_t start = std::max(now_, free_at_[resource]);
  free_at_[resource] = start + clocks;
  demands_[resource] += clocks;
  return start;
}

// Returns when the access finishes.
uint64_t WaveClock::run_memory(const Step& step, unsigned lds_clocks, unsigned cache_clocks) {
  if (step.unit == Unit::Smem) return occupy(kScalarPipe, 1) + Machine::kScalarLoadLatency;
  // A permutation goes through the LDS without touching it.
  if (step.unit == Unit::Lds) lds_clocks = std::max(lds_clocks, target_.lane_mask_dwords());
  uint64_t finish = now_;
  if (lds_clocks != 0) finish = occupy(kLdsPort, lds_clocks) + lds_clocks + Machine::kLdsLatency;
  if (cache_clocks != 0) finish = occupy(kCachePort, cache_clocks) + cache_clocks + Machine::kVectorMemoryLatency;
  return finish;
}

}  // namespace wavecc::emu
