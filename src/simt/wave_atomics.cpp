#include "simt/wave_atomics.h"

#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/atomics.h"
#include "opt/expansion.h"

namespace wavecc::simt {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;
using opt::as_type;
using opt::write_atomic_update;

// Loops compare bits and not numbers, or a NaN would never let them end.
Type bits_of(const Instruction& atomic) { return ir::word_count(atomic.type) == 1 ? Type::I32 : Type::I64; }

Value write_first_look(Writer& out, const Instruction& atomic) {
  ir::Access relaxed = ir::access_of(atomic);
  relaxed.flags &= ~(ir::kAcquire | ir::kRelease);
  return out.memory(Op::AtomicLoad, bits_of(atomic), {atomic.operands[0]}, relaxed, atomic.immediate);
}

Value write_attempt(Writer& out, const Instruction& atomic, Value expected, Value wanted) {
  const Type bits = bits_of(atomic);
  return out.memory(Op::AtomicCompareExchange, bits, {atomic.operands[0], expected, as_type(out, bits, wanted)},
                    ir::access_of(atomic), atomic.immediate);
}

// What the lanes below this one make of a starting value, and what this one makes of that.
struct Scan {
  Value before;
  Value after;
};

// Each trip takes the operand of the first lane that is left, and that lane leaves.
Scan write_scan(Writer& out, const Instruction& atomic, Value start, Value rank) {
  State state{start, out.i32(0)};
  Value& running = state[0];
  Value& turn = state[1];
  Value before;
  out.repeat(state, [&] {
    before = running;
    running = write_atomic_update(out, atomic.op, running, out.unary(Op::FirstLane, atomic.operands[1]));
    const Value is_later = out.compare(Op::NotEqual, rank, turn);
    turn = out.binary(Op::Add, turn, 1);
    return is_later;
  });
  return {before, running};
}

// Runs `write` in the first or the last active lane, and gives its result to all. `which` is FirstLane or LastLane.
Value write_in_one_lane(Writer& out, Op which, Value rank, Type type, const std::function<Value()>& write) {
  const Value chosen = which == Op::FirstLane ? out.i32(0) : out.binary(Op::Subtract, out.word(Op::ActiveInWave), 1);
  State result{out.undefined(type)};
  out.when(out.compare(Op::Equal, rank, chosen), result, [&] { result[0] = write(); });
  return out.unary(which, result[0]);
}

Value identity_of(Writer& out, const Instruction& atomic) {
  const uint64_t ones = ir::all_ones(atomic.type);
  switch (atomic.op) {
    case Op::AtomicAnd:
    case Op::AtomicUnsignedMinimum:
      return out.constant(atomic.type, ones);
    case Op::AtomicSignedMinimum:
      return out.constant(atomic.type, ones >> 1);
    case Op::AtomicSignedMaximum:
      return out.constant(atomic.type, (ones >> 1) + 1);
    default:
      return out.constant(atomic.type, 0);
  }
}

bool is_idempotent(Op op) { return op != Op::AtomicAdd && op != Op::AtomicXor; }

// What `count` lanes with the same operand come to.
Value write_repeated(Writer& out, const Instruction& atomic, Value count) {
  const Value operand = atomic.operands[1];
  if (atomic.op == Op::AtomicAdd) {
    const Value factor = atomic.type == Type::I32 ? count : opt::widened(out, count);
    return ir::is_constant(out.function(), operand, 1) ? factor : out.binary(Op::Multiply, operand, factor);
  }
  const Value left_over = is_idempotent(atomic.op) ? count : out.binary(Op::And, count, 1);
  return out.select(out.equal(left_over, 0), identity_of(out, atomic), operand);
}

Value write_exchange_of_lanes(Writer& out, Value value, uint32_t distance) {
  const Value partner = out.binary(Op::Xor, out.word(Op::LaneId), distance);
  auto shuffled = [&](Value word) { return out.emit(Op::Shuffle, Type::I32, {word, partner}); };
  if (out.type_of(value) == Type::I32) return shuffled(value);
  const Value low = shuffled(opt::low_word(out, value));
  return out.emit(Op::Concatenate, Type::I64, {low, shuffled(opt::high_word(out, value))});
}

// For a wave whose lanes are all active.
Value write_butterfly(Writer& out, const Instruction& atomic, unsigned wave_size) {
  Value total = atomic.operands[1];
  for (uint32_t distance = 1; distance < ir::kWarpSize; distance *= 2)
    total = write_atomic_update(out, atomic.op, total, write_exchange_of_lanes(out, total, distance));
  if (wave_size == ir::kWarpSize) return total;
  return write_atomic_update(out, atomic.op, total, out.unary(Op::FirstLane, total));
}

}  // namespace

Value write_exchanges(Writer& out, const Instruction& atomic) {
  State seen{write_first_look(out, atomic)};
  out.repeat(seen, [&] {
    const Value expected = seen[0];
    const Value wanted = write_atomic_update(out, atomic.op, as_type(out, atomic.type, expected), atomic.operands[1]);
    seen[0] = write_attempt(out, atomic, expected, wanted);
    return out.compare(Op::NotEqual, seen[0], expected);
  });
  return as_type(out, atomic.type, seen[0]);
}

Value write_wave_exchanges(Writer& out, const Instruction& atomic) {
  const Value rank = out.word(Op::RankInWave);
  State seen{out.unary(Op::FirstLane, write_first_look(out, atomic))};
  Scan scan;
  out.repeat(seen, [&] {
    const Value expected = seen[0];
    scan = write_scan(out, atomic, as_type(out, atomic.type, expected), rank);
    seen[0] = write_in_one_lane(out, Op::LastLane, rank, bits_of(atomic),
                                [&] { return write_attempt(out, atomic, expected, scan.after); });
    return out.compare(Op::NotEqual, seen[0], expected);
  });
  return scan.before;
}

bool is_combinable(Op op) { return op == Op::AtomicAdd || (op >= Op::AtomicAnd && op <= Op::AtomicUnsignedMaximum); }

Value write_combined(Writer& out, const Instruction& atomic, Operands operands, unsigned wave_size,
                     const std::function<Value(const Instruction&)>& write_one) {
  const Value rank = out.word(Op::RankInWave);
  const Value identity = identity_of(out, atomic);
  // In the lane that goes to memory, `after` is the total.
  Scan scan{identity, atomic.operands[1]};
  if (operands == Operands::Equal) {
    scan.before = write_repeated(out, atomic, rank);
    if (!is_idempotent(atomic.op)) scan.after = write_repeated(out, atomic, out.word(Op::ActiveInWave));
  } else if (operands == Operands::Various) {
    scan = write_scan(out, atomic, identity, rank);
  } else {
    scan.after = out.either(
        out.emit(Op::IsWholeWave, Type::I1), [&] { return write_butterfly(out, atomic, wave_size); },
        [&] { return write_scan(out, atomic, identity, rank).after; });
  }
  Instruction one = atomic;
  one.operands[1] = scan.after;
  const Op which = operands == Operands::Equal ? Op::FirstLane : Op::LastLane;
  const Value old = write_in_one_lane(out, which, rank, atomic.type, [&] { return write_one(one); });
  return write_atomic_update(out, atomic.op, old, scan.before);
}

}  // namespace wavecc::simt
