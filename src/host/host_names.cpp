#include "host/host_names.h"

#include <algorithm>

#include "skim/tokens.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

// A::B<C>::D<E>
const Token* skip_type_name(const Token* token) {
  token = skip_qualifier(token);
  if (token->is(kw_template)) ++token;
  if (token->is(identifier)) ++token;
  const Token* after_arguments = token->is(less) ? skip_angles(token) : nullptr;
  return after_arguments ? after_arguments : token;
}

// Returns the token after the specifiers, or null if they name no type.
const Token* skip_specifiers(const Token* token) {
  for (bool has_type = false;;) {
    token = skip_attributes(token);
    if (keyword_of(token->kind) || is_qualifier_keyword(token->kind) || is_class_key(token->kind) ||
        token->is_any_of(kw_typename, kw_enum)) {
      ++token;
      continue;
    }
    if (is_type_keyword(token->kind)) {
      ++token;
    } else if (token->is_any_of(kw_decltype, kw_typeof) && token[1].is(left_paren)) {
      token = skip_one(token + 1);
      if (token->is(colon_colon)) token = skip_type_name(token);
    } else if (!has_type && token->is_any_of(identifier, colon_colon)) {
      token = skip_type_name(token);
    } else {
      return has_type ? token : nullptr;
    }
    has_type = true;
  }
}

bool is_pointer_operator(const Token* token) { return token->is_any_of(star, amp, amp_amp); }

// Passes what comes before a declarator's name.
const Token* skip_to_name(const Token* token, bool& is_pack) {
  for (;; ++token) {
    token = skip_attributes(token);
    if (skip_qualifier(token)->is(star)) token = skip_qualifier(token);
    is_pack |= token->is(ellipsis);
    const bool opens_group = token->is(left_paren) && is_pointer_operator(skip_qualifier(token + 1));
    if (!is_pointer_operator(token) && !is_qualifier_keyword(token->kind) && !token->is(ellipsis) && !opens_group) {
      return token;
    }
  }
}

const Token* end_of_statement(const Token* token) {
  while (!is_barrier(token)) token = skip_one(token);
  return token;
}

// The token after the first declared name, if a declaration starts here.
const Token* after_first_name(const Token* first) {
  const Token* declarator = skip_specifiers(first);
  if (!declarator) return nullptr;
  bool is_pack = false;
  const Token* name = skip_to_name(declarator, is_pack);
  if (name->is(left_bracket) && name[-1].is_any_of(kw_auto, amp, amp_amp)) return skip_one(name);
  if (!name->is(identifier)) return nullptr;
  // f(*p) is a call, but T (*p)[2] and T (*p)(int) declare.
  const bool is_call = declarator->is(left_paren) && !declarator->closer()[1].is_any_of(left_bracket, left_paren);
  return is_call ? nullptr : declarator->is(left_paren) ? skip_one(declarator) : skip_attributes(name + 1);
}

bool starts_declaration_statement(const Token* first) {
  if (first->is_any_of(kw_using, kw_typedef, kw_enum) || is_class_key(first->kind)) return true;
  const Token* after = after_first_name(first);
  return after && after->is_any_of(equal, semicolon, comma, left_paren, left_brace, left_bracket) &&
         end_of_statement(after)->is(semicolon);
}

// In parentheses, `a && b` is likelier than a declaration without an initializer.
bool starts_declaration_in_header(const Token* first) {
  const Token* after = after_first_name(first);
  return after && (after->is_any_of(equal, left_brace, colon) ||
                   (first[-2].is(kw_for) && after->is_any_of(semicolon, comma, left_paren)));
}

}  // namespace

std::vector<Parameter> parameters_in(const Token* left_paren) {
  std::vector<Parameter> parameters;
  const Token* const end = left_paren->closer();
  if (left_paren[1].is(kw_void) && left_paren + 2 == end) return parameters;
  for (const Token* token = left_paren + 1; token < end; ++token) {
    token = skip_specifiers(token);
    if (!token) break;
    Parameter& parameter = parameters.emplace_back();
    parameter.name_token = skip_to_name(token, parameter.is_pack);
    parameter.is_named = parameter.name_token->is(identifier);
    token = skip_initializer(token);
  }
  return parameters;
}

const Token* parameter_list_of(const Item& function) {
  const Token* token = function.arguments ? skip_angles(function.arguments) : function.name_token + 1;
  if (!token) return nullptr;
  if (function.name_token->is(kw_operator) && token == function.name_token + 1) token = skip_one(token);
  while (token < function.body && !token->is(left_paren)) {
    token = starts_attribute(token) ? skip_attributes(token) : skip_one(token);
  }
  return token->is(left_paren) ? token : nullptr;
}

const Token* lambda_body(const Token* introducer) {
  if (!introducer->is(left_bracket) || starts_attribute(introducer)) return nullptr;
  if (introducer[-1].is_any_of(identifier, right_bracket, string, kw_operator, kw_auto, kw_delete, kw_new))
    return nullptr;
  if (is_type_keyword(introducer[-1].kind)) return nullptr;
  const Token* token = skip_one(introducer);
  if (token->is(less)) token = skip_angles(token);
  while (token && !token->is(left_brace)) {
    if (token->is(arrow)) {
      while (!is_barrier(token) && !token->is(left_brace)) token = skip_one(token);
      return token->is(left_brace) ? token : nullptr;
    }
    const bool belongs = keyword_of(token->kind) || token->is_any_of(left_paren, kw_noexcept, kw_attribute);
    token = belongs ? skip_one(token) : nullptr;
  }
  return token;
}

bool is_unqualified_use(const Token* token) {
  return token->is(identifier) && !token[-1].is_any_of(dot, arrow, colon_colon) && !token[1].is(colon_colon);
}

LocalNames::LocalNames(const Token* parameters, const Token* first, const Token* end, Skimmer& skimmer)
    : skimmer_(skimmer) {
  if (parameters) add_parameters(parameters, end);
  std::vector<const Token*> open;  // the brackets around `token`
  const Token* after_label = nullptr;
  for (const Token* token = first; token < end; ++token) {
    const bool starts_statement = token == after_label || token[-1].is_any_of(semicolon, left_brace, right_brace);
    if (starts_statement && !open.empty() && open.back()->is(left_brace) && starts_declaration_statement(token)) {
      add_declaration(token, open.back()->closer());
    }
    if (token->is_any_of(kw_for, kw_if, kw_while, kw_switch)) {
      const Token* header = token + (token[1].is(kw_constexpr) ? 2 : 1);
      if (header->is(left_paren) && starts_declaration_in_header(header + 1)) {
        add_declaration(header + 1, skip_statement(token));
      }
    } else if (token->is_any_of(kw_case, kw_default)) {
      after_label = std::find_if(token, end, [](const Token& each) { return each.is(colon); }) + 1;
    } else if (token->is_opening_bracket()) {
      add_lambda(token);
      open.push_back(token);
    } else if (token->is_closing_bracket() && !open.empty()) {
      open.pop_back();
    }
  }
}

void LocalNames::add_parameters(const Token* left_paren, const Token* scope_end) {
  for (const Parameter& parameter : parameters_in(left_paren)) {
    if (!parameter.is_named) continue;
    names_.push_back({.name_token = parameter.name_token, .scope_end = scope_end, .is_pack = parameter.is_pack});
  }
}

void LocalNames::add_lambda(const Token* introducer) {
  const Token* body = lambda_body(introducer);
  if (!body) return;
  for (const Token* capture = introducer + 1; capture < introducer->closer(); capture = skip_initializer(capture) + 1) {
    const Token* name = capture->is(amp) ? capture + 1 : capture;
    if (name->is(identifier) && name[1].is(equal)) names_.push_back({.name_token = name, .scope_end = body->closer()});
  }
  const Token* parameters = skip_one(introducer);
  while (parameters < body && !parameters->is(left_paren)) ++parameters;
  if (parameters < body) add_parameters(parameters, body->closer());
}

void LocalNames::add_declaration(const Token* first, const Token* scope_end) {
  const Token* after = after_first_name(first);
  if (after && after[-1].is(right_bracket)) {
    for (const Token* name = after - 2; !name->is(left_bracket); --name) {
      if (name->is(identifier)) names_.push_back({name, scope_end, first});
    }
    return;
  }
  for (const Item& item : skimmer_.skim_declaration(first)) {
    if (!item.name || !item.name_token->is(identifier)) continue;
    const bool is_variable = item.kind == ItemKind::Declarator && !item.has(kTypedef | kStatic | kExtern | kConstexpr);
    names_.push_back({item.name_token, scope_end, first, is_variable && !is_integer_constant(item)});
  }
}

// `const int n = 4 * kOther;` may be needed as a constant, which a captured copy is not.
bool LocalNames::is_integer_constant(const Item& item) const {
  auto specifies = [&](auto... kinds) {
    return std::any_of(item.begin, item.declarator, [&](const Token& token) { return token.is_any_of(kinds...); });
  };
  if (!specifies(kw_const) || specifies(kw_float, kw_double, kw_auto, less) || item.name_token != item.declarator ||
      !item.name_token[1].is(equal)) {
    return false;
  }
  if (specifies(identifier) && !item.declarator[-1].text().ends_with("_t")) return false;
  const Token* const end = skip_initializer(item.name_token + 2);
  for (const Token* token = item.name_token + 2; token < end; ++token) {
    if (!token->is(identifier)) continue;
    const LocalName* name = find(token);
    if (!name || name->needs_capturing) return false;
  }
  return true;
}

const LocalName* LocalNames::find(const Token* use) const {
  const LocalName* innermost = nullptr;
  for (const LocalName& name : names_) {
    if (name.name_token->identifier != use->identifier || name.name_token > use || use >= name.scope_end) continue;
    if (!innermost || name.name_token > innermost->name_token) innermost = &name;
  }
  return innermost;
}

}  // namespace wavecc::host
