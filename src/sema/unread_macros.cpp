#include "sema/unread_macros.h"

#include <algorithm>

#include "lexer/preprocessor.h"

namespace wavecc::sema {
namespace {

bool has_unread_macro(const Token* first, const Token* end) {
  return std::any_of(first, end,
                     [](const Token& token) { return token.is_word() && token.identifier->is_unread_macro; });
}

// An extended lambda is parsed without the body around it.
bool has_device_code(const Token* first, const Token* end) {
  return std::any_of(first, end, [](const Token& token) { return token.is(TokenKind::kw_device); });
}

}  // namespace

void find_bodies_with_unread_macros(Context& context) {
  if (!context.preprocessor.names_unread_macros()) return;
  const Token* outside = context.tokens.data();
  for (const Root& function : context.functions) {
    const Token* body = function.placed.item->body;
    if (body == nullptr || !body->is(TokenKind::left_brace) || body < outside) continue;
    if (has_unread_macro(outside, body)) throw NeedsFullHeaders();
    outside = body->closer();
    if (!has_unread_macro(body, outside)) continue;
    if (has_device_code(body, outside)) throw NeedsFullHeaders();
    context.bodies_with_unread_macros.push_back(body);
  }
  if (has_unread_macro(outside, &context.tokens.back())) throw NeedsFullHeaders();
}

void require_macros_of_body(const Context& context, const Item& function) {
  if (std::ranges::binary_search(context.bodies_with_unread_macros, function.body)) throw NeedsFullHeaders();
}

}  // namespace wavecc::sema
