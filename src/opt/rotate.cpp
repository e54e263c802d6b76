// Turns `while (c) body` into `if (c) do body while (c)`: a trip then has one branch, and the body is sure to run
// once the loop is entered, so its loads can be hoisted.
#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/alias.h"
#include "opt/cloning.h"
#include "opt/cost.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

constexpr size_t kMaxRotatedCost = 32;

// The block that follows a header which tests for the end of its loop, if that test is worth copying.
BlockId block_after_test(const Function& function, const LoopForest& loops, LoopId id) {
  const Loop& loop = loops[id];
  const Block& header = function.blocks[loop.header];
  auto is_inside = [&](BlockId block) { return loops.contains(id, block); };
  // A copy of a sync would part the threads that run it together, and one of a polling access gains nothing.
  auto must_stay_single = [&](Value value) {
    return has_property(function[value].op, kConvergent) || is_ordered_access(function[value]);
  };
  // A latch that only jumps back is just part of the edge before it.
  BlockId last = loop.latch;
  const Block& latch = function.blocks[last];
  if (latch.body.size() == 1 && latch.successors.size() == 1 && latch.predecessors.size() == 1)
    last = latch.predecessors[0];
  if (std::ranges::all_of(header.successors, is_inside) ||
      !std::ranges::all_of(function.blocks[last].successors, is_inside) ||
      cost_of(function, {&loop.header, 1}) > kMaxRotatedCost || std::ranges::any_of(header.body, must_stay_single))
    return kNoBlock;
  return *std::ranges::find_if(header.successors, is_inside);
}

// Each value that the rest of the loop takes from the header is about to become a phi, which would hide that it is the
// same on every trip.
void hoist_from_header(Function& function, const LoopForest& loops, LoopId id) {
  Builder builder(function);
  builder.insert_before_terminator(loops[id].preheader);
  const auto is_inside = [&](Value operand) { return loops.contains(id, function[operand].block); };
  std::vector<Value>& body = function.blocks[loops[id].header].body;
  for (const Value value : body)
    if (has_property(function[value].op, kPure) && std::ranges::none_of(function[value].operands, is_inside))
      builder.place(value);
  std::erase_if(body, [&](Value value) { return function[value].block != loops[id].header; });
}

bool is_widened(const Instruction& instruction) {
  return instruction.type == Type::I64 && (instruction.op == Op::ZeroExtend || instruction.op == Op::SignExtend);
}

// So would a counter in 64 bits, which the test of `int i < size_t n` makes and the body's addresses share. The body
// gets a widening of its own, which is seen to step with the counter.
void widen_again_in_body(Function& function, const Loop& loop, BlockId first_of_body) {
  if (function.blocks[first_of_body].predecessors.size() != 1) return;
  Builder builder(function);
  builder.insert_at(first_of_body, phis(function, first_of_body).size());
  for (const Value wide : function.blocks[loop.header].body) {
    if (!is_widened(function[wide])) continue;
    const Value copy = builder.insert(function[wide]);
    for (const BlockId block : loop.blocks)
      for (const Value user : function.blocks[block].body)
        if (block != loop.header && function[user].op != Op::Phi)
          std::ranges::replace(function[user].operands, wide, copy);
  }
}

// The greatest 32-bit counter that, once widened, is at most `last`. There must be one.
Value narrow_limit(Builder& builder, Value last, Op widening, bool is_signed_test) {
  const Value largest = builder.i64(widening == Op::ZeroExtend ? UINT32_MAX : INT32_MAX);
  Value is_beyond = builder.compare(is_signed_test ? Op::SignedLess : Op::UnsignedLess, largest, last);
  // An unsigned test puts the negative counters above all others, in the same order as their 32 bits.
  if (widening == Op::SignExtend && !is_signed_test) {
    const Value is_below_negatives = builder.compare(Op::UnsignedLess, last, builder.i64(int64_t{INT32_MIN}));
    is_beyond = builder.binary(Op::And, is_beyond, is_below_negatives);
  }
  return builder.select(is_beyond, builder.convert(Op::Truncate, Type::I32, largest),
                        builder.convert(Op::Truncate, Type::I32, last));
}

// Makes a 32-bit test of `widened counter < limit`, so that the loop can be counted. The old header is now reached only
// after the test has held once, so some counter is within the limit.
void narrow_test(Function& function, const LoopForest& loops, LoopId id) {
  const Loop& loop = loops[id];
  const Value branch = terminator(function, loop.header);
  const Instruction test = function[function[branch].operands[0]];
  if (test.op < Op::SignedLess || test.op > Op::UnsignedLessEqual) return;
  const bool continues_if_true = loops.contains(id, function.blocks[loop.header].successors[0]);
  const Op op = continues_if_true ? test.op : negated_when_swapped(test.op);
  const Instruction wide = function[test.operands[continues_if_true ? 0 : 1]];
  const Value limit = test.operands[continues_if_true ? 1 : 0];
  if (!is_widened(wide) || loops.contains(id, function[limit].block)) return;

  Builder builder(function);
  builder.set_location(test.location);
  builder.insert_before_terminator(loop.preheader);
  const bool is_signed = op == Op::SignedLess || op == Op::SignedLessEqual;
  const bool is_strict = op == Op::SignedLess || op == Op::UnsignedLess;
  const Value last =
      narrow_limit(builder, is_strict ? builder.binary(Op::Subtract, limit, 1) : limit, wide.op, is_signed);
  builder.insert_before_terminator(loop.header);
  const Op within = is_signed && wide.op == Op::SignExtend ? Op::SignedLessEqual : Op::UnsignedLessEqual;
  const Value narrow = continues_if_true ? builder.compare(within, wide.operands[0], last)
                                         : builder.compare(negated_when_swapped(within), last, wide.operands[0]);
  function[branch].operands[0] = narrow;
}

}  // namespace

bool rotate_loops(Function& function, const Context& context) {
  const bool changed = canonicalise_loops(function, context);
  const LoopForest& loops = context.analyses.loops();
  std::vector<uint32_t> region_of(function.blocks.size(), kNoRegion);
  std::vector<LoopId> chosen;
  for (LoopId id = 0; id < loops.size(); ++id) {
    const BlockId next = block_after_test(function, loops, id);
    if (next == kNoBlock) continue;
    hoist_from_header(function, loops, id);
    widen_again_in_body(function, loops[id], next);
    function.blocks[next].unroll = std::exchange(function.blocks[loops[id].header].unroll, 0);
    region_of[loops[id].header] = id;
    chosen.push_back(id);
  }
  if (chosen.empty()) return changed;
  demote_escaping_values(function, region_of);
  Peeler peeler(function);
  for (const LoopId id : chosen) peeler.peel({&loops[id].header, 1}, loops[id].preheader);
  for (const LoopId id : chosen) narrow_test(function, loops, id);
  remove_unreachable_blocks(function);
  canonicalise_loops(function, context);
  promote_stack_slots(function, context);
  return true;
}

}  // namespace wavecc::opt
