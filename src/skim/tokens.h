// Ways to move over tokens without knowing what any name means.
#pragma once

#include <cstdint>
#include <span>

#include "lexer/token.h"
#include "skim/access.h"
#include "support/arena.h"
#include "support/identifier.h"

namespace wavecc::skim {

// A copy of the preprocessor's tokens in which `>>` is two `>`, so that each can close a template argument list.
std::span<const Token> prepare_tokens(std::span<const Token> tokens, bool is_library, Arena& arena);
// Whether this `>` is the first half of `>>`.
bool starts_right_shift(const Token* token);
// The skimmer's finding that a `<` compares, which the scans here then go by. The checker looks the name up.
void mark_as_comparison(const Token* less_than, bool compares);
bool is_marked_as_comparison(const Token* less_than);
bool is_library_token(const Token* token);

// The keywords that say something about a declaration other than its type.
using Keywords = uint32_t;
enum Keyword : Keywords {
  kTypedef = 1 << 0,
  kStatic = 1 << 1,
  kExtern = 1 << 2,
  kFriend = 1 << 3,
  kInline = 1 << 4,
  kConstexpr = 1 << 5,
  kVirtual = 1 << 6,
  kExplicit = 1 << 7,
  kMutable = 1 << 8,
  kThreadLocal = 1 << 9,
  kWithoutEffect = 1 << 10,
  kGlobal = 1 << 11,
  kDevice = 1 << 12,
  kHost = 1 << 13,
  kShared = 1 << 14,
  kConstant = 1 << 15,
  kManaged = 1 << 16,
  kForceInline = 1 << 17,
  kNoInline = 1 << 18,
  kGridConstant = 1 << 19,
  kConsteval = 1 << 20,  // always with kConstexpr
};
Keywords keyword_of(TokenKind kind);
bool is_type_keyword(TokenKind kind);  // int, unsigned, auto and so on
bool is_qualifier_keyword(TokenKind kind);
bool is_class_key(TokenKind kind);
Access access_of(TokenKind specifier);
// __underlying_type(T) and its like.
bool starts_type_transform(const Token* token);
// Whether a `<` could start template arguments, for all that the tokens before it say.
bool may_open_angles(const Token* less_than);
bool starts_attribute(const Token* token);
// A `;`, a closing bracket or the end of the file: no scan passes one.
bool is_barrier(const Token* token);

// Each of these returns the token after what it skips.
inline const Token* skip_one(const Token* token) {
  return token->is_opening_bracket() ? token->closer() + 1 : token + 1;
}
const Token* skip_attributes(const Token* token);
const Token* skip_statement(const Token* token);
// From `<`; null if it is never closed.
const Token* skip_angles(const Token* token);
// A::B<C>::, which may be empty.
const Token* skip_qualifier(const Token* token);
// From the token after `operator`; null if a type follows.
const Token* skip_operator(const Token* token);
// An initializer or default argument, up to the comma or barrier that ends it.
const Token* skip_initializer(const Token* token);

// The names of things that are not spelled as one identifier.
class SpecialNames {
 public:
  explicit SpecialNames(IdentifierTable& identifiers);

  const Identifier* intern(std::string_view text) const { return identifiers_.intern(text); }
  // "operator+" for `plus`; "operator()" and "operator[]" for the opening brackets.
  const Identifier* of_operator(TokenKind kind);
  // Reads what follows `operator` and advances; for a conversion function, stays at its type.
  const Identifier* read_operator(const Token*& token);

  const Identifier* const constructor;
  const Identifier* const destructor;
  const Identifier* const conversion;

 private:
  IdentifierTable& identifiers_;
  const Identifier* operators_[256] = {};
};

}  // namespace wavecc::skim
