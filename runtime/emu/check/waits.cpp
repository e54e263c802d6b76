// Follows a wave's counters, assuming of each operation only what its waits prove.
#include "runtime/emu/check/waits.h"

#include <algorithm>
#include <bit>

#include "runtime/emu/launch.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

// GFX8 has only flat instructions for global memory. One that goes nowhere else keeps its place among them.
bool stays_in_global_memory(const Wave& wave, const Step& step) {
  if (step.info->format != isa::Format::FLAT || isa::is_available(isa::Op::global_load_b32, wave.launch->target) ||
      !step.broken_rule.empty())
    return false;
  bool stays = true;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    const uint32_t aperture = wave.lane(step.src_row[0] + 1, lane);
    stays = stays && aperture != kSharedAperture && aperture != kPrivateAperture;
  });
  return stays;
}

}  // namespace

void WaitCheck::check(const Wave& wave, const Step& step, Findings& findings) {
  if (step.unit == Unit::Hint) {
    for (unsigned counter = 0; counter < kWaitCounterCount; ++counter)
      if (step.counters.waits_until[counter] != kNoWait) wait(counter, step.counters.waits_until[counter]);
    return;
  }
  const CounterEffects effects =
      stays_in_global_memory(wave, step) ? CounterEffects{.incremented = 1 << kVm} : step.counters;
  if (issued_ != finished_) {
    for (const RegisterUse& use : step.reads) require_arrived(wave, step, use, nullptr, findings);
    for (const RegisterUse& use : step.writes) require_arrived(wave, step, use, &effects, findings);
  }
  if (effects.incremented != 0) issue(wave, step, effects);
}

// While an operation that can overtake others is unfinished, only a count of 0 proves anything.
void WaitCheck::wait(unsigned counter, unsigned count) {
  if (count != 0 && latest_unordered_[counter] > finished_[counter]) return;
  if (issued_[counter] - finished_[counter] > count) finished_[counter] = issued_[counter] - count;
}

void WaitCheck::issue(const Wave& wave, const Step& step, const CounterEffects& effects) {
  Load load = {.is_unordered = effects.is_unordered, .step = &step};
  for (unsigned counter = 0; counter < kWaitCounterCount; ++counter) {
    if (!effects.increments(counter)) continue;
    load.numbers[counter] = ++issued_[counter];
    if (effects.is_unordered) latest_unordered_[counter] = issued_[counter];
    wait(counter, counter_rules(wave.launch->target).limits[counter]);
  }
  for (const RegisterUse& use : step.writes) std::fill_n(&loads_[use.first], use.count, load);
}

void WaitCheck::require_arrived(const Wave& wave, const Step& step, const RegisterUse& use,
                                const CounterEffects* overwriter, Findings& findings) const {
  for (unsigned number = use.first; number < use.end(); ++number) {
    const Load& load = loads_[number];
    unsigned awaited = 0;
    for (unsigned counter = 0; counter < kWaitCounterCount; ++counter)
      awaited |= (load.numbers[counter] > finished_[counter] ? 1U : 0U) << counter;
    if (awaited == 0) continue;
    // A load may overwrite another that is sure to write before it. That holds for a flat load once it is known not to
    // be in the LDS.
    const CounterRules& rules = counter_rules(wave.launch->target);
    if (overwriter != nullptr && overwriter->incremented == awaited && !overwriter->is_unordered &&
        !load.is_unordered &&
        (awaited == 1 << kLgkm ? load.numbers[kVm] == 0 : awaited == 1 << kVm && rules.loads_write_in_order))
      continue;
    findings.add(wave, step, [&] {
      return formatted("missing wait: {} is {} before {} proves that {} has written it", register_name(wave, number),
                       overwriter != nullptr ? "overwritten" : "read", rules.names[std::countr_zero(awaited)],
                       describe_step(wave, *load.step));
    });
  }
}

}  // namespace wavecc::emu
