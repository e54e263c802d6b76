// The grammar of expressions above the primary ones. Each is checked as soon as it is parsed.
#include <vector>

#include "sema/constants/constant.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/launches.h"
#include "sema/expressions/precedence.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

const Expression* parse_binary(Context& context, int lowest) {
  const Expression* left = parse_cast_expression(context);
  while (!(context.in_template_arguments && context.at(greater))) {
    const Token* where = context.token;
    const TokenKind op = operator_at(where);
    const int precedence = precedence_of(op);
    if (precedence < lowest || ends_launch_configuration(where)) break;
    context.token += op == greater_greater ? 2 : 1;
    left = check_binary(context, op, left, parse_binary(context, precedence + 1), where);
  }
  return left;
}

const Expression* parse_postfix(Context& context, const Expression* expression) {
  while (true) {
    const Token* op = context.token;
    if (op->is(left_paren)) {
      const SourceLocation where = expression->location;
      expression = check_call(context, expression, parse_arguments(context), where);
    } else if (at_launch(context)) {
      expression = parse_launch(context, expression);
    } else if (op->is(left_bracket) && !op[1].is(left_bracket)) {
      const Override angles(context.in_template_arguments, false);
      ++context.token;
      const Expression* index = context.at(left_brace) ? parse_braced_list(context) : parse_expression(context);
      context.expect(right_bracket);
      expression = check_binary(context, left_bracket, expression, index, op);
    } else if (context.accept(dot) || context.accept(arrow)) {
      expression = parse_member_access(context, expression, op->is(arrow));
    } else if (context.accept(plus_plus) || context.accept(minus_minus)) {
      expression = check_postfix(context, op->kind, expression, op);
    } else {
      return expression;
    }
  }
}

// &C::field, after the `&`; otherwise null.
const Expression* parse_field_address(Context& context) {
  if (!context.token->is_any_of(identifier, colon_colon) || !context.token[1].is_any_of(colon_colon, less, identifier))
    return nullptr;
  const Name& name = peek_name(context);
  auto* field = name.single() && name.qualifier ? name.single()->as<Field>() : nullptr;
  if (!field || name.end->is_any_of(dot, arrow, left_bracket, left_paren, plus_plus, minus_minus)) return nullptr;
  context.token = name.end;
  return make_field_address(context, *field, name.location());
}

const Expression* parse_fold(Context& context, const Token* dots) {
  const Token* open = context.token;
  const FoldSyntax syntax = read_fold(open, dots);
  std::vector<const Expression*> operands;
  auto parse_side = [&](const Token* first) {
    context.token = first;
    return first && expand_pattern(context, [&] { operands.push_back(parse_cast_expression(context)); });
  };
  const Associativity order = parse_side(syntax.left) ? Associativity::Right : Associativity::Left;
  parse_side(syntax.right);
  context.token = open->closer() + 1;
  return check_fold(context, syntax.op, operands, order);
}

const Expression* parse_designated(Context& context) {
  const SourceLocation where = context.expect(dot)->location;
  const Token* name = context.expect(identifier);
  if (!context.at(left_brace)) context.expect(equal);
  Expression* designated = make_prvalue(context, ExpressionKind::Designated, context.builtin(TypeKind::Unresolved),
                                        where, {parse_initializer_clause(context)});
  designated->bytes = name->text();
  return designated;
}

// From the opening bracket through `close`.
std::vector<const Expression*> parse_list(Context& context, TokenKind close) {
  const Nested nested(context);
  const Override angles(context.in_template_arguments, false);
  std::vector<const Expression*> items;
  ++context.token;
  while (!context.at(close)) {
    parse_list_element(context, ListKind::Plain, [&] {
      items.push_back(close == right_brace && context.at(dot) ? parse_designated(context)
                                                              : parse_initializer_clause(context));
    });
    if (!context.accept(comma)) break;
    if (close == right_paren && context.at(close)) throw Rejection(context.here(), "expected expression").hard();
  }
  context.expect(close);
  return items;
}

const Expression* parse_conditional_tail(Context& context, const Expression* condition) {
  const Token* question_mark = context.token;
  if (!context.accept(question)) return condition;
  const Nested nested(context);
  const Expression* if_true = nullptr;
  if (!context.at(colon)) {
    const Override angles(context.in_template_arguments, false);
    if_true = parse_expression(context);
  }
  context.expect(colon);
  return check_conditional(context, condition, if_true, parse_assignment(context), question_mark->location);
}

}  // namespace

const Expression* parse_expression(Context& context) {
  const Expression* left = parse_assignment(context);
  while (context.at(comma)) {
    const Token* where = context.token++;
    left = check_binary(context, comma, left, parse_assignment(context), where);
  }
  return left;
}

const Expression* parse_assignment(Context& context) {
  const Expression* left = parse_binary(context, kLogicalOr);
  const Token* op = context.token;
  if (op->is(question)) return parse_conditional_tail(context, left);
  if (!op->is(equal) && without_assignment(op->kind) == end_of_file) return left;
  const Nested nested(context);
  ++context.token;
  return check_binary(context, op->kind, left, parse_initializer_clause(context), op);
}

const Expression* parse_conditional(Context& context) {
  return parse_conditional_tail(context, parse_binary(context, kLogicalOr));
}

const Expression* parse_operand_of_logical_and(Context& context) { return parse_binary(context, kBitOr); }

const Expression* parse_cast_expression(Context& context) {
  if (!at_parenthesized_type(context)) return parse_unary_expression(context);
  const Nested nested(context);
  const Token* open = context.token++;
  const Type* type = nullptr;
  {
    const Override angles(context.in_template_arguments, false);
    type = parse_type_id(context);
  }
  if (type->is_function() && context.at(right_paren)) {  // (T()) makes a T
    context.token = open;
    return parse_unary_expression(context);
  }
  context.expect(right_paren);
  if (context.at(left_brace))
    return parse_postfix(context, list_initialize(context, type, *parse_braced_list(context), /*is_direct=*/true));
  return check_cast(context, left_paren, type, parse_cast_expression(context), open->location);
}

const Expression* parse_unary_expression(Context& context) {
  const Token* op = context.token;
  const TokenKind kind = op->is(colon_colon) && op[1].is_any_of(kw_new, kw_delete) ? op[1].kind : op->kind;
  const bool is_prefix = is_prefix_operator(op->kind);
  if (!is_prefix && !op->is_any_of(kw_sizeof, kw_alignof, kw_noexcept) && kind != kw_new && kind != kw_delete) {
    if (op->is(amp_amp)) reject_unsupported(op->location, "taking the address of a label is");
    return parse_postfix(context, parse_primary(context));
  }
  const Nested nested(context);
  if (!is_prefix)
    return kind == kw_new ? parse_new(context) : kind == kw_delete ? parse_delete(context) : parse_type_query(context);
  ++context.token;
  if (const Expression* pointer = op->is(amp) ? parse_field_address(context) : nullptr) return pointer;
  return check_unary(context, kind, parse_cast_expression(context), op);
}

const Expression* parse_initializer_clause(Context& context) {
  return context.at(left_brace) ? parse_braced_list(context) : parse_assignment(context);
}

const Expression* parse_braced_list(Context& context) {
  const SourceLocation where = context.here();
  return make_braced_list(context, parse_list(context, right_brace), where);
}

Expressions parse_arguments(Context& context) { return context.arena.copy(parse_list(context, right_paren)); }

const Expression* parse_parenthesized(Context& context) {
  const Nested nested(context);
  const Override angles(context.in_template_arguments, false);
  if (!context.at(left_paren)) context.expect(left_paren);
  const Expression* inner = nullptr;
  if (const Token* dots = context.token[1].is(left_brace) ? nullptr : fold_ellipsis(context)) {
    inner = parse_fold(context, dots);
  } else {
    ++context.token;
    inner = context.at(left_brace) ? parse_statement_expression(context) : parse_expression(context);
    context.expect(right_paren);
  }
  return parenthesize(context, inner);
}

int64_t constant_integer(Context& context, const Expression* expression, std::string_view what) {
  expression = to_integer(context, expression, what);
  if (expression->is(ExpressionKind::Integer)) return static_cast<int64_t>(expression->integer);
  NotConstant why;
  if (const std::optional<int64_t> value = evaluate_integer(context.unit, *expression, &why)) return *value;
  throw Rejection(expression->location, "{} is not a constant expression", what).note(why.location, "{}", why.reason);
}

int64_t parse_constant_integer(Context& context, std::string_view what) {
  return constant_integer(context, parse_conditional(context), what);
}

bool constant_condition(Context& context, const Expression* expression, std::string_view what) {
  return constant_integer(context, to_condition(context, expression), what) != 0;
}

}  // namespace wavecc::sema
