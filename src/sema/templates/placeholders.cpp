// Types that are deduced from an initializer: `auto`, `decltype(auto)` and a class template's bare name.
#include "sema/classes/classes.h"
#include "sema/expressions/build.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/deduction.h"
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
  if (attempt([&] { parse_pattern(context, *guide); })) guides.push_back(guide);
}

// The item with one header: the class's parameters, then its own.
const Item& with_parameters(Context& context, const Item& item, std::span<const skim::TemplateParameter> outer) {
  SmallVector<skim::TemplateParameter, 4> all(outer);
  if (!item.headers.empty()) all.append(item.headers.back().parameters);
  Item* joined = context.arena.make<Item>(item);
  joined->headers = {context.arena.make<skim::TemplateHeader>(skim::TemplateHeader{context.arena.copy(all)}), 1};
  return *joined;
}

const std::vector<Declaration*>& guides_of(Context& context, Template& pattern) {
  TemplateSource& source = *pattern.source;
  if (source.guides) return *source.guides;
  std::vector<Declaration*> guides;
  if (const std::optional<Placed>& definition = source.definition) {
    for (const Item& item : context.skimmer.skim_class(*definition->item)) {
      if (item.kind != ItemKind::Declarator || item.name != context.names.constructor) continue;
      add_guide(context, pattern, with_parameters(context, item, definition->item->headers.back().parameters),
                definition->scope, guides);
    }
  }
  for (const Placed& placed : items_elsewhere(context, source.identifier)) {
    if (placed.item->kind != ItemKind::DeductionGuide || placed.scope != source.home) continue;
    add_guide(context, pattern, with_parameters(context, *placed.item, {}), placed.scope, guides);
  }
  return *(source.guides = guides);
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
  if (guides.empty()) {
    reject_unsupported(
        initializer.location,
        formatted("deducing the arguments of '{}', which has no constructor or deduction guide, is", pattern.name));
  }
  throw candidates.with_notes(
      Rejection(initializer.location,
                "no viable constructor or deduction guide for deduction of template arguments of '{}'", pattern.name));
}

Scope* enter_guide(Context& context, const Template& guide, Scope* parameters, TemplateArguments arguments,
                   const Type*& result) {
  Template& guided = *guide.source->guided;
  const Item& definition = *guided.source->definition->item;
  result = specialize_class(context, guided, arguments.first(guided.source->parameters().size()));
  Scope* scope = make_scope(context, ScopeKind::Parameters, parameters);
  declare(context, *scope, definition.name, nullptr,
          make_alias(context, definition.name, guided.location, TemplateArgument::of_type(result)));
  for (const Item& item : context.skimmer.skim_class(definition)) {
    const bool names_type = item.kind == ItemKind::Alias || item.has(skim::kTypedef);
    if (names_type || (item.has(skim::kStatic) && !item.is_function)) index_item(context, *scope, item);
  }
  return scope;
}

}  // namespace wavecc::sema
