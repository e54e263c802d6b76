#include "simt/collectives.h"

#include "ir/value_facts.h"
#include "support/error.h"

namespace wavecc::simt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

struct Combination {
  Op op;
  uint32_t identity;
};
// By ir::Reduction.
constexpr Combination kCombinations[] = {
    {Op::Add, 0},
    {Op::SignedMinimum, INT32_MAX},
    {Op::SignedMaximum, uint32_t{INT32_MAX} + 1},
    {Op::UnsignedMinimum, UINT32_MAX},
    {Op::UnsignedMaximum, 0},
    {Op::And, UINT32_MAX},
    {Op::Or, 0},
    {Op::Xor, 0},
};

Value shuffle(Writer& out, Value value, Value lane) { return out.emit(Op::Shuffle, Type::I32, {value, lane}); }

// One trip for each distinct value in the wave, after which the lanes that have it leave.
Value write_match(Writer& out, Value value) {
  Value peers;
  State none;
  out.repeat(none, [&] {
    const Value is_same = out.compare(Op::Equal, out.unary(Op::FirstLane, value), value);
    peers = out.ballot(is_same);
    return out.binary(Op::Xor, is_same, out.boolean(true));
  });
  return peers;
}

// A whole warp takes a butterfly. Any other set of lanes goes through those that are active, one by one.
Value write_reduction(Writer& out, Value mask, Value value, Combination combination) {
  const Value active = out.active_lanes();
  const Value partial = out.ballot(out.unequal(out.binary(Op::And, mask, active), UINT32_MAX));
  State total{value};
  out.when(out.equal(partial, 0), total, [&] {
    for (uint32_t distance = 1; distance < ir::kWarpSize; distance *= 2) {
      const Value partner = out.binary(Op::Xor, out.word(Op::LaneId), distance);
      total[0] = out.binary(combination.op, total[0], shuffle(out, total[0], partner));
    }
  });
  out.when(out.unequal(partial, 0), total, [&] {
    State state{out.i32(combination.identity), active};
    Value& sum = state[0];
    Value& rest = state[1];
    out.repeat(state, [&] {
      const Value lane = out.unary(Op::TrailingZeros, rest);
      const Value with_lane = out.binary(combination.op, sum, shuffle(out, value, lane));
      const Value is_named = out.unequal(out.binary(Op::And, out.binary(Op::ShiftRightLogical, mask, lane), 1), 0);
      sum = out.select(is_named, with_lane, sum);
      rest = out.binary(Op::And, rest, out.binary(Op::Subtract, rest, 1));
      return out.unequal(rest, 0);
    });
    total[0] = sum;
  });
  return total[0];
}

}  // namespace

Value write_collective(Writer& writer, const ir::Instruction& sync) {
  switch (sync.op) {
    case Op::WarpSync:
      writer.emit(Op::WarpBarrier, Type::Void);
      return {};
    case Op::BallotSync:
      return writer.ballot(sync.operands[1]);
    case Op::ShuffleSync:
      return shuffle(writer, sync.operands[1], sync.operands[2]);
    case Op::MatchSync:
      return write_match(writer, sync.operands[1]);
    case Op::ReduceSync:
      return write_reduction(writer, sync.operands[0], sync.operands[1], kCombinations[sync.immediate]);
    default:
      WAVECC_UNREACHABLE("not a warp sync");
  }
}

void lower_syncs_in_lockstep(ir::Function& function) {
  expand_in_order(
      function, [](const ir::Instruction& sync) { return ir::has_property(sync.op, ir::kWarpSync); },
      [](Writer& writer, Value, const ir::Instruction& sync) { return write_collective(writer, sync); });
}

}  // namespace wavecc::simt
