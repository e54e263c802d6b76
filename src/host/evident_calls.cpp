#include "host/evident_calls.h"

#include <algorithm>

#include "host/rewrite.h"
#include "sema/classes/outline.h"
#include "skim/tokens.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

// Whether a name here, before a parenthesis, cannot be a declarator's.
bool is_in_call_position(const Token* name) {
  if (!name[1].is(left_paren)) return false;
  const Token* before = name - 1;
  if (!before->is(right_paren)) {
    return before->is_any_of(semicolon, left_brace, right_brace, left_paren, left_bracket, dot, arrow, equal,
                             plus_equal, plus, minus, exclaim, question, colon, kw_return, kw_else);
  }
  const Token* open = before;
  while (!open->is(left_paren) || open->closer() != before) --open;
  return open[-1].is_any_of(kw_if, kw_while, kw_for);
}

bool holds(const Token* open, TokenKind kind) {
  return std::any_of(open, open->closer(), [&](const Token& token) { return token.is(kind); });
}

// `auto` parameters make templates of a function and of its lambdas.
bool has_generic_code(const Item& function, const Token* last) {
  return holds(function.parameters, kw_auto) || std::any_of(function.body, last, [](const Token& token) {
           const Token* next = &token + 1;
           return token.is(right_bracket) && (next->is(less) || (next->is(left_paren) && holds(next, kw_auto)));
         });
}

// The last token of what is not compiled for the host, or may not be, if that starts at `token`.
const Token* skip_exempt_code(const HostText& text, const Token* token) {
  if (token->is_any_of(kw_decltype, kw_sizeof, kw_alignof, kw_noexcept, kw_typeid, kw_typeof) &&
      token[1].is(left_paren))
    return token[1].closer();
  const bool is_for_device =
      token->is(kw_device) && (text.disables_space_checks() || !(token[-1].is(kw_host) || token[1].is(kw_host)));
  if (!is_for_device && !token->is_any_of(kw_requires, kw_sizeof)) return token;
  while (!is_barrier(token) && !token->is(left_brace)) token = skip_one(token);
  return token->is(left_brace) ? token->closer() : token;
}

// wavecc/host_declarations.h declares the device library's functions with the complaint in an attribute.
bool is_intrinsic(const Item& item) {
  return item.parameters && item.parameters[1].is(ellipsis) &&
         std::any_of(item.begin, item.name_token, [](const Token& token) {
           return token.is(string) && token.text().find(kDeviceCallComplaint) != std::string_view::npos;
         });
}

bool is_device_function(const Declaration& declaration) {
  const Item& item = *declaration.item;
  if (item.kind != ItemKind::Declarator || !item.parameters || item.has(kConstexpr)) return false;
  // `__device__ T x(y);` may be a variable.
  if (declaration.is_device_only())
    return item.body || declaration.record || sema::outline::is_certainly_function(item);
  return is_intrinsic(item);
}

}  // namespace

bool is_defaulted(const Item& function) {
  const Token* token = function.parameters;
  while (!is_barrier(token) && !token->is_any_of(equal, left_brace)) token = skip_one(token);
  return token->is(equal) && token[1].is(kw_default);
}

EvidentCalls::EvidentCalls(const HostText& text, std::span<const Declaration> declarations, Diagnostics& diagnostics)
    : text_(text), diagnostics_(diagnostics) {
  for (const Declaration& declaration : declarations) {
    const Item& item = *declaration.item;
    if (!is_device_function(declaration)) continue;
    if (item.name != text.special_names().destructor) {
      if (item.name_token->is(identifier) && item.name_token->identifier == item.name) functions_.insert(item.name);
    } else if (declaration.record && declaration.record->name && !is_defaulted(item)) {
      classes_.insert(declaration.record->name);
    }
  }
  drop_names_with_other_meanings(declarations);
}

void EvidentCalls::drop_names_with_other_meanings(std::span<const Declaration> declarations) {
  std::unordered_set<const Token*> declared;
  Names defined_classes;
  for (const Declaration& declaration : declarations) {
    const Item& item = *declaration.item;
    if (functions_.contains(item.name)) {
      declared.insert(item.name_token);
      if (declaration.record) members_.insert(item.name);
      if (!is_device_function(declaration)) functions_.erase(item.name);
    }
    if (!classes_.contains(item.name)) continue;
    if (item.kind != ItemKind::Class || (item.body && !defined_classes.insert(item.name).second))
      classes_.erase(item.name);
  }
  // The list of declarations leaves out the local ones, and most of the system's.
  std::vector<bool> is_candidate(text_.identifier_count());
  for (const Names* names : {&functions_, &classes_}) {
    for (const Identifier* name : *names) is_candidate[name->index] = true;
  }
  for (const Token& token : text_.tokens()) {
    if (!token.is(identifier) || !is_candidate[token.identifier->index]) continue;
    if (declared.contains(&token) || text_.is_erased(&token)) continue;
    if (text_.is_in_system_header(&token)) classes_.erase(token.identifier);
    if (!is_in_call_position(&token) || text_.is_in_system_header(&token)) functions_.erase(token.identifier);
  }
}

// In a template, the call of a member may depend on its object, and one with a name in its arguments on those.
bool EvidentCalls::calls_device_function(const Token* name, bool is_templated) const {
  if (!functions_.contains(name->identifier)) return false;
  const Token* open = name + 1;
  return !is_templated || !(members_.contains(name->identifier) || name[-1].is_any_of(dot, arrow) ||
                            holds(open, identifier) || holds(open, kw_this));
}

// nvcc lets host code destroy a temporary, such as a kernel's argument, but no variable.
bool EvidentCalls::destroys_on_device(const Token* token, const Names& pointers) const {
  if (token[-1].is(kw_delete)) return pointers.contains(token->identifier) && token[1].is(semicolon);
  if (!classes_.contains(token->identifier)) return false;
  if (token[-1].is(tilde)) return token[-2].is_any_of(dot, arrow);
  const Token* start = token[-1].is(kw_const) ? token - 1 : token;
  const Token* variable = token[1].is(less) ? skip_angles(token + 1) : token + 1;
  return start[-1].is_any_of(semicolon, left_brace, right_brace) && variable && variable->is(identifier) &&
         variable[1].is_any_of(semicolon, equal, left_brace, comma);
}

void EvidentCalls::refuse_in(const Item& function, bool is_templated) {
  const Token* last = last_token_of(function);
  if (functions_.empty() && classes_.empty()) return;
  is_templated |= has_generic_code(function, last);
  Names pointers;  // to one of the classes
  for (const Token* token = function.parameters; token < last; ++token) {
    if (token->is(kw_if) && token[1].is(kw_constexpr)) return;
    // The members of a local class may hide anything.
    if (is_class_key(token->kind) && token > function.body) return;
    token = skip_exempt_code(text_, token);
    if (!token->is(identifier) || text_.is_erased(token)) continue;
    if (token[-1].is(star)) pointers.erase(token->identifier);
    if (token[-1].is(star) && token[-2].is(identifier) && classes_.contains(token[-2].identifier))
      pointers.insert(token->identifier);
    if (token < function.body) continue;
    if (calls_device_function(token, is_templated)) {
      diagnostics_.error(token->location, "{} function, such as '{}'", kDeviceCallComplaint, token->text());
    } else if (!is_templated && destroys_on_device(token, pointers)) {
      diagnostics_.error(token->location, "{} destructor", kDeviceCallComplaint);
    }
  }
}

}  // namespace wavecc::host
