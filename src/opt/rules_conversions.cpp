// The simplifier's rules for extending, truncating, splitting and joining values.
#include "opt/simplifier.h"

namespace wavecc::opt {

Value Simplifier::simplify_extension(const Node& n) {
  if (n.op == Op::SignExtend) return facts_[n.a].is_non_negative() ? make(Op::ZeroExtend, n.type, {n.a}) : Value{};
  if (n.op != Op::SignExtendBits) return {};
  if (facts_[n.a].fits_signed(n.immediate)) return n.a;
  const Value leaner = without_unused_bits(n.a, low_bits(n.immediate));
  return leaner == n.a ? Value{} : make(n.op, n.type, {leaner}, n.immediate);
}

Value Simplifier::simplify_truncation(const Node& n) {
  const Node wide = node(n.a);
  auto is_extension = [&](Value value) { return op_of(value) == Op::ZeroExtend || op_of(value) == Op::SignExtend; };
  auto is_free = [&](Value value) { return is_extension(value) || op_of(value) == Op::Constant; };
  if (is_extension(n.a)) return wide.a;
  const std::optional<uint64_t> amount = is_shift(wide.op) ? bits_of(wide.b) : std::nullopt;
  switch (wide.op) {
    case Op::Concatenate:
    case Op::Extract:
      return simplify_extract({Op::Extract, n.type, 0, 0, n.a, {}, {}});
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::And:
    case Op::Or:
    case Op::Xor:
      if (!is_free(wide.a) && !is_free(wide.b)) return {};
      return make(wide.op, n.type, {make_low_word(wide.a), make_low_word(wide.b)});
    case Op::ShiftLeft:
      return amount.value_or(32) < 32 ? make(wide.op, make_low_word(wide.a), wide.b) : Value{};
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      if (amount.value_or(0) < 32) return {};
      return make(wide.op, make(Op::Extract, n.type, {wide.a}, 1), *amount - 32);
    default:
      return {};
  }
}

Value Simplifier::simplify_bitcast(const Node& n) {
  const Node source = node(n.a);
  if (source.type == n.type) return n.a;
  switch (source.op) {
    case Op::Undefined:
      return function_.leaf(Op::Undefined, n.type);
    case Op::Bitcast:
    case Op::Extract:
      return make(source.op, n.type, {source.a}, source.immediate);
    case Op::Concatenate:
      return source.c ? Value{} : make(source.op, n.type, {source.a, source.b});
    default:
      return {};
  }
}

Value Simplifier::simplify_extract(const Node& n) {
  const Node source = node(n.a);
  if (source.op == Op::Undefined) return function_.leaf(Op::Undefined, n.type);
  if (source.op == Op::Bitcast) return make(Op::Extract, n.type, {source.a}, n.immediate);
  if (source.op == Op::Extract) return make(Op::Extract, n.type, {source.a}, source.immediate + n.immediate);
  if (source.op == Op::Concatenate) {
    unsigned start = 0;
    for (const Value part : function_[n.a].operands) {
      const unsigned words = word_count(type_of(part));
      if (n.immediate >= start && n.immediate + word_count(n.type) <= start + words) {
        if (words == word_count(n.type)) return make(Op::Bitcast, n.type, {part});
        return make(Op::Extract, n.type, {part}, n.immediate - start);
      }
      start += words;
    }
    return {};
  }
  if (source.type != Type::I64 || n.type != Type::I32) return {};
  if (n.immediate == 0) return make_low_word(n.a);
  if (source.op == Op::ShiftLeft && is(source.b, 32)) return make_low_word(source.a);
  if (source.op == Op::Or && facts_[source.b].fits_unsigned(32)) return make(n.op, n.type, {source.a}, 1);
  if (source.op == Op::Or && facts_[source.a].fits_unsigned(32)) return make(n.op, n.type, {source.b}, 1);
  return {};
}

// Joining all the parts of one value, in order, gives it back.
Value Simplifier::simplify_concatenation(Value value) {
  const Node n = node(value);
  const Node first = node(n.a);
  if (n.type == Type::I64 && first.type == Type::I32 && is(n.b, 0)) return make(Op::ZeroExtend, n.type, {n.a});
  if (first.op != Op::Extract && first.op != Op::Truncate) return {};
  unsigned next_word = first.immediate;
  for (const Value operand : function_[value].operands) {
    const Node part = node(operand);
    if ((part.op != Op::Extract && part.op != Op::Truncate) || part.a != first.a || part.immediate != next_word)
      return {};
    next_word += word_count(part.type);
  }
  if (word_count(type_of(first.a)) == word_count(n.type)) return make(Op::Bitcast, n.type, {first.a});
  return make(Op::Extract, n.type, {first.a}, first.immediate);
}

}  // namespace wavecc::opt
