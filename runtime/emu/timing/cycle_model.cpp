// Times each work-group alone, then adds the queueing that resident waves cause one another.
#include "runtime/emu/timing/cycle_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "support/rounding.h"

namespace wavecc::emu {

class CycleModel::GroupClock final : public Observer {
 public:
  GroupClock(CycleModel& model, const Group& group)
      : model_(model),
        waves_(group.waves.size(), WaveClock(model.launch_.target, model.machine_)),
        caches_(model.machine_, group.waves.size(), model.cache_sharers()) {}

  void before_step(const Wave& wave, const Step&) override {
    lanes_ = wave.exec();
    work_ = {};
  }

  void on_access(const Wave& wave, const Step& step, const MemoryAccess& access) override {
    auto add = [](PortCost& total, PortCost cost) { total = {total.clocks + cost.clocks, total.ideal + cost.ideal}; };
    if (access.space == Space::Lds) return add(work_.lds, lds_cost(access));
    const Lines lines(access, model_.machine_, wave.lane_count());
    if (access.space != Space::Constant) add(work_.cache, vector_cache_cost(access, lines, model_.machine_));
    const bool is_coherent = access.space != Space::Constant && step.reach != Reach::Unit;
    const Fetch fetch = caches_.touch(wave.index, lines.all(), access.space,
                                      access.transfer != Transfer::Load || is_coherent ? kL2 : 0);
    const unsigned l2_lines = work_.fetch.l2_lines + fetch.l2_lines;
    if (fetch.latency > work_.fetch.latency) work_.fetch = fetch;
    work_.fetch.l2_lines = l2_lines;
    if (access.transfer == Transfer::Atomic)
      for_each_lane(access.lanes, [&](unsigned lane) { ++atomics_[access.address[lane]]; });
  }

  void after_step(const Wave& wave, const Step& step) override {
    WaveClock& clock = waves_[wave.index];
    const uint64_t start = clock.now();
    clock.advance(step, work_);
    if (model_.keeps_profile_)
      profile_[&step] += {1,
                          step.unit == Unit::Hint ? 0U : 1U,
                          static_cast<uint64_t>(std::popcount(lanes_)),
                          clock.now() - start,
                          work_.cache.clocks - work_.cache.ideal,
                          work_.lds.clocks - work_.lds.ideal};
  }

  void on_barrier_release() override {
    const uint64_t last = latest().now();
    alone_.spare += static_cast<double>(spare_since_barrier());
    for (size_t index = 0; index < waves_.size(); ++index) {
      spare_at_barrier_[index] = waves_[index].spare();
      waves_[index].wait_until(last);
    }
  }

  void on_group_end() override {
    on_barrier_release();
    alone_.clocks = static_cast<double>(latest().now());
    const std::scoped_lock lock(model_.mutex_);
    for (const WaveClock& clock : waves_) {
      for (unsigned resource = 0; resource < kResourceCount; ++resource)
        model_.demands_[resource] += clock.demands()[resource];
      model_.code_lines_.insert(clock.fetched_code().begin(), clock.fetched_code().end());
    }
    model_.traffic_ += caches_.traffic();
    model_.all_groups_ = {model_.all_groups_.clocks + alone_.clocks, model_.all_groups_.spare + alone_.spare};
    model_.longest_group_ = std::max(model_.longest_group_, alone_, [](const Alone& a, const Alone& b) {
      return std::pair(a.clocks, a.spare) < std::pair(b.clocks, b.spare);
    });
    caches_.for_each_line([&](uint64_t line) {
      uint64_t& bits = model_.footprint_[line / 64];
      model_.footprint_lines_ += ~bits >> line % 64 & 1;
      bits |= uint64_t{1} << line % 64;
    });
    for (const auto& [address, count] : atomics_) model_.atomics_[address] += count;
    for (const auto& [step, totals] : profile_) model_.profile_[step] += totals;
  }

 private:
  const WaveClock& latest() const { return *std::ranges::max_element(waves_, {}, &WaveClock::now); }

  // The group is as late as the wave that would then be the last.
  uint64_t spare_since_barrier() const {
    uint64_t last = 0;
    for (size_t index = 0; index < waves_.size(); ++index)
      last = std::max(last, waves_[index].now() - (waves_[index].spare() - spare_at_barrier_[index]));
    return latest().now() - last;
  }

  CycleModel& model_;
  std::vector<WaveClock> waves_;
  std::vector<uint64_t> spare_at_barrier_ = std::vector<uint64_t>(waves_.size());
  GroupCaches caches_;
  Alone alone_;
  std::unordered_map<uint64_t, uint64_t> atomics_;
  std::unordered_map<const Step*, InstructionProfile> profile_;
  // Of the instruction in progress.
  uint64_t lanes_ = 0;
  MemoryWork work_;
};

InstructionProfile& InstructionProfile::operator+=(const InstructionProfile& other) {
  executions += other.executions;
  instructions += other.instructions;
  active_lanes += other.active_lanes;
  clocks += other.clocks;
  extra_cache_lines += other.extra_cache_lines;
  bank_conflicts += other.bank_conflicts;
  return *this;
}

CycleModel::CycleModel(const Launch& launch, bool keeps_profile)
    : launch_(launch), machine_(machine_of(launch.target)), keeps_profile_(keeps_profile) {}

void CycleModel::attach(Group& group) { group.observers.push_back(std::make_unique<GroupClock>(*this, group)); }

// Units without work leave their part of the shared caches to the others.
std::array<double, kCacheLevels> CycleModel::cache_sharers() const {
  const double per_unit =
      std::min<double>(static_cast<double>(launch_.group_count) / kComputeUnits, launch_.groups_per_unit);
  return {std::ceil(per_unit), per_unit, per_unit};
}

// Only one of the groups that touch a line has to fetch it from DRAM.
double CycleModel::clocks_of(const Alone& group) const {
  const double fetched =
      std::min(1.0, dram_lines() / static_cast<double>(std::max<uint64_t>(traffic_.first_touches, 1)));
  return group.clocks - (1 - fetched) * group.spare;
}

// Groups that are resident together share what they fetch. Later ones find as much of it as the last cache holds.
double CycleModel::dram_lines() const {
  const auto footprint = static_cast<double>(footprint_lines_);
  const double held =
      std::ranges::max(machine_.caches, {}, &CacheLevel::bytes).bytes * kComputeUnits / machine_.line_bytes;
  const auto rounds =
      static_cast<double>(divide_up(launch_.group_count, uint64_t{kComputeUnits} * launch_.groups_per_unit));
  const double again = std::min(static_cast<double>(traffic_.first_touches), footprint * rounds) - footprint;
  return footprint + again * (1 - held / std::max(footprint, held));
}

// How long one unit takes over this many average groups, all resident. It is a mean-value analysis (Reiser and
// Lavenberg, 1980) of one SIMD: a wave finds ahead of it the queues that there would be with one wave fewer.
double CycleModel::round_time(uint64_t groups) const {
  if (groups == 0) return 0;
  // The fuller part of the unit decides.
  const unsigned parts = launch_.parts_of_unit;
  const uint64_t part_waves = divide_up(groups, parts) * launch_.waves_per_group;
  const uint64_t simd_waves = divide_up(part_waves, kSimdsPerUnit / parts);
  const double part_simds = static_cast<double>(part_waves) / static_cast<double>(simd_waves);
  const double simds = static_cast<double>(groups * launch_.waves_per_group) / static_cast<double>(simd_waves);
  const auto share_of = [&](unsigned copies_in_unit) { return std::max(1.0, part_simds * parts / copies_in_unit); };
  // A group in WGP mode has its waves on both CUs and its LDS beside one, so the two halves do not work apart. The
  // RDNA3 ISA guide says only that CU mode gives more bandwidth; docs/emulator.md has the measurements that say how
  // much.
  const std::array<double, kResourceCount> sharing = {
      1, 1, share_of(machine_.scalar_units), share_of(parts), share_of(machine_.memory_ports), simds, simds};

  std::array<double, kResourceCount> demand = {};
  std::copy(demands_.begin(), demands_.end(), demand.begin());
  // Units without work leave their bandwidth to the others.
  const double working = static_cast<double>(std::min<uint64_t>(launch_.group_count, kComputeUnits)) / kComputeUnits;
  const double lines = dram_lines() + static_cast<double>(traffic_.evicted);
  demand[kDram] = lines * machine_.line_bytes / machine_.dram_bytes_per_clock * working;
  for (unsigned resource = 0; resource < kResourceCount; ++resource)
    demand[resource] *= sharing[resource] / static_cast<double>(launch_.group_count * launch_.waves_per_group);

  const double alone = clocks_of(all_groups_) / static_cast<double>(launch_.group_count);
  const double bottleneck = *std::max_element(demand.begin(), demand.end());
  std::array<double, kResourceCount> queue = {};
  double time = 0;
  for (uint64_t count = 1; count <= simd_waves; ++count) {
    const auto waves = static_cast<double>(count);
    time = alone;
    for (unsigned resource = 0; resource < kResourceCount; ++resource) time += demand[resource] * queue[resource];
    time = std::max(time, waves * bottleneck);
    for (unsigned resource = 0; resource < kResourceCount; ++resource)
      queue[resource] = waves * demand[resource] * (1 + queue[resource]) / time;
  }
  return time;
}

uint64_t CycleModel::cycles() const {
  const uint64_t groups = divide_up(launch_.group_count, kComputeUnits);
  const uint64_t full_rounds = groups / launch_.groups_per_unit;
  const double time = static_cast<double>(full_rounds) * round_time(launch_.groups_per_unit) +
                      round_time(groups % launch_.groups_per_unit);
  // L2 updates one address once a clock at best.
  uint64_t hottest = 0;
  for (const auto& [address, count] : atomics_) hottest = std::max(hottest, count);
  const uint64_t cold_start = code_lines_.size() * machine_.instruction_miss_latency();
  return cold_start + std::max<uint64_t>(std::llround(std::max(time, clocks_of(longest_group_))), hottest);
}

}  // namespace wavecc::emu
