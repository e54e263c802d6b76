// Terms that stay tokens, and the parameters of functions and templates that terms name.
#include <algorithm>

#include "sema/expressions/expressions.h"
#include "sema/templates/substitution.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// The template parameter, function parameter or deduction guide's typedef that a name means.
Declaration* find_parameter(Context& context, const Token* name) {
  if (!name->is(identifier) || name[-1].is_any_of(dot, arrow, colon_colon, kw_template)) return nullptr;
  for (const Scope* scope = context.scope; scope->kind != ScopeKind::Namespace; scope = scope->parent) {
    Entry* entry = scope->find(name->identifier);
    if (!entry) continue;
    if (scope->kind != ScopeKind::TemplateParameters && scope->kind != ScopeKind::Parameters) return nullptr;
    resolve(context, *entry);
    return entry->declarations.empty() ? nullptr : entry->declarations[0];
  }
  return nullptr;
}

// A pack is taken whole if the tokens may expand it themselves.
enum class Packs : uint8_t { Whole, ByElement };

TemplateArgument meaning_of(Context& context, const Declaration& parameter, const Token* where, Packs packs) {
  const auto* alias = parameter.as<Alias>();
  if (alias && (alias->value.kind != ArgumentKind::Pack || packs == Packs::Whole)) return alias->value;
  if (alias) return each_element_of(context, alias->value.elements, holds_types(*alias));
  const TemplateArgument use = parameter_term(context, parameter, where);
  if (!parameter.as<Binding>() || packs == Packs::ByElement) return use;
  ArgumentList elements;
  expand_parsed(context, use, elements);
  return {.kind = ArgumentKind::Pack, .elements = context.types.keep(elements)};
}

Variable* stand_in_for(Context& context, const Term& parameter) {
  return check_term(context, parameter, Evaluation::Unevaluated)->variable;
}

// A declaration like `original` that means `value`.
Declaration* redeclare(Context& context, const Declaration& original, const TemplateArgument& value) {
  const Identifier* name = context.names.intern(original.name);
  if (const auto* alias = original.as<Alias>()) {
    std::vector<WrittenArgument> written;
    Substitution checking(context, {}, context.token, context.scope);
    const bool is_pack = value.kind == ArgumentKind::Pack;
    if (!checking.append_written(is_pack ? value.elements : TemplateArguments(&value, 1), written))
      throw checking.failure.worded();
    const TemplateArguments settled = context.types.keep(settle_arguments(context, written));
    Alias* copy = make_alias(context, name, original.location,
                             is_pack ? TemplateArgument{.kind = ArgumentKind::Pack, .elements = settled} : settled[0]);
    copy->is_pack_of_types = alias->is_pack_of_types;
    copy->member = alias->member;
    return copy;
  }
  if (value.term) return stand_in_for(context, *value.term);
  auto* pack = context.make_declaration<Binding>(name, original.location, context.scope->owner);
  for (const TemplateArgument& element : value.elements) pack->pack.push_back(stand_in_for(context, *element.term));
  return pack;
}

}  // namespace

Scope* scope_for_terms(Context& context) {
  Scope*& settled = context.scope->for_terms;
  if (!settled || settled->this_type != context.scope->this_type) {
    settled = make_scope(context, ScopeKind::Parameters, context.scope);
    settled->is_dependent = false;
    settled->is_instantiation = true;
  }
  return settled;
}

TemplateArgument parameter_term(Context& context, const Declaration& parameter, const Token* where) {
  auto term_for = [&](const Declaration& declaration, const Type* type) {
    const TemplateArgument operand = TemplateArgument::of_type(type);
    return TemplateArgument::of_term(keep_term(context.arena, context.types,
                                               {.kind = TermKind::Parameter,
                                                .index = declaration.discriminator,
                                                .operands = {&operand, 1},
                                                .token = where,
                                                .first = where,
                                                .end = where + 1,
                                                .scope = scope_for_terms(context)}));
  };
  if (const auto* variable = parameter.as<Variable>()) return term_for(*variable, variable->type);
  const Binding& pack = *parameter.as<Binding>();
  if (pack.declared_type) return term_for(pack, pack.declared_type);
  std::vector<TemplateArgument> elements;
  elements.reserve(pack.pack.size());
  for (const Variable* element : pack.pack) elements.push_back(term_for(*element, element->type));
  return each_element_of(context, elements, /*are_types=*/false);
}

const Term* make_unparsed(Context& context, const Token* first, const Token* end) {
  const bool has_ellipsis = std::any_of(first, end, [](const Token& token) { return token.is(ellipsis); });
  const Packs packs = has_ellipsis ? Packs::Whole : Packs::ByElement;
  SmallVector<Declaration*, 4> parameters;
  ArgumentList meanings;
  for (const Token* token = first; token < end; ++token) {
    Declaration* parameter = find_parameter(context, token);
    if (!parameter || parameters.contains(parameter)) continue;
    parameters.push_back(parameter);
    meanings.push_back(meaning_of(context, *parameter, token, packs));
  }
  return keep_term(context.arena, context.types,
                   {.kind = TermKind::Unparsed,
                    .operands = meanings,
                    .declarations = context.arena.copy(parameters),
                    .token = first,
                    .first = first,
                    .end = end,
                    .scope = scope_for_terms(context)});
}

const Expression* parse_unparsed(Context& context, const Term& term) {
  const Override position(context.token, term.first);
  const Override inside(context.scope, make_scope(context, ScopeKind::TemplateParameters, term.scope));
  for (size_t index = 0; index < term.declarations.size(); ++index) {
    const Declaration& original = *term.declarations[index];
    declare(context, *context.scope, context.names.intern(original.name), nullptr,
            redeclare(context, original, term.operands[index]));
  }
  const bool is_primary = term.first->is_any_of(left_bracket, kw_requires) && term.end[-1].is(right_brace);
  const Expression* parsed = is_primary ? parse_primary(context) : parse_cast_expression(context);
  if (context.token != term.end) reject_unsupported(term.location(), "this expression in a template's signature is");
  return parsed;
}

}  // namespace wavecc::sema
