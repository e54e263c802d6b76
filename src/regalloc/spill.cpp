#include "regalloc/spill.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>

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

bool crosses_call(const RangeList& ranges, const std::vector<Point>& calls) {
  return std::ranges::any_of(ranges, [&](const Range& range) {
    const auto call = std::ranges::lower_bound(calls, range.start);
    return call != calls.end() && *call + 1 < range.end;
  });
}

bool is_spillable(const machine::Temp& temp) { return !temp.is_unspillable && !temp.is_spilled(); }

struct GroupUse {
  float cost = 0;  // of the loads and stores that spilling it would add; 0 if no member can be spilled
  unsigned definitions = 0;
  Operand constant;  // what its last definition copies, if that is a constant

  bool is_constant() const { return definitions == 1 && !constant.is_none(); }
};

std::vector<GroupUse> measure_uses(const machine::Function& function, const Groups& groups) {
  constexpr unsigned kDeepestLoopThatCounts = 6;
  std::vector<GroupUse> uses(function.temps.size());
  for (const machine::Block& block : function.blocks) {
    const auto frequency = static_cast<float>(1U << 3 * std::min(block.loop_depth, kDeepestLoopThatCounts));
    for (const Instruction& instruction : block.instructions) {
      const bool is_copy = instruction.kind == machine::Kind::Copy;
      const Operand source = instruction.src[0];
      const bool vanishes =
          is_copy && source.is_temp() && groups.leader[source.value] == groups.leader[instruction.dst[0].value];
      auto charge = [&](TempId temp) {
        if (is_spillable(function.temps[temp])) uses[groups.leader[temp]].cost += vanishes ? 0.01F : frequency;
      };
      machine::for_each_temp(instruction.src, charge);
      machine::for_each_temp(instruction.dst, [&](TempId temp) {
        charge(temp);
        GroupUse& use = uses[groups.leader[temp]];
        ++use.definitions;
        use.constant = is_copy && source.is_constant() ? source : Operand{};
      });
    }
  }
  return uses;
}

class VictimChooser {
 public:
  VictimChooser(const Groups& groups, const std::vector<GroupUse>& uses, unsigned limit)
      : live_(groups.live), uses_(uses), limit_(static_cast<int>(limit)), pressure_(pressure_by_point(live_)) {}

  std::vector<TempId> choose() {
    std::vector<TempId> candidates;
    for (TempId group = 0; group < uses_.size(); ++group) {
      if (uses_[group].cost == 0 || live_.of_temp[group].empty()) continue;
      if (crosses_call(live_.of_temp[group], live_.calls)) {
        take(group);
      } else {
        candidates.push_back(group);
      }
    }
    for (const auto& [price, group] : by_price(candidates)) {
      if (is_in_excess(group)) take(group);
    }
    return std::move(victims_);
  }

 private:
  // The price of a group is its cost for each crowded point that it would relieve.
  std::vector<std::pair<float, TempId>> by_price(const std::vector<TempId>& candidates) const {
    std::vector<uint32_t> crowded_before(pressure_.size() + 1);
    for (size_t point = 0; point < pressure_.size(); ++point) {
      crowded_before[point + 1] = crowded_before[point] + (pressure_[point] > limit_ ? 1 : 0);
    }
    std::vector<std::pair<float, TempId>> priced;
    for (const TempId group : candidates) {
      uint32_t relief = 0;
      for (const Range& range : live_.of_temp[group]) relief += crowded_before[range.end] - crowded_before[range.start];
      const float cost = uses_[group].cost * (uses_[group].is_constant() ? 0.125F : 1);
      if (relief != 0) priced.emplace_back(cost / static_cast<float>(relief), group);
    }
    std::ranges::sort(priced);
    return priced;
  }

  bool is_in_excess(TempId group) const {
    return std::ranges::any_of(live_.of_temp[group], [&](const Range& range) {
      return std::any_of(&pressure_[range.start], &pressure_[range.end], [&](int live) { return live > limit_; });
    });
  }

  void take(TempId group) {
    victims_.push_back(group);
    for (const Range& range : live_.of_temp[group]) {
      for (Point point = range.start; point < range.end; ++point) --pressure_[point];
    }
  }

  const LiveRanges& live_;
  const std::vector<GroupUse>& uses_;
  int limit_;
  std::vector<int> pressure_;
  std::vector<TempId> victims_;
};

// A slot is used again once the last range of its previous tenant has ended.
std::vector<uint32_t> assign_slots(std::vector<TempId> victims, const LiveRanges& live, unsigned& slot_count) {
  std::ranges::stable_sort(victims, {}, [&](TempId group) { return live.of_temp[group].front().start; });
  std::vector<uint32_t> slots(live.of_temp.size(), machine::Temp::kNotSpilled);
  using Tenancy = std::pair<Point, uint32_t>;
  std::priority_queue<Tenancy, std::vector<Tenancy>, std::greater<>> tenancies;
  for (const TempId group : victims) {
    const RangeList& ranges = live.of_temp[group];
    if (!tenancies.empty() && tenancies.top().first <= ranges.front().start) {
      slots[group] = tenancies.top().second;
      tenancies.pop();
    } else {
      slots[group] = slot_count++;
    }
    tenancies.emplace(ranges.back().end, slots[group]);
  }
  return slots;
}

// Routes the operands that name spilled temporaries through short-lived new ones.
class Rewriter {
 public:
  Rewriter(machine::Function& function, std::vector<Operand> constants)
      : function_(function), constants_(std::move(constants)) {}

  void rewrite(machine::Block& block) {
    out_.clear();
    for (const Instruction& instruction : block.instructions) {
      if (instruction.kind == machine::Kind::Copy) {
        rewrite_copy(instruction);
      } else {
        rewrite_operands(instruction);
      }
    }
    block.instructions.swap(out_);
  }

 private:
  bool is_remade(Operand word) const {
    return word.is_temp() && word.value < constants_.size() && !constants_[word.value].is_none();
  }
  bool is_spilled(Operand word) const { return word.is_temp() && function_.temps[word.value].is_spilled(); }
  Operand origin(Operand word) const { return is_remade(word) ? constants_[word.value] : word; }

  bool needs_stand_in(Operand operand) const {
    for (unsigned word = 0; word < operand.temp_count(); ++word) {
      if (is_spilled(operand.word(word)) || is_remade(operand.word(word))) return true;
    }
    return false;
  }

  Operand make_stand_in(Operand operand) {
    const Operand stand_in = function_.make_temps(operand.kind, operand.count);
    for (unsigned word = 0; word < operand.count; ++word) function_.temps[stand_in.value + word].is_unspillable = true;
    return stand_in;
  }

  void rewrite_copy(Instruction copy) {
    const Operand to = copy.dst[0];
    if (is_remade(to)) return;
    const Operand from = copy.src[0] = origin(copy.src[0]);
    if (is_spilled(from)) {
      const bool is_direct = from.kind == to.kind && (!is_spilled(to) || function_.temps[to.value].spill_slot ==
                                                                             function_.temps[from.value].spill_slot);
      if (!is_direct) copy.src[0] = load(from, copy.location);
    }
    if (is_spilled(to) && copy.src[0].kind != to.kind && !from.is_undefined()) {
      const Operand stand_in = make_stand_in(to);
      out_.push_back(machine::make_copy(stand_in, copy.src[0], copy.location));
      copy.src[0] = stand_in;
    }
    out_.push_back(copy);
  }

  Operand load(Operand operand, SourceLocation location) {
    const Operand stand_in = make_stand_in(operand);
    for (unsigned word = 0; word < operand.count; ++word) {
      out_.push_back(machine::make_copy(stand_in.word(word), origin(operand.word(word)), location));
    }
    return stand_in;
  }

  void rewrite_operands(const Instruction& original) {
    Instruction instruction = original;
    for (size_t slot = 0; slot < original.src.size(); ++slot) {
      if (!needs_stand_in(original.src[slot])) continue;
      // An operand that is named twice must stay one register: it counts once on the constant bus.
      const size_t first = std::ranges::find(original.src, original.src[slot]) - original.src.begin();
      instruction.src[slot] = first < slot ? instruction.src[first] : load(original.src[slot], original.location);
    }
    for (Operand& result : instruction.dst) {
      if (needs_stand_in(result)) result = make_stand_in(result);
    }
    out_.push_back(instruction);
    for (size_t slot = 0; slot < original.dst.size(); ++slot) {
      if (instruction.dst[slot] == original.dst[slot]) continue;
      for (unsigned word = 0; word < original.dst[slot].count; ++word) {
        out_.push_back(
            machine::make_copy(original.dst[slot].word(word), instruction.dst[slot].word(word), original.location));
      }
    }
  }

  machine::Function& function_;
  std::vector<Operand> constants_;  // by temporary: what to make it from, instead of loading it
  std::vector<Instruction> out_;
};

}  // namespace

unsigned peak_pressure(const Groups& groups) { return std::ranges::max(pressure_by_point(groups.live)); }

bool spill(machine::Function& function, const Groups& groups, unsigned limit, unsigned& slot_count) {
  const std::vector<GroupUse> uses = measure_uses(function, groups);
  const std::vector<TempId> victims = VictimChooser(groups, uses, limit).choose();
  if (victims.empty()) return false;

  std::vector<TempId> stored;
  std::vector<Operand> group_constants(function.temps.size());
  for (const TempId group : victims) {
    if (uses[group].is_constant()) {
      group_constants[group] = uses[group].constant;
    } else {
      stored.push_back(group);
    }
  }
  const std::vector<uint32_t> slots = assign_slots(std::move(stored), groups.live, slot_count);
  std::vector<Operand> constants(function.temps.size());
  for (TempId temp = 0; temp < function.temps.size(); ++temp) {
    if (!is_spillable(function.temps[temp])) continue;
    function.temps[temp].spill_slot = slots[groups.leader[temp]];
    constants[temp] = group_constants[groups.leader[temp]];
  }
  Rewriter rewriter(function, std::move(constants));
  for (machine::Block& block : function.blocks) rewriter.rewrite(block);
  return true;
}

}  // namespace wavecc::regalloc
