// Times each work-group alone, then adds the queueing that resident waves cause one another.
#include "runtime/emu/timing/cycle_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <vector>

namespace wavecc::emu {
namespace {

constexpr uint64_t kFootprintLine = 64;

uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }

}  // namespace

class CycleModel::GroupClock final : public Observer {
 public:
  GroupClock(CycleModel& model, const Group& group)
      : model_(model), waves_(group.waves.size(), WaveClock(model.launch_.target, model.machine_)) {}

  void before_step(const Wave& wave, const Step&) override {
    lanes_ = wave.exec();
    lds_ = cache_ = {};
  }

  void on_access(const Wave& wave, const Step&, const MemoryAccess& access) override {
    if (access.space == Space::Global || access.space == Space::Constant) note_footprint(access);
    if (access.space == Space::Constant) return;
    const bool is_lds = access.space == Space::Lds;
    const PortCost cost = is_lds ? lds_cost(access) : vector_cache_cost(access, model_.machine_, wave.lane_count());
    PortCost& total = is_lds ? lds_ : cache_;
    total = {total.clocks + cost.clocks, total.ideal + cost.ideal};
  }

  void after_step(const Wave& wave, const Step& step) override {
    WaveClock& clock = waves_[wave.index];
    const uint64_t start = clock.now();
    clock.advance(step, lds_.clocks, cache_.clocks);
    if (model_.keeps_profile_)
      profile_[&step] += {1,
                          step.unit == Unit::Hint ? 0U : 1U,
                          static_cast<uint64_t>(std::popcount(lanes_)),
                          clock.now() - start,
                          cache_.clocks - cache_.ideal,
                          lds_.clocks - lds_.ideal};
  }

  void on_barrier_release() override {
    const uint64_t last = latest();
    for (WaveClock& clock : waves_) clock.wait_until(last);
  }

  void on_group_end() override {
    const std::scoped_lock lock(model_.mutex_);
    for (const WaveClock& clock : waves_)
      for (unsigned resource = 0; resource < kResourceCount; ++resource)
        model_.demands_[resource] += clock.demands()[resource];
    model_.group_clocks_ += latest();
    model_.longest_group_ = std::max(model_.longest_group_, latest());
    for (const auto& [page, lines] : footprint_) model_.footprint_[page] |= lines;
    for (const auto& [step, totals] : profile_) model_.profile_[step] += totals;
  }

 private:
  uint64_t latest() const {
    uint64_t last = 0;
    for (const WaveClock& clock : waves_) last = std::max(last, clock.now());
    return last;
  }

  void note_footprint(const MemoryAccess& access) {
    uint64_t previous = ~uint64_t{0};
    for_each_lane(access.lanes, [&](unsigned lane) {
      const uint64_t line = access.address[lane] / kFootprintLine;
      if (line != previous) footprint_[line / 64] |= uint64_t{1} << line % 64;
      previous = line;
    });
  }

  CycleModel& model_;
  std::vector<WaveClock> waves_;
  Footprint footprint_;
  std::unordered_map<const Step*, InstructionProfile> profile_;
  // Of the instruction in progress.
  uint64_t lanes_ = 0;
  PortCost lds_;
  PortCost cache_;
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

// How long one unit takes over this many average groups, all resident. It is a mean-value analysis (Reiser and
// Lavenberg, 1980) of one SIMD: a wave finds ahead of it the queues that there would be with one wave fewer.
double CycleModel::round_time(uint64_t groups) const {
  if (groups == 0) return 0;
  const uint64_t unit_waves = groups * launch_.waves_per_group;
  const uint64_t simd_waves = divide_up(unit_waves, kSimdsPerUnit);
  const double simds = static_cast<double>(unit_waves) / static_cast<double>(simd_waves);
  const auto share_of = [simds](unsigned copies) { return std::max(1.0, simds / copies); };
  const std::array<double, kResourceCount> sharing = {
      1, 1, share_of(machine_.scalar_units), share_of(machine_.memory_ports), share_of(machine_.memory_ports), simds};

  std::array<double, kResourceCount> demand = {};
  std::copy(demands_.begin(), demands_.end(), demand.begin());
  // Each line comes from DRAM once, and after that from a cache. Units without work leave their bandwidth to the
  // others.
  const double working = static_cast<double>(std::min<uint64_t>(launch_.group_count, kComputeUnits)) / kComputeUnits;
  uint64_t lines = 0;
  for (const auto& [page, touched] : footprint_) lines += static_cast<uint64_t>(std::popcount(touched));
  demand[kDram] = static_cast<double>(lines * kFootprintLine) / machine_.dram_bytes_per_clock * working;
  for (unsigned resource = 0; resource < kResourceCount; ++resource)
    demand[resource] *= sharing[resource] / static_cast<double>(launch_.group_count * launch_.waves_per_group);

  const double alone = static_cast<double>(group_clocks_) / static_cast<double>(launch_.group_count);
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
  return std::max(static_cast<uint64_t>(std::llround(time)), longest_group_);
}

}  // namespace wavecc::emu
