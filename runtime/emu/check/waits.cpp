// Follows a wave's counters, assuming of each operation only what its waits prove.
#include "runtime/emu/check/waits.h"

#include <algorithm>

#include "runtime/emu/launch.h"
#include "support/format.h"

namespace wavecc::emu {

void WaitCheck::check(const Wave& wave, const Step& step, Findings& findings) {
  if (step.unit == Unit::Hint) {
    for (unsigned counter = 0; counter < kWaitCounterCount; ++counter)
      if (step.counters.waits_until[counter] != kNoWait) wait(counter, step.counters.waits_until[counter]);
    return;
  }
  if (issued_[kVm] != finished_[kVm] || issued_[kLgkm] != finished_[kLgkm]) {
    for (const RegisterUse& use : step.reads) require_arrived(wave, step, use, false, findings);
    for (const RegisterUse& use : step.writes) require_arrived(wave, step, use, true, findings);
  }
  if (step.counters.incremented != 0) issue(wave, step);
}

// While an operation that can overtake others is unfinished, only a count of 0 proves anything.
void WaitCheck::wait(unsigned counter, unsigned count) {
  if (count != 0 && latest_unordered_[counter] > finished_[counter]) return;
  if (issued_[counter] - finished_[counter] > count) finished_[counter] = issued_[counter] - count;
}

void WaitCheck::issue(const Wave& wave, const Step& step) {
  const CounterEffects& effects = step.counters;
  for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
    if (!effects.increments(counter)) continue;
    ++issued_[counter];
    if (effects.is_unordered) latest_unordered_[counter] = issued_[counter];
    // A full counter stalls the wave.
    wait(counter, counter == kLgkm && wave.launch->target.is_gfx9() ? 15 : 63);
  }
  const Load load{effects.increments(kVm) ? issued_[kVm] : 0, effects.increments(kLgkm) ? issued_[kLgkm] : 0, &step};
  for (const RegisterUse& use : step.writes) std::fill_n(&loads_[use.first], use.count, load);
}

void WaitCheck::require_arrived(const Wave& wave, const Step& step, const RegisterUse& use, bool is_write,
                                Findings& findings) const {
  for (unsigned number = use.first; number < use.end(); ++number) {
    const Load& load = loads_[number];
    const bool awaits_vm = load.vm > finished_[kVm];
    if (!awaits_vm && load.lgkm <= finished_[kLgkm]) continue;
    // A load may overwrite another that is sure to finish before it.
    const auto is_in_order = [](const Step& at) {
      return !at.counters.is_unordered && at.info->format != isa::Format::FLAT;
    };
    if (is_write && step.counters.incremented == load.step->counters.incremented && is_in_order(step) &&
        is_in_order(*load.step))
      continue;
    // Once a flat load is known not to be in the LDS, on GFX11 it keeps its place among the global ones.
    if (is_write && step.counters.incremented == 1 << kVm && is_in_order(step) && !load.step->counters.is_unordered &&
        load.lgkm <= finished_[kLgkm])
      continue;
    findings.add(wave, step, [&] {
      return formatted("missing wait: {} is {} before {} proves that {} has written it", register_name(wave, number),
                       is_write ? "overwritten" : "read", awaits_vm ? "vmcnt" : "lgkmcnt",
                       describe_step(wave, *load.step));
    });
  }
}

}  // namespace wavecc::emu
