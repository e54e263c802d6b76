// Where another variable keeps step with a loop's counter, writes it as the counter plus a constant. That saves a
// register and an addition, and what the loop's test says of the counter is then known of both.
#include <algorithm>
#include <span>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/queries.h"
#include "opt/passes.h"

namespace wavecc::opt {
namespace {

// The addition that gives a header's phi its next value, if it adds a constant and the phi starts from one.
const Instruction* constant_step(const Function& function, const Loop& loop, Value phi) {
  if (function[phi].op != Op::Phi || function[phi].block != loop.header) return nullptr;
  const Instruction& next = function[incoming_value(function, phi, loop.latch)];
  const bool is_counter =
      next.op == Op::Add && next.operands[0] == phi && function[next.operands[1]].op == Op::Constant;
  auto is_constant_start = [&](Value start) { return function[start].op == Op::Constant; };
  return is_counter && std::ranges::any_of(function[phi].operands, is_constant_start) ? &next : nullptr;
}

int64_t start_of(const Function& function, const Loop& loop, Value phi) {
  const SmallVector<BlockId, 2>& from = function.blocks[loop.header].predecessors;
  return signed_constant(function, function[phi].operands[from[0] == loop.latch ? 1 : 0]).value();
}

Value tested_counter(const Function& function, const Loop& loop) {
  const Instruction& last = function[terminator(function, loop.header)];
  if (last.op != Op::Branch || !is_comparison(function[last.operands[0]].op)) return {};
  for (const Value side : function[last.operands[0]].operands)
    if (constant_step(function, loop, side) != nullptr) return side;
  return {};
}

void follow_counter(Function& function, const Loop& loop, Value counter, Replacements& replacements) {
  const Instruction step = *constant_step(function, loop, counter);
  const std::span<const Value> all = phis(function, loop.header);
  Builder builder(function);
  builder.insert_at(loop.header, all.size());
  for (const Value phi : std::vector<Value>(all.begin(), all.end())) {
    const Instruction* own_step = constant_step(function, loop, phi);
    if (phi == counter || own_step == nullptr || own_step->operands[1] != step.operands[1]) continue;
    // Addresses rely on the promise not to wrap, and the sum can make it only if both variables did.
    const uint8_t promise = own_step->flags & kNoSignedWrap;
    int32_t distance = 0;
    if ((step.flags & promise) != promise ||
        __builtin_sub_overflow(start_of(function, loop, phi), start_of(function, loop, counter), &distance))
      continue;
    builder.set_location(function[phi].location);
    replacements.replace(phi, builder.binary(Op::Add, counter, static_cast<uint64_t>(int64_t{distance}), promise));
  }
}

}  // namespace

bool merge_twin_counters(Function& function, const Context& context) {
  Replacements replacements;
  for (const Loop& loop : context.analyses.loops().loops()) {
    if (loop.latch == kNoBlock || function.blocks[loop.header].predecessors.size() != 2) continue;
    if (const Value counter = tested_counter(function, loop)) follow_counter(function, loop, counter, replacements);
  }
  const bool changed = !replacements.empty();
  replacements.apply(function);
  return changed;
}

}  // namespace wavecc::opt
