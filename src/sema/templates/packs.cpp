// Pack expansions, and the scans that must find the extent of something before it can be parsed.
#include <algorithm>

#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Ends the parse of a pattern whose packs prove to have no elements.
struct EmptyPack : std::exception {};

// What A::B::name means, if that can be told without knowing a class.
Found find_in_namespaces(Context& context, const Token* name) {
  const Token* first = name;
  while (first[-1].is(colon_colon) && first[-2].is(identifier)) first -= 2;
  if (first[-1].is_any_of(dot, arrow)) return {};
  if (first[-1].is(colon_colon) && first[-2].is_any_of(greater, right_paren)) return {};
  return lookup_through_namespaces(context, first[-1].is(colon_colon) ? first - 1 : first, context.scope);
}

// A member of a class that is not known yet takes arguments if they close, and what follows could follow them.
bool could_be_arguments(const Token* less_than) {
  const Token* after = skim::skip_angles(less_than);
  if (!after) return false;
  if (less_than[-2].is_any_of(dot, arrow)) return after->is_any_of(left_paren, colon_colon);
  return !after->is_any_of(identifier, number, character, string);
}

// [temp.names]
bool opens_arguments(Context& context, const Token* less_than) {
  const Token* name = less_than - 1;
  if (!skim::may_open_angles(less_than)) return false;
  if (!name->is(identifier) || name[-1].is(kw_template)) return true;
  const Found found = find_in_namespaces(context, name);
  if (found.empty()) return could_be_arguments(less_than);
  const Declaration& first = *found.declarations[0];
  if (const auto* alias = first.as<Alias>()) {
    if (alias->member != Alias::Member::No) return alias->member != Alias::Member::Value;
    const TemplateArgument& value = alias->value.elements.empty() ? alias->value : alias->value.elements[0];
    return value.kind == ArgumentKind::Type || value.kind == ArgumentKind::Template ||
           value.kind == ArgumentKind::TemplateParameter;
  }
  return first.as<Template>() || first.as<Class>() || first.as<Function>();
}

// Calls `stop` with each token that is outside all brackets and template arguments, until it says so.
template <typename Stop>
const Token* scan_outermost(Context& context, const Token* token, const Stop& stop) {
  for (unsigned depth = 0; !skim::is_barrier(token); token = skim::skip_one(token)) {
    if (token->is(kw_operator)) {
      ++token;
    } else if (token->is(less) && opens_arguments(context, token)) {
      ++depth;
    } else if (depth > 0) {
      depth -= token->is(greater);
    } else if (stop(token)) {
      break;
    }
  }
  return token;
}

// The body that follows a base or a mem-initializer is no part of it.
bool starts_body(const Token* token) {
  return token->is(left_brace) && token[-1].is_any_of(ellipsis, right_paren, right_brace);
}

}  // namespace

const Token* end_of_element(Context& context, const Token* token, ListKind kind) {
  return scan_outermost(context, token, [&](const Token* each) {
    return each->is(comma) || (kind == ListKind::TemplateArguments && each->is(greater)) ||
           (kind == ListKind::BeforeBody && each != token && starts_body(each));
  });
}

const Token* find_parameter_ellipsis(Context& context, const Token* token) {
  const Token* nested = nullptr;
  const Token* found = scan_outermost(context, token, [&](const Token* each) {
    if (each->is(left_paren) && each[1].is_any_of(star, amp, amp_amp) && each[2].is(ellipsis)) nested = each + 2;
    return nested || each->is_any_of(comma, equal) || (each->is(ellipsis) && !each[-1].is(kw_sizeof));
  });
  return nested ? nested : found->is(ellipsis) ? found : nullptr;
}

const Token* fold_ellipsis(Context& context) {
  if (!context.scope->has_packs) return nullptr;
  const Token* found = scan_outermost(
      context, context.token + 1, [](const Token* token) { return token->is(ellipsis) && !token[-1].is(kw_sizeof); });
  return found->is(ellipsis) ? found : nullptr;
}

bool expand_pattern(Context& context, const std::function<void()>& parse) {
  const Token* first = context.token;
  Expansion expansion;
  const Override current(context.expansion, &expansion);
  const Override<const Name*> peeked(context.peeked, nullptr);
  do {
    context.token = first;
    context.peeked = nullptr;
    try {
      parse();
    } catch (const EmptyPack&) {
      return true;
    }
    if (!expansion.length) return false;
  } while (++expansion.index < *expansion.length);
  return true;
}

void parse_list_element(Context& context, ListKind kind, const std::function<void()>& parse) {
  const Token* end = context.scope->has_packs ? end_of_element(context, context.token, kind) : nullptr;
  if (!end || end == context.token || !end[-1].is(ellipsis)) return parse();
  if (!expand_pattern(context, parse)) {
    throw Rejection(end[-1].location, "pack expansion does not contain any unexpanded parameter packs").hard();
  }
  context.token = end;
}

size_t index_in_pack(Context& context, const Declaration& pack, size_t length, SourceLocation where) {
  Expansion* expansion = context.expansion;
  if (!expansion) throw Rejection(where, "parameter pack '{}' must be expanded here", pack.name).hard();
  if (expansion->length.value_or(length) != length) {
    throw Rejection(where, "pack expansion contains parameter packs that have different lengths ({} vs. {})",
                    *expansion->length, length);
  }
  expansion->length = length;
  if (length == 0) throw EmptyPack();
  return expansion->index;
}

bool holds_types(const Alias& pack) {
  return pack.value.elements.empty() ? pack.is_pack_of_types : pack.value.elements[0].kind == ArgumentKind::Type;
}

TemplateArgument each_element_of(Context& context, TemplateArguments elements, bool are_types) {
  if (elements.size() == 1 && elements[0].is_expansion) {
    TemplateArgument pattern = elements[0];
    pattern.is_expansion = false;
    return pattern;
  }
  if (!are_types) return {.kind = ArgumentKind::PackElement, .elements = context.types.keep(elements)};
  return TemplateArgument::of_type(context.types.intern({.kind = TypeKind::PackElement, .arguments = elements}));
}

TemplateArgument value_of(Context& context, const Alias& alias, SourceLocation where) {
  const TemplateArguments elements = alias.value.elements;
  if (alias.value.kind != ArgumentKind::Pack) return alias.value;
  if (context.scope->is_dependent) return each_element_of(context, elements, holds_types(alias));
  return elements[index_in_pack(context, alias, elements.size(), where)];
}

const Declaration& parse_pack_name(Context& context) {
  context.expect(left_paren);
  const Token* name = context.expect(identifier);
  context.expect(right_paren);
  const Found found = lookup_local(context, context.scope, query_for(name));
  const auto* alias = found.as<Alias>();
  const auto* binding = found.as<Binding>();
  if (alias ? alias->value.kind != ArgumentKind::Pack : !binding || binding->variable)
    throw Rejection(name->location, "'{}' does not refer to the name of a parameter pack", name->text()).hard();
  return *found.single();
}

const Type* expansion_of(TypeTable& types, const Type* pattern) {
  return types.intern({.kind = TypeKind::Expansion, .element = pattern});
}

TemplateArgument parameter_as_argument(const Type* parameter) {
  const bool is_expansion = parameter->is(TypeKind::Expansion);
  return {
      .kind = ArgumentKind::Type, .is_expansion = is_expansion, .type = is_expansion ? parameter->element : parameter};
}

}  // namespace wavecc::sema
