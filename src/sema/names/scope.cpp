// The scopes' hash tables, and the indexing of skimmed declarations into them.
#include "sema/names/scope.h"

#include <algorithm>

#include "lexer/preprocessor.h"
#include "sema/classes/classes.h"
#include "sema/unread_macros.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

Entry*& slot_for(std::span<Entry*> slots, const Identifier* name) {
  const size_t mask = slots.size() - 1;
  size_t index = (name->index * 0x9e3779b1u >> 7) & mask;
  while (slots[index] && slots[index]->name != name) index = (index + 1) & mask;
  return slots[index];
}

void make_room(Context& context, Scope& scope) {
  if (2 * scope.names < scope.slots.size()) return;
  const std::span<Entry*> grown = context.arena.make_array<Entry*>(std::max<size_t>(4, 4 * scope.slots.size()));
  for (Entry* entry : scope.slots) {
    if (entry) slot_for(grown, entry->name) = entry;
  }
  scope.slots = grown;
}

Namespace* open_namespace(Context& context, Scope& scope, const Identifier* name, const Token* where, bool is_inline) {
  const Identifier* key = name ? name : context.names.intern("");
  for (Entry* entry = scope.find(key); entry; entry = entry->next) {
    if (entry->placed.item || entry->declarations.empty() || !entry->declarations[0]->as<Namespace>()) continue;
    if (entry->where && skim::is_library_token(where)) entry->where = nullptr;
    return entry->declarations[0]->as<Namespace>();
  }
  auto* space = context.make_declaration<Namespace>(name, where ? where->location : SourceLocation(), scope.owner);
  space->is_inline = is_inline;
  space->scope = make_scope(context, ScopeKind::Namespace, &scope, space);
  declare(context, scope, key, where, space);
  if (is_inline || !name) {
    add_directive(context, scope, {.nominated = space->scope, .is_inline = is_inline});
  }
  return space;
}

Scope* open_namespaces(Context& context, Scope* scope, const Item& item) {
  scope = open_namespace(context, *scope, item.name, item.name_token, item.has(skim::kInline))->scope;
  for (const Token* token = item.name_token + 1; token < item.body; token = skim::skip_one(token)) {
    if (!token->is(identifier) || !token[-1].is_any_of(colon_colon, kw_inline)) continue;
    scope = open_namespace(context, *scope, token->identifier, token, token[-1].is(kw_inline))->scope;
  }
  return scope;
}

bool may_be_root(const Context& context, const Item& item) {
  using namespace skim;
  const bool declares = item.kind == ItemKind::Declarator || item.kind == ItemKind::Malformed;
  if (!declares || item.has(kTypedef)) return false;
  return item.has(kGlobal | kDevice | kConstant | kManaged) ||
         (!item.has(kHost) && context.defaults_to_device(item.begin->location));
}

void index_namespace(Context& context, Scope& scope, const Token* first, bool has_c_linkage, unsigned depth) {
  for (const Item& item : context.skimmer.skim_namespace(first, has_c_linkage)) {
    if (item.kind != ItemKind::Namespace && item.kind != ItemKind::LinkageBlock) {
      // A macro of the host's headers may be all that it lacks.
      if (item.kind == ItemKind::Unreadable) context.preprocessor.require_full_headers();
      Entry* entry = index_item(context, scope, item);
      if (item.kind == ItemKind::StaticAssert && context.origin_of(item.begin->location) == FileOrigin::user)
        context.assertions.push_back({&item, &scope});
      if (may_be_root(context, item) && !skim::is_library_token(first))
        context.roots.push_back({entry, {&item, &scope}});
      if (item.is_function && !skim::is_library_token(first)) context.functions.push_back({entry, {&item, &scope}});
      continue;
    }
    Scope* inner = item.kind == ItemKind::Namespace ? open_namespaces(context, &scope, item) : &scope;
    unsigned inner_depth = 0;
    for (const Scope* outer = inner; outer; outer = outer->parent) ++inner_depth;
    if (std::max(depth, inner_depth) > kMaxNesting) {
      throw InputError(formatted("nesting level exceeded maximum of {}", kMaxNesting), item.body->location);
    }
    context.namespace_blocks.push_back({&item, inner});
    index_namespace(context, *inner, item.body + 1, item.has_c_linkage, depth + 1);
  }
}

// Each name that may be the one declared becomes an error for whoever looks for it.
void index_unreadable(Context& context, Scope& scope, const Item& item) {
  for (const Token* token = item.begin; token < item.end; token = skim::skip_one(token)) {
    const Token* after_operator = token + 1;
    const bool is_declared = token->is(identifier) && !token[1].is_any_of(colon_colon, star, amp, amp_amp, identifier);
    const Identifier* name = token->is(kw_operator) ? context.names.read_operator(after_operator)
                             : is_declared          ? token->identifier
                                                    : nullptr;
    if (!name) continue;
    if (token[-1].is(colon_colon) && scope.kind == ScopeKind::Namespace) {
      context.elsewhere[name].push_back({&item, &scope});
    } else {
      add_entry(context, scope, name, token, {&item, &scope});
    }
  }
}

bool specializes(const Item& item) {
  return item.arguments || item.is_explicit_instantiation ||
         (!item.headers.empty() && item.headers.back().parameters.empty());
}

}  // namespace

Entry* Scope::find(const Identifier* name) const { return slots.empty() ? nullptr : slot_for(slots, name); }

Scope* make_scope(Context& context, ScopeKind kind, Scope* parent, Declaration* owner) {
  Scope* scope = context.arena.make<Scope>();
  scope->kind = kind;
  scope->parent = parent;
  scope->owner = owner ? owner : parent->owner;
  if (!parent) return scope;
  scope->is_dependent = parent->is_dependent;
  scope->has_packs = parent->has_packs;
  scope->is_instantiation = parent->is_instantiation;
  if (kind != ScopeKind::Class) scope->this_type = parent->this_type;
  return scope;
}

Scope* scope_of(Context& context, Declaration& declaration, SourceLocation where) {
  if (auto* space = declaration.as<Namespace>()) return space->scope;
  if (auto* enumeration = declaration.as<Enumeration>()) return enumeration->scope;
  Class* record = declaration.as<Class>();
  if (!record) throw Rejection(where, "'{}' is not a class, namespace, or enumeration", declaration.name);
  require_members(context, *record, where);
  return record->source->scope;
}

Scope* enclosing_namespace(Scope* scope) {
  while (scope->kind != ScopeKind::Namespace) scope = scope->parent;
  return scope;
}

Entry* add_entry(Context& context, Scope& scope, const Identifier* name, const Token* where, Placed placed) {
  Entry* entry = context.arena.make<Entry>();
  entry->name = name;
  const bool is_ordered =
      scope.kind == ScopeKind::Namespace || scope.kind == ScopeKind::Block || scope.kind == ScopeKind::Class;
  entry->where = is_ordered ? where : nullptr;
  entry->placed = placed;
  entry->home = &scope;
  make_room(context, scope);
  Entry*& first = slot_for(scope.slots, name);
  if (first) {
    first->last->next = entry;
  } else {
    first = entry;
    ++scope.names;
  }
  return first->last = entry;
}

Entry* declare(Context& context, Scope& scope, const Identifier* name, const Token* where, Declaration* declaration) {
  Entry* entry = add_entry(context, scope, name, where, {});
  entry->progress = Progress::Done;
  entry->declarations = {context.arena.make<Declaration*>(declaration), 1};
  return entry;
}

void add_directive(Context& context, Scope& scope, const Directive& directive) {
  Directive** end = &scope.directives;
  while (*end) end = &(*end)->next;
  *end = context.arena.make<Directive>(directive);
}

void index_unit(Context& context, std::span<const Token> tokens) {
  context.tokens = skim::prepare_tokens(tokens, /*is_library=*/false, context.arena);
  context.global = context.make_declaration<Namespace>(nullptr, {}, nullptr);
  Scope* scope = context.global->scope = make_scope(context, ScopeKind::Namespace, nullptr, context.global);
  context.standard = open_namespace(context, *scope, context.names.intern("std"), nullptr, /*is_inline=*/false);
  index_namespace(context, *scope, context.tokens.data(), /*has_c_linkage=*/false, 0);
  find_bodies_with_unread_macros(context);
}

void load_library(Context& context, const Identifier* name) {
  std::vector<bool>& asked = context.library_was_asked;
  if (name->index >= asked.size()) asked.resize(2 * name->index + 1);
  if (asked[name->index]) return;
  asked[name->index] = true;
  for (const TokenArray part : context.preprocessor.load_library_parts(name)) {
    index_namespace(context, *context.global->scope,
                    skim::prepare_tokens(part, /*is_library=*/true, context.arena).data(), /*has_c_linkage=*/false, 0);
  }
}

Entry* index_item(Context& context, Scope& scope, const Item& item) {
  const Placed placed{&item, &scope};
  if (item.kind == ItemKind::UsingDirective) add_directive(context, scope, {.target = item.declarator});
  if (item.kind == ItemKind::Unreadable) index_unreadable(context, scope, item);
  if (!item.name || item.kind == ItemKind::Namespace) return nullptr;
  const bool is_own_name = item.kind == ItemKind::UsingDeclaration || item.kind == ItemKind::Enumerator;
  if (!is_own_name && (item.qualifier || specializes(item) || item.kind == ItemKind::DeductionGuide)) {
    if (scope.kind == ScopeKind::Namespace) context.elsewhere[item.name].push_back(placed);
    if (scope.kind == ScopeKind::Class) scope.owner->as<Class>()->source->specializations.push_back(placed);
    return nullptr;
  }
  return add_entry(context, scope, item.name, item.name_token, placed);
}

}  // namespace wavecc::sema
