// Follows the links between steps, decoding on the way where there is none yet.
#include "runtime/emu/interpreter.h"

#include <utility>

#include "runtime/emu/alu/vector_execution.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

// Code without jumps is finite, so only jumps are counted.
constexpr unsigned kJumpsPerTurn = 256;

// Turns that end only at jumps could always end with a lock held, if a wave keeps taking and releasing it, and so
// starve the wave that it is waiting for. One that has done so this often gives way after one in four of its writes.
constexpr uint64_t kAcquisitionsOfSpinner = 128;

bool gives_way_after_write(Wave& wave) {
  if (std::exchange(wave.changes_seen, wave.memory_changes) == wave.memory_changes) return false;
  // The generator is from Numerical Recipes. Its high bits are the good ones.
  wave.dice = wave.dice * 1664525U + 1013904223U;
  return wave.dice >> 30 == 0;
}

enum class Watched : bool { No, Yes };

[[gnu::noinline]] const Step* link(const Wave& wave, std::atomic<const Step*>& from, uint64_t address) {
  const Step* step = &wave.launch->kernel->step_at(address, *wave.memory);
  from.store(step, std::memory_order_release);
  return step;
}

[[gnu::noinline]] const Step* link_past_hints(const Wave& wave, const Step& step) {
  const Step* next = &step;
  do next = link(wave, next->next, next->next_address());
  while (next->path == Path::Nothing);
  step.next_with_effect.store(next, std::memory_order_release);
  return next;
}

const Step* jump_target(const Wave& wave, const Step& step) {
  const Step* target = step.jumped.load(std::memory_order_acquire);
  return target != nullptr && target->address == wave.jump_address ? target
                                                                   : link(wave, step.jumped, wave.jump_address);
}

// These tests are predicted better than the one jump of a switch.
template <unsigned kHalves>
Flow execute(Wave& wave, const Step& step) {
  if (step.path == Path::Vector && wave.has_plain_mode(step.mode_bits)) {
    run_unmodified<kHalves>(wave, step.vector[0]);
    if (step.vector_count == 2) run_unmodified<kHalves>(wave, step.vector[1]);
  } else if (step.path == Path::Scalar) {
    wave.write(step.scalar.dst, wave.evaluate(step.scalar));
  } else if (step.path == Path::Steer) {
    return step.steer(wave, step);
  } else if (step.path != Path::Nothing) {
    step.run(wave, step);
    if (wave.acquisitions > kAcquisitionsOfSpinner && gives_way_after_write(wave)) return Flow::Pause;
  }
  return Flow::Next;
}

// Hints are passed over at once, unless someone is watching.
template <Watched kWatched>
const Step* next_step(const Wave& wave, const Step& step) {
  std::atomic<const Step*>& known = kWatched == Watched::Yes ? step.next : step.next_with_effect;
  const Step* next = known.load(std::memory_order_acquire);
  return next != nullptr            ? next
         : kWatched == Watched::Yes ? link(wave, known, step.next_address())
                                    : link_past_hints(wave, step);
}

template <unsigned kHalves, Watched kWatched>
void run_steps(Wave& wave) {
  unsigned jumps = 0;
  for (const Step* step = wave.step;; wave.step = step) {
    if constexpr (kWatched == Watched::Yes)
      for (const auto& observer : wave.group->observers) observer->before_step(wave, *step);
    const Flow flow = execute<kHalves>(wave, *step);
    if constexpr (kWatched == Watched::Yes)
      for (const auto& observer : wave.group->observers) observer->after_step(wave, *step);
    if (flow == Flow::Next) [[likely]] {
      step = next_step<kWatched>(wave, *step);
    } else if (flow == Flow::Jump) {
      wave.step = step = jump_target(wave, *step);
      if (++jumps == kJumpsPerTurn || wave.polls >= kPollsPerTurn) return;
    } else {
      wave.paused_at = step;
      if (wave.state != WaveState::Ended) wave.step = next_step<kWatched>(wave, *step);
      return;
    }
  }
}

template <Watched kWatched>
void run_in_best_build(Wave& wave) {
  (wave.halves == 1 ? HostBuilds<run_steps<1, kWatched>>::best() : HostBuilds<run_steps<2, kWatched>>::best())(wave);
}

}  // namespace

void run_turn(Wave& wave) {
  wave.polls = 0;
  wave.is_observed ? run_in_best_build<Watched::Yes>(wave) : run_in_best_build<Watched::No>(wave);
}

}  // namespace wavecc::emu
