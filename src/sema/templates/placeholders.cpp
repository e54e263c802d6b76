// Types that are deduced from an initializer: `auto`, `decltype(auto)` and a class template's bare name.
#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/binder.h"
#include "sema/templates/deduction.h"
#include "sema/templates/signatures.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

namespace {

const Type* replace_auto(TypeTable& types, const Type* type, const Type* replacement) {
  if (type->is(TypeKind::Auto)) return types.qualified(replacement, type->qualifiers);
  const Type* element = replace_auto(types, type->element, replacement);
  if (type->is(TypeKind::LvalueReference)) return types.lvalue_reference_to(element);
  if (type->is(TypeKind::RvalueReference)) return types.rvalue_reference_to(element);
  Type shape = *type;
  shape.element = element;
  return types.intern(shape);
}

const Type* deduce_from_list(Context& context, const Type* declared, const Expression& list) {
  Declaration* pattern = lookup_standard(context, "initializer_list", list.location);
  if (!pattern || !pattern->as<Template>()) {
    throw Rejection(list.location,
                    "cannot deduce type of initializer list because std::initializer_list was not found");
  }
  const Type* element = nullptr;
  for (const Expression* item : list.operands) {
    const Type* type = context.types.decayed(resolved(context, item)->type);
    if (element && type != element) {
      throw Rejection(item->location, "deduced conflicting types ('{}' vs '{}') for initializer list element type",
                      to_string(element), to_string(type));
    }
    element = type;
  }
  if (!element) throw Rejection(list.location, "cannot deduce a type from an empty initializer list");
  const TemplateArgument argument = TemplateArgument::of_type(element);
  return replace_auto(context.types, declared, specialize_class(context, *pattern->as<Template>(), {&argument, 1}));
}

void add_guide(Context& context, Template& guided, const Item& item, Scope* scope, std::vector<Declaration*>& guides) {
  Template* guide = make_template(context, TemplateKind::Guide, {&item, scope}, *enclosing_namespace(scope));
  guide->source->guided = &guided;
  parse_signature(context, *guide);
  guides.push_back(guide);
}

// The item with one header: the class's parameters, then its own.
const Item& with_parameters(Context& context, const Item& item, std::span<const skim::TemplateParameter> outer) {
  SmallVector<skim::TemplateParameter, 4> all(outer);
  if (!item.headers.empty()) all.append(item.headers.back().parameters);
  Item* joined = context.arena.make<Item>(item);
  const Token* clause = item.headers.empty() ? nullptr : item.headers.back().constraint;
  joined->headers = {context.arena.make<skim::TemplateHeader>(skim::TemplateHeader{context.arena.copy(all), clause}),
                     1};
  return *joined;
}

// As the definition names them, with the defaults of any declaration that names them alike.
std::vector<skim::TemplateParameter> class_parameters(const TemplateSource& source) {
  const std::span<const skim::TemplateParameter> written = source.definition->item->headers.back().parameters;
  std::vector<skim::TemplateParameter> parameters(written.begin(), written.end());
  for (const Placed& declaration : source.declarations) {
    const std::span<const skim::TemplateParameter> others = declaration.item->headers.back().parameters;
    for (size_t index = 0; index < parameters.size(); ++index) {
      if (!parameters[index].default_argument) parameters[index].default_argument = others[index].default_argument;
      if (others[index].name && others[index].name != parameters[index].name) break;
    }
  }
  return parameters;
}

Alias::Member kind_of_member(const Item& item) {
  const bool is_type = item.kind == ItemKind::Class || item.kind == ItemKind::Enumeration ||
                       item.kind == ItemKind::Alias ||
                       (item.kind == ItemKind::UsingDeclaration && item.declarator[-1].is(TokenKind::kw_typename));
  if (is_type) return item.headers.empty() ? Alias::Member::Type : Alias::Member::TypeTemplate;
  return item.headers.empty() && !item.is_function ? Alias::Member::Value : Alias::Member::ValueTemplate;
}

const std::vector<Declaration*>& guides_of(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  if (source.guides) return *source.guides;
  std::vector<Declaration*> guides;
  find_template_definition(context, pattern);
  if (const std::optional<Placed>& definition = source.definition) {
    generic_scope(context, pattern);
    Scope* inside = enter_guide(context, pattern, source.generic_arguments);
    for (const Item& item : context.skimmer.skim_class(*definition->item)) {
      if (item.kind != ItemKind::Declarator || item.name != context.names.constructor) continue;
      const Item& constructor = *with_template_parameters(context, &item, inside);
      add_guide(context, pattern, with_parameters(context, constructor, class_parameters(source)), inside, guides);
    }
  }
  for (const Placed& placed : items_elsewhere(context, source.identifier)) {
    if (placed.item->kind != ItemKind::DeductionGuide || placed.scope != source.home) continue;
    const Item& guide = *with_template_parameters(context, placed.item, placed.scope);
    add_guide(context, pattern, with_parameters(context, guide, {}), placed.scope, guides);
  }
  return *(source.guides = guides);
}

// [over.match.class.deduct]: as if the aggregate had a constructor that takes its bases and fields in order. Braces may
// not be left out here.
const Type* deduce_aggregate(Context& context, Template& pattern, Expressions arguments, SourceLocation where) {
  const TemplateSource& source = *pattern.source;
  const Item& definition = *source.definition->item;
  Scope* inside = enter_guide(context, pattern, source.generic_arguments);
  ArgumentList elements;
  auto add = [&](const Token* first, const auto& parse) {
    elements.push_back(parse_pattern_at(context, first, inside, parse).value);
  };
  for (const Token* token = definition.bases; token && token < definition.body;) {
    for (++token; token->is_any_of(TokenKind::kw_public, TokenKind::kw_virtual);) ++token;
    add(token, [&] {
      const Name base = parse_name(context);
      TemplateArgument element = TemplateArgument::of_type(base.type ? base.type : base.dependent);
      if (!element.type) throw Rejection(base.range(), "expected class name");
      element.is_expansion = context.accept(TokenKind::ellipsis);
      token = context.token;
      return element;
    });
  }
  for (const Item& item : context.skimmer.skim_class(definition)) {
    if (item.kind != ItemKind::Declarator || item.is_function || !item.name ||
        item.has(skim::kStatic | skim::kTypedef | skim::kFriend))
      continue;
    add(item.begin, [&] { return TemplateArgument::of_type(parse_item(context, item).type); });
  }
  Deduction deduction(context, source.parameters());
  for (size_t index = 0; index < std::min(elements.size(), arguments.size()); ++index) {
    const Type* type = elements[index].type;
    const Expressions rest = arguments.subspan(index);
    auto match = [&](size_t offset) {
      const Expression& value =
          *(rest[offset]->is(ExpressionKind::Designated) ? rest[offset]->operands[0] : rest[offset]);
      if (!type->is_array()) return deduction.match_call_argument(type, value);
      return deduction.match_call_argument(context.types.lvalue_reference_to(context.types.qualified(type, kConst)),
                                           value);
    };
    if (!(elements[index].is_expansion ? deduction.match_expansion(rest.size(), match) : match(0))) return nullptr;
  }
  Binder binder(context, pattern);
  while (!binder.is_done()) {
    if (!binder.bind_deduced(deduction[binder.index()])) return nullptr;
  }
  const Type* type =
      specialize_type(context, TemplateArgument::of_template(&pattern), as_written(binder.arguments(), where), where);
  return is_aggregate(context, type) ? type : nullptr;
}

}  // namespace

bool contains_auto(const Type* type) {
  while (type->element && type->kind < TypeKind::Parameter) type = type->element;
  return type->is(TypeKind::Auto) || type->is(TypeKind::DecltypeAuto);
}

const Type* deduce_auto(Context& context, const Type* declared, const Expression& initializer) {
  const Type* innermost = declared;
  while (innermost->element) innermost = innermost->element;
  if (initializer.is(ExpressionKind::BracedList) && innermost->is(TypeKind::Auto))
    return deduce_from_list(context, declared, initializer);
  const Expression& value = *resolved(context, &initializer);
  if (declared->is(TypeKind::DecltypeAuto)) return declared_type_of(context, value);
  const skim::TemplateParameter parameter;
  Deduction deduction(context, {&parameter, 1});
  if (!innermost->is(TypeKind::Auto) ||
      !deduction.match_call_argument(
          replace_auto(context.types, declared, context.types.intern({.kind = TypeKind::Parameter})), value) ||
      (deduction[0].type->is_void() && declared->is_reference())) {
    throw Rejection(value.location, "type '{}' has incompatible initializer of type '{}'", to_string(declared),
                    to_string(value.type));
  }
  return replace_auto(context.types, declared, deduction[0].type);
}

const Type* deduce_class(Context& context, Template& pattern, const Initializer& initializer) {
  Expressions arguments = initializer.arguments;
  const Expressions whole = arguments;
  const bool is_list = initializer.form != Initializer::Form::Parenthesized && !arguments.empty() &&
                       arguments[0]->is(ExpressionKind::BracedList);
  if (is_list) arguments = arguments[0]->operands;
  const Class* copied = arguments.size() == 1 ? arguments[0]->type->record : nullptr;
  if (copied && copied->primary == &pattern) return copied->type;

  const std::vector<Declaration*>& guides = guides_of(context, pattern);
  Candidates by_list(context, initializer.location);
  for (Declaration* guide : guides) {
    const std::span<const Type* const> parameters = guide->as<Template>()->pattern->parameters;
    if (is_list && !parameters.empty() && initializer_list_element(context, parameters[0]->without_reference()))
      by_list.add(*guide, {.arguments = whole});
  }
  if (const Candidate* best = by_list.best()) return best->function->result_type();
  Candidates candidates(context, initializer.location);
  candidates.add_all(guides, {.arguments = arguments});
  if (const Candidate* best = candidates.best()) return best->function->result_type();
  if (arguments.empty())
    return specialize_class(context, pattern, complete_arguments(context, pattern, {}, initializer.location));
  constexpr int kDeducesAggregates = 20;
  if (guides.empty() && pattern.source->definition && context.preprocessor.standard() >= kDeducesAggregates) {
    if (const Type* type = deduce_aggregate(context, pattern, arguments, initializer.location)) return type;
  }
  throw candidates.with_notes(
      Rejection(initializer.location,
                "no viable constructor or deduction guide for deduction of template arguments of '{}'", pattern.name));
}

// A typedef is read where it stands, so that a constructor can deduce through it ([over.match.class.deduct]).
Scope* enter_guide(Context& context, Template& guided, TemplateArguments arguments) {
  const Placed& definition = *guided.source->definition;
  arguments = context.types.keep(arguments.first(guided.source->parameters().size()));
  const TemplateArgument self = TemplateArgument::of_type(specialize_class(context, guided, arguments));
  Scope* parameters = bind_parameters(context, definition.item->headers.back(), definition.scope, arguments);
  parameters->is_dependent = self.is_dependent();
  Scope* scope = make_scope(context, ScopeKind::Parameters, parameters);
  declare(context, *scope, definition.item->name, nullptr,
          make_alias(context, definition.item->name, guided.location, self));
  for (const Item& item : context.skimmer.skim_class(*definition.item)) {
    const bool is_named =
        item.name && item.name_token->is(TokenKind::identifier) && item.name != context.names.constructor;
    if (!is_named || item.has(skim::kFriend) || scope->find(item.name)) continue;
    if (item.has(skim::kTypedef) ? item.kind == ItemKind::Declarator
                                 : item.kind == ItemKind::Alias && item.headers.empty()) {
      index_item(context, *scope, item);
      continue;
    }
    Alias* member = make_alias(context, item.name, item.name_token->location, self);
    member->member = kind_of_member(item);
    declare(context, *scope, item.name, nullptr, member);
  }
  return scope;
}

}  // namespace wavecc::sema
