// Pack expansions, and the scans that must find the extent of something before it can be parsed.
#include <algorithm>
#include <string>

#include "sema/templates/templates.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// Ends the parse of a pattern whose packs prove to have no elements.
struct EmptyPack : std::exception {};

void mark_template_names(Context& context, std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if (!token.is(kw_template) || !(&token)[1].is(less) || (&token)[-1].is_any_of(less, comma)) continue;
    for (const Item& item : context.skimmer.skim_declaration(&token)) {
      if (!item.name) continue;
      if (item.name->index >= context.names_a_template.size())
        context.names_a_template.resize(2 * item.name->index + 1);
      context.names_a_template[item.name->index] = true;
    }
  }
}

// Whether any template at all has this name: the best that can be said of a member before its class is known.
bool some_template_is_named(Context& context, const Identifier* name) {
  load_library(context, name);
  size_t& searched = context.arrays_searched_for_templates;
  for (; searched <= context.library_tokens.size(); ++searched) {
    mark_template_names(context, searched == 0 ? context.tokens : context.library_tokens[searched - 1]);
  }
  return name->index < context.names_a_template.size() && context.names_a_template[name->index];
}

Found find_locally(Context& context, const Token* name) {
  Found found;
  attempt([&] { found = lookup_local(context, context.scope, query_for(name)); });
  return found;
}

bool opens_arguments(Context& context, const Token* less_than) {
  const Token* name = less_than - 1;
  if (!name->is(identifier))
    return name->is_any_of(kw_static_cast, kw_const_cast, kw_reinterpret_cast, kw_dynamic_cast);
  if (name[-1].is(kw_template)) return true;
  if (name[-1].is_any_of(colon_colon, dot, arrow))
    return name->text() != "value" && some_template_is_named(context, name->identifier);
  Found found = find_locally(context, name);
  if (found.empty()) attempt([&] { found = lookup_unqualified(context, context.scope, query_for(name)); });
  if (found.declarations.empty()) return some_template_is_named(context, name->identifier);
  const Declaration& first = *found.declarations[0];
  if (const auto* alias = first.as<Alias>()) {
    const TemplateArgument& value = alias->value.elements.empty() ? alias->value : alias->value.elements[0];
    return value.kind != ArgumentKind::Integer && value.kind != ArgumentKind::ValueParameter &&
           value.kind != ArgumentKind::Opaque && value.kind != ArgumentKind::Pack;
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

void append_spelling(std::string& text, const TemplateArgument& value) {
  text += to_string(TemplateArguments(&value, 1));
}

// Appends what a name stands for, if that is dependent; so equal patterns get equal spellings.
bool append_if_dependent(Context& context, const Token* name, std::string& text) {
  if (!name->is(identifier) || name[-1].is_any_of(dot, arrow, colon_colon, kw_template)) return false;
  const Found found = find_locally(context, name);
  if (found.declarations.empty()) return false;
  const Declaration& declaration = *found.declarations[0];
  const auto* alias = declaration.as<Alias>();
  const auto* binding = declaration.as<Binding>();
  const bool is_pack = (binding && !binding->variable) || (alias && alias->value.kind == ArgumentKind::Pack);
  TemplateArgument value;
  if (alias) value = alias->value;
  if (const auto* variable = declaration.as<Variable>()) value = TemplateArgument::of_type(variable->type);
  if (binding && !binding->pack.empty()) value = TemplateArgument::of_type(binding->pack.back()->type);
  if (!value.is_dependent() && !is_pack) return false;
  if (is_pack && context.expansion) {
    context.expansion->length = context.expansion->length.value_or(1);
    context.expansion->stays_expansion = true;
  }
  append_spelling(text, value);
  return true;
}

}  // namespace

const Token* end_of_element(Context& context, const Token* token, bool in_template_arguments) {
  return scan_outermost(context, token, [&](const Token* each) {
    return each->is(comma) || (in_template_arguments && each->is(greater)) || (each != token && starts_body(each));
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
    expansion.stays_expansion = false;
    try {
      parse();
    } catch (const EmptyPack&) {
      return true;
    }
    if (!expansion.length) return false;
  } while (++expansion.index < *expansion.length);
  return true;
}

void parse_list_element(Context& context, bool in_template_arguments, const std::function<void()>& parse) {
  const Token* end = context.scope->has_packs ? end_of_element(context, context.token, in_template_arguments) : nullptr;
  if (!end || end == context.token || !end[-1].is(ellipsis)) return parse();
  if (!expand_pattern(context, parse)) {
    throw Rejection(end[-1].location, "pack expansion does not contain any unexpanded parameter packs").hard();
  }
  context.token = end;
}

bool is_unexpanded(const Context& context) { return context.expansion && context.expansion->stays_expansion; }

size_t index_in_pack(Context& context, const Declaration& pack, size_t length, SourceLocation where) {
  Expansion* expansion = context.expansion;
  if (!expansion) throw Rejection(where, "parameter pack '{}' must be expanded here", pack.name).hard();
  if (expansion->length.value_or(length) != length) {
    if (!context.scope->is_dependent || length == 0) {
      throw Rejection(where, "pack expansion contains parameter packs that have different lengths ({} vs. {})",
                      *expansion->length, length);
    }
    // A known pack beside one that is still to be deduced: the lengths are compared once that has been.
    expansion->stays_expansion = true;
    return std::min(expansion->index, length - 1);
  }
  expansion->length = length;
  if (length == 0) throw EmptyPack();
  return expansion->index;
}

TemplateArgument value_of(Context& context, const Alias& alias, SourceLocation where) {
  if (alias.value.kind != ArgumentKind::Pack) return alias.value;
  TemplateArgument element = alias.value.elements[index_in_pack(context, alias, alias.value.elements.size(), where)];
  context.expansion->stays_expansion |= std::exchange(element.is_expansion, false);
  return element;
}

const Type* opaque_if_dependent(Context& context, const Token* first, const Token* end) {
  if (!context.scope->is_dependent) return nullptr;
  std::string text;
  bool is_dependent = false;
  for (const Token* token = first; token < end; ++token) {
    if (token != first && token->is_word() && token[-1].is_word()) text += ' ';
    if (append_if_dependent(context, token, text)) {
      is_dependent = true;
    } else {
      text += token->text();
    }
  }
  return is_dependent ? context.types.intern({.kind = TypeKind::Opaque, .spelling = text}) : nullptr;
}

}  // namespace wavecc::sema
