// Access to members and bases. The host compiler reports most breaches, so what matters here is that a template which
// tests an expression gets the host's answer. Where a rule is not followed to the letter, access is granted.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/names/lookup.h"

namespace wavecc::sema {

using skim::Access;

namespace {

// Whether a friend declaration has this word in it. A friend is known by its name alone, whatever its signature.
bool mentions(const Item& item, std::string_view name) {
  if (item.name && item.name->text() == name) return true;
  if (item.is_function) return false;
  for (const Token* token = item.begin; !skim::is_barrier(token); token = skim::skip_one(token)) {
    if (token->is(TokenKind::identifier) && token->text() == name) return true;
  }
  return false;
}

// `friend T;` and `friend Alias;` name a class by another word, and `friend class C<int>;` names only one that is
// called C.
bool befriends(Context& context, const Class& granting, const Item& item, const Declaration& user) {
  if (item.is_function || !item.headers.empty() || !user.as<Class>()) return mentions(item, user.name);
  const Token* first = item.begin;
  while (first->is_any_of(TokenKind::kw_friend, TokenKind::kw_typename)) ++first;
  const bool has_key = skim::is_class_key(first->kind);
  if (has_key) ++first;
  if (!first->is_any_of(TokenKind::identifier, TokenKind::colon_colon)) return mentions(item, user.name);
  // After a class key, a plain name may be declared further on.
  const Token* last = skim::skip_qualifier(first);
  if (has_key && (last->text() != user.name || !last[1].is(TokenKind::less))) return last->text() == user.name;
  const Detour detour(context, first, granting.source->scope);
  const Type* type = parse_name(context, Wanted::TypeOrNamespace).type;
  return type && type->record == &user;
}

// The classes and functions that the cursor is in, and the function whose signature it is in.
template <typename Predicate>
bool any_user(const Context& context, const Predicate& holds) {
  for (const Scope* scope = context.scope; scope->kind != ScopeKind::Namespace; scope = scope->parent) {
    if (holds(*scope->owner) || (scope->declared && holds(*scope->declared))) return true;
  }
  return false;
}

// [class.friend]
bool is_member_or_friend(Context& context, const Class& record) {
  return any_user(context, [&](const Declaration& user) {
    if (&user == &record) return true;
    return !user.as<Namespace>() && std::ranges::any_of(record.source->friend_items, [&](const Item* item) {
      return befriends(context, record, *item, user);
    });
  });
}

// Whether the cursor is in a member or friend of `named`, or in a class that derives from `owner`.
bool may_use_protected(Context& context, Class& named, const Class& owner) {
  if (is_member_or_friend(context, named) || is_member_or_friend(context, owner)) return true;
  return any_user(context, [&](Declaration& user) {
    return user.as<Class>() && is_derived_from(context, *user.as<Class>(), owner);
  });
}

bool allows(Context& context, Class& named, const Class& owner, Access access) {
  if (access == Access::Public) return true;
  return access == Access::Private ? is_member_or_friend(context, owner) : may_use_protected(context, named, owner);
}

// As it is declared in `record`, perhaps by a using-declaration; nothing if it is not.
std::optional<Access> access_in(const Class& record, const Identifier* name, const Declaration& member) {
  const Declaration* wanted = member.primary && member.as<Function>() ? member.primary : &member;
  std::optional<Access> access;
  for (const Entry* entry = record.source->scope->find(name); entry; entry = entry->next) {
    if (std::ranges::find(entry->declarations, wanted) == entry->declarations.end()) continue;
    access =
        std::min(access.value_or(Access::Private), entry->placed.item ? entry->placed.item->access : Access::Public);
  }
  return access;
}

// [class.access.base]: some path of bases must lead to a class in which the member can be used. Nothing if `record`
// does not have the member at all.
std::optional<bool> reaches(Context& context, Class& named, Class& record, const Identifier* name,
                            const Declaration& member) {
  if (!record.source->scope) return std::nullopt;
  if (const std::optional<Access> access = access_in(record, name, member))
    return allows(context, named, record, *access);
  std::optional<bool> result;
  for (const BaseClass& base : record.bases) {
    const std::optional<bool> inherited = reaches(context, named, *base.record, name, member);
    if (!inherited) continue;
    if (*inherited && allows(context, named, record, base.access)) return true;
    result = false;
  }
  return result;
}

const Identifier* identifier_of(Context& context, const Declaration& member) {
  if (const auto* function = member.as<Function>()) return function->source->identifier;
  if (const auto* pattern = member.as<Template>()) return pattern->source->identifier;
  return context.names.intern(member.name);
}

bool leads_to(Context& context, Class& named, Class& record, const Class& wanted) {
  return &record == &wanted || std::ranges::any_of(record.bases, [&](const BaseClass& base) {
    const bool is_on_the_way = base.record == &wanted || is_derived_from(context, *base.record, wanted);
    return is_on_the_way && allows(context, named, record, base.access) &&
           leads_to(context, named, *base.record, wanted);
  });
}

}  // namespace

bool is_accessible(Context& context, Class& named, const Declaration& member) {
  if (!named.source->has_hidden_members) return true;
  return reaches(context, named, named, identifier_of(context, member), member).value_or(true);
}

void check_access(Context& context, Class& named, const Declaration& member, SourceLocation where) {
  if (is_accessible(context, named, member)) return;
  Class* owner = member.parent->as<Class>();
  const bool is_private = owner && access_in(*owner, identifier_of(context, member), member) == Access::Private;
  if (is_private && !is_member_or_friend(context, *owner)) {
    throw Rejection(where, "'{}' is a private member of '{}'", member.name, qualified_name(*owner))
        .note(member.location, "declared private here");
  }
  if (context.is_substituting())
    throw Rejection(where, "'{}' is not an accessible member of '{}'", member.name, qualified_name(named));
}

bool is_accessible_base(Context& context, Class& derived, const Class& base) {
  return !derived.source->has_hidden_members || leads_to(context, derived, derived, base);
}

}  // namespace wavecc::sema
