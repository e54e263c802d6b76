// Where a block needs so many VGPRs that it would spill or cost waves, delays each instruction that makes more values
// than it ends until just before its first use, and hastens each that ends more than it makes. The scheduler then moves
// loads up again, as far as registers allow.
#include <algorithm>
#include <iterator>
#include <optional>
#include <queue>
#include <span>
#include <vector>

#include "machine/dependences.h"
#include "machine/passes.h"
#include "machine/pressure_estimate.h"

namespace wavecc::machine {
namespace {

// With more waves than these, a SIMD hides little more latency.
constexpr unsigned kEnoughWavesOnGcn = 4;
constexpr unsigned kEnoughWavesOnRdna = 12;
// The source's order suits the scheduler better, so it is given up only for this many registers.
constexpr int kLeastGain = 8;

// Orders a region from its end backwards.
class Delayer {
 public:
  Delayer(const Function& function, const isa::Target& target)
      : function_(function), graph_(function, target), uses_(count_uses(function)), is_live_(function.temps.size()) {}

  void reorder(std::span<Instruction> region) {
    graph_.build(region);
    region_ = region;
    std::vector<uint32_t> original(graph_.units.size());
    for (size_t index = 0; index < original.size(); ++index) original[index] = original.size() - 1 - index;
    const std::vector<uint32_t> delayed = hasten(order_backwards());
    if (peak_of(delayed) + kLeastGain > peak_of(original)) return;
    std::vector<Instruction> ordered;
    ordered.reserve(region.size());
    for (auto unit = delayed.rbegin(); unit != delayed.rend(); ++unit)
      std::ranges::copy(graph_.instructions_of(*unit, region), std::back_inserter(ordered));
    std::ranges::copy(ordered, region.begin());
  }

 private:
  // What is also used outside the region is taken to be live at its end.
  void start_at_end() {
    for (const Instruction& instruction : region_) for_each_temp(instruction.src, [&](TempId temp) { --uses_[temp]; });
    for (const Instruction& instruction : region_) {
      auto reset = [&](TempId temp) { is_live_[temp] = uses_[temp] != 0; };
      for_each_temp(instruction.src, reset);
      for_each_temp(instruction.dst, reset);
    }
    for (const Instruction& instruction : region_) for_each_temp(instruction.src, [&](TempId temp) { ++uses_[temp]; });
  }

  // How many more VGPRs are live before the unit than after it.
  int growth_of(uint32_t unit) const {
    int growth = 0;
    for (const Instruction& instruction : graph_.instructions_of(unit, region_)) {
      for_each_temp(instruction.dst, [&](TempId temp) { growth -= function_.temps[temp].is_vector && is_live_[temp]; });
      for_each_temp(instruction.src,
                    [&](TempId temp) { growth += function_.temps[temp].is_vector && !is_live_[temp]; });
    }
    return growth;
  }

  // The same, exactly, and moves to before the unit.
  int step_over(uint32_t unit) {
    int growth = 0;
    auto set = [&](TempId temp, bool is_live) {
      if (function_.temps[temp].is_vector) growth += int{is_live} - int{is_live_[temp]};
      is_live_[temp] = is_live;
    };
    const std::span<const Instruction> instructions = graph_.instructions_of(unit, region_);
    for (auto instruction = instructions.rbegin(); instruction != instructions.rend(); ++instruction) {
      for_each_temp(instruction->dst, [&](TempId temp) { set(temp, false); });
      for_each_temp(instruction->src, [&](TempId temp) { set(temp, true); });
    }
    return growth;
  }

  int peak_of(const std::vector<uint32_t>& backwards) {
    start_at_end();
    int live = 0;
    int peak = 0;
    for (const uint32_t unit : backwards) peak = std::max(peak, live += step_over(unit));
    return peak;
  }

  // A load's address is soon made from values that are live anyway, so it does not count against the load.
  bool gains_by_delay(uint32_t unit) const {
    const int growth = growth_of(unit);
    const Instruction& first = graph_.instructions_of(unit, region_).front();
    return growth < 0 || (first.dst[0].is_vector() && (is_load(first) || (growth == 0 && feeds_load_[unit])));
  }

  std::vector<uint32_t> order_backwards() {
    const size_t count = graph_.units.size();
    std::vector<SmallVector<uint32_t, 4>> needs(count);
    std::vector<uint32_t> users_left(count);
    feeds_load_.assign(count, false);
    for (auto unit = static_cast<uint32_t>(count); unit-- != 0;) {
      for (uint32_t edge = graph_.units[unit].first_edge; edge != UINT32_MAX; edge = graph_.edges[edge].next) {
        const uint32_t user = graph_.edges[edge].to;
        needs[user].push_back(unit);
        ++users_left[unit];
        if (feeds_load_[user] || is_load(graph_.instructions_of(user, region_).front())) feeds_load_[unit] = true;
      }
    }
    start_at_end();
    std::priority_queue<uint32_t> latest;
    std::vector<uint32_t> urgent;
    auto make_ready = [&](uint32_t unit) { gains_by_delay(unit) ? urgent.push_back(unit) : latest.push(unit); };
    for (uint32_t unit = 0; unit < count; ++unit)
      if (users_left[unit] == 0) make_ready(unit);
    std::vector<uint32_t> order;
    order.reserve(count);
    while (order.size() < count) {
      const uint32_t unit = order.emplace_back(urgent.empty() ? latest.top() : urgent.back());
      urgent.empty() ? latest.pop() : urgent.pop_back();
      step_over(unit);
      for (const uint32_t needed : needs[unit])
        if (--users_left[needed] == 0) make_ready(needed);
    }
    return order;
  }

  // Whether it ends at least as many VGPRs as it starts, given the uses that are still to come.
  bool frees_registers(uint32_t unit) {
    const std::span<const Instruction> instructions = graph_.instructions_of(unit, region_);
    int freed = 0;
    int made = 0;
    for (const Instruction& instruction : instructions) {
      for_each_temp(instruction.src,
                    [&](TempId temp) { freed += --uses_[temp] == 0 && function_.temps[temp].is_vector; });
      for_each_temp(instruction.dst, [&](TempId temp) { made += function_.temps[temp].is_vector; });
    }
    for (const Instruction& instruction : instructions)
      for_each_temp(instruction.src, [&](TempId temp) { ++uses_[temp]; });
    return freed > 0 && freed >= made && !is_load(instructions.front());
  }

  // Runs each unit that ends values as soon as it can run, such as a store. Takes and gives an order backwards.
  std::vector<uint32_t> hasten(const std::vector<uint32_t>& backwards) {
    std::vector<uint32_t> unmet(backwards.size());
    std::ranges::transform(graph_.units, unmet.begin(), &Unit::unmet);
    std::vector<bool> is_placed(unmet.size());
    std::vector<uint32_t> order;
    std::vector<uint32_t> work;
    for (auto next = backwards.rbegin(); next != backwards.rend(); ++next) {
      if (!is_placed[*next]) work.push_back(*next);
      while (!work.empty()) {
        const uint32_t unit = order.emplace_back(work.back());
        work.pop_back();
        is_placed[unit] = true;
        for (const Instruction& instruction : graph_.instructions_of(unit, region_))
          for_each_temp(instruction.src, [&](TempId temp) { --uses_[temp]; });
        for (uint32_t edge = graph_.units[unit].first_edge; edge != UINT32_MAX; edge = graph_.edges[edge].next) {
          const uint32_t user = graph_.edges[edge].to;
          if (--unmet[user] == 0 && frees_registers(user)) work.push_back(user);
        }
      }
    }
    for (const Instruction& instruction : region_) for_each_temp(instruction.src, [&](TempId temp) { ++uses_[temp]; });
    std::ranges::reverse(order);
    return order;
  }

  const Function& function_;
  Dependences graph_;
  std::vector<int> uses_;         // by temporary
  std::vector<bool> is_live_;     // by temporary, for those that the region names
  std::vector<bool> feeds_load_;  // by unit
  std::span<const Instruction> region_;
};

}  // namespace

void lower_pressure(Function& function, const isa::Target& target, unsigned vgpr_limit) {
  const unsigned enough_waves = target.family->issue_clocks > 1 ? kEnoughWavesOnGcn : kEnoughWavesOnRdna;
  const auto affordable = static_cast<int>(std::min(vgpr_limit, isa::vgpr_budget(target, enough_waves))) - kLeastGain;
  if (std::ranges::count_if(function.temps, &Temp::is_vector) <= affordable) return;
  const std::vector<std::array<int, 2>> pressure = estimate_pressure(function);
  std::optional<Delayer> delayer;
  for (size_t index = 0; index < function.blocks.size(); ++index) {
    if (pressure[index][1] <= affordable) continue;
    if (!delayer) delayer.emplace(function, target);
    for (const std::span<Instruction> region : regions_of(function.blocks[index], function)) delayer->reorder(region);
  }
}

}  // namespace wavecc::machine
