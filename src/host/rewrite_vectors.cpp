#include "host/rewrite_vectors.h"

#include <algorithm>
#include <vector>

#include "skim/tokens.h"
#include "support/diagnostics.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

bool names_attribute(const Token& token) {
  return token.is(identifier) && (&token)[1].is(left_paren) &&
         (token.text() == kVectorAttribute || token.text() == "__ext_vector_type__");
}

// The start of the `__attribute__((...))` or `[[...]]` that holds `name`; null if there is none.
const Token* start_of_group(const Token* name, const Token* first) {
  for (const Token* token = name; token > first && !token->is(semicolon); --token) {
    const Token* bracket = token->is(kw_attribute) ? token + 1 : token;
    if (starts_attribute(token) && bracket->is_opening_bracket() && bracket->closer() > name) return token;
  }
  return nullptr;
}

// Back to where the declaration's specifiers start, or an alias's type.
const Token* start_of_declaration(const Token* token, const Token* first) {
  int angles = 0;
  int brackets = 0;
  for (; token > first; --token) {
    const Token& before = token[-1];
    const bool ends_other = before.is_any_of(comma, colon, equal, kw_typedef, kw_using) && brackets == 0 && angles == 0;
    brackets += static_cast<int>(before.is_closing_bracket()) - static_cast<int>(before.is_opening_bracket());
    if (ends_other || brackets < 0 || before.is_any_of(semicolon, right_brace)) break;
    if (brackets == 0) angles += static_cast<int>(before.is(greater)) - static_cast<int>(before.is(less));
  }
  return token;
}

// The tokens that spell the type of the elements; none if the declaration is more than a type and a name.
std::vector<const Token*> element_type(const Token* token) {
  // In `using name ATTRIBUTE = type`, it comes later.
  if (token[-1].is(kw_using)) token = skip_attributes(token + 1) + 1;
  const bool has_name = !token[-1].is(equal);
  std::vector<const Token*> words;
  for (token = skip_attributes(token); !is_barrier(token) && !token->is_any_of(comma, equal, left_brace, left_bracket);
       token = skip_attributes(token)) {
    const Token* next = token->is(less) ? skip_angles(token) : skip_one(token);
    if (next == nullptr || token->is_any_of(star, amp, amp_amp)) return {};
    for (const bool is_specifier = keyword_of(token->kind) != 0; token < next; ++token)
      if (!is_specifier) words.push_back(token);
  }
  if (has_name && !words.empty() && words.back()->is(identifier)) words.pop_back();
  return words;
}

}  // namespace

std::string rewrite_extended_vectors(HostText& text) {
  Diagnostics diagnostics(text.sources(), {});
  const Token* const first = text.tokens().data();
  for (const Token& name : text.tokens()) {
    const Token* group = names_attribute(name) && !text.is_erased(&name) ? start_of_group(&name, first) : nullptr;
    if (group == nullptr) continue;
    const std::vector<const Token*> words = element_type(start_of_declaration(group, first));
    if (words.empty() || text.is_erased(words[0])) {
      diagnostics.error(name.location, "in host code, '{}' needs a declaration of its own, such as a typedef",
                        kVectorAttribute);
      break;
    }
    const Token* end_of_size = (&name)[1].closer();
    std::string element;
    for (const Token* word : words) {
      element += formatted("{}{}", word->text(), word->is(colon_colon) ? "" : " ");
      text.erase(word);
    }
    text.insert_before(words[0],
                       formatted(" ::__wavecc_ext_vector<{}, {}> ", element, spell(&name + 1, end_of_size + 1)));
    text.erase((&name)[-1].is(colon_colon) ? &name - 2 : &name, end_of_size);
  }
  return diagnostics.render();
}

}  // namespace wavecc::host
