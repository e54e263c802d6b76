// Instructions name short-lived stand-ins in the place of victims. Within a block, a stand-in is kept for the next use
// if a register is free all the way there. Taking uses in order, that loads as seldom as Belady's rule does (Jain and
// Lin, ISCA 2016). What room is then left goes to starting loads early. A victim that comes from memory is stored late,
// so that the wave need not wait for each in turn.
#include "regalloc/spill_code.h"

#include <algorithm>
#include <span>
#include <utility>

#include "machine/dependences.h"

namespace wavecc::regalloc {
namespace {

using machine::Instruction;
using machine::Operand;
using machine::TempId;
using Fate = Victim::Fate;

// Loads go out in batches, up to this far ahead.
constexpr Point kLead = 48 * kPointsPerInstruction;
constexpr Point kBatch = 8 * kPointsPerInstruction;
constexpr Point kLongestDelay = 2 * kLead;
// Left free for those by the stand-ins that are kept for longer than that.
constexpr int kRoomForLoads = 12;

// Another set of lanes finds nothing in a VGPR that was loaded before, and a call leaves nothing in any register.
bool ends_stand_ins(const Instruction& instruction) {
  return instruction.kind == machine::Kind::Call || instruction.has_op_flag(isa::kWritesExec) ||
         std::ranges::any_of(instruction.dst, &Operand::is_exec);
}

class Rewriter {
 public:
  Rewriter(machine::Function& function, const Groups& groups, const std::vector<Victim>& victims, std::vector<int> room)
      : function_(function),
        groups_(groups),
        victims_(victims),
        room_(std::move(room)),
        states_(victims.size()),
        is_needed_(victims.size()) {}

  std::vector<TempId> run() {
    for (machine::Block& block : function_.blocks) rewrite(block);
    remove_dead_stores();
    std::vector<TempId> needed;
    needed.reserve(is_needed_.size());
    for (TempId temp = 0; temp < is_needed_.size(); ++temp)
      if (is_needed_[temp]) needed.push_back(temp);
    return needed;
  }

 private:
  struct State {
    Operand stand_in;
    Point touched = 0;  // where the stand-in was last read or written
    Point defined = 0;  // where the group was last written
    bool awaits_store = false;
  };
  struct Placed {
    Point point;  // of the original instruction that it belongs to, or that a load comes before
    Instruction instruction;
  };
  struct Load {
    Placed placed;
    Point earliest;
  };

  Fate fate_of(Operand word) const {
    return word.is_temp() && word.value < victims_.size() ? victims_[groups_.leader[word.value]].fate : Fate::Stays;
  }
  State& state_of(Operand word) { return states_[groups_.leader[word.value]]; }

  bool has_victim(Operand operand) const {
    for (unsigned word = 0; word < operand.temp_count(); ++word)
      if (fate_of(operand.word(word)) != Fate::Stays) return true;
    return false;
  }

  void emit(const Instruction& instruction) { code_.push_back({point_, instruction}); }

  void rewrite(machine::Block& block) {
    point_ += kPointsPerInstruction;
    run_start_ = point_;
    for (const Instruction& instruction : block.instructions) {
      if (!late_stores_.empty() && !try_to_delay_stores(instruction)) emit_late_stores();
      if (instruction.kind != machine::Kind::Copy || !rewrite_without_register(instruction))
        rewrite_operands(instruction);
      point_ += kPointsPerInstruction;
      if (ends_stand_ins(instruction)) run_start_ = point_;
    }
    emit_late_stores();
    for (Load& load : loads_)
      if (load.placed.instruction.dst[0].is_vector()) start_early(load);
    std::ranges::stable_sort(loads_, {}, [](const Load& load) { return load.placed.point; });
    block.instructions.clear();
    auto load = loads_.begin();
    for (const Placed& placed : code_) {
      for (; load != loads_.end() && load->placed.point <= placed.point; ++load)
        block.instructions.push_back(load->placed.instruction);
      block.instructions.push_back(placed.instruction);
    }
    code_.clear();
    loads_.clear();
  }

  // Past `next`, if their stand-ins have room there.
  bool try_to_delay_stores(const Instruction& next) {
    const bool is_plain = next.kind == machine::Kind::Machine || next.kind == machine::Kind::Copy;
    if (!is_plain || next.has(machine::kOrdered) || ends_stand_ins(next) ||
        point_ - late_stores_.front().point > kLongestDelay)
      return false;
    bool is_named = false;
    auto note = [&](TempId temp) { is_named |= temp < states_.size() && states_[groups_.leader[temp]].awaits_store; };
    machine::for_each_temp(next.src, note);
    machine::for_each_temp(next.dst, note);
    const std::span<int> room = std::span(room_).subspan(point_, kPointsPerInstruction);
    const auto words = static_cast<int>(late_stores_.size());
    if (is_named || std::ranges::min(room) < words) return false;
    for (int& left : room) left -= words;
    return true;
  }

  // They come after the previous instruction.
  void emit_late_stores() {
    const Point point = point_ - kPointsPerInstruction;
    for (const Placed& store : late_stores_) {
      code_.push_back({point, store.instruction});
      state_of(store.instruction.dst[0]) = {store.instruction.src[0], point + 1, point};
    }
    late_stores_.clear();
  }

  // Gives whether the copy is of a kind that needs no stand-in.
  bool rewrite_without_register(Instruction copy) {
    const Operand to = copy.dst[0];
    Operand& from = copy.src[0];
    if (fate_of(to) == Fate::Remade) return true;
    if (fate_of(from) == Fate::Remade) from = victims_[groups_.leader[from.value]].constant;
    if (fate_of(to) == Fate::Stays) {
      if (fate_of(from) == Fate::Stored) return false;
    } else if (from.is_undefined()) {
      state_of(to) = {.stand_in = {}, .defined = point_};
    } else if (from.is_temp() && groups_.leader[from.value] == groups_.leader[to.value]) {
      state_of(to).defined = point_;
    } else {
      return false;
    }
    emit(copy);
    return true;
  }

  void rewrite_operands(const Instruction& original) {
    Instruction instruction = original;
    for (size_t slot = 0; slot < original.src.size(); ++slot) {
      if (!has_victim(original.src[slot])) continue;
      // An operand that is named twice must stay one register: it counts once on the constant bus.
      const size_t first = std::ranges::find(original.src, original.src[slot]) - original.src.begin();
      instruction.src[slot] = first < slot ? instruction.src[first] : read(original.src[slot], original.location);
    }
    for (Operand& result : instruction.dst)
      if (has_victim(result)) result = function_.make_temps(result.kind, result.count);
    emit(instruction);
    for (size_t slot = 0; slot < original.dst.size(); ++slot) {
      if (instruction.dst[slot] == original.dst[slot]) continue;
      for (unsigned word = 0; word < original.dst[slot].count; ++word) {
        const Operand to = original.dst[slot].word(word);
        const Operand stand_in = instruction.dst[slot].word(word);
        const Instruction copy = machine::make_copy(to, stand_in, original.location);
        const bool is_late = fate_of(to) == Fate::Stored && machine::is_load(original);
        is_late ? late_stores_.push_back({point_, copy}) : emit(copy);
        if (fate_of(to) == Fate::Stored) state_of(to) = {stand_in, point_ + 1, point_, is_late};
      }
    }
  }

  Operand read(Operand operand, SourceLocation location) {
    const Operand tuple = function_.make_temps(operand.kind, operand.count);
    for (unsigned index = 0; index < operand.count; ++index) {
      const Operand word = operand.word(index);
      Instruction copy = machine::make_copy(tuple.word(index), word, location);
      if (fate_of(word) == Fate::Remade) copy.src[0] = victims_[groups_.leader[word.value]].constant;
      if (fate_of(word) != Fate::Stored) {
        emit(copy);
        continue;
      }
      State& state = state_of(word);
      if (try_to_keep(state)) {
        copy.src[0] = state.stand_in;
        emit(copy);
      } else {
        is_needed_[word.value] = true;
        loads_.push_back({{point_, copy}, std::max(run_start_, state.defined + kPointsPerInstruction)});
      }
      state.stand_in = copy.dst[0];
      state.touched = point_;
    }
    return tuple;
  }

  void take_room(Point start, Point end) {
    for (Point point = start; point < end; ++point) --room_[point];
  }

  bool try_to_keep(const State& state) {
    if (state.stand_in.is_none() || state.touched < run_start_) return false;
    const int reserved = state.stand_in.is_vector() && point_ - state.touched > kLead ? kRoomForLoads : 0;
    for (Point point = point_; point > state.touched + 1; --point)
      if (room_[point - 1] <= reserved) return false;
    take_room(state.touched + 1, point_);
    return true;
  }

  void start_early(Load& load) {
    const Point use = load.placed.point;
    Point start = use;
    while (start > load.earliest && use - start < kLead && room_[start - 1] > 0) --start;
    load.placed.point = std::min(use, (start + kBatch - 1) / kBatch * kBatch);
    take_room(load.placed.point, use);
  }

  bool is_store(const Instruction& instruction) const {
    return instruction.kind == machine::Kind::Copy && fate_of(instruction.dst[0]) == Fate::Stored;
  }

  // A store is needed if its temporary is loaded, or is copied within its slot to one that is needed.
  void remove_dead_stores() {
    std::vector<std::pair<TempId, TempId>> renamings;
    for (const machine::Block& block : function_.blocks)
      for (const Instruction& copy : block.instructions)
        if (is_store(copy) && fate_of(copy.src[0]) == Fate::Stored)
          renamings.emplace_back(copy.dst[0].value, copy.src[0].value);
    std::ranges::sort(renamings);
    std::vector<TempId> work;
    for (const auto& [to, from] : renamings)
      if (is_needed_[to]) work.push_back(from);
    while (!work.empty()) {
      const TempId temp = work.back();
      work.pop_back();
      if (is_needed_[temp]) continue;
      is_needed_[temp] = true;
      for (auto next = std::ranges::lower_bound(renamings, std::pair(temp, TempId{0}));
           next != renamings.end() && next->first == temp; ++next)
        work.push_back(next->second);
    }
    for (machine::Block& block : function_.blocks)
      std::erase_if(block.instructions,
                    [&](const Instruction& copy) { return is_store(copy) && !is_needed_[copy.dst[0].value]; });
  }

  machine::Function& function_;
  const Groups& groups_;
  const std::vector<Victim>& victims_;
  std::vector<int> room_;
  std::vector<State> states_;    // by group
  std::vector<bool> is_needed_;  // by temporary: whether it must be in memory
  Point point_ = 0;              // at which the current instruction reads
  Point run_start_ = 0;          // no stand-in lasts from before this, and no load moves there
  std::vector<Placed> code_;
  std::vector<Load> loads_;
  std::vector<Placed> late_stores_;  // at the points of their loads
};

}  // namespace

std::vector<TempId> insert_spill_code(machine::Function& function, const Groups& groups,
                                      const std::vector<Victim>& victims, std::vector<int> room) {
  return Rewriter(function, groups, victims, std::move(room)).run();
}

}  // namespace wavecc::regalloc
