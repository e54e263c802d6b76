// Unqualified, qualified, member and argument-dependent lookup.
#include "sema/names/lookup.h"

#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"

namespace wavecc::sema {

namespace {

using Scopes = SmallVector<Scope*, 8>;

// The library is declared before everything, and sees nothing of the user's, nor of the host's but for namespace std.
bool is_visible(const Context& context, const Scope& scope, const Token* where, const Token* from) {
  if (!where || !from) return true;
  if (scope.kind == ScopeKind::Namespace && skim::is_library_token(where)) return true;
  if (scope.kind == ScopeKind::Class) return true;
  if (skim::is_library_token(where) != skim::is_library_token(from))
    return context.is_built_in(where->location) ||
           (scope.owner == context.standard && context.origin_of(where->location) == FileOrigin::system);
  return where < from;
}

bool is_tag(const Declaration& declaration) { return declaration.as<Class>() || declaration.as<Enumeration>(); }

bool is_wanted(const Declaration& declaration, Wanted wanted) {
  if (wanted == Wanted::Anything || is_tag(declaration)) return true;
  if (const auto* pattern = declaration.as<Template>()) {
    return pattern->source->kind == TemplateKind::Class || pattern->source->kind == TemplateKind::Alias;
  }
  return declaration.as<Alias>() || (wanted == Wanted::TypeOrNamespace && declaration.as<Namespace>());
}

bool may_be_wanted(const Entry& entry, Wanted wanted) {
  const Item* item = entry.placed.item;
  if (!item || wanted == Wanted::Anything) return true;
  if (item->kind == ItemKind::Declarator) return item->has(skim::kTypedef);
  return item->kind != ItemKind::Enumerator;
}

// An entry that cannot be read might have been the one that was meant, so it is an error for whoever asks for its name.
void search_entries(Context& context, Scope& scope, const Query& query, Found& found, const Token* before = nullptr) {
  for (Entry* entry = scope.find(query.name); entry; entry = entry->next) {
    if (!is_visible(context, scope, entry->where, query.from) || !may_be_wanted(*entry, query.wanted)) continue;
    if (before && entry->where > before) continue;
    resolve(context, *entry);
    if (entry->progress == Progress::Failed) {
      const bool is_special = query.name == context.names.constructor || query.name == context.names.destructor;
      const std::string what = is_special ? "it" : formatted("'{}'", query.name->text());
      throw entry->failure->note(query.location, "{} is needed here", what).hard();
    }
    for (Declaration* declaration : entry->declarations) {
      if (is_wanted(*declaration, query.wanted)) found.add(declaration);
    }
  }
}

Scope* nominated_by(Context& context, Scope& scope, Directive& directive) {
  if (directive.nominated || directive.is_being_resolved) return directive.nominated;
  const Override resolving(directive.is_being_resolved, true);
  const Detour detour(context, directive.target, &scope);
  directive.nominated = without_sfinae([&] {
    const Name name = parse_name(context, Wanted::TypeOrNamespace);
    Declaration* target = name.type && name.type->is_enumeration() ? name.type->enumeration : name.single();
    if (!target) throw not_found(context, name, "unknown namespace");
    return scope_of(context, *target, name.location());
  });
  // It brings in names that only the host's headers can list.
  if (directive.nominated->owner == context.standard) context.preprocessor.require_full_headers();
  return directive.nominated;
}

void add_nominated(Context& context, Scope& scope, const Token* from, bool only_inline, Scopes& scopes) {
  for (Directive* directive = scope.directives; directive; directive = directive->next) {
    if (only_inline ? !directive->is_inline : !is_visible(context, scope, directive->target, from)) continue;
    Scope* nominated = nominated_by(context, scope, *directive);
    if (!nominated || scopes.contains(nominated)) continue;
    scopes.push_back(nominated);
    context.limits.check_stack(nominated->owner->location);
    add_nominated(context, *nominated, from, only_inline, scopes);
  }
}

void search_with_inline_namespaces(Context& context, Scope& scope, const Query& query, Found& found) {
  Scopes scopes{&scope};
  add_nominated(context, scope, query.from, /*only_inline=*/true, scopes);
  for (Scope* member : scopes) search_entries(context, *member, query, found);
}

bool encloses(const Scope& outer, const Scope* inner) {
  while (inner && inner != &outer) inner = inner->parent;
  return inner != nullptr;
}

template <typename Predicate>
void keep_if_any(Found& found, const Predicate& is_preferred) {
  SmallVector<Declaration*, 4> kept;
  for (Declaration* declaration : found.declarations) {
    if (is_preferred(*declaration)) kept.push_back(declaration);
  }
  if (!kept.empty()) found.declarations = kept;
}

// Leaves one declaration or a set of functions.
Found settle(const Context& context, Found found, const Query& query) {
  auto is_settled = [&] {
    return found.declarations.size() <= 1 || std::all_of(found.declarations.begin(), found.declarations.end(),
                                                         [](auto* each) { return is_function_or_template(*each); });
  };
  if (is_settled()) return found;
  // With nvcc the user would have had to include a header to get most of our built-in names.
  keep_if_any(found, [&](const Declaration& each) { return !context.is_built_in(each.location); });
  keep_if_any(found, [&](const Declaration& each) { return is_tag(each) == (query.wanted != Wanted::Anything); });
  const Type* type = type_named_by(*found.declarations[0]);
  if (type && std::all_of(found.declarations.begin(), found.declarations.end(),
                          [&](auto* each) { return type_named_by(*each) == type; })) {
    // A typedef that is declared again keeps the largest alignment that it has been given.
    const auto alignment = [](const Declaration* each) { return each->as<Alias>() ? each->as<Alias>()->alignment : 0; };
    found.declarations = {*std::ranges::max_element(found.declarations, {}, alignment)};
  }
  if (is_settled()) return found;
  Rejection rejection(query.location, "reference to '{}' is ambiguous", query.name->text());
  for (const Declaration* each : found.declarations) {
    rejection = rejection.note(each->location, "candidate found by name lookup is '{}'", qualified_name(*each));
  }
  throw Rejection(rejection);
}

enum class Bases : uint8_t { All, NotDependent };

// A member is not seen before its declaration, except where the class counts as complete ([class.mem.general]).
const Token* end_of_visible_members(const Scope* inner, const Class& record, const Token* from) {
  const Item* definition = record.source->definition.item;
  if (!definition || from < definition->body || from > definition->body->closer()) return nullptr;
  for (; inner != record.source->scope; inner = inner->parent) {
    if (inner->kind == ScopeKind::Block || inner->owner->as<Function>()) return nullptr;
  }
  return from;
}

// Returns the class in which the name was found.
Class* search_class(Context& context, Class& record, const Query& query, Bases which, Found& found,
                    const Token* before = nullptr) {
  const skim::SpecialNames& names = context.names;
  const bool is_special = query.name == names.constructor || query.name == names.destructor ||
                          query.name == context.names.of_operator(TokenKind::equal);
  if (is_special) declare_implicit_members(context, record);
  search_entries(context, *record.source->scope, query, found, before);
  if (!found.empty() || is_special) return &record;
  context.limits.check_stack(query.location);
  Class* holder = nullptr;
  for (size_t index = 0; index < record.bases.size(); ++index) {
    if (which == Bases::NotDependent && record.source->base_is_dependent[index]) continue;
    Found inherited;
    Class* base = search_class(context, *record.bases[index].record, query, Bases::All, inherited);
    if (!base || (holder && (base == holder || is_derived_from(context, *holder, *base)))) continue;
    if (holder && !is_derived_from(context, *base, *holder) && !(inherited.declarations == found.declarations)) {
      const bool are_siblings =
          found.single() == holder && inherited.single() == base && holder->primary == base->primary;
      if (are_siblings) continue;  // the injected names of two specializations of one template
      throw Rejection(query.location, "member '{}' found in multiple base classes of different types",
                      query.name->text());
    }
    holder = base;
    found = inherited;
  }
  return holder;
}

// `scope` is `inner` or one around it.
void search_scope(Context& context, const Scope* inner, Scope& scope, const Query& query, Found& found) {
  Class* record = scope.kind == ScopeKind::Class ? scope.owner->as<Class>() : nullptr;
  if (record) {
    search_class(context, *record, query, Bases::NotDependent, found,
                 end_of_visible_members(inner, *record, query.from));
  } else {
    search_entries(context, scope, query, found);
  }
}

// The namespaces and classes that are associated with some arguments.
class Associated {
 public:
  explicit Associated(Context& context) : context_(context) {}

  void add_type(const Type* type) {
    while (type->element && !type->is_function() && !type->is_member_pointer()) type = type->element;
    if (type->is_enumeration()) add_surroundings(*type->enumeration);
    if (type->is_class()) add_class(*type->record);
    if (type->owner) add_type(type->owner);
    if (type->element) add_type(type->element);
    for (const Type* parameter : type->parameters) add_type(parameter);
  }

  Scopes namespaces;
  SmallVector<Class*, 8> classes;

 private:
  void add_class(Class& record) {
    if (visited_.contains(&record)) return;
    visited_.push_back(&record);
    context_.limits.check_stack(record.location);
    add_with_bases(record);
    add_arguments(record.template_arguments);
  }

  void add_with_bases(Class& record) {
    if (with_bases_.contains(&record)) return;
    with_bases_.push_back(&record);
    add_surroundings(record);
    if (!has_members(context_, record)) return;
    if (!classes.contains(&record)) classes.push_back(&record);
    for (const BaseClass& base : record.bases) add_with_bases(*base.record);
  }

  void add_arguments(TemplateArguments arguments) {
    for (const TemplateArgument& argument : arguments) {
      if (argument.kind == ArgumentKind::Type) add_type(argument.type);
      if (argument.kind == ArgumentKind::Template) add_surroundings(*argument.declaration);
      add_arguments(argument.elements);
    }
  }

  void add_surroundings(Declaration& declaration) {
    Declaration* parent = declaration.parent;
    if (Class* outer = parent->as<Class>(); outer && !classes.contains(outer)) classes.push_back(outer);
    while (!parent->as<Namespace>() || parent->as<Namespace>()->is_inline) parent = parent->parent;
    Scope* scope = parent->as<Namespace>()->scope;
    if (!namespaces.contains(scope)) namespaces.push_back(scope);
  }

  Context& context_;
  SmallVector<Class*, 8> visited_;
  SmallVector<Class*, 8> with_bases_;
};

void search_friends(Context& context, Class& record, Query query, Found& found) {
  Scope* friends = record.source->friends;
  if (!friends || !friends->find(query.name)) return;
  query.from = nullptr;
  for (Entry* entry = friends->find(query.name); entry; entry = entry->next) {
    // A friend that is only declared here is defined in the namespace, perhaps after the call.
    if (!entry->placed.item->body) search_entries(context, *enclosing_namespace(friends), query, found);
  }
  search_entries(context, *friends, query, found);
}

}  // namespace

Found lookup_unqualified(Context& context, Scope* scope, const Query& query) {
  Found found;
  Scopes nominated;
  for (Scope* current = scope; current && found.empty(); current = current->parent) {
    const bool is_namespace = current->kind == ScopeKind::Namespace;
    if (is_namespace) load_library(context, query.name);
    if (current->directives) add_nominated(context, *current, query.from, /*only_inline=*/false, nominated);
    search_scope(context, scope, *current, query, found);
    // What a directive nominates appears in the innermost namespace that holds both it and the directive.
    for (Scope* other : nominated) {
      const bool appears = other->kind != ScopeKind::Namespace || (is_namespace && encloses(*current, other));
      if (appears) search_entries(context, *other, query, found);
    }
  }
  // Members of dependent bases need `this->`, but compilers have long let that pass when nothing else is found.
  for (Scope* current = scope; current && found.empty(); current = current->parent) {
    Class* record = current->kind == ScopeKind::Class ? current->owner->as<Class>() : nullptr;
    if (record) search_class(context, *record, query, Bases::All, found);
  }
  return settle(context, found, query);
}

Found lookup_local(Context& context, Scope* scope, const Query& query) {
  Found found;
  for (Scope* current = scope; current->kind != ScopeKind::Namespace && found.empty(); current = current->parent)
    search_scope(context, scope, *current, query, found);
  return settle(context, found, query);
}

Found lookup_qualified(Context& context, Declaration& qualifier, const Query& query) {
  if (Class* record = qualifier.as<Class>()) return lookup_member(context, *record, query);
  Found found;
  Scopes scopes{scope_of(context, qualifier, query.location)};
  if (qualifier.as<Namespace>()) load_library(context, query.name);
  for (size_t index = 0; index < scopes.size(); ++index) {
    Found here;
    Scope& scope = *scopes[index];
    search_with_inline_namespaces(context, scope, query, here);
    for (Declaration* declaration : here.declarations) found.add(declaration);
    if (!here.empty()) continue;
    for (Directive* directive = scope.directives; directive; directive = directive->next) {
      if (!is_visible(context, scope, directive->target, query.from)) continue;
      Scope* nominated = nominated_by(context, scope, *directive);
      if (nominated && !scopes.contains(nominated)) scopes.push_back(nominated);
    }
  }
  return settle(context, found, query);
}

Found lookup_member(Context& context, Class& record, const Query& query) {
  require_members(context, record, query.location);
  Found found;
  const Class* holder = search_class(context, record, query, Bases::All, found);
  found.holder = holder;
  return settle(context, found, query);
}

Found lookup_through_namespaces(Context& context, const Token* first, Scope* scope) {
  const bool is_global = first->is(TokenKind::colon_colon);
  Declaration* qualifier = is_global ? context.global : nullptr;
  for (const Token* name = is_global ? first + 1 : first; name->is(TokenKind::identifier); name += 2) {
    const bool qualifies = name[1].is(TokenKind::colon_colon);
    const Query query = query_for(name, qualifies ? Wanted::TypeOrNamespace : Wanted::Anything);
    Found found = qualifier ? lookup_qualified(context, *qualifier, query) : lookup_unqualified(context, scope, query);
    if (!qualifies) return found;
    qualifier = found.as<Namespace>();
    if (!qualifier) break;
  }
  return {};
}

void lookup_by_arguments(Context& context, const Query& query, Expressions arguments, Found& found) {
  Associated associated(context);
  for (const Expression* argument : arguments) associated.add_type(argument->type);
  if (associated.namespaces.empty()) return;
  load_library(context, query.name);
  // A template is instantiated as if at the end of the unit.
  Query at_instantiation = query;
  if (context.scope->is_instantiation) at_instantiation.from = nullptr;
  Found more;
  for (Scope* scope : associated.namespaces) search_with_inline_namespaces(context, *scope, at_instantiation, more);
  for (Class* record : associated.classes) search_friends(context, *record, query, more);
  for (Declaration* declaration : more.declarations) {
    if (is_function_or_template(*declaration)) found.add(declaration);
  }
}

Declaration* lookup_standard(Context& context, std::string_view name, SourceLocation where) {
  return lookup_qualified(context, *context.standard, {context.names.intern(name), nullptr, where}).single();
}

bool is_function_or_template(const Declaration& declaration) {
  const auto* pattern = declaration.as<Template>();
  return pattern ? pattern->source->kind == TemplateKind::Function : declaration.as<Function>() != nullptr;
}

const Type* type_named_by(const Declaration& declaration) {
  if (const auto* record = declaration.as<Class>()) return record->type;
  if (const auto* enumeration = declaration.as<Enumeration>()) return enumeration->type;
  const auto* alias = declaration.as<Alias>();
  return alias && alias->value.kind == ArgumentKind::Type ? alias->value.type : nullptr;
}

}  // namespace wavecc::sema
