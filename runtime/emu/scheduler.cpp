// Each thread takes one work-group at a time and gives its waves turns. When they wait for global memory it takes more
// groups, up to as many as the hardware keeps resident, because one of those may be what they wait for.
//
// A card starts groups in order, and promises nothing about which gets ahead. One at a time is the kindest such order:
// a group finds its predecessors' results ready, and its code for waiting never runs. So under the checks, once groups
// are seen to read one another's writes, several run together and the latest goes first. A GPU of several dies
// does not even start them in order, so there the checks start each round of the dies backwards.
#include "runtime/emu/scheduler.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/emu/inspect/progress.h"
#include "runtime/emu/interpreter.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/memory/memory_map.h"
#include "runtime/emu/stall_watch.h"
#include "support/demangle.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

using Clock = std::chrono::steady_clock;

// Starting a thread takes about this long, so a shorter dispatch stays on the caller's.
constexpr auto kAloneFor = std::chrono::microseconds(200);

constexpr size_t kOverlappingGroups = 4;
// A group that lasts this long may be waiting in a way that nothing else shows, as by plain loads between fences.
constexpr uint64_t kRoundsUntilSuspected = 1 << 16;

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

// A unit of four SIMDs is one compute unit of GFX9, or two of RDNA. Each of those starts only so many waves, and has
// only so many barriers, which a group of one wave does without.
uint64_t most_resident_groups(const Launch& launch) {
  constexpr unsigned kWavesPerComputeUnit = 32;
  constexpr unsigned kBarriersPerComputeUnit = 16;
  const unsigned compute_units = launch.target.family->compute_units_per_multiprocessor;
  unsigned groups = std::min(launch.groups_per_unit, compute_units * kWavesPerComputeUnit / launch.waves_per_group);
  if (launch.waves_per_group > 1) groups = std::min(groups, compute_units * kBarriersPerComputeUnit);
  return std::clamp<uint64_t>(launch.dispatch.most_resident_waves / launch.waves_per_group, 1,
                              uint64_t{kComputeUnits} * groups);
}

uint64_t group_that_starts(const Launch& launch, uint64_t turn) {
  constexpr uint64_t kDies = 8;
  const uint64_t last_of_round = turn | (kDies - 1);
  const bool is_reversed = launch.options.check && launch.target.features.several_dies;
  return is_reversed && last_of_round < launch.group_count ? last_of_round - turn % kDies : turn;
}

struct SharedState {
  const Launch& launch;
  MemoryMap& memory;
  const AttachObservers& attach;
  const uint64_t capacity = most_resident_groups(launch);

  std::atomic<uint64_t> next_group = 0;
  std::atomic<uint64_t> resident = 0;
  std::atomic<uint64_t> stalled = 0;
  std::atomic<uint64_t> finished = 0;
  std::atomic<bool> overlaps_groups = false;
  std::atomic<bool> has_failed = false;
  std::optional<Fault> fault = {};

  void fail(Fault first) {
    if (!has_failed.exchange(true)) fault = std::move(first);
  }
};

struct Resident {
  Group group;
  StallWatch watch;
  bool is_stalled = false;
  uint64_t polls = 0;  // over many turns, since a loop that backs off or has a barrier makes few in each
  uint64_t rounds = 0;
};

[[noreturn]] void fail_deadlock(const Group& group, const char* cause) {
  const auto first_in = [&group](WaveState state) {
    return std::find_if(group.waves.begin(), group.waves.end(), [state](const Wave& w) { return w.state == state; });
  };
  const auto looping = first_in(WaveState::Running);
  std::string message =
      formatted("deadlock: a wave loops for ever{}\n{}", cause, describe_place(*looping, *looping->step));
  if (const auto waiting = first_in(WaveState::AtBarrier); waiting != group.waves.end())
    append_formatted(message, "\n  while wave {} waits for it at the barrier {}", waiting->index,
                     waiting->launch->describe(*waiting->paused_at));
  throw FaultError(FaultKind::Deadlock, message);
}

class Worker {
 public:
  explicit Worker(SharedState& shared) : shared_(shared), launch_(shared.launch), memory_(shared.memory) {}

  // Works until there is nothing left, or until `goes_on` says to stop. It is asked after each round.
  void run(const std::function<bool()>& goes_on) {
    // The program may have changed the rounding mode, or have been built to flush denormals.
    std::fenv_t callers = {};
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    try {
      while (!shared_.has_failed && run_round() && goes_on()) {
      }
    } catch (const FaultError& error) {
      const std::string place = running_ != nullptr ? "\n" + describe_place(*running_, *running_->step) : "";
      const bool is_placed = running_ != nullptr || error.kind == FaultKind::Deadlock;
      shared_.fail({error.kind,
                    error.what() + (is_placed ? place : "\n  in kernel " + readable_name(launch_.dispatch.kernel_name)),
                    error.address});
    } catch (const std::bad_alloc&) {
      shared_.fail({FaultKind::InvalidDispatch,
                    "the host has too little memory to run " + readable_name(launch_.dispatch.kernel_name)});
    }
    std::fesetenv(&callers);
  }

 private:
  // Returns whether there is more to do.
  bool run_round() {
    if (launch_.dispatch.is_cancelled && launch_.dispatch.is_cancelled())
      throw FaultError(FaultKind::InvalidDispatch, "the dispatch was cancelled");
    if (residents_.empty() && !admit_next()) return false;
    bool is_waiting = false;
    for (size_t index = 0; index < residents_.size();) {
      if (run_group(*residents_[index], is_waiting)) {
        ++index;
      } else {
        retire(index);
      }
    }
    if (is_waiting) wait_for_others();
    return true;
  }

  bool admit_next() {
    const size_t wanted = shared_.overlaps_groups ? kOverlappingGroups : 1;
    while (residents_.size() < wanted && admit()) {
    }
    std::ranges::reverse(residents_);
    return !residents_.empty();
  }

  bool admit() {
    if (shared_.next_group >= launch_.group_count) return false;
    const uint64_t number = shared_.resident++ < shared_.capacity ? shared_.next_group++ : launch_.group_count;
    if (number >= launch_.group_count) {
      --shared_.resident;
      return false;
    }
    Resident& resident = *residents_.emplace_back(spare_ != nullptr ? std::move(spare_) : std::make_unique<Resident>());
    const std::scoped_lock lock(memory_);
    launch_.start_group(resident.group, group_that_starts(launch_, number), memory_);
    shared_.attach(resident.group);
    for (Wave& wave : resident.group.waves) wave.is_observed = !resident.group.observers.empty();
    return true;
  }

  void retire(size_t index) {
    spare_ = std::move(residents_[index]);
    residents_.erase(residents_.begin() + static_cast<ptrdiff_t>(index));
    for (const auto& observer : spare_->group.observers) observer->on_group_end();
    spare_->group.observers.clear();
    spare_->watch = {};
    spare_->polls = spare_->rounds = 0;
    set_stalled(*spare_, false);
    ++shared_.finished;
    --shared_.resident;
  }

  // Gives each running wave a turn. Returns false when all have ended.
  bool run_group(Resident& resident, bool& is_waiting) {
    const std::scoped_lock lock(memory_);
    Group& group = resident.group;
    bool any_running = false;
    bool any_at_barrier = false;
    for (Wave& wave : group.waves) {
      if (wave.state == WaveState::Running) {
        running_ = &wave;
        run_turn(wave);
        running_ = nullptr;
        if (wave.state != WaveState::Ended) resident.polls += wave.polls;
        if (wave.polls != 0 && launch_.options.check && !shared_.overlaps_groups) shared_.overlaps_groups = true;
      }
      any_running |= wave.state == WaveState::Running;
      any_at_barrier |= wave.state == WaveState::AtBarrier;
      is_waiting |= wave.state == WaveState::Running && wave.polls >= kPollsPerTurn;
    }
    if (!any_running && !any_at_barrier) return false;
    if (!any_running) open_barrier(group);
    if (resident.polls >= kPollsPerTurn * group.waves.size()) {
      resident.polls = 0;
      is_waiting = true;
    }
    is_waiting |= ++resident.rounds > kRoundsUntilSuspected;
    const Stall stall = resident.watch.look_at(group);
    if (stall == Stall::ForGood) fail_deadlock(group, "");
    set_stalled(resident, stall == Stall::OnGlobalMemory);
    is_waiting |= resident.is_stalled;
    return true;
  }

  // Waves that have ended do not count.
  static void open_barrier(Group& group) {
    for (Wave& wave : group.waves) {
      if (wave.state != WaveState::AtBarrier) continue;
      wave.state = WaveState::Running;
      wave.first_load = FirstLoad::NotIssued;
    }
    for (const auto& observer : group.observers) observer->on_barrier_release();
  }

  void set_stalled(Resident& resident, bool is_stalled) {
    if (std::exchange(resident.is_stalled, is_stalled) == is_stalled) return;
    is_stalled ? ++shared_.stalled : --shared_.stalled;
  }

  void wait_for_others() {
    // Doubling brings a whole grid to its barrier in few rounds.
    const size_t before = residents_.size();
    while (residents_.size() < 2 * before && admit()) {
    }
    if (residents_.size() != before || before == 0 || shared_.stalled != shared_.resident) {
      all_stalled_since_.reset();
      std::this_thread::yield();
      return;
    }
    if (!all_stalled_since_) all_stalled_since_ = Clock::now();
    if (Clock::now() - *all_stalled_since_ > std::chrono::milliseconds(launch_.options.deadlock_milliseconds))
      fail_deadlock(residents_.front()->group, ", waiting for a write that no resident block makes");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }

  SharedState& shared_;
  const Launch& launch_;
  MemoryView memory_;
  std::vector<std::unique_ptr<Resident>> residents_;
  std::unique_ptr<Resident> spare_;
  const Wave* running_ = nullptr;
  std::optional<Clock::time_point> all_stalled_since_;
};

}  // namespace

std::optional<Fault> run_work_groups(const Launch& launch, MemoryMap& memory, const AttachObservers& attach) {
  SharedState shared{launch, memory, attach};
  Worker first(shared);
  ProgressLine progress(launch);
  first.run([deadline = Clock::now() + kAloneFor] { return Clock::now() < deadline; });
  const uint64_t waiting =
      shared.has_failed ? 0 : launch.group_count - std::min(launch.group_count, shared.next_group.load());
  const unsigned threads = waiting == 0 ? 1 : launch.options.threads != 0 ? launch.options.threads : available_cores();
  {
    std::vector<std::jthread> others;
    while (others.size() < std::min<uint64_t>(threads - 1, waiting))
      others.emplace_back([&shared] { Worker(shared).run([] { return true; }); });
    first.run([&] {
      progress.update(shared.finished);
      return true;
    });
  }
  return shared.fault;
}

}  // namespace wavecc::emu
