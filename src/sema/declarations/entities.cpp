// Turns a skimmed item into the entity that it declares.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/declarations/vector_types.h"
#include "sema/expressions/comparisons.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// All conversion functions share one name here, so the type picks among them ([class.conv.fct]).
void add_conversion_functions(Context& context, const Name& name, Class& base, Found& found) {
  const size_t earlier = found.declarations.size();
  for (Declaration* declaration : conversion_functions(context, base)) {
    const auto* function = declaration->as<Function>();
    if (function && function->result_type() == name.special_type) found.declarations.push_back(declaration);
  }
  if (found.declarations.size() == earlier)
    throw Rejection(name.range(), "'{}' has no conversion function to this type", qualified_name(base));
}

Declarations resolve_using_declaration(Context& context, const Item& item) {
  context.token = item.declarator;
  Found found;
  auto add = [&] {
    // In `using B::B` the second B is not looked up, whatever members of that name the base has ([class.qual]).
    if (item.name == context.names.constructor) {
      const SourceLocation where = item.name_token->location;
      Class* base = parse_qualifier(context, item.name_token).as<Class>();
      if (!base) throw Rejection(where, "expected the name of a member");
      ++context.token;
      found.declarations.append(lookup_member(context, *base, {item.name, nullptr, where}).declarations);
      return;
    }
    const Name name = parse_name(context);
    Class* base = name.qualifier ? name.qualifier->as<Class>() : nullptr;
    if (name.identifier != item.name) throw Rejection(name.range(), "expected the name of a member");
    if (base && name.special_type) return add_conversion_functions(context, name, *base, found);
    if (name.declarations.empty()) throw not_found(context, name, "use of undeclared identifier");
    found.declarations.append(name.declarations);
  };
  parse_list_element(context, ListKind::Plain, add);
  return context.arena.copy(found.declarations);
}

Declaration* resolve_namespace_alias(Context& context, const Item& item) {
  context.token = item.declarator;
  const Name name = parse_name(context, Wanted::TypeOrNamespace);
  if (name.declarations.empty()) throw not_found(context, name, "unknown namespace");
  if (!name.single() || !name.single()->as<Namespace>()) throw Rejection(name.range(), "expected namespace name");
  return name.single();
}

Declaration* resolve_enumerator(Context& context, const Entry& entry) {
  const Item& item = *entry.placed.item;
  context.token = item.declarator;
  const Type* type = parse_tag_specifier(context, item.has(skim::kTypedef));
  if (!type->is_enumeration())
    throw Rejection(item.declarator->location, "'{}' is not an enumeration", to_string(type));
  const Entry* enumerator = type->enumeration->scope->find(item.name);
  if (!enumerator) throw Rejection(item.name_token->location, "'{}' is used before its declaration", item.name->text());
  return enumerator->declarations[0];
}

// Whoever looks up an operator, a constructor or a destructor relies on finding only functions.
void refuse_function_name(const Context& context, const Item& item) {
  if (item.name_token->is_any_of(kw_operator, tilde) || item.name == context.names.constructor)
    throw Rejection(item.name_token->location, "only a function can have this name; expected a parameter list").hard();
}

Declaration* resolve_template(Context& context, Entry& entry) {
  const Item& item = *entry.placed.item;
  if (item.name == context.names.destructor)
    throw Rejection(item.name_token->location, "a destructor cannot be a template");
  if (item.kind == ItemKind::Declarator && item.is_function)
    return declare_function_template(context, entry.placed, *entry.home);
  refuse_function_name(context, item);
  if (Template* earlier = item.kind == ItemKind::Alias ? redeclared_alias_template(context, entry) : nullptr)
    return earlier;
  const TemplateKind kind = item.kind == ItemKind::Alias     ? TemplateKind::Alias
                            : item.kind == ItemKind::Concept ? TemplateKind::Concept
                                                             : TemplateKind::Variable;
  return make_template(context, kind, entry.placed, *entry.home);
}

Declaration* resolve_declarator(Context& context, Entry& entry) {
  const Item& item = *entry.placed.item;
  Specifiers specifiers;
  const Declarator declarator = parse_item(context, item, &specifiers);
  if (item.has(skim::kTypedef) || !declarator.type->is_function()) refuse_function_name(context, item);
  if (item.has(skim::kTypedef)) {
    Alias* alias =
        make_alias(context, item.name, item.name_token->location, TemplateArgument::of_type(declarator.type));
    alias->alignment = std::max(declarator.attributes.alignment, specifiers.alignment_for(declarator.type));
    return alias;
  }
  const bool names_structor = item.name == context.names.destructor || item.name == context.names.conversion;
  if (names_structor && entry.home->kind != ScopeKind::Class)
    throw Rejection(item.name_token->location, "a destructor or conversion function must be a member");
  if (declarator.type->is_function()) return declare_function(context, entry, declarator);
  Class* record = entry.home->kind == ScopeKind::Class ? entry.home->owner->as<Class>() : nullptr;
  if (record && !item.has(skim::kStatic)) return declare_field(context, *record, item, declarator, specifiers);
  return declare_static_variable(context, entry, declarator, specifiers);
}

Alias* resolve_alias(Context& context, const Item& item) {
  Attributes attributes;
  context.token = item.name_token + 1;
  parse_attributes(context, attributes);
  context.token = item.declarator;
  uint32_t alignment = 0;
  const Type* type = parse_aligned_type_id(context, alignment);
  if (attributes.vector_size) type = vector_of(context, type, attributes.vector_size);
  Alias* alias = make_alias(context, item.name, item.name_token->location, TemplateArgument::of_type(type));
  alias->alignment = std::max(attributes.alignment, alignment);
  return alias;
}

Declaration* resolve_single(Context& context, Entry& entry) {
  const Item* item = entry.placed.item = with_template_parameters(context, entry.placed.item, context.scope);
  switch (item->kind) {
    case ItemKind::Unreadable:
      throw unreadable(*item, entry.name);
    case ItemKind::Class:
    case ItemKind::Enumeration:
      return declare_tag(context, entry);
    case ItemKind::AnonymousMember:
      return resolve_anonymous_member(context, entry);
    case ItemKind::Enumerator:
      return resolve_enumerator(context, entry);
    case ItemKind::NamespaceAlias:
      return resolve_namespace_alias(context, *item);
    default:
      break;
  }
  if (!item->headers.empty()) return resolve_template(context, entry);
  if (item->kind != ItemKind::Alias) return resolve_declarator(context, entry);
  return resolve_alias(context, *item);
}

// Functions, variables and classes remember the answer, so this never goes far.
bool is_known_internal(const Declaration& declaration) {
  if (const auto* function = declaration.as<Function>()) return function->has_internal_linkage;
  if (const auto* variable = declaration.as<Variable>()) return variable->has_internal_linkage;
  if (const auto* record = declaration.as<Class>()) return record->source->has_internal_linkage;
  return has_internal_linkage(declaration);
}

bool any_is_internal(TemplateArguments arguments) {
  return std::any_of(arguments.begin(), arguments.end(), [](const TemplateArgument& argument) {
    const Type* type = argument.type;
    while (type && type->element) type = type->element;
    if (type && type->is_class() && is_known_internal(*type->record)) return true;
    if (type && type->is_enumeration() && is_known_internal(*type->enumeration)) return true;
    return (argument.declaration && is_known_internal(*argument.declaration)) || any_is_internal(argument.elements);
  });
}

}  // namespace

void resolve(Context& context, Entry& entry) {
  if (entry.progress != Progress::Pending) return;
  entry.progress = Progress::Running;
  const Item& item = *entry.placed.item;
  const Detour detour(context, item.begin, entry.placed.scope);
  try {
    if (item.kind == ItemKind::UsingDeclaration) {
      entry.declarations = resolve_using_declaration(context, item);
    } else {
      entry.declarations = {context.arena.make<Declaration*>(resolve_single(context, entry)), 1};
    }
    entry.progress = Progress::Done;
  } catch (const Rejection& rejection) {
    const Declaration& owner = *entry.placed.scope->owner;
    const bool is_instance = owner.primary && owner.as<Class>();
    entry.failure = context.arena.make<Rejection>(
        is_instance ? rejection.requested_at(
                          owner.location, formatted("in instantiation of template class '{}'", qualified_name(owner)))
                    : rejection);
    entry.progress = Progress::Failed;
  }
}

Declarator parse_item(Context& context, const Item& item, Specifiers* specifiers) {
  context.token = item.begin;
  if (item.kind == ItemKind::Lambda) return parse_lambda_declarator(context);
  Specifiers common = parse_specifiers(context, item.declarator);
  common.attributes.keywords |= item.keywords & skim::kExtern;
  const skim::SpecialNames& names = context.names;
  const bool is_structor = item.name == names.constructor || item.name == names.destructor;
  if (is_structor || item.kind == ItemKind::DeductionGuide) common.type = context.builtin(TypeKind::Void);
  if (specifiers) *specifiers = common;
  if (context.token > item.declarator) throw Rejection(item.declarator->location, "expected unqualified-id");
  context.token = item.declarator;
  const bool is_member = context.scope->owner->as<Class>() && !(item.qualifier && !item.has(skim::kFriend));
  const bool is_function = item.body || is_member || is_structor || item.has(skim::kGlobal | skim::kTypedef) ||
                           !item.headers.empty() || (common.type && common.type->is_void());
  const DeclaratorKind kind = !item.name    ? DeclaratorKind::Abstract
                              : is_function ? DeclaratorKind::NamedFunction
                                            : DeclaratorKind::Named;
  Declarator declarator = parse_declarator(context, common, kind);
  if (!declarator.type) throw Rejection(item.begin->location, "expected a type");
  if (is_structor && item.kind != ItemKind::DeductionGuide && declarator.type->is_function() &&
      !declarator.type->element->is_void())
    throw Rejection(item.name_token->location, "a constructor or destructor cannot have a return type");
  declarator.identifier = item.name;
  if (is_implied_equality(context, item) && declarator.type->is_function()) {
    Type shape = *declarator.type;
    shape.element = context.builtin(TypeKind::Bool);
    declarator.type = context.types.intern(shape);
  }
  return declarator;
}

const Item* with_template_parameters(Context& context, const Item* item, Scope* scope) {
  item = with_type_constraints(context, item, scope);
  const bool is_function =
      item->is_function && (item->kind == ItemKind::Declarator || item->kind == ItemKind::DeductionGuide);
  if (!is_function || context.preprocessor.standard() < 20) return item;
  return with_invented_parameters(context, item, item->parameters);
}

Rejection unreadable(const Item& item, const Identifier* name) {
  return Rejection(item.begin->location, "cannot parse this declaration, which may declare '{}'", name->text()).hard();
}

Alias* make_alias(Context& context, const Identifier* name, SourceLocation location, TemplateArgument value) {
  auto* alias = context.make_declaration<Alias>(name, location, context.scope ? context.scope->owner : context.global);
  alias->value = value;
  return alias;
}

std::optional<Rejection> check_static_assertion(Context& context) {
  const Token* keyword = context.expect(kw_static_assert);
  context.expect(left_paren);
  const bool holds = constant_condition(context, parse_conditional(context), "static assertion expression");
  const std::string_view message = context.accept(comma) ? parse_narrow_string(context) : "";
  context.expect(right_paren);
  if (holds) return std::nullopt;
  return Rejection(keyword[2].location, "static assertion failed{}{}", message.empty() ? "" : ": ", message).hard();
}

std::optional<Rejection> try_static_assertion(Context& context, const Placed& placed) {
  const Detour detour(context, placed.item->begin, placed.scope);
  const size_t failed_before = context.failed_functions.size();
  try {
    return check_static_assertion(context);
  } catch (const Rejection& rejection) {
    if (!rejection.is_unsupported() && context.origin_of(rejection.location()) != FileOrigin::system)
      return rejection.hard();
    context.failed_functions.resize(failed_before);
    return std::nullopt;
  }
}

bool has_internal_linkage(const Declaration& declaration) {
  if (!declaration.parent) return false;
  if (declaration.as<Namespace>() && declaration.name.empty()) return true;
  return is_known_internal(*declaration.parent) || any_is_internal(declaration.template_arguments);
}

}  // namespace wavecc::sema
