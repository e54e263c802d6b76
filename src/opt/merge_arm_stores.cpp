// Turns `if (c) { ...; *p = x; } else *p = y;` into one store after the branch, which then needs no second arm, and
// `*p = x; if (c) *p = y;` into one store with no branch.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "opt/cost.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr int kMaxAddressDepth = 8;
constexpr size_t kMaxStoringArmCost = 12;

bool computes_the_same(const Function& function, Value first, Value second, int depth = 0) {
  if (first == second) return true;
  const Instruction& left = function[first];
  const Instruction& right = function[second];
  return depth < kMaxAddressDepth && has_property(left.op, kPure) && left.op == right.op && left.type == right.type &&
         left.flags == right.flags && left.immediate == right.immediate &&
         std::ranges::equal(
             left.operands, right.operands,
             [&](Value x, Value y) { return computes_the_same(function, x, y, depth + 1); });
}

// The plain store that is the last thing the arm does.
Value final_store(const Function& function, BlockId arm) {
  const Block& block = function.blocks[arm];
  if (block.predecessors.size() != 1 || block.body.size() < 2) return {};
  const Value last = block.body[block.body.size() - 2];
  return function[last].op == Op::Store && !function[last].has(kVolatile) ? last : Value{};
}

bool only_prepares_its_store(const Function& function, BlockId arm) {
  const std::vector<Value>& body = function.blocks[arm].body;
  return cost_of(function, {&arm, 1}) <= kMaxStoringArmCost &&
         std::all_of(body.begin(), body.end() - 2,
                     [&](Value value) { return has_property(function[value].op, kPure); });
}

bool write_the_same_bytes(const Function& function, const Instruction& first, const Instruction& second) {
  return first.width == second.width && first.space == second.space && first.immediate == second.immediate &&
         function[first.operands[1]].type == function[second.operands[1]].type &&
         computes_the_same(function, first.operands[0], second.operands[0]);
}

// Empties the arm. Its store is then in no block.
void speculate_preparations(Builder& builder, BlockId arm, BlockId head) {
  Function& function = builder.function();
  const std::vector<Value> body = std::exchange(function.blocks[arm].body, {terminator(function, arm)});
  builder.insert_before_terminator(head);
  for (size_t index = 0; index + 2 < body.size(); ++index) builder.place(body[index]);
}

bool merge_overwriting_arm(Function& function, BlockId head, BlockId arm) {
  const Value second = final_store(function, arm);
  if (!second || function.blocks[arm].predecessors[0] != head || !only_prepares_its_store(function, arm)) return false;
  std::vector<Value>& body = function.blocks[head].body;
  const auto last_effect = std::find_if(body.rbegin() + 1, body.rend(),
                                        [&](Value value) { return !has_property(function[value].op, kPure); });
  if (last_effect == body.rend()) return false;
  const Value first = *last_effect;
  if (function[first].op != Op::Store || function[first].has(kVolatile) ||
      !write_the_same_bytes(function, function[first], function[second]))
    return false;

  Builder builder(function);
  builder.set_location(function[second].location);
  std::erase(body, first);
  speculate_preparations(builder, arm, head);
  Value if_true = function[second].operands[1];
  Value if_false = function[first].operands[1];
  if (function.blocks[head].successors[0] != arm) std::swap(if_true, if_false);
  const Value stored = builder.select(function[terminator(function, head)].operands[0], if_true, if_false);
  function[first].operands[1] = stored;
  builder.place(first);
  return true;
}

bool merge_at(Function& function, BlockId join, BlockId busy, BlockId light) {
  const Value kept = final_store(function, light);
  const Value dropped = final_store(function, busy);
  if (!kept || !dropped || !only_prepares_its_store(function, light)) return false;
  const BlockId head = function.blocks[light].predecessors[0];
  const Value light_value = function[kept].operands[1];
  const Value busy_value = function[dropped].operands[1];
  if (head != function.blocks[busy].predecessors[0] ||
      !write_the_same_bytes(function, function[kept], function[dropped]))
    return false;

  Builder builder(function);
  std::erase(function.blocks[busy].body, dropped);
  speculate_preparations(builder, light, head);
  const bool is_busy_first = function.blocks[join].predecessors[0] == busy;
  const Value stored =
      builder.phi(join, function[light_value].type,
                  {is_busy_first ? busy_value : light_value, is_busy_first ? light_value : busy_value});
  function[kept].operands[1] = stored;
  function[kept].alignment_log2 = std::min(function[kept].alignment_log2, function[dropped].alignment_log2);
  builder.insert_at(join, phis(function, join).size());
  builder.place(kept);
  return true;
}

}  // namespace

bool merge_arm_stores(Function& function, const Context&) {
  bool changed = false;
  for (BlockId join = 0; join < function.blocks.size(); ++join) {
    const SmallVector<BlockId, 2> arms = function.blocks[join].predecessors;
    auto is_arm = [&](BlockId arm) { return arm < join && function.blocks[arm].successors.size() == 1; };
    if (arms.size() != 2) continue;
    if (is_arm(arms[0]) && is_arm(arms[1])) {
      changed |= merge_at(function, join, arms[0], arms[1]) || merge_at(function, join, arms[1], arms[0]);
    } else if (is_arm(arms[0]) || is_arm(arms[1])) {
      const size_t arm = is_arm(arms[0]) ? 0 : 1;
      changed |= merge_overwriting_arm(function, arms[1 - arm], arms[arm]);
    }
  }
  return changed;
}

}  // namespace wavecc::opt
