#include "host/rewrite_launch.h"

#include "skim/tokens.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

const Token* opener_of(const Token* closer) {
  const Token* token = closer - 1;
  while (!token->is_opening_bracket() || token->closer() != closer) --token;
  return token;
}

// From a `>`; null if nothing in this expression opens it.
const Token* opening_angle_of(const Token* token) {
  for (int depth = 0; !token->is_opening_bracket() && !token->is_any_of(semicolon, end_of_file); --token) {
    if (token->is_closing_bracket()) token = opener_of(token);
    depth += token->is(greater) - token->is(less);
    if (depth == 0) return token;
  }
  return nullptr;
}

// The first token of the postfix expression that ends at `last`: ns::kernel<T>, table[i].entry, (*pointer).
const Token* start_of_callee(const Token* last) {
  for (;;) {
    const Token* first = last->is(greater)            ? opening_angle_of(last)
                         : last->is_closing_bracket() ? opener_of(last)
                                                      : last;
    if (!first || !first->is_any_of(less, left_paren, left_bracket, identifier, kw_this)) return nullptr;
    if (first->is(less) && first[-1].is_any_of(kw_static_cast, kw_reinterpret_cast)) return first - 1;
    if (first->is_any_of(less, left_bracket) ||
        (first->is(left_paren) && first[-1].is_any_of(identifier, greater, right_bracket))) {
      last = first - 1;
      continue;
    }
    if (first[-1].is(kw_template)) --first;
    if (!first[-1].is_any_of(colon_colon, dot, arrow)) return first;
    if (first[-1].is(colon_colon) && !first[-2].is_any_of(identifier, greater)) return first - 1;
    last = first - 2;
  }
}

// The parenthesis after `>>>`. A template argument list in the configuration may look the same, so one that ends the
// expression is preferred.
const Token* arguments_of_launch(const Token* chevrons) {
  const Token* first_seen = nullptr;
  for (const Token* token = chevrons + 2; !is_barrier(token) && !starts_launch(token); token = skip_one(token)) {
    if (!token->is(left_paren) || !token[-1].is(greater) || !token[-2].is(greater) || !token[-3].is(greater)) continue;
    if (is_barrier(skip_one(token))) return token;
    if (!first_seen) first_seen = token;
  }
  return first_seen;
}

}  // namespace

bool starts_launch(const Token* token) {
  return token->is(less_less) && token[1].is(less) && !token[-1].is(kw_operator);
}

void rewrite_launch(HostText& text, const Token* chevrons, std::string_view wrapper) {
  const Token* callee = start_of_callee(chevrons - 1);
  const Token* arguments = arguments_of_launch(chevrons);
  if (!callee || !arguments) return;
  text.replace(callee, chevrons + 1, "(::__wavecc_configure(");
  std::string kernel = spell(callee, chevrons);
  if (!wrapper.empty()) kernel = std::string(wrapper) + '(' + kernel + ')';
  text.replace(arguments - 3, arguments - 1, ") ? (void)0 : " + kernel);
  text.insert_after(arguments->closer(), ")");
}

}  // namespace wavecc::host
