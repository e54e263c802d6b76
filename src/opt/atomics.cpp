// Expands the atomics that the target lacks into compare-exchange loops, and those on private memory, which no other
// thread can see, into plain loads and stores.
#include "ir/queries.h"
#include "isa/opcode.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

bool has_float_add(const isa::Target& target, const Instruction& atomic) {
  const bool is_single = atomic.type == Type::F32;
  isa::Op op = is_single ? isa::Op::flat_atomic_add_f32 : isa::Op::flat_atomic_add_f64;
  if (atomic.space == AddressSpace::Shared) op = is_single ? isa::Op::ds_add_rtn_f32 : isa::Op::ds_add_rtn_f64;
  if (atomic.space == AddressSpace::Global)
    op = is_single ? isa::Op::global_atomic_add_f32 : isa::Op::global_atomic_add_f64;
  // gfx908's cannot give the old value.
  const bool is_partial = atomic.space == AddressSpace::Global && target.instruction_set == isa::InstructionSet::Gfx908;
  return isa::is_available(op, target) && !is_partial;
}

// What the atomic leaves in memory that held `old`.
Value updated(Builder& b, const Instruction& atomic, Value old) {
  const Value operand = atomic.operands[1];
  switch (atomic.op) {
    case Op::AtomicCompareExchange: {
      const Type bits = word_count(atomic.type) == 1 ? Type::I32 : Type::I64;
      const Value expected = as_type(b, bits, operand);
      return b.select(b.compare(Op::Equal, as_type(b, bits, old), expected), atomic.operands[2], old);
    }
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
      return b.binary(Op::SignedMinimum, old, operand);
    case Op::AtomicSignedMaximum:
      return b.binary(Op::SignedMaximum, old, operand);
    case Op::AtomicUnsignedMinimum:
      return b.binary(Op::UnsignedMinimum, old, operand);
    case Op::AtomicUnsignedMaximum:
      return b.binary(Op::UnsignedMaximum, old, operand);
    case Op::AtomicFloatAdd:
      return b.binary(Op::FloatAdd, old, operand);
    case Op::AtomicIncrement: {
      const Value is_below = b.compare(Op::UnsignedLess, old, operand);
      return b.select(is_below, b.binary(Op::Add, old, 1), b.constant(atomic.type, 0));
    }
    case Op::AtomicDecrement:
      return b.binary(Op::UnsignedMinimum, b.binary(Op::Subtract, old, 1), operand);
    default:
      return operand;
  }
}

Value make_plain(Builder& b, const Instruction& atomic) {
  const Value address = atomic.operands[0];
  Access plain = access_of(atomic);
  plain.flags &= ~(kAcquire | kRelease);
  const Value old = atomic.op == Op::AtomicStore ? Value{} : b.load(atomic.type, address, plain);
  if (atomic.op != Op::AtomicLoad) b.store(address, updated(b, atomic, old), plain);
  return old;
}

// Bits are compared, not numbers, or a NaN would never let the loop end.
Value make_loop(Builder& b, const Instruction& atomic) {
  const Type bits = atomic.type == Type::F32 ? Type::I32 : Type::I64;
  const Value address = atomic.operands[0];
  Access relaxed = access_of(atomic);
  relaxed.flags &= ~(kAcquire | kRelease);
  const Value first = b.memory(Op::AtomicLoad, bits, {address}, relaxed, atomic.immediate);
  const BlockId retry = b.create_block();
  const BlockId done = b.create_block();
  b.jump(retry);
  b.append_to(retry);
  const Value expected = b.phi(retry, bits, {first});
  const Value wanted = as_type(b, bits, updated(b, atomic, as_type(b, atomic.type, expected)));
  const Value found =
      b.memory(Op::AtomicCompareExchange, bits, {address, expected, wanted}, access_of(atomic), atomic.immediate);
  b.function()[expected].operands.push_back(found);
  b.branch(b.compare(Op::Equal, found, expected), done, retry);
  b.append_to(done);
  return as_type(b, atomic.type, found);
}

}  // namespace

bool expand_atomics(Function& function, const Context& context) {
  auto is_wanted = [&](const Instruction& atomic) {
    return has_property(atomic.op, kAtomic) &&
           (atomic.space == AddressSpace::Private ||
            (atomic.op == Op::AtomicFloatAdd && !has_float_add(context.target, atomic)));
  };
  return expand_instructions(function, is_wanted, [](Builder& builder, Value, const Instruction& atomic) {
    return atomic.space == AddressSpace::Private ? make_plain(builder, atomic) : make_loop(builder, atomic);
  });
}

}  // namespace wavecc::opt
