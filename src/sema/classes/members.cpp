// Declaring classes and enumerations, and indexing a class's members.
#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/expressions/comparisons.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

bool is_tag_item(const Entry& entry, const Item& like) {
  const Item* item = entry.placed.item;
  return item && item->kind == like.kind && item->headers.empty() == like.headers.empty();
}

Class* make_defined_class(Context& context, const Placed& placed) {
  const Item& item = *placed.item;
  Class* record = make_class(context, item.name, item.name_token->location, placed.scope->owner);
  context.assign_discriminator(*record);
  record->is_union = item.declarator->is(kw_union);
  if (item.body) record->source->definition = placed;
  return record;
}

// An unnamed class or enumeration is parsed with each of its declarators, but is the same type each time.
const Type* define_unnamed_tag(Context& context, const Item& tag, Scope& scope, const Token* typedef_name) {
  const Type*& type = context.defined_tags[{&scope, tag.declarator}];
  if (type) return type;
  Declaration* declaration = nullptr;
  if (tag.kind == ItemKind::Enumeration) {
    declaration = define_enumeration(context, tag, scope);
  } else {
    declaration = make_defined_class(context, {context.arena.make<Item>(tag), &scope});
  }
  if (typedef_name) {
    declaration->name = typedef_name->text();
    context.assign_discriminator(*declaration);
  }
  return type = type_named_by(*declaration);
}

const Type* declare_local_tag(Context& context, const Item& tag, Scope& scope) {
  const Item& item = *context.arena.make<Item>(tag);
  for (const Entry* entry = scope.find(tag.name); entry; entry = entry->next) {
    Class* earlier = entry->declarations.empty() ? nullptr : entry->declarations[0]->as<Class>();
    if (!earlier) continue;
    if (!tag.body) return earlier->type;
    if (earlier->source->definition.item) {
      if (earlier->source->definition.item->body == tag.body) return earlier->type;
      throw Rejection(tag.name_token->location, "redefinition of '{}'", earlier->name)
          .note(earlier->location, "previous definition is here");
    }
    earlier->source->definition = {&item, &scope};
    return earlier->type;
  }
  Declaration* declaration = nullptr;
  if (tag.kind == ItemKind::Enumeration) {
    declaration = define_enumeration(context, item, scope);
  } else {
    declaration = make_defined_class(context, {&item, &scope});
  }
  declare(context, scope, tag.name, tag.name_token, declaration);
  return type_named_by(*declaration);
}

void declare_enumerators_in_block(Context& context, const Item& tag, const Enumeration& enumeration) {
  for (const Token* token = tag.body + 1; token < tag.body->closer(); token = skim::skip_one(token)) {
    const Entry* entry = token->is(identifier) ? enumeration.scope->find(token->identifier) : nullptr;
    if (entry && !context.scope->find(entry->name))
      declare(context, *context.scope, entry->name, token, entry->declarations[0]);
  }
}

const Type* find_defined_tag(Context& context, const Item& tag, Scope& scope) {
  for (Entry* entry = scope.find(tag.name); entry; entry = entry->next) {
    if (!is_tag_item(*entry, tag) || entry->placed.item->body != tag.body) continue;
    resolve(context, *entry);
    if (entry->failure) throw Rejection(*entry->failure);
    if (!entry->declarations.empty()) return type_named_by(*entry->declarations[0]);
  }
  return nullptr;
}

// `struct S` without a body.
const Type* parse_elaborated_name(Context& context, const Item& tag) {
  context.token = tag.qualifier ? tag.qualifier : tag.name_token;
  const Name name = parse_name(context, Wanted::Tag);
  if (name.type || name.dependent) return name.type ? name.type : name.dependent;
  if (tag.qualifier || tag.arguments || tag.kind != ItemKind::Class)
    throw not_found(context, name, "unknown type name");
  // This declares it, in the innermost namespace or block, where it may be defined further on.
  Scope* scope = context.scope;
  while (scope->kind != ScopeKind::Namespace && scope->kind != ScopeKind::Block) scope = scope->parent;
  const Query anywhere{tag.name, nullptr, name.location(), Wanted::Tag};
  if (scope->kind == ScopeKind::Namespace) {
    if (const Class* later = lookup_qualified(context, *scope->owner, anywhere).as<Class>()) return later->type;
  }
  // It may be one of the C library's, such as tm.
  if (!context.is_built_in(name.location())) context.preprocessor.require_full_headers();
  return declare_local_tag(context, tag, *scope);
}

void find_definition_outside(Context& context, Class& record) {
  if (!record.source->identifier) return;
  for (const Placed& placed : items_elsewhere(context, record.source->identifier)) {
    if (placed.item->kind != ItemKind::Class || !placed.item->body || placed.item->arguments) continue;
    const bool is_specialization = !placed.item->headers.empty() && placed.item->headers.back().parameters.empty();
    if (record.source->definition.item && !is_specialization) continue;
    if (Scope* scope = enter_qualifier(context, placed, *record.parent, 0))
      record.source->definition = {placed.item, scope};
  }
}

// The definition of an enumeration that has only been declared, or else that declaration.
Placed find_enumeration_outside(Context& context, const Entry& entry) {
  for (const Placed& placed : items_elsewhere(context, entry.name)) {
    if (placed.item->kind != ItemKind::Enumeration || !placed.item->body) continue;
    if (Scope* scope = enter_qualifier(context, placed, *entry.home->owner, 0)) return {placed.item, scope};
  }
  return {entry.placed.item, entry.home};
}

// What the declarations of a class or enumeration ask for, which holds for its definition too ([dcl.align]).
uint32_t declared_alignment(Context& context, std::span<const Placed> declarations) {
  Attributes attributes;
  for (const Placed& placed : declarations) {
    const Token* key = placed.item->declarator;
    const Detour detour(context, skim::is_class_key(key[1].kind) ? key + 2 : key + 1, placed.scope);
    parse_attributes(context, attributes);
  }
  return attributes.alignment;
}

bool mentions_template_parameter(Context& context, const Token* token, const Token* end) {
  for (; token < end; ++token) {
    if (!token->is(identifier) || token[-1].is(colon_colon)) continue;
    for (const Scope* scope = context.scope; scope->kind != ScopeKind::Namespace; scope = scope->parent) {
      if (scope->kind == ScopeKind::TemplateParameters && scope->find(token->identifier)) return true;
    }
  }
  return false;
}

void parse_base(Context& context, Class& record, skim::Access by_default) {
  BaseClass base{.access = by_default};
  for (context.token = skim::skip_attributes(context.token);; ++context.token) {
    if (!context.token->is_any_of(kw_virtual, kw_public, kw_protected, kw_private)) break;
    if (context.at(kw_virtual)) {
      base.is_virtual = true;
    } else {
      base.access = skim::access_of(context.token->kind);
    }
  }
  const Name name = parse_name(context, Wanted::TypeOrNamespace);
  if (!name.type && name.declarations.empty()) throw not_found(context, name, "unknown base class");
  if (!name.type || !name.type->is_class()) throw Rejection(name.range(), "expected class name");
  base.record = name.type->record;
  if (base.record->source->members == Progress::Running)
    throw Rejection(name.range(), "base class has incomplete type");
  require_members(context, *base.record, name.location());
  record.bases.push_back(base);
  record.source->has_hidden_members |= base.access != skim::Access::Public || base.record->source->has_hidden_members;
  record.source->base_is_dependent.push_back(mentions_template_parameter(context, name.first, name.end));
}

void parse_head(Context& context, Class& record, const Item& item) {
  Attributes attributes;
  context.token = item.declarator + 1;
  parse_attributes(context, attributes);
  context.token = item.body->closer() + 1;
  if (context.at(kw_attribute) || context.at(kw_align)) parse_attributes(context, attributes);
  record.alignment = std::max(record.alignment, attributes.alignment);
  record.is_packed = attributes.is_packed;
  record.max_field_alignment = item.declarator->pragma_pack;
  record.is_union = item.declarator->is(kw_union);
  const Token* last = (item.bases ? item.bases : item.body) - 1;
  record.is_final = last > item.name_token && last->is(identifier) && last->text() == "final";
  if (!item.bases) return;
  context.token = item.bases;
  // The bases are read with the class's own access to others ([class.access.general]).
  context.scope = make_scope(context, ScopeKind::TemplateParameters, context.scope);
  context.scope->declared = &record;
  const skim::Access by_default = item.declarator->is(kw_class) ? skim::Access::Private : skim::Access::Public;
  do {
    ++context.token;
    parse_list_element(context, ListKind::BeforeBody, [&] { parse_base(context, record, by_default); });
  } while (context.at(comma));
  if (context.token != item.body) context.expect(left_brace);
}

std::span<const Item> items_of(Context& context, const Item& definition) {
  const auto [found, is_new] = context.skimmed_classes.try_emplace(definition.body);
  if (is_new) found->second = context.skimmer.skim_class(definition);
  return found->second;
}

bool is_field(const Item& item) {
  return item.kind == ItemKind::Declarator && !item.is_function &&
         !item.has(skim::kStatic | skim::kTypedef | skim::kFriend);
}

void index_anonymous_members(Context& context, Scope& scope, const Item& outermost, const Item& anonymous) {
  context.limits.check_stack(anonymous.body->location);
  for (const Item& item : items_of(context, anonymous)) {
    if (item.kind == ItemKind::AnonymousMember) index_anonymous_members(context, scope, outermost, item);
    if (is_field(item) && item.name) add_entry(context, scope, item.name, nullptr, {&outermost, &scope});
  }
}

void index_member(Context& context, Class& record, const Item& item) {
  ClassSource& source = *record.source;
  Scope& scope = *source.scope;
  if (item.has(skim::kFriend)) {
    source.friend_items.push_back(&item);
    if (item.kind != ItemKind::Declarator || !item.is_function || item.qualifier || item.arguments) return;
    if (!source.friends) source.friends = make_scope(context, ScopeKind::Parameters, &scope);
    add_entry(context, *source.friends, item.name, nullptr, {&item, &scope});
    return;
  }
  source.has_hidden_members |= !item.is_public();
  Entry* entry = index_item(context, scope, item);
  if (item.kind != ItemKind::AnonymousMember && !is_field(item)) return;
  if (!entry) entry = add_entry(context, scope, context.names.intern(""), nullptr, {&item, &scope});
  if (item.kind == ItemKind::AnonymousMember) index_anonymous_members(context, scope, item, item);
  source.field_entries.push_back(entry);
  source.has_private_field |= !item.is_public();
}

void index_members(Context& context, Class& record) {
  ClassSource& source = *record.source;
  const Item& item = *source.definition.item;
  const Detour detour(context, item.begin, source.definition.scope);
  source.scope = make_scope(context, ScopeKind::Class, source.definition.scope, &record);
  parse_head(context, record, item);
  if (item.name) declare(context, *source.scope, item.name, nullptr, &record);
  source.items = items_of(context, item);
  for (const Item& member : source.items) index_member(context, record, member);
  // [class.compare.default]
  if (std::ranges::find(source.items, context.names.of_operator(equal_equal), &Item::name) != source.items.end())
    return;
  for (const Item& member : source.items) {
    if (const Item* equality = implied_equality(context, member)) index_member(context, record, *equality);
  }
}

// False if there is no definition.
bool load_members(Context& context, Class& record, SourceLocation where) {
  ClassSource& source = *record.source;
  if (source.members == Progress::Pending) {
    std::optional<Instantiating> instantiating;
    if (record.primary) instantiating.emplace(context, where);
    source.members = Progress::Running;
    try {
      if (record.primary) select_class_definition(context, record);
      if (!record.primary && (!source.definition.item || record.parent->as<Class>()))
        find_definition_outside(context, record);
      if (source.definition.item) index_members(context, record);
      source.members = source.definition.item ? Progress::Done : Progress::Pending;
    } catch (const Rejection& rejection) {
      source.failure = rejection
                           .note(where, "in {} '{}' needed here",
                                 record.primary ? "instantiation of template class" : "class", qualified_name(record))
                           .hard();
      source.members = Progress::Failed;
    }
  }
  return source.members == Progress::Done;
}

}  // namespace

Class* make_class(Context& context, const Identifier* name, SourceLocation location, Declaration* parent) {
  auto* record = context.make_declaration<Class>(name, location, parent);
  record->type = context.types.intern({.kind = TypeKind::Class, .record = record});
  record->source = context.arena.make<ClassSource>();
  record->source->identifier = name;
  record->source->has_internal_linkage = has_internal_linkage(*record);
  return record;
}

const Type* parse_tag_specifier(Context& context, bool is_typedef) {
  const Token* end = nullptr;
  const Item tag = context.skimmer.skim_tag(context.token, end);
  Scope& scope = *context.scope;
  if (!tag.name && !tag.body) throw Rejection(tag.name_token->location, "expected a name or '{{'").hard();
  if (!tag.body && !(scope.kind == ScopeKind::Block && end->is(semicolon) && !tag.qualifier))
    return parse_elaborated_name(context, tag);
  if (tag.body && tag.kind == ItemKind::Class) {
    while (end->is_any_of(kw_attribute, kw_align) && end[1].is(left_paren)) end = skim::skip_one(end + 1);
  }
  const Type* type = nullptr;
  if (!tag.name) {
    const Token* name = skim::skip_attributes(end);
    const bool names_it = is_typedef && name->is(identifier) && !name[1].is_any_of(left_bracket, left_paren);
    type = define_unnamed_tag(context, tag, scope, names_it ? name : nullptr);
  } else if (tag.qualifier || tag.arguments) {
    type = parse_elaborated_name(context, tag);
  } else {
    type = find_defined_tag(context, tag, scope);
    if (!type) type = declare_local_tag(context, tag, scope);
  }
  const bool opens_into_block = tag.body && type->is_enumeration() && !type->enumeration->is_scoped;
  if (opens_into_block && scope.kind == ScopeKind::Block)
    declare_enumerators_in_block(context, tag, *type->enumeration);
  context.token = end;
  return type;
}

Declaration* declare_tag(Context& context, Entry& entry) {
  const Item& item = *entry.placed.item;
  // The library's definition of a name does not clash with the user's, but completes a user's forward declaration.
  Entry* principal = item.body ? &entry : nullptr;
  std::vector<Placed> declarations;
  for (Entry* other = entry.home->find(entry.name); other; other = other->next) {
    if (!is_tag_item(*other, item)) continue;
    if (!principal || (!principal->placed.item->body && other->placed.item->body)) principal = other;
    if (!other->placed.item->body) declarations.push_back(other->placed);
  }
  if (principal != &entry) {
    resolve(context, *principal);
    if (principal->failure) throw Rejection(*principal->failure);
    if (principal->declarations.empty())
      throw Rejection(item.name_token->location, "'{}' is used in its own definition", item.name->text());
    return principal->declarations[0];
  }
  if (item.kind == ItemKind::Enumeration) {
    const Placed definition = item.body ? Placed{&item, entry.home} : find_enumeration_outside(context, entry);
    Enumeration* enumeration = define_enumeration(context, *definition.item, *definition.scope);
    enumeration->alignment = std::max(enumeration->alignment, declared_alignment(context, declarations));
    return enumeration;
  }
  if (item.headers.empty()) {
    Class* record = make_defined_class(context, entry.placed);
    record->alignment = declared_alignment(context, declarations);
    return record;
  }
  Template* pattern = make_template(context, TemplateKind::Class, entry.placed, *entry.home);
  for (const Placed& other : declarations) {
    if (other.item->headers.back().parameters.size() == pattern->source->parameters().size()) {
      pattern->source->declarations.push_back(other);
    }
  }
  return pattern;
}

void require_members(Context& context, Class& record, SourceLocation where) {
  if (load_members(context, record, where)) return;
  if (record.source->members == Progress::Failed) throw Rejection(record.source->failure);
  const bool is_template = record.primary && record.source->members == Progress::Pending;
  throw Rejection(where, "{} '{}'",
                  is_template ? "implicit instantiation of undefined template" : "use of incomplete type",
                  qualified_name(record))
      .note(record.location, "declared here");
}

bool has_members(Context& context, Class& record) {
  if (load_members(context, record, record.location)) return true;
  if (record.source->members == Progress::Failed) throw Rejection(record.source->failure);
  return false;
}

Field* declare_field(Context& context, Class& record, const Item& item, const Declarator& declarator,
                     const Specifiers& specifiers) {
  auto* field = context.make_declaration<Field>(item.name, item.name_token->location, &record);
  Attributes attributes = declarator.attributes;
  field->type = declarator.type;
  if (contains_auto(field->type))
    throw Rejection(field->location, "a deduced type is not allowed for a non-static member");
  if (context.accept(colon)) {
    const int64_t width = parse_constant_integer(context, "bit-field width");
    if (!field->type->is_integer_or_enumeration())
      throw Rejection(field->location, "bit-field has non-integral type '{}'", to_string(field->type));
    if (width < 0 || (width == 0 && item.name))
      throw Rejection(field->location, "bit-field has invalid width {}", width);
    if (width > std::max(field->type->integer_bits(), 8u))
      reject_unsupported(field->location, "a bit-field wider than its type is");
    field->bit_width = width;
    parse_attributes(context, attributes);
  }
  field->alignment = std::max(attributes.alignment, specifiers.alignment_for(field->type));
  field->is_packed = attributes.is_packed;
  field->is_mutable = attributes.has(skim::kMutable);
  field->no_unique_address = attributes.no_unique_address;
  field->source = context.arena.make<VariableSource>();
  field->source->identifier = item.name;
  if (context.at(equal) || context.at(left_brace)) {
    field->source->initializer = context.token;
  } else if (!context.at(comma)) {
    context.expect_semicolon("member declaration");
  }
  return field;
}

Declaration* resolve_anonymous_member(Context& context, Entry& entry) {
  const Item& item = *entry.placed.item;
  Class& inner = *define_unnamed_tag(context, item, *entry.home, nullptr)->record;
  Field*& field = inner.source->anonymous_field;
  if (!field) {
    field = context.make_declaration<Field>(nullptr, item.declarator->location, entry.home->owner);
    field->type = inner.type;
    field->source = context.arena.make<VariableSource>();
  }
  if (entry.name->text().empty()) return field;
  Declaration* member = lookup_member(context, inner, {entry.name, nullptr, field->location}).single();
  if (!member) throw Rejection(field->location, "'{}' is used in its own declaration", entry.name->text());
  return member;
}

}  // namespace wavecc::sema
