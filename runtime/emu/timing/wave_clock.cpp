// An in-order scoreboard for one wave.
#include "runtime/emu/timing/wave_clock.h"

#include <algorithm>
#include <utility>

#include "isa/immediates.h"

namespace wavecc::emu {

using isa::Op;

WaveClock::WaveClock(const isa::Target& target, const Machine& machine)
    : target_(target),
      machine_(machine),
      cached_code_(machine.instruction_cache_bytes / Machine::kInstructionLineBytes) {}

void WaveClock::wait_until(uint64_t time) { now_ = std::max(now_, time); }

void WaveClock::advance(const Step& step, const MemoryWork& work) {
  fetch(step);
  if (later_delay_ != 0 && delay_skips_-- == 0) obey_delay(std::exchange(later_delay_, 0));
  if (step.unit == Unit::Hint) return run_hint(step);
  wait_for_operands(step);

  // The result of a load is waited for by counter, not by register.
  uint64_t ready = 0;
  if (step.unit == Unit::Valu) {
    ready = run_valu(step);
  } else if (step.unit == Unit::Salu) {
    occupy(kScalarPipe, 1);
    ready = salu_ready_ = now_ + machine_.scalar_latency;
  } else {
    const Finish finish = {run_memory(step, work), work.fetch.spare};
    for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
      if (!step.counters.increments(counter)) continue;
      Queue& queue = queues_[counter];
      const Finish previous = queue.finish[queue.count % kRemembered];
      queue.finish[++queue.count % kRemembered] = previous.time > finish.time ? previous : finish;
    }
  }
  for (const RegisterUse& use : step.writes) std::fill_n(&ready_at_[use.first], use.count, ready);
  if (step.info->has(isa::kWritesScc)) ready_at_[isa::kScc] = ready;
  now_ += machine_.issue_clocks;
}

// From GFX11 on, a VALU instruction is issued without looking at its operands, and one that then has to wait holds up
// every wave of the SIMD. s_delay_alu makes only its own wave wait (RDNA3 ISA guide, "ALU Instruction Software
// Scheduling").
void WaveClock::wait_for_operands(const Step& step) {
  if (step.info->has(isa::kReadsScc)) wait_until(ready_at_[isa::kScc]);
  if (step.info->is_vector()) wait_until(ready_at_[isa::kExec]);
  const uint64_t issued = std::max(now_, free_at_[kValuPipe]);
  for (const RegisterUse& use : step.reads)
    for (unsigned number = use.first; number < use.end(); ++number) wait_until(ready_at_[number]);
  if (target_.family->dual_issue && step.unit == Unit::Valu && now_ > issued) demands_[kValuPipe] += now_ - issued;
}

// Returns when its result is ready.
uint64_t WaveClock::run_valu(const Step& step) {
  const ValuCost cost = valu_cost(step, target_);
  if (target_.family->dual_issue && cost.busy == 1)
    occupy(kValuPipe, banks_.read(step, std::max(now_, free_at_[kValuPipe])));
  if (cost.has_own_pipe) wait_until(occupy(kValuPipe, 1));
  wait_until(occupy(cost.has_own_pipe ? kTranscendentalPipe : kValuPipe, cost.busy));
  const uint64_t ready = now_ + cost.latency;
  valu_drained_ = std::max(valu_drained_, ready);
  for (const isa::Operand& result : step.instruction.dst)
    if (result.is_sgpr() && result.index < isa::kVcc) valu_sgprs_ready_ = ready;
  (step.info->has(isa::kTranscendental) ? recent_transcendental_ : recent_valu_).add(ready);
  return ready;
}

// Waves share the cache, so the first fetch of a line is charged to the dispatch. One that evicts a line is the wave's.
void WaveClock::fetch(const Step& step) {
  if (step.address != next_address_ && next_address_ != 0) now_ += Machine::kJumpLatency;
  next_address_ = step.next_address();
  const uint64_t line = step.address / Machine::kInstructionLineBytes;
  uint64_t& cached = cached_code_[line & (cached_code_.size() - 1)];
  if (cached == line) return;
  if (std::exchange(cached, line) == 0) return fetched_code_.push_back(line);
  now_ += machine_.instruction_miss_latency();
}

void WaveClock::obey_delay(unsigned dependence) {
  if (dependence > isa::kDelaySalu) return wait_until(salu_ready_);
  if (dependence == isa::kDelaySalu) return wait_until(recent_valu_.back(1));  // FMA_ACCUM_CYCLE_1
  if (dependence > isa::kDelayTrans) return wait_until(recent_transcendental_.back(dependence - isa::kDelayTrans));
  if (dependence > isa::kDelayValu) wait_until(recent_valu_.back(dependence - isa::kDelayValu));
}

void WaveClock::run_hint(const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
    const Queue& queue = queues_[counter];
    const unsigned left = step.counters.waits_until[counter];
    if (left == kNoWait || left >= queue.count) continue;
    const Finish& finish = queue.finish[(queue.count - left) % kRemembered];
    spare_ += std::min<uint64_t>(finish.spare, finish.time - std::min(finish.time, now_));
    wait_until(finish.time);
  }
  if (isa::waits_for(instruction, isa::kValuResults)) wait_until(valu_drained_);
  if (isa::waits_for(instruction, isa::kSaluResults)) wait_until(salu_ready_);
  if (isa::waits_for(instruction, isa::kValuResultsInVcc)) wait_until(ready_at_[isa::kVcc]);
  if (isa::waits_for(instruction, isa::kValuResultsInSgprs)) wait_until(valu_sgprs_ready_);
  if (instruction.op == Op::s_delay_alu) {
    // As isa::pack_delay lays them out.
    obey_delay(instruction.immediate & 0xf);
    delay_skips_ = instruction.immediate >> 4 & 0x7;
    later_delay_ = instruction.immediate >> 7 & 0xf;
  }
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
uint64_t WaveClock::run_memory(const Step& step, const MemoryWork& work) {
  if (step.unit == Unit::Smem)
    return occupy(kScalarPipe, 1) + std::max(work.fetch.latency, Machine::kScalarLoadLatency);
  // A permutation goes through the LDS without touching it.
  const unsigned lds_clocks = std::max(work.lds.clocks, step.unit == Unit::Lds ? target_.lane_mask_dwords() : 0);
  uint64_t finish = now_;
  if (lds_clocks != 0) finish = occupy(kLdsPort, lds_clocks) + lds_clocks + Machine::kLdsLatency;
  if (work.cache.clocks == 0) return finish;
  uint64_t sent = occupy(kCachePort, work.cache.clocks) + work.cache.clocks;
  const unsigned l2_clocks = work.fetch.l2_lines * machine_.line_bytes / Machine::kL2BytesPerClock;
  if (l2_clocks != 0) sent = std::max(sent, occupy(kL2Port, l2_clocks) + l2_clocks);
  return sent + work.fetch.latency;
}

}  // namespace wavecc::emu
