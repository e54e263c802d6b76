#include "regalloc/spill.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <utility>

#include "regalloc/spill_code.h"
#include "support/range_maxima.h"

namespace wavecc::regalloc {
namespace {

using machine::Instruction;
using machine::Operand;
using machine::TempId;

std::vector<int> pressure_by_point(const LiveRanges& live) {
  std::vector<int> pressure(live.point_count + 1);
  for (const RangeList& ranges : live.of_temp) {
    for (const Range& range : ranges) {
      ++pressure[range.start];
      --pressure[range.end];
    }
  }
  std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
  return pressure;
}

float frequency_of(const machine::Block& block) {
  constexpr unsigned kMaxCountedLoopDepth = 6;
  return static_cast<float>(1U << 3 * std::min(block.loop_depth, kMaxCountedLoopDepth));
}

// Of the stores and loads that keep a group's register across calls (saved_registers.h).
float cost_of_saving(const machine::Function& function, const LiveRanges& live, TempId group) {
  constexpr float kShareOfSeldom = 1.0F / 256;
  float cost = 0;
  for_each_crossed_call(live.of_temp[group], live.calls, [&](size_t index) {
    const machine::Block& block = function.blocks[live.calls[index].block];
    const bool is_seldom = block.instructions[live.calls[index].position].has(machine::kSeldom);
    cost += 2 * frequency_of(block) * (is_seldom ? kShareOfSeldom : 1);
  });
  return cost;
}

struct GroupUse {
  float cost = 0;  // of the loads and stores that spilling it would add; 0 if it cannot be spilled
  unsigned definitions = 0;
  Operand constant;                // what its last definition copies, if that is a constant
  SmallVector<Point, 4> operands;  // where it needs a register even if it is spilled

  bool is_constant() const { return definitions == 1 && !constant.is_none(); }
};

std::vector<GroupUse> measure_uses(const machine::Function& function, const Groups& groups) {
  // A use this soon after another will probably find the value still in a register.
  constexpr Point kSoon = 16 * kPointsPerInstruction;
  constexpr float kNextToNothing = 0.01F;
  std::vector<GroupUse> uses(function.temps.size());
  Point point = 0;
  for (const machine::Block& block : function.blocks) {
    const float frequency = frequency_of(block);
    const Point block_start = point;
    point += kPointsPerInstruction;
    for (const Instruction& instruction : block.instructions) {
      const bool is_copy = instruction.kind == machine::Kind::Copy;
      const Operand source = instruction.src[0];
      const bool vanishes =
          is_copy && source.is_temp() && groups.leader[source.value] == groups.leader[instruction.dst[0].value];
      auto charge = [&](TempId temp, Point at) {
        GroupUse& use = uses[groups.leader[temp]];
        if (function.temps[temp].is_fixed() || groups.live.of_temp[groups.leader[temp]].empty()) return;
        const Point previous = use.operands.empty() ? 0 : use.operands.back();
        use.cost += vanishes || (previous > block_start && at - previous < kSoon) ? kNextToNothing : frequency;
        if (!vanishes && previous != at) use.operands.push_back(at);
      };
      machine::for_each_temp(instruction.src, [&](TempId temp) { charge(temp, point); });
      machine::for_each_temp(instruction.dst, [&](TempId temp) {
        charge(temp, point + 1);
        GroupUse& use = uses[groups.leader[temp]];
        ++use.definitions;
        use.constant = is_copy && source.is_constant() ? source : Operand{};
      });
      point += kPointsPerInstruction;
    }
  }
  return uses;
}

// By how much each point's pressure must fall. Where there is an excess, more than that is spilled: the registers so
// freed serve whichever victims are in use.
std::vector<int> crowding_by_point(std::vector<int> pressure, int limit) {
  for (int& each : pressure) each += std::clamp((each - limit) / 2, 0, limit / 8) - limit;
  return pressure;
}

class VictimChooser {
 public:
  VictimChooser(const Groups& groups, const std::vector<GroupUse>& uses, unsigned limit)
      : live_(groups.live),
        uses_(uses),
        limit_(static_cast<int>(limit)),
        pressure_(pressure_by_point(live_)),
        first_crowding_(crowding_by_point(pressure_, limit_)),
        crowding_(first_crowding_),
        relief_steps_(pressure_.size() + 1),
        victims_(uses.size()) {}

  // The words of a tuple go together. One that stayed would leave a hole beside it that no other tuple fits.
  void choose(const machine::Function& function) {
    const std::vector<machine::Temp>& temps = function.temps;
    std::vector<Candidate> candidates;
    for (TempId group = 0; group < uses_.size(); ++group) {
      if (uses_[group].cost == 0) continue;
      if (cost_of_saving(function, live_, group) >= uses_[group].cost) {
        take(group);
        continue;
      }
      const bool follows =
          temps[group].is_vector && !candidates.empty() && candidates.back().groups[0] >= temps[group].tuple_start;
      (follows ? candidates.back() : candidates.emplace_back()).groups.push_back(group);
    }
    sort_by_price(candidates);
    for (const Candidate& candidate : candidates) {
      if (std::ranges::none_of(candidate.groups, [&](TempId group) { return is_in_excess(group); })) continue;
      for (const TempId group : candidate.groups) take(group);
    }
  }

  const std::vector<Victim>& victims() const { return victims_; }

  // The registers that are left over at each point.
  std::vector<int> room() const {
    std::vector<int> room(pressure_.size());
    int relief = 0;
    for (size_t point = 0; point < room.size(); ++point) {
      relief += relief_steps_[point];
      room[point] = limit_ - pressure_[point] + relief;
    }
    return room;
  }

 private:
  struct Candidate {
    SmallVector<TempId, 4> groups;
    float price = 0;  // its cost for each crowded point that it would relieve
  };

  void sort_by_price(std::vector<Candidate>& candidates) const {
    constexpr float kShareForConstant = 0.125F;
    std::vector<uint32_t> crowded_before(pressure_.size() + 1);
    for (Point point = 0; point < pressure_.size(); ++point) {
      crowded_before[point + 1] = crowded_before[point] + (first_crowding_[point] > 0 ? 1 : 0);
    }
    for (Candidate& candidate : candidates) {
      uint32_t relief = 0;
      float cost = 0;
      for (const TempId group : candidate.groups) {
        for (const Range& range : live_.of_temp[group])
          relief += crowded_before[range.end] - crowded_before[range.start];
        cost += uses_[group].cost * (uses_[group].is_constant() ? kShareForConstant : 1);
      }
      candidate.price = relief == 0 ? 0 : cost / static_cast<float>(relief);
    }
    std::erase_if(candidates, [](const Candidate& candidate) { return candidate.price == 0; });
    std::ranges::stable_sort(candidates, {}, &Candidate::price);
  }

  // Calls visit(start, end) for each stretch in which a spilled group would need no register.
  template <typename Visit>
  void for_each_gap(TempId group, Visit visit) const {
    const SmallVector<Point, 4>& operands = uses_[group].operands;
    const Point* next = operands.begin();
    for (const Range& range : live_.of_temp[group]) {
      Point start = range.start;
      for (; next != operands.end() && *next < range.end; ++next) {
        if (start < *next) visit(start, *next);
        start = std::max(start, *next + 1);
      }
      if (start < range.end) visit(start, range.end);
    }
  }

  bool is_in_excess(TempId group) const {
    bool is_crowded = false;
    for_each_gap(group, [&](Point start, Point end) { is_crowded = is_crowded || crowding_.greatest(start, end) > 0; });
    return is_crowded;
  }

  void take(TempId group) {
    const GroupUse& use = uses_[group];
    victims_[group] = {use.is_constant() ? Victim::Fate::Remade : Victim::Fate::Stored, use.constant};
    for_each_gap(group, [&](Point start, Point end) {
      crowding_.add(start, end, -1);
      ++relief_steps_[start];
      --relief_steps_[end];
    });
  }

  const LiveRanges& live_;
  const std::vector<GroupUse>& uses_;
  const int limit_;
  const std::vector<int> pressure_;  // by point, like the next three
  const std::vector<int> first_crowding_;
  RangeMaxima crowding_;
  std::vector<int> relief_steps_;  // how many more victims are out of their registers than at the point before
  std::vector<Victim> victims_;
};

// Groups that are neighbours in a tuple. Their slots are too, so that one instruction can move them.
struct Tenant {
  TempId first = 0;
  unsigned size = 0;
  Point start = UINT32_MAX;
  Point end = 0;
};

std::vector<Tenant> find_tenants(const machine::Function& function, const Groups& groups, std::vector<TempId> stored) {
  for (TempId& temp : stored) temp = groups.leader[temp];
  std::ranges::sort(stored);
  stored.erase(std::unique(stored.begin(), stored.end()), stored.end());
  std::vector<Tenant> tenants;
  for (const TempId group : stored) {
    const bool follows = !tenants.empty() && tenants.back().first + tenants.back().size == group &&
                         function.temps[group].tuple_start != group;
    if (!follows) tenants.push_back({.first = group});
    Tenant& tenant = tenants.back();
    ++tenant.size;
    tenant.start = std::min(tenant.start, groups.live.of_temp[group].front().start);
    tenant.end = std::max(tenant.end, groups.live.of_temp[group].back().end);
  }
  std::ranges::stable_sort(tenants, {}, &Tenant::start);
  return tenants;
}

// Slots are used again, by a tenant of the same size, once the last range of the previous one has ended.
unsigned assign_slots(machine::Function& function, const Groups& groups, const std::vector<TempId>& stored) {
  using Tenancy = std::pair<Point, uint32_t>;
  std::map<unsigned, std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>>> tenancies_by_size;
  std::vector<uint32_t> slots(groups.leader.size());
  unsigned slot_count = 0;
  for (const Tenant& tenant : find_tenants(function, groups, stored)) {
    auto& tenancies = tenancies_by_size[tenant.size];
    uint32_t slot = slot_count;
    if (!tenancies.empty() && tenancies.top().first <= tenant.start) {
      slot = tenancies.top().second;
      tenancies.pop();
    } else {
      slot_count += tenant.size;
    }
    tenancies.emplace(tenant.end, slot);
    std::iota(&slots[tenant.first], &slots[tenant.first] + tenant.size, slot);
  }
  for (const TempId temp : stored) function.temps[temp].spill_slot = slots[groups.leader[temp]];
  return slot_count;
}

}  // namespace

unsigned peak_pressure(const Groups& groups) { return std::ranges::max(pressure_by_point(groups.live)); }

unsigned spill(machine::Function& function, const Groups& groups, unsigned limit) {
  const std::vector<GroupUse> uses = measure_uses(function, groups);
  VictimChooser chooser(groups, uses, limit);
  chooser.choose(function);
  return assign_slots(function, groups, insert_spill_code(function, groups, chooser.victims(), chooser.room()));
}

}  // namespace wavecc::regalloc
