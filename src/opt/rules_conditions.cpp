// The simplifier's rules for integer comparisons and selects.
#include <bit>

#include "opt/addresses.h"
#include "opt/simplifier.h"

namespace wavecc::opt {
namespace {

bool is_signed_order(Op op) { return op == Op::SignedLess || op == Op::SignedLessEqual; }
bool is_equality(Op op) { return op == Op::Equal || op == Op::NotEqual; }

Op unsigned_order(Op op) {
  return op == Op::SignedLess ? Op::UnsignedLess : op == Op::SignedLessEqual ? Op::UnsignedLessEqual : op;
}

Op signed_order(Op op) {
  return op == Op::UnsignedLess ? Op::SignedLess : op == Op::UnsignedLessEqual ? Op::SignedLessEqual : op;
}

}  // namespace

Value Simplifier::simplify_comparison(const Node& n) {
  if (n.a == n.b)
    return constant(Type::I1, n.op == Op::Equal || n.op == Op::SignedLessEqual || n.op == Op::UnsignedLessEqual);
  if (const Value opposite =
          find_available({.op = negated_when_swapped(n.op), .type = Type::I1, .operands = {n.b, n.a}})) {
    if (const std::optional<bool> truth = known_truth(opposite)) return constant(Type::I1, !*truth);
  }
  if (const Value offsets = compare_offsets(n)) return offsets;
  const Node left = node(n.a);
  const Node right = node(n.b);
  auto is_constant_choice = [&](const Node& x) { return x.op == Op::Select && bits_of(x.b) && bits_of(x.c); };
  if (is_constant_choice(left) && right.op == Op::Constant)
    return make(Op::Select, Type::I1, {left.a, make(n.op, left.b, n.b), make(n.op, left.c, n.b)});
  if (is_constant_choice(right) && left.op == Op::Constant)
    return make(Op::Select, Type::I1, {right.a, make(n.op, n.a, right.b), make(n.op, n.a, right.c)});
  if (left.type == Type::I64) {
    const Facts x = facts_[n.a];
    const Facts y = facts_[n.b];
    const bool are_unsigned = x.fits_unsigned(32) && y.fits_unsigned(32);
    if (are_unsigned || (x.fits_signed(32) && y.fits_signed(32)))
      return make(are_unsigned ? unsigned_order(n.op) : n.op, Type::I1, {make_low_word(n.a), make_low_word(n.b)});
  }
  if (n.op == Op::UnsignedLess && is(n.a, 0)) return make(Op::NotEqual, n.b, n.a);
  if (n.op == Op::UnsignedLessEqual && is(n.b, 0)) return make(Op::Equal, n.a, n.b);
  return is_equality(n.op) ? simplify_equality(n) : Value{};
}

// x + a against x + b, where neither sum wraps or only equality is asked.
Value Simplifier::compare_offsets(const Node& n) {
  const bool is_pointer = type_of(n.a) == Type::Ptr;
  const Op add = is_pointer ? Op::PointerAdd : Op::Add;
  const uint8_t needed = is_pointer || is_equality(n.op) ? 0 : is_signed_order(n.op) ? kNoSignedWrap : kNoUnsignedWrap;
  auto is_sum = [&](const Node& x) { return x.op == add && (x.flags & needed) == needed; };
  const Op op = is_pointer ? signed_order(n.op) : n.op;
  const Node left = node(n.a);
  const Node right = node(n.b);
  if (is_sum(left) && is_sum(right) && left.a == right.a && (is_pointer || (bits_of(left.b) && bits_of(right.b))))
    return make(op, left.b, right.b);
  if (is_sum(left) && left.a == n.b) return make(op, left.b, uint64_t{0});
  if (is_sum(right) && right.a == n.a) return make(op, constant(type_of(right.b), 0), right.b);
  return {};
}

// Deciding `this == &other` and null checks lets the slots that they mention be promoted.
bool Simplifier::are_apart(Value first, Value second) const {
  const Value object = underlying_pointer(function_, first);
  const Value other = underlying_pointer(function_, second);
  const Op kind = op_of(object);
  if (object == other || (kind != Op::StackAddress && kind != Op::GlobalAddress && kind != Op::FunctionAddress))
    return false;
  if (is(second, 0)) return true;
  if (kind == Op::FunctionAddress) return op_of(other) == kind;
  const Instruction& source = function_[other];
  const bool is_argument =
      source.op == Op::Parameter || (source.op == Op::Load && source.space == AddressSpace::Constant);
  return kind == Op::StackAddress && (is_argument || source.op == Op::StackAddress || source.op == Op::GlobalAddress);
}

Value Simplifier::simplify_equality(const Node& n) {
  const Node left = node(n.a);
  const bool is_equal = n.op == Op::Equal;
  if (left.type == Type::Ptr)
    return are_apart(n.a, n.b) || are_apart(n.b, n.a) ? constant(Type::I1, !is_equal) : Value{};
  if (const Value condition = extended_boolean(n.a)) {
    const Value other = bits_of(n.b).value_or(2) < 2 ? constant(Type::I1, *bits_of(n.b)) : extended_boolean(n.b);
    if (!other) return {};
    const Value differ = make(Op::Xor, condition, other);
    return is_equal ? make_not(differ) : differ;
  }
  if (!is(n.b, 0)) return {};
  if (left.op == Op::Subtract || left.op == Op::Xor) return make(n.op, left.a, left.b);
  if (const std::optional<uint64_t> addend = constant_of(left, Op::Add)) return make(n.op, left.a, -*addend);
  // A signed remainder by a power of two is zero just when the low bits are.
  if (const std::optional<uint64_t> divisor = constant_of(left, Op::SignedRemainder);
      divisor && std::has_single_bit(*divisor))
    return make(n.op, make(Op::And, left.a, *divisor - 1), n.b);
  return {};
}

Value Simplifier::simplify_select(const Node& n) {
  if (has_property(op_of(n.a), kLeaf)) return is(n.a, 1) ? n.b : n.c;
  if (n.b == n.c || op_of(n.c) == Op::Undefined) return n.b;
  if (op_of(n.b) == Op::Undefined) return n.c;
  if (const Value opposite = negated_bits(n.a)) return make(Op::Select, n.type, {opposite, n.c, n.b});
  const Node if_true = node(n.b);
  const Node if_false = node(n.c);
  if (if_true.op == Op::Select && if_true.a == n.a) return make(Op::Select, n.type, {n.a, if_true.b, n.c});
  if (if_false.op == Op::Select && if_false.a == n.a) return make(Op::Select, n.type, {n.a, n.b, if_false.c});
  if (n.type == Type::I1) {
    if (is(n.b, 1) || n.b == n.a) return make(Op::Or, n.a, n.c);
    if (is(n.c, 0) || n.c == n.a) return make(Op::And, n.a, n.b);
    if (is(n.b, 0)) return make(Op::And, make_not(n.a), n.c);
    if (is(n.c, 1)) return make(Op::Or, make_not(n.a), n.b);
  }
  if (n.type != Type::I32) return {};
  auto is_boolean = [&](Value value) { return extended_boolean(value) || bits_of(value).value_or(2) < 2; };
  if (is_boolean(n.b) && is_boolean(n.c)) {
    const Value choice =
        make(Op::Select, Type::I1, {n.a, make(Op::NotEqual, n.b, uint64_t{0}), make(Op::NotEqual, n.c, uint64_t{0})});
    return make(Op::ZeroExtend, n.type, {choice});
  }
  return match_extremum(n);
}

Value Simplifier::match_extremum(const Node& n) {
  const Node test = node(n.a);
  if (!is_integer_comparison(test.op)) return {};
  const bool picks_left = test.a == n.b && test.b == n.c;
  const bool picks_right = test.a == n.c && test.b == n.b;
  if (is_equality(test.op)) return !picks_left && !picks_right ? Value{} : test.op == Op::Equal ? n.c : n.b;
  const bool is_signed = is_signed_order(test.op);
  if (picks_left) return make(is_signed ? Op::SignedMinimum : Op::UnsignedMinimum, n.b, n.c);
  if (picks_right) return make(is_signed ? Op::SignedMaximum : Op::UnsignedMaximum, n.b, n.c);
  const bool is_absolute = (is(test.b, 0) && n.c == test.a && negated_number(n.b) == n.c) ||
                           (is(test.a, 0) && n.b == test.b && negated_number(n.c) == n.b);
  return is_signed && is_absolute ? make(Op::SignedMaximum, n.b, n.c) : Value{};
}

}  // namespace wavecc::opt
