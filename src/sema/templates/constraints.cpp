// Whether concepts and requires-clauses are satisfied.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/binder.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// The argument of a concept's parameter may be invalid. That only fails the atomic constraints which use the parameter
// ([temp.constr.atomic]), and until then it is ArgumentKind::None.
bool names_invalid_argument(const Scope& scope, const Token* first, const Token* end) {
  return std::ranges::any_of(scope.bound, [&](const Alias* parameter) {
    return parameter && parameter->value.kind == ArgumentKind::None && std::any_of(first, end, [&](const Token& token) {
             return token.is(identifier) && token.text() == parameter->name &&
                    !(&token)[-1].is_any_of(dot, arrow, colon_colon);
           });
  });
}

// The arguments in the angle brackets at `open`, one by one. An invalid one is left empty.
void parse_arguments_singly(Context& context, const Token* open, std::vector<WrittenArgument>& written) {
  const Override angles(context.in_template_arguments, true);
  for (const Token* end = open; end->is_any_of(less, comma) && !end[1].is(greater);) {
    context.token = end + 1;
    context.peeked = nullptr;
    end = end_of_element(context, context.token, ListKind::TemplateArguments);
    auto parse = [&] { written.push_back(parse_template_argument(context)); };
    if (names_invalid_argument(*context.scope, context.token, end) ||
        substitution_failure([&] { parse_list_element(context, ListKind::TemplateArguments, parse); }))
      written.emplace_back();
  }
}

// An argument for each parameter, be it an invalid one; nothing if there are too few or too many.
std::optional<TemplateArguments> map_parameters(Context& context, const Template& pattern, WrittenArguments written) {
  const auto is_invalid = [](const WrittenArgument& each) {
    return !each.expression && each.value.kind == ArgumentKind::None;
  };
  Binder binder(context, pattern);
  while (!binder.is_done()) {
    const bool is_pack = binder.parameter().is_pack;
    if (written.empty() && !is_pack && !binder.has_default()) return std::nullopt;
    const WrittenArguments own = written.first(is_pack || written.empty() ? written.size() : 1);
    written = written.subspan(own.size());
    bool is_bound = false;
    substitution_failure([&] {
      is_bound = std::ranges::none_of(own, is_invalid) && (is_pack       ? binder.bind_pack(own)
                                                           : own.empty() ? binder.bind_default()
                                                                         : binder.bind(own[0]));
    });
    const TemplateArgument invalid;
    if (!is_bound) binder.bind_converted({&invalid, 1});
  }
  if (!written.empty()) return std::nullopt;
  return context.arena.copy(binder.arguments());
}

bool satisfies_operands(Context& context, const Token* token, bool is_clause);

bool satisfies_definition(Context& context, Template& pattern, TemplateArguments arguments, SourceLocation where) {
  const TemplateSource& source = *pattern.source;
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (is_new || std::exchange(known.is_premature, false)) {
    const Instantiating instantiating(context, where);
    const Detour detour(context, nullptr,
                        bind_parameters(context, source.header(), source.declarations[0].scope, known.arguments));
    const uint32_t premature_before = context.premature_uses;
    known.declaration = satisfies_operands(context, source.item().declarator, /*is_clause=*/false) ? &pattern : nullptr;
    known.is_premature = context.premature_uses != premature_before;
  }
  return known.declaration != nullptr;
}

// The concept whose name is at `first`, applied to `written` and then to any arguments that follow the name.
bool satisfies_application(Context& context, Template& pattern, const Token* first,
                           std::vector<WrittenArgument> written) {
  const Token* name = skim::skip_qualifier(first);
  if (name[1].is(less)) {
    auto parse_all = [&] {
      context.token = name + 1;
      for (const WrittenArgument& each : parse_template_arguments(context)) written.push_back(each);
    };
    const Token* end = skim::skip_angles(name + 1);
    if ((end && names_invalid_argument(*context.scope, name + 1, end)) || substitution_failure(parse_all))
      parse_arguments_singly(context, name + 1, written);
  }
  const std::optional<TemplateArguments> arguments = map_parameters(context, pattern, written);
  if (!arguments) throw Rejection(name->location, "wrong number of arguments for concept '{}'", pattern.name);
  return satisfies_definition(context, pattern, *arguments, name->location);
}

// `Concept` or `Concept<more>` at the cursor, applied to a type.
bool satisfies_type_constraint(Context& context, const TemplateArgument& type) {
  const Token* first = context.token;
  if (Template* pattern = find_concept(context, first, context.scope))
    return satisfies_application(context, *pattern, first, {{.value = type, .location = first->location}});
  const Name name = parse_name(context);
  throw Rejection(name.range(), "'{}' is not a concept", name.last->text()).hard();
}

// A fold or a conditional expression is one atomic constraint, whatever && and || stand in it ([temp.constr.normal]).
bool holds_one_atom(const Token* open) {
  for (const Token* token = open + 1; token != open->closer(); token = skim::skip_one(token)) {
    const bool ends_list = token - 1 == open || token + 1 == open->closer();
    if (token->is(question) || (token->is(ellipsis) && (ends_list || token[-1].kind == token[1].kind))) return true;
  }
  return false;
}

bool satisfies_operand(Context& context, const Token* first, const Token* end) {
  context.token = first;
  const Nested nested(context);
  if (is_nested_constraint(first, end)) return satisfies_operands(context, first + 1, /*is_clause=*/false);
  Template* applied = find_applied_concept(context, first, end);
  if (!applied && names_invalid_argument(*context.scope, first, end)) return false;
  const Override testing(context.tests_validity, true);
  bool holds = false;
  substitution_failure([&] {
    if (applied) {
      holds = satisfies_application(context, *applied, first, {});
      return;
    }
    holds = constant_condition(context, parse_operand_of_logical_and(context), "constraint");
    if (context.token != end) throw Rejection(context.here(), "cannot tell where this constraint ends").hard();
  });
  return holds;
}

// Operands that do not matter are not substituted into.
bool satisfies_operands(Context& context, const Token* token, bool is_clause) {
  bool conjunction = true;
  while (true) {
    const Token* end = end_of_constraint(token, is_clause);
    conjunction = conjunction && satisfies_operand(context, token, end);
    if (end->is(pipe_pipe) ? std::exchange(conjunction, true) : !end->is(amp_amp)) return conjunction;
    token = end + 1;
  }
}

bool satisfies_clause(Context& context, const Token* clause, Scope* scope) {
  const Detour detour(context, clause, scope);
  return satisfies_operands(context, clause, /*is_clause=*/true);
}

bool meets_requirement(Context& context) {
  if (context.accept(kw_requires)) return satisfies_operands(context, context.token, /*is_clause=*/false);
  if (context.at(kw_typename) && at_type_id(context)) return parse_type_id(context) != nullptr;
  if (!context.accept(left_brace)) return resolved(context, parse_expression(context)) != nullptr;
  Expression* operand = copy_of(context, *resolved(context, parse_expression(context)));
  operand->is_parenthesized = true;
  context.expect(right_brace);
  if (context.accept(kw_noexcept) && !is_noexcept(context, *operand)) return false;
  return !context.accept(arrow) ||
         satisfies_type_constraint(context, TemplateArgument::of_type(declared_type_of(context, *operand)));
}

}  // namespace

const Token* end_of_constraint(const Token* token, bool is_clause) {
  if (token->is(kw_requires)) return skim::skip_one(token[1].is(left_paren) ? skim::skip_one(token + 1) : token + 1);
  if (is_clause && !token->is_any_of(identifier, colon_colon)) return skim::skip_one(token);
  if (is_clause) {
    token = skim::skip_qualifier(token);
    if (token->is(identifier) && token[1].is(left_paren) && is_type_trait(token->text()))
      return skim::skip_one(token + 1);
    token += token->is(kw_template) ? 2 : 1;
    const Token* after = token->is(less) ? skim::skip_angles(token) : token;
    return after ? after : token;
  }
  while (!skim::is_barrier(token) && !token->is_any_of(amp_amp, pipe_pipe)) {
    token = token->is(less) && token[-1].is(identifier) && skim::skip_angles(token) ? skim::skip_angles(token)
                                                                                    : skim::skip_one(token);
  }
  return token;
}

Template* find_concept(Context& context, const Token* first, Scope* scope) {
  auto* pattern = lookup_through_namespaces(context, first, scope).as<Template>();
  return pattern && pattern->source->kind == TemplateKind::Concept ? pattern : nullptr;
}

Template* find_applied_concept(Context& context, const Token* first, const Token* end) {
  if (!first->is_any_of(identifier, colon_colon)) return nullptr;
  const Token* name = skim::skip_qualifier(first);
  const bool is_template_id = name->is(identifier) && name[1].is(less) && skim::skip_angles(name + 1) == end;
  return is_template_id ? find_concept(context, first, context.scope) : nullptr;
}

bool is_nested_constraint(const Token* first, const Token* end) {
  return first->is(left_paren) && first->closer() + 1 == end && !holds_one_atom(first);
}

// In `Concept auto* value` it is the type that was deduced for `auto` ([temp.param]).
std::vector<TemplateArgument> constrained_types(Context& context, const skim::TemplateParameter& parameter,
                                                const TemplateArgument& argument) {
  std::vector<TemplateArgument> types = flatten({&argument, 1});
  if (parameter.kind != skim::TemplateParameter::Kind::Value) return types;
  for (TemplateArgument& each : types) {
    const Type* type = each.type;
    const Token* token = end_of_constraint(parameter.constraint, /*is_clause=*/true);
    bool is_const = parameter.begin->is(kw_const);
    for (; token->is_any_of(kw_auto, kw_const, star, amp) && type; ++token) {
      is_const |= token->is(kw_const);
      if (token->is_any_of(star, amp) && type->element) type = type->element;
    }
    if (type && is_const) type = context.types.qualified(type->unqualified, type->qualifiers & ~kConst);
    each = type ? TemplateArgument::of_type(type) : TemplateArgument();
  }
  return types;
}

const Item* with_type_constraints(Context& context, const Item* item, Scope* scope) {
  if (item->headers.empty() || context.preprocessor.standard() < 20) return item;
  const std::span<skim::TemplateParameter> parameters = context.arena.copy(item->headers.back().parameters);
  for (skim::TemplateParameter& parameter : parameters) {
    const Token* first = parameter.begin->is(kw_const) ? parameter.begin + 1 : parameter.begin;
    if (parameter.kind != skim::TemplateParameter::Kind::Value || !first->is_any_of(identifier, colon_colon)) continue;
    if (!skim::skip_qualifier(first)->is(identifier) || !find_concept(context, first, scope)) continue;
    parameter.constraint = first;
    if (!end_of_constraint(first, /*is_clause=*/true)->is_any_of(kw_auto, kw_decltype))
      parameter.kind = skim::TemplateParameter::Kind::Type;
  }
  Item* changed = context.arena.make<Item>(*item);
  const std::span<skim::TemplateHeader> headers = context.arena.copy(item->headers);
  headers.back().parameters = parameters;
  changed->headers = headers;
  return changed;
}

bool is_constrained(const skim::TemplateHeader& header) {
  return header.constraint ||
         std::ranges::any_of(header.parameters, [](auto& each) { return each.constraint != nullptr; });
}

bool satisfies_header(Context& context, const skim::TemplateHeader& header, Scope* scope) {
  for (size_t index = 0; index < header.parameters.size(); ++index) {
    if (!header.parameters[index].constraint) continue;
    for (const TemplateArgument& type :
         constrained_types(context, header.parameters[index], scope->bound[index]->value)) {
      const Detour detour(context, header.parameters[index].constraint, scope);
      if (!satisfies_type_constraint(context, type)) return false;
    }
  }
  return !header.constraint || satisfies_clause(context, header.constraint, scope);
}

bool is_satisfied(Context& context, const Function& function) {
  const FunctionSource& source = *function.source;
  return !source.constraint || satisfies_clause(context, source.constraint, source.declarations[0].scope);
}

bool satisfies_concept(Context& context, Template& pattern, WrittenArguments written, SourceLocation where) {
  return satisfies_definition(context, pattern, complete_arguments(context, pattern, written, where), where);
}

const Expression* parse_requires_expression(Context& context) {
  const Token* keyword = context.expect(kw_requires);
  const Token* body = context.at(left_paren) ? skim::skip_one(context.token) : context.token;
  if (!body->is(left_brace)) throw Rejection(body->location, "expected '{{'").hard();
  const Override unevaluated(context.is_unevaluated, true);
  const Override testing(context.tests_validity, true);
  const Override angles(context.in_template_arguments, false);
  const Override scope(context.scope, context.scope);
  bool holds = true;
  const bool has_failed = substitution_failure([&] {
                            if (context.at(left_paren))
                              context.scope = parse_lambda_declarator(context).parameter_scope;
                            for (const Token* token = body + 1; holds && token < body->closer(); ++token) {
                              context.token = token;
                              holds = meets_requirement(context);
                              while (!skim::is_barrier(token)) token = skim::skip_one(token);
                            }
                          }).has_value();
  context.token = body->closer() + 1;
  return make_bool(context, holds && !has_failed, keyword->location);
}

}  // namespace wavecc::sema
