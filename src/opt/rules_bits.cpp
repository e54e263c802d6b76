// The simplifier's rules for bitwise operations and shifts.
#include <algorithm>
#include <bit>
#include <tuple>

#include "opt/simplifier.h"

namespace wavecc::opt {

// An existing value that agrees with this one in the `used` bits, and takes less to compute.
Value Simplifier::without_unused_bits(Value value, uint64_t used) {
  for (int steps = 0; steps < 8; ++steps) {
    const Node n = node(value);
    if (n.op == Op::SignExtendBits && used >> n.immediate == 0) {
      value = n.a;
    } else if (n.op == Op::And && (used & ~facts_[n.b].ones) == 0) {
      value = n.a;
    } else if (n.op == Op::Or || n.op == Op::Xor || n.op == Op::Add) {
      // An add's carries come from all the bits below.
      const uint64_t relevant = n.op == Op::Add ? low_bits(std::bit_width(used)) : used;
      const bool is_right_idle = (relevant & ~facts_[n.b].zeros) == 0;
      if (!is_right_idle && (relevant & ~facts_[n.a].zeros) != 0) break;
      value = is_right_idle ? n.a : n.b;
    } else {
      break;
    }
  }
  return value;
}

// The word and the mask, if this is word & mask, or a field that has been shifted out of a word and back.
std::pair<Value, uint64_t> Simplifier::field_in_place(const Node& n) {
  if (const std::optional<uint64_t> mask = constant_of(n, Op::And)) return {n.a, *mask};
  const std::optional<uint64_t> amount = constant_of(n, Op::ShiftLeft);
  if (!amount || *amount >= bit_count(n.type)) return {};
  const Node field = node(n.a);
  const std::optional<uint64_t> mask = constant_of(field, Op::And);
  if (!mask || constant_of(node(field.a), Op::ShiftRightLogical) != amount) return {};
  return {node(field.a).a, *mask << *amount & all_ones(n.type)};
}

Value Simplifier::simplify_bitwise(const Node& n) {
  if (n.a == n.b) return n.op == Op::Xor ? constant(n.type, 0) : n.a;
  if (negated_bits(n.a) == n.b || negated_bits(n.b) == n.a) return constant(n.type, n.op == Op::And ? 0 : UINT64_MAX);
  const Node left = node(n.a);
  const Value left_condition = extended_boolean(n.a);
  if (const std::optional<uint64_t> bits = bits_of(n.b)) {
    if (*bits == 0) return n.op == Op::And ? n.b : n.a;
    if (constant_of(left, n.op)) return make(n.op, left.a, make(n.op, left.b, n.b));
    if (n.op == Op::And) return simplify_mask(n, *bits);
    if (n.op == Op::Or) return (*bits & ~facts_[n.a].ones) == 0 ? n.a : Value{};
    if (*bits == 1 && left_condition) return make(Op::ZeroExtend, n.type, {make_not(left_condition)});
    return *bits == all_ones(n.type) ? simplify_not(n) : Value{};
  }
  const Node right = node(n.b);
  if (left.op == Op::ZeroExtend && right.op == Op::ZeroExtend)
    return make(Op::ZeroExtend, n.type, {make(n.op, left.a, right.a)});
  // A word that was taken apart, and is put together again.
  if (const auto [word, mask] = field_in_place(left); word) {
    if (const auto [same, other_mask] = field_in_place(right); same == word)
      return make(Op::And, word, make(n.op, constant(n.type, mask), constant(n.type, other_mask)));
  }
  for (const auto& [inner, whole, other] : {std::tuple(left, n.a, n.b), std::tuple(right, n.b, n.a)}) {
    if (inner.op != Op::And && inner.op != Op::Or && inner.op != Op::Xor) continue;
    if (inner.a != other && inner.b != other) continue;
    if (n.op == Op::Xor && inner.op == Op::Xor) return inner.a == other ? inner.b : inner.a;
    if (n.op != Op::Xor && inner.op != Op::Xor) return n.op == inner.op ? whole : other;
  }
  if (n.op == Op::And) return {};
  if (const Value majority = match_majority(n)) return majority;
  return match_funnel_shift(n);
}

// (x & y) ^ (x & z) ^ (y & z), as hashes write it, is "z where x and y differ, else y": two instructions.
Value Simplifier::match_majority(const Node& n) {
  const Node pair = node(n.a);
  if (n.type != Type::I32 || pair.op != n.op) return {};
  const Node products[] = {node(pair.a), node(pair.b), node(n.b)};
  if (std::ranges::any_of(products, [](const Node& product) { return product.op != Op::And; })) return {};
  auto joins = [](const Node& product, Value x, Value y) {
    return std::minmax(product.a, product.b) == std::minmax(x, y);
  };
  const Value x = products[0].a;
  const Value y = products[0].b;
  const Value z = products[1].a == x || products[1].a == y ? products[1].b : products[1].a;
  if (!(joins(products[1], x, z) && joins(products[2], y, z)) &&
      !(joins(products[1], y, z) && joins(products[2], x, z)))
    return {};
  const Value differ = make(Op::Xor, x, y);
  return make(Op::Xor, make(Op::And, differ, make(Op::Xor, z, y)), y);
}

Value Simplifier::simplify_mask(const Node& n, uint64_t mask) {
  if ((mask | facts_[n.a].zeros) == all_ones(n.type)) return n.a;
  if (const Value leaner = without_unused_bits(n.a, mask); leaner != n.a) return make(Op::And, leaner, n.b);
  const Node left = node(n.a);
  const std::optional<uint64_t> amount = is_shift(left.op) ? bits_of(left.b) : std::nullopt;
  const bool sees_only_own_bits = amount && *amount < bit_count(n.type) && (mask & ~(all_ones(n.type) >> *amount)) == 0;
  if (left.op != Op::ShiftLeft && sees_only_own_bits) {
    const Value leaner = without_unused_bits(left.a, mask << *amount);
    if (leaner != left.a || left.op == Op::ShiftRightArithmetic)
      return make(Op::And, make(Op::ShiftRightLogical, leaner, left.b), n.b);
  }
  // As in (i + 2) * 2 % 4, where unrolling has made the 2.
  if (left.op == Op::ShiftLeft && amount && *amount < bit_count(n.type)) {
    const Value leaner = without_unused_bits(left.a, mask >> *amount);
    if (leaner != left.a && op_of(left.a) == Op::Add) return make(Op::And, make(left.op, leaner, left.b), n.b);
  }
  if (n.type == Type::I64 && mask <= UINT32_MAX)
    return make(Op::ZeroExtend, n.type, {make(Op::And, make_low_word(n.a), mask)});
  return {};
}

Value Simplifier::simplify_not(const Node& n) {
  const Node inner = node(n.a);
  if (is_integer_comparison(inner.op)) return make(negated_when_swapped(inner.op), inner.b, inner.a);
  if (inner.op == Op::FloatEqual) return make(Op::FloatNotEqual, inner.a, inner.b);
  if (inner.op == Op::FloatNotEqual) return make(Op::FloatEqual, inner.a, inner.b);
  return {};
}

// (high << (32 - k)) | (low >> k). With a constant k the two halves share no bit, so xor and add do as well as or.
Value Simplifier::match_funnel_shift(const Node& n) {
  if (n.type != Type::I32) return {};
  Node high = node(n.a);
  Node low = node(n.b);
  if (high.op != Op::ShiftLeft) std::swap(high, low);
  if (high.op != Op::ShiftLeft || low.op != Op::ShiftRightLogical) return {};
  auto complements = [&](Value amount, Value other) {
    const Node difference = node(amount);
    return difference.op == Op::Subtract && difference.b == other && bits_of(difference.a).value_or(1) % 32 == 0;
  };
  const bool is_constant = bits_of(high.b) && bits_of(low.b) && *bits_of(high.b) + *bits_of(low.b) == 32;
  const bool is_rotation =
      n.op == Op::Or && high.a == low.a && (complements(high.b, low.b) || complements(low.b, high.b));
  return is_constant || is_rotation ? make(Op::FunnelShiftRight, n.type, {high.a, low.a, low.b}) : Value{};
}

Value Simplifier::simplify_shift(const Node& n) {
  const unsigned bits = bit_count(n.type);
  if (is(n.a, 0)) return n.a;
  if (n.op == Op::ShiftRightArithmetic && facts_[n.a].is_non_negative()) return make(Op::ShiftRightLogical, n.a, n.b);
  if (const std::optional<uint64_t> amount = bits_of(n.b)) {
    if (*amount >= bits) return make(n.op, n.a, *amount % bits);
    if (const Value simpler = simplify_constant_shift(n, *amount)) return simpler;
  } else if (const Value leaner = without_unused_bits(n.b, bits - 1); leaner != n.b) {
    return make(n.op, n.a, leaner);
  }
  return n.op == Op::ShiftRightArithmetic ? Value{} : narrow_wide_arithmetic(n);
}

Value Simplifier::simplify_constant_shift(const Node& n, unsigned amount) {
  if (amount == 0) return n.a;
  const unsigned bits = bit_count(n.type);
  const uint64_t ones = all_ones(n.type);
  const Node inner = node(n.a);
  const uint64_t used = n.op == Op::ShiftLeft ? ones >> amount : ones << amount & ones;
  // Dropping a mask would also drop what it says of the range, on which addresses rely. They are not shifted so far.
  constexpr unsigned kBeyondAnyScale = 16;
  if (n.op != Op::ShiftLeft || amount >= kBeyondAnyScale) {
    if (const Value leaner = without_unused_bits(n.a, used); leaner != n.a) return make(n.op, leaner, n.b);
  }
  if (const std::optional<uint64_t> factor = constant_of(inner, Op::Multiply); factor && n.op == Op::ShiftLeft) {
    const bool keeps_factor = sign_extend(*factor << amount, bits) >> amount == sign_extend(*factor, bits);
    return make(Op::Multiply, inner.a, *factor << amount, keeps_factor ? n.flags & inner.flags : 0);
  }
  if (n.op != Op::ShiftLeft && constant_of(inner, Op::Add) && (*bits_of(inner.b) & ~used) == 0) {
    const uint8_t exact = n.op == Op::ShiftRightLogical ? kNoUnsignedWrap : kNoSignedWrap;
    if (inner.flags & exact) return make(Op::Add, make(n.op, inner.a, n.b), make(n.op, inner.b, n.b), exact);
  }
  // A shift and then a mask is one instruction.
  if (n.op == Op::ShiftRightLogical && constant_of(inner, Op::And))
    return make(Op::And, make(n.op, inner.a, n.b), *bits_of(inner.b) >> amount);
  if (!is_shift(inner.op) || bits_of(inner.b).value_or(bits) >= bits) return {};
  const unsigned first = *bits_of(inner.b);
  if (inner.op == n.op) {
    if (first + amount < bits) return make(n.op, inner.a, first + amount, n.flags & inner.flags);
    return n.op == Op::ShiftRightArithmetic ? make(n.op, inner.a, bits - 1) : constant(n.type, 0);
  }
  if (n.op == Op::ShiftLeft) return first == amount ? make(Op::And, inner.a, ones << amount) : Value{};
  if (inner.op != Op::ShiftLeft) return {};
  if (inner.flags & (n.op == Op::ShiftRightLogical ? kNoUnsignedWrap : kNoSignedWrap))
    return first >= amount ? make(Op::ShiftLeft, inner.a, first - amount) : make(n.op, inner.a, amount - first);
  if (first != amount) return {};
  if (n.op == Op::ShiftRightLogical) return make(Op::And, inner.a, ones >> amount);
  return n.type == Type::I32 ? make(Op::SignExtendBits, n.type, {inner.a}, bits - amount) : Value{};
}

}  // namespace wavecc::opt
