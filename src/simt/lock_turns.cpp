#include "simt/lock_turns.h"

#include <unordered_map>
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "ir/value_facts.h"
#include "simt/flags.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

// The fractions of the golden ratio and of the square root of 2. The signs of their multiples keep time with no loop,
// nor with one another.
constexpr uint32_t kStepOfFirstWarp = 0x9e3779b9;
constexpr uint32_t kStepOfSecondWarp = 0x6a09e667;

bool may_take_lock(const ir::Function& function, const Instruction& instruction, const Waits& waits) {
  if (instruction.op == Op::Call) return waits.of_call(function, instruction) == kReadsFresh;
  return ir::has_property(instruction.op, ir::kAtomic) && instruction.type != Type::Void &&
         !only_reads_flag(function, instruction);
}

// Gives whether a lane goes first on this trip. None does on its first, so one that has just won cannot.
Value write_lot(ir::Function& function, const ir::Loop& loop) {
  Writer out(function);
  out.set_location(function[ir::terminator(function, loop.header)].location);
  out.insert_before_terminator(loop.preheader);
  const Value is_in_first_warp = out.compare(Op::UnsignedLess, out.word(Op::WaveLane), ir::kWarpSize);
  const Value step = out.select(is_in_first_warp, out.i32(kStepOfFirstWarp), out.i32(kStepOfSecondWarp));
  const Value lot = out.phi(loop.header, Type::I32);
  out.insert_at(loop.header, ir::phis(function, loop.header).size());
  const Value goes_first = out.compare(Op::SignedLess, lot, uint64_t{0});
  out.insert_before_terminator(loop.latch);
  const Value next = out.binary(Op::Add, lot, step);
  const Value start = out.i32(0);
  for (const ir::BlockId from : function.blocks[loop.header].predecessors)
    function[lot].operands.push_back(from == loop.latch ? next : start);
  return goes_first;
}

}  // namespace

void let_warps_take_turns_at_locks(ir::Function& function, const Waits& waits) {
  const ir::Dominators dominators(function);
  const ir::LoopForest loops(function, dominators);
  const std::vector<Waiting> waiting = waits.of_loops(function, dominators, loops);
  const std::vector<uint32_t> uses = ir::count_uses(function);
  std::vector<Value> attempts;
  for (ir::BlockId block = 0; block < function.blocks.size(); ++block) {
    if (loops.loop_of(block) == ir::kNoLoop || waiting[loops.loop_of(block)] != Waiting::Often) continue;
    for (const Value value : function.blocks[block].body)
      if (uses[value.index] != 0 && may_take_lock(function, function[value], waits)) attempts.push_back(value);
  }
  if (attempts.empty()) return;

  std::vector<Value> lots(loops.size());
  std::unordered_map<uint32_t, Value> lot_of_attempt;
  for (const Value attempt : attempts) {
    const ir::LoopId loop = loops.loop_of(function[attempt].block);
    if (!lots[loop]) lots[loop] = write_lot(function, loops[loop]);
    lot_of_attempt[attempt.index] = lots[loop];
  }
  auto is_candidate = [&](const Instruction& instruction) { return may_take_lock(function, instruction, waits); };
  expand_in_order(function, is_candidate, [&](Writer& out, Value value, const Instruction& attempt) {
    const auto lot = lot_of_attempt.find(value.index);
    if (lot == lot_of_attempt.end()) return out.place(value), value;
    auto write = [&] { return out.insert(attempt); };
    return out.either(lot->second, write, write);
  });
}

}  // namespace wavecc::simt
