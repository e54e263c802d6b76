// Turns atomics on private memory, which no other thread can see, into plain loads and stores.
#include "opt/atomics.h"

#include "ir/queries.h"
#include "opt/expansion.h"
#include "support/error.h"

namespace wavecc::opt {
namespace {

// The hardware has no 64-bit minimum or maximum.
Value write_extreme(Builder& b, Op op, Value left, Value right) {
  if (b.type_of(left) == Type::I32) return b.binary(op, left, right);
  const bool is_signed = op == Op::SignedMinimum || op == Op::SignedMaximum;
  const Value is_less = b.compare(is_signed ? Op::SignedLess : Op::UnsignedLess, left, right);
  const bool is_minimum = op == Op::SignedMinimum || op == Op::UnsignedMinimum;
  return is_minimum ? b.select(is_less, left, right) : b.select(is_less, right, left);
}

Value write_new_value(Builder& b, const Instruction& atomic, Value old) {
  if (atomic.op != Op::AtomicCompareExchange) return write_atomic_update(b, atomic.op, old, atomic.operands[1]);
  const Type bits = word_count(atomic.type) == 1 ? Type::I32 : Type::I64;
  const Value expected = as_type(b, bits, atomic.operands[1]);
  return b.select(b.compare(Op::Equal, as_type(b, bits, old), expected), atomic.operands[2], old);
}

}  // namespace

Value write_atomic_update(Builder& b, Op op, Value old, Value operand) {
  switch (op) {
    case Op::AtomicStore:
    case Op::AtomicExchange:
      return operand;
    case Op::AtomicAdd:
      return b.binary(Op::Add, old, operand);
    case Op::AtomicSubtract:
      return b.binary(Op::Subtract, old, operand);
    case Op::AtomicAnd:
      return b.binary(Op::And, old, operand);
    case Op::AtomicOr:
      return b.binary(Op::Or, old, operand);
    case Op::AtomicXor:
      return b.binary(Op::Xor, old, operand);
    case Op::AtomicSignedMinimum:
      return write_extreme(b, Op::SignedMinimum, old, operand);
    case Op::AtomicSignedMaximum:
      return write_extreme(b, Op::SignedMaximum, old, operand);
    case Op::AtomicUnsignedMinimum:
      return write_extreme(b, Op::UnsignedMinimum, old, operand);
    case Op::AtomicUnsignedMaximum:
      return write_extreme(b, Op::UnsignedMaximum, old, operand);
    case Op::AtomicFloatAdd:
      return b.binary(Op::FloatAdd, old, operand);
    case Op::AtomicIncrement: {
      const Value is_below = b.compare(Op::UnsignedLess, old, operand);
      return b.select(is_below, b.binary(Op::Add, old, 1), b.constant(b.type_of(old), 0));
    }
    case Op::AtomicDecrement:
      return write_extreme(b, Op::UnsignedMinimum, b.binary(Op::Subtract, old, 1), operand);
    default:
      WAVECC_UNREACHABLE("not an atomic update");
  }
}

Value write_private_atomic(Builder& b, const Instruction& atomic) {
  const Value address = atomic.operands[0];
  Access plain = access_of(atomic);
  plain.flags &= ~(kAcquire | kRelease);
  const Value old = atomic.op == Op::AtomicStore ? Value{} : b.load(atomic.type, address, plain);
  if (atomic.op != Op::AtomicLoad) b.store(address, write_new_value(b, atomic, old), plain);
  return old;
}

bool expand_private_atomics(Function& function, const Context&) {
  auto is_private = [](const Instruction& atomic) {
    return has_property(atomic.op, kAtomic) && atomic.space == AddressSpace::Private;
  };
  return expand_instructions(function, is_private, [](Builder& b, Value, const Instruction& atomic) {
    return write_private_atomic(b, atomic);
  });
}

}  // namespace wavecc::opt
