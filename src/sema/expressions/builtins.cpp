// sizeof and its kin, and the builtins that take a type or do not evaluate their operand.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/declarations/vector_types.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

const Expression* parse_pack_size(Context& context, SourceLocation where) {
  const Declaration& pack = parse_pack_name(context);
  const size_t size = pack.as<Alias>() ? pack.as<Alias>()->value.elements.size() : pack.as<Binding>()->pack.size();
  return make_integer(context, context.types.size_type(), size, where);
}

const Expression* parse_offset_of(Context& context, SourceLocation where) {
  const Type* type = parse_type_id(context);
  context.expect(comma);
  const Expression* offset = make_integer(context, context.types.size_type(), 0, where);
  auto add = [&](const Expression* bytes) { offset = built_in_binary(context, plus, offset, bytes, where); };
  auto add_bytes = [&](uint64_t bytes) { add(make_integer(context, offset->type, bytes, where)); };
  do {
    const Token* name = context.expect(identifier);
    Field* field = type->is_class() ? lookup_member(context, *type->record, query_for(name)).as<Field>() : nullptr;
    if (!field || field->bit_width)
      throw Rejection(name->location, "'{}' is not an addressable field of '{}'", name->text(), to_string(type));
    require_complete(context, *type->record, where);
    const Field* outer = field;
    for (;; outer = outer->owner().source->anonymous_field) {
      add_bytes(bit_offset_of(context.unit, *outer) / 8);
      if (&outer->owner() == type->record || !outer->owner().source->anonymous_field) break;
    }
    Class* derived = type->record;
    for (const BaseClass& step : path_to_base(context, *derived, outer->owner(), where)) {
      if (step.is_virtual) throw Rejection(name->location, "offset of a field of a virtual base");
      add_bytes(base_offset_of(context.unit, *std::exchange(derived, step.record), *step.record));
    }
    for (type = field->type; type->is_array() && context.accept(left_bracket); context.expect(right_bracket)) {
      type = type->element;
      const Expression* index =
          convert_arithmetic(context, to_integer(context, parse_expression(context), "array subscript"), offset->type);
      add(built_in_binary(context, star, index, make_integer(context, offset->type, size_of(context.unit, type), where),
                          where));
    }
  } while (context.accept(dot));
  return offset;
}

const Expression* parse_bit_cast(Context& context, SourceLocation where) {
  const Type* type = parse_type_id(context);
  context.expect(comma);
  const Expression* source = materialize(context, resolved(context, parse_assignment(context)));
  require_complete(context, type, where, "__builtin_bit_cast to an");
  require_complete(context, source->type, where, "__builtin_bit_cast of an");
  if (type->is_reference() || size_of(context.unit, type) != size_of(context.unit, source->type)) {
    throw Rejection(where, "__builtin_bit_cast source size does not equal destination size");
  }
  return make_cast(context, CastKind::BitCast,
                   bit_field_of(*source) ? materialize(context, decay(context, source)) : source, type);
}

const Expression* parse_address_of(Context& context, SourceLocation where) {
  return built_in_unary(context, amp, parse_assignment(context), where);
}

const Expression* parse_launder(Context& context, SourceLocation) { return decay(context, parse_assignment(context)); }

const Expression* parse_is_constant_evaluated(Context& context, SourceLocation where) {
  return make_prvalue(context, ExpressionKind::IsConstantEvaluated, context.builtin(TypeKind::Bool), where);
}

// Whether evaluating it could change an object that exists already.
bool may_have_effects(const Expression& expression) {
  using enum ExpressionKind;
  if (expression.is(Assign) || expression.is(CompoundAssign) || expression.is(PostfixAssign)) return true;
  const bool calls = expression.is(Call) || expression.is(Construct) || expression.is(IndirectCall) ||
                     expression.is(MemberPointerCall);
  return std::ranges::any_of(expression.operands, [&](const Expression* operand) {
    return may_have_effects(*operand) || (calls && !(operand->is_prvalue() && operand->type->is_arithmetic()));
  });
}

// What is no constant by itself may be one in a constant call of the function around it.
const Expression* parse_constant_test(Context& context, SourceLocation where) {
  const Expression* value = decay(context, parse_assignment(context));
  const Type* result = context.builtin(TypeKind::Int);
  const bool is_string = value->is(ExpressionKind::Cast) && value->operand(0).is(ExpressionKind::String);
  if ((!value->type->is_arithmetic() && !value->type->is_enumeration()) || may_have_effects(*value))
    return make_integer(context, result, is_string || value->is(ExpressionKind::Zero), where);
  if (value->type->is_floating() ? evaluate_floating(context.unit, *value).has_value()
                                 : evaluate_integer(context.unit, *value).has_value())
    return make_integer(context, result, 1, where);
  return convert_arithmetic(
      context, make_prvalue(context, ExpressionKind::IsConstant, context.builtin(TypeKind::Bool), where, {value}),
      result);
}

const Expression* parse_first_member_test(Context& context, SourceLocation where) {
  return test_first_member(context, decay(context, parse_assignment(context)), where);
}

const Expression* parse_corresponding_member_test(Context& context, SourceLocation where) {
  const Expression* first = decay(context, parse_assignment(context));
  context.expect(comma);
  return test_corresponding_members(context, first, decay(context, parse_assignment(context)), where);
}

struct Builtin {
  std::string_view name;
  const Expression* (*parse_operands)(Context&, SourceLocation);
};

constexpr Builtin kBuiltins[] = {
    {"__builtin_offsetof", parse_offset_of},
    {"__builtin_bit_cast", parse_bit_cast},
    {"__builtin_addressof", parse_address_of},
    {"__builtin_convertvector", parse_vector_conversion},
    {"__builtin_launder", parse_launder},
    {"__builtin_is_constant_evaluated", parse_is_constant_evaluated},
    {"__builtin_constant_p", parse_constant_test},
    {"__builtin_is_pointer_interconvertible_with_class", parse_first_member_test},
    {"__builtin_is_corresponding_member", parse_corresponding_member_test},
};

}  // namespace

const Expression* parse_type_query(Context& context) {
  const Token* keyword = context.token++;
  const SourceLocation where = keyword->location;
  if (keyword->is(kw_sizeof) && context.accept(ellipsis)) return parse_pack_size(context, where);
  const Override unevaluated(context.is_unevaluated, true);
  if (keyword->is(kw_noexcept)) return query_expression(context, keyword, parse_parenthesized(context));
  if (!at_parenthesized_type(context) || context.token->closer()[1].is(left_brace))
    return query_expression(context, keyword, parse_unary_expression(context));
  const Override angles(context.in_template_arguments, false);
  ++context.token;
  uint32_t declared_alignment = 0;
  const Type* type = parse_aligned_type_id(context, declared_alignment);
  context.expect(right_paren);
  return query_type(context, keyword, type, declared_alignment);
}

const Expression* query_expression(Context& context, const Token* keyword, const Expression* operand) {
  const SourceLocation where = keyword->location;
  if (keyword->is(kw_noexcept)) return make_bool(context, is_noexcept(context, *discard(context, operand)), where);
  operand = resolved(context, operand);
  if (bit_field_of(*operand)) throw Rejection(where, "invalid application of '{}' to bit-field", keyword->text());
  uint32_t declared_alignment = 0;
  if (operand->is(ExpressionKind::Variable)) declared_alignment = operand->variable->alignment;
  if (operand->is(ExpressionKind::Member)) declared_alignment = operand->field->alignment;
  return query_type(context, keyword, operand->type, declared_alignment);
}

bool is_builtin(std::string_view name) {
  return std::ranges::find(kBuiltins, name, &Builtin::name) != std::end(kBuiltins);
}

const Expression* query_type(Context& context, const Token* keyword, const Type* type, uint32_t declared_alignment) {
  const SourceLocation where = keyword->location;
  type = type->without_reference();
  if (keyword->is(kw_alignof)) type = type->without_arrays();
  require_complete(
      context, type, where,
      keyword->is(kw_sizeof) ? "invalid application of 'sizeof' to an" : "invalid application of 'alignof' to an");
  // This is how a template asks whether a class is complete. Anywhere else the host compiler gives the error.
  if (const Class* record = type->without_arrays()->record;
      record && context.tests_validity && is_defined_later(context, *record)) {
    ++context.premature_uses;
    throw Rejection(where, "invalid application of '{}' to an incomplete type '{}'", keyword->text(), to_string(type));
  }
  const uint64_t value = keyword->is(kw_sizeof) ? size_of(context.unit, type)
                                                : std::max(alignment_of(context.unit, type), declared_alignment);
  return make_integer(context, context.types.size_type(), value, where);
}

const Expression* parse_builtin(Context& context) {
  const Token* name = context.token;
  if (!name->is(identifier) || !name[1].is(left_paren) || !name->text().starts_with("__")) return nullptr;
  for (const Builtin& builtin : kBuiltins) {
    if (builtin.name != name->text()) continue;
    const Override angles(context.in_template_arguments, false);
    context.token += 2;
    const Expression* result = builtin.parse_operands(context, name->location);
    context.expect(right_paren);
    return result;
  }
  return is_type_trait(name->text()) ? parse_type_trait(context) : nullptr;
}

}  // namespace wavecc::sema
