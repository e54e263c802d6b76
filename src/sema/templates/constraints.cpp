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

Template* concept_named_by(const Name& name) {
  auto* pattern = name.single() ? name.single()->as<Template>() : nullptr;
  return pattern && pattern->source->kind == TemplateKind::Concept ? pattern : nullptr;
}

// `Concept` or `Concept<more>` at the cursor, applied to a type.
bool satisfies_type_constraint(Context& context, const TemplateArgument& type) {
  const Name name = parse_name(context);
  Template* pattern = concept_named_by(name);
  if (!pattern) throw Rejection(name.range(), "'{}' is not a concept", name.identifier->text()).hard();
  std::vector<WrittenArgument> written{{.value = type, .location = name.location()}};
  if (name.arguments) written.insert(written.end(), name.arguments->begin(), name.arguments->end());
  return satisfies_concept(context, *pattern, written, name.location());
}

bool satisfies_operands(Context& context, const Token* token, bool is_clause);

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
  if (first->is(left_paren) && first->closer() + 1 == end && !holds_one_atom(first))
    return satisfies_operands(context, first + 1, false);
  bool holds = false;
  substitution_failure([&] {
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

bool meets_requirement(Context& context) {
  if (context.accept(kw_requires)) return satisfies_operands(context, context.token, false);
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

const Item* with_type_constraints(Context& context, const Item* item, Scope* scope) {
  if (item->headers.empty() || context.preprocessor.standard() < 20) return item;
  const std::span<skim::TemplateParameter> parameters = context.arena.copy(item->headers.back().parameters);
  for (skim::TemplateParameter& parameter : parameters) {
    if (parameter.kind != skim::TemplateParameter::Kind::Value || !parameter.begin->is_any_of(identifier, colon_colon))
      continue;
    const Token* last = skim::skip_qualifier(parameter.begin);
    if (!last->is(identifier) || last[1].is(kw_auto) || !find_concept(context, parameter.begin, scope)) continue;
    parameter.kind = skim::TemplateParameter::Kind::Type;
    parameter.constraint = parameter.begin;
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
    for (const TemplateArgument& type : flatten({&scope->bound[index]->value, 1})) {
      const Detour detour(context, header.parameters[index].constraint, scope);
      if (!satisfies_type_constraint(context, type)) return false;
    }
  }
  return !header.constraint || satisfies_clause(context, header.constraint, scope);
}

bool satisfies_clause(Context& context, const Token* clause, Scope* scope) {
  const Detour detour(context, clause, scope);
  return satisfies_operands(context, clause, true);
}

bool satisfies_concept(Context& context, Template& pattern, WrittenArguments written, SourceLocation where) {
  const TemplateSource& source = *pattern.source;
  const TemplateArguments arguments = complete_arguments(context, pattern, written, where);
  bool is_new = false;
  Specialized& known = find_specialization(context, pattern, arguments, is_new);
  if (is_new) {
    const Instantiating instantiating(context, where);
    const Detour detour(context, nullptr,
                        bind_parameters(context, source.header(), source.declarations[0].scope, arguments));
    if (satisfies_operands(context, source.item().declarator, false)) known.declaration = &pattern;
  }
  return known.declaration != nullptr;
}

const Expression* parse_requires_expression(Context& context) {
  const Token* keyword = context.expect(kw_requires);
  const Token* body = context.at(left_paren) ? skim::skip_one(context.token) : context.token;
  if (!body->is(left_brace)) throw Rejection(body->location, "expected '{{'").hard();
  const Override unevaluated(context.is_unevaluated, true);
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
