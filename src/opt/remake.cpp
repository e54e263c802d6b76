// Where a function would spill, works values out again just before they are needed, and holds no register for them in
// between: those that come cheaply from others which are live anyway, and loads of memory that never changes. Numbering
// values has often made one of two that lay far apart. This is rematerialisation (Briggs, Cooper and Torczon, PLDI
// 1992), done where the recipes can still be seen.
#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/loops.h"
#include "ir/register_limit.h"
#include "opt/cost.h"
#include "opt/global_effects.h"
#include "opt/uniformity_guess.h"
#include "support/range_maxima.h"

namespace wavecc::opt {
namespace {

// Every target gives a thread at least this many. Below it the pass need not look at the target, and so the result
// can serve others.
constexpr unsigned kFewestVgprs = 64;
constexpr unsigned kFewestVgprsInSmallBlock = 256;
constexpr unsigned kSmallBlockThreads = 256;
// For what instruction selection adds, and the holes between tuples.
constexpr int kReservedWords = 16;
constexpr uint32_t kShortestGap = 48;
constexpr unsigned kMaxRecipeCost = 12;
constexpr unsigned kMaxCostInLoop = 6;
constexpr unsigned kLoadCost = 4;
// A value with this many users is worth keeping alive for longer, so that they can be remade from it.
constexpr size_t kUsersOfHub = 6;

// Instructions are numbered through the blocks in order. A phi's operand is used at the end of its predecessor.
using Position = uint32_t;
constexpr Position kNeverUsed = ~Position{0};

struct Use {
  Position position;
  Value user;
};

// A stretch over which `value` is live and unused. From use number `first_use` on, a copy at `end` can stand for it.
struct Gap {
  Value value;
  size_t first_use;
  Position start;
  Position end;
  Position tail;  // a copy within a loop also frees the register for this long after the last use, to the loop's end
  float price;
};

// The instructions that work a value out, operands first, and the values that they start from.
struct Recipe {
  SmallVector<Value, 8> steps;
  SmallVector<Value, 4> ingredients;
  unsigned cost = 0;
};

struct Remake {
  Gap gap;
  Recipe recipe;
};

struct Life {
  SmallVector<Use, 2> uses;            // in order
  std::vector<Gap> holes;              // the gaps that are chosen
  SmallVector<Position, 1> needed_at;  // by recipes
  SmallVector<Value, 1> copies;        // in order
};

class Remaker {
 public:
  Remaker(Function& function, const Context& context)
      : function_(function),
        context_(context),
        dominators_(context.analyses.dominators()),
        loops_(context.analyses.loops()),
        uniformity_(function),
        last_use_(function.value_count(), kNeverUsed) {}

  bool run() {
    number_instructions();
    const std::vector<int> pressure = estimate_pressure();
    const int peak = std::ranges::max(pressure);
    const unsigned fewest = function_.max_block_threads <= kSmallBlockThreads ? kFewestVgprsInSmallBlock : kFewestVgprs;
    const bool is_limited = context_.max_registers != 0 || function_.limits_registers();
    if (peak <= static_cast<int>(is_limited ? kFewestRegisters : fewest)) return false;
    const int limit =
        static_cast<int>(register_limit(function_, context_.target, context_.max_registers).wanted) - kReservedWords;
    if (peak <= limit) return false;
    list_uses();
    if (function_.is_kernel) effects_ = effects_of_whole(function_, context_.analyses.aliases());

    std::vector<Remake> chosen = choose(RangeMaxima(pressure), limit);
    if (chosen.empty()) return false;
    insert_copies(std::move(chosen));
    remove_dead_code(function_, context_);
    return true;
  }

 private:
  template <class Visit>
  void for_each_use(Visit visit) const {
    for (Position position = 0; position < order_.size(); ++position) {
      const Instruction& user = function_[order_[position]];
      if (user.op != Op::Phi)
        for (const Value operand : user.operands) visit(operand, Use{position, order_[position]});
      if (!has_property(user.op, kTerminator)) continue;
      for (const BlockId next : function_.blocks[user.block].successors)
        for (const Value phi : phis(function_, next))
          visit(incoming_value(function_, phi, user.block), Use{position, phi});
    }
  }

  void number_instructions() {
    for (const Block& block : function_.blocks) {
      order_.insert(order_.end(), block.body.begin(), block.body.end());
      last_of_block_.push_back(order_.size() - 1);
    }
    for_each_use([&](Value value, const Use& use) { last_use_[value.index] = use.position; });
  }

  // Few functions are short of registers, so only those pay for the lists.
  void list_uses() {
    lives_.resize(function_.value_count());
    for_each_use([&](Value value, const Use& use) { lives_[value.index].uses.push_back(use); });
  }

  BlockId block_at(Position position) const { return function_[order_[position]].block; }

  int words_of(Value value) const {
    const Instruction& instruction = function_[value];
    // The scalar unit has no arithmetic on floats, so such a result is in a VGPR even if all lanes have the same.
    const bool is_float_result = instruction.op >= Op::FloatAdd && instruction.op <= Op::RoundToEven &&
                                 instruction.op != Op::FloatNegate && instruction.op != Op::FloatAbsolute;
    const bool is_scalar = instruction.type == Type::I1 || (!is_float_result && uniformity_.seems_uniform(value));
    return is_scalar ? 0 : static_cast<int>(word_count(instruction.type));
  }

  // What a loop uses from outside lives until the loop's end.
  Position end_of_life(Value value) const {
    Position end = last_use_[value.index];
    for (LoopId id = loops_.loop_of(block_at(end)); id != kNoLoop && !loops_.contains(id, function_[value].block);
         id = loops_[id].parent)
      end = std::max(end, last_of_block_[loops_[id].blocks.back()]);
    return end;
  }

  std::vector<int> estimate_pressure() const {
    std::vector<int> pressure(order_.size());
    for (Position position = 0; position < order_.size(); ++position) {
      const Value value = order_[position];
      const int words = words_of(value);
      if (words == 0 || last_use_[value.index] == kNeverUsed) continue;
      pressure[position] += words;
      pressure[std::max(position, end_of_life(value))] -= words;
    }
    std::partial_sum(pressure.begin(), pressure.end(), pressure.begin());
    return pressure;
  }

  bool never_changes(const Instruction& load) const {
    if (load.has(kVolatile)) return false;
    if (load.space == AddressSpace::Constant) return true;
    if (load.space != AddressSpace::Global || !effects_) return false;
    const AliasAnalysis& aliases = context_.analyses.aliases();
    const Origin origin = aliases.origin_of(load.operands[0]);
    return !effects_->may_write(aliases, origin) && !effects_->lets_outsiders_write(aliases, origin);
  }

  // Whether a recipe at `position` takes the value as it is, and does not work it out too.
  bool is_at_hand(Value value, Position position) const {
    if (words_of(value) == 0) return true;
    const Life& life = lives_[value.index];
    const auto is_around = [&](const Gap& hole) {
      return (hole.start < position && position < hole.end) || (hole.tail != 0 && position > life.uses.back().position);
    };
    return (end_of_life(value) >= position || is_hub(value)) && std::ranges::none_of(life.holes, is_around);
  }

  bool is_hub(Value value) const {
    return function_[value].type == Type::I32 && lives_[value.index].uses.size() >= kUsersOfHub;
  }

  bool is_remakeable(const Instruction& instruction) const {
    if (instruction.op == Op::Load) return never_changes(instruction);
    return has_property(instruction.op, kPure) && !instruction.operands.empty();
  }

  // Gives whether the recipe stays within bounds.
  bool add_steps(Value value, Position position, Recipe& recipe) const {
    const Instruction& instruction = function_[value];
    if (!is_remakeable(instruction)) return false;
    recipe.cost += instruction.op == Op::Load ? kLoadCost : std::max(cost_of(function_, instruction), 1U);
    if (recipe.cost > kMaxRecipeCost) return false;
    for (const Value operand : instruction.operands) {
      if (is_at_hand(operand, position)) {
        recipe.ingredients.push_back(operand);
      } else if (!recipe.steps.contains(operand) && !add_steps(operand, position, recipe)) {
        return false;
      }
    }
    recipe.steps.push_back(value);
    return true;
  }

  // Whether a copy in `home` ends the need for the value after `last_use`. Within a loop that it is older than, it
  // would still be wanted on the next trip.
  bool ends_need(Value value, Position last_use, BlockId home) const {
    const LoopId around = loops_.loop_of(block_at(last_use));
    return around == loops_.loop_of(function_[value].block) && (around == kNoLoop || loops_.contains(around, home));
  }

  // Cheapest first. A copy must dominate all the later uses. Within a block, the order is the scheduler's to choose.
  std::vector<Gap> find_gaps() const {
    std::vector<Gap> gaps;
    for (Position birth = 0; birth < order_.size(); ++birth) {
      const Value value = order_[birth];
      const SmallVector<Use, 2>& uses = lives_[value.index].uses;
      if (uses.empty() || words_of(value) == 0 || is_hub(value) || !is_remakeable(function_[value])) continue;
      BlockId home = block_at(uses.back().position);
      for (size_t index = uses.size(); index-- > 0;) {
        home = dominators_.common_dominator(home, block_at(uses[index].position));
        const Position start = index == 0 ? birth : uses[index - 1].position;
        const Position end = std::min(uses[index].position, last_of_block_[home]);
        Recipe recipe;
        const bool enters_loop = loops_.loop_of(home) != loops_.loop_of(function_[value].block);
        const Position tail = enters_loop ? end_of_life(value) - uses.back().position : 0;
        if (end <= start || end - start + tail < kShortestGap || home == block_at(start) ||
            !ends_need(value, start, home) || !add_steps(value, end, recipe))
          continue;
        if (enters_loop && recipe.cost > kMaxCostInLoop) continue;
        // Before the first use, the value is only moved.
        const auto added = static_cast<float>(index == 0 && !enters_loop ? 1 : recipe.cost);
        const float price = added / static_cast<float>((end - start + tail) * words_of(value));
        gaps.push_back({value, index, start, end, tail, price});
      }
    }
    std::ranges::stable_sort(gaps, {}, &Gap::price);
    return gaps;
  }

  // A recipe is sought afresh, since what it was to start from may have been given up since.
  std::vector<Remake> choose(RangeMaxima crowding, int limit) {
    std::vector<Remake> chosen;
    for (const Gap& gap : find_gaps()) {
      Life& life = lives_[gap.value.index];
      const Position last_use = life.uses.back().position;
      const auto is_within = [&](Position position) {
        return (gap.start < position && position <= gap.end) || (gap.tail != 0 && position > last_use);
      };
      Recipe recipe;
      const bool is_crowded = crowding.greatest(gap.start, gap.end) > limit ||
                              (gap.tail != 0 && crowding.greatest(last_use, last_use + gap.tail) > limit);
      if (!is_crowded || std::ranges::any_of(life.needed_at, is_within) || !add_steps(gap.value, gap.end, recipe))
        continue;
      crowding.add(gap.start, gap.end, -words_of(gap.value));
      if (gap.tail != 0) crowding.add(last_use, last_use + gap.tail, -words_of(gap.value));
      life.holes.push_back(gap);
      for (const Value ingredient : recipe.ingredients)
        if (words_of(ingredient) != 0) lives_[ingredient.index].needed_at.push_back(gap.end);
      chosen.push_back({gap, std::move(recipe)});
    }
    return chosen;
  }

  Value latest_copy(Value value, BlockId block) const {
    const SmallVector<Value, 1>& copies = lives_[value.index].copies;
    for (size_t index = copies.size(); index-- > 0;)
      if (dominators_.dominates(function_[copies[index]].block, block)) return copies[index];
    return value;
  }

  void write_recipe(const Remake& remake, BlockId block, std::vector<Value>& body) {
    const SmallVector<Value, 8>& steps = remake.recipe.steps;
    const size_t first = body.size();
    for (const Value step : steps) {
      Instruction copy = function_[step];
      copy.block = block;
      for (Value& operand : copy.operands) {
        const Value* earlier = std::ranges::find(steps, operand);
        operand = earlier != steps.end() ? body[first + (earlier - steps.begin())] : latest_copy(operand, block);
      }
      body.push_back(function_.create(std::move(copy)));
    }
    lives_[remake.gap.value.index].copies.push_back(body.back());
  }

  void insert_copies(std::vector<Remake> remakes) {
    std::ranges::stable_sort(remakes, {}, [](const Remake& remake) { return remake.gap.end; });
    std::vector<std::vector<Value>> bodies(function_.blocks.size());
    auto next = remakes.begin();
    for (Position position = 0; position < order_.size(); ++position) {
      const BlockId block = block_at(position);
      for (; next != remakes.end() && next->gap.end == position; ++next) write_recipe(*next, block, bodies[block]);
      bodies[block].push_back(order_[position]);
    }
    // From the end, so that each use goes to the last copy before it.
    for (const Remake& remake : remakes | std::views::reverse) {
      Life& life = lives_[remake.gap.value.index];
      for (; life.uses.size() > remake.gap.first_use; life.uses.pop_back())
        redirect(life.uses.back(), remake.gap.value, life.copies.back());
      life.copies.pop_back();
    }
    for (BlockId block = 0; block < bodies.size(); ++block) function_.blocks[block].body = std::move(bodies[block]);
  }

  void redirect(const Use& use, Value from, Value to) {
    Instruction& user = function_[use.user];
    if (user.op == Op::Phi) {
      user.operands[predecessor_index(function_, user.block, block_at(use.position))] = to;
    } else {
      std::ranges::replace(user.operands, from, to);
    }
  }

  Function& function_;
  const Context& context_;
  const Dominators& dominators_;
  const LoopForest& loops_;
  const UniformityGuess uniformity_;
  std::optional<GlobalEffects> effects_;  // only a kernel's are known
  std::vector<Value> order_;              // by position
  std::vector<Position> last_of_block_;   // by block
  std::vector<Position> last_use_;        // by value
  std::vector<Life> lives_;               // by value
};

}  // namespace

bool remake_distant_values(Function& function, const Context& context) {
  constexpr size_t kFewestInstructions = 400;
  // A gap ends in another block than it starts in.
  if (function.blocks.size() == 1) return false;
  size_t instructions = 0;
  for (const Block& block : function.blocks) instructions += block.body.size();
  return instructions >= kFewestInstructions && Remaker(function, context).run();
}

}  // namespace wavecc::opt
