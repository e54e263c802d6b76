// The tokens that the preprocessor hands to the parser.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/identifier.h"
#include "support/source_location.h"

namespace wavecc {

// A kernel launch has no tokens of its own: `<<<` is `<<` `<`, and `>>>` is `>>` `>`.
enum class TokenKind : uint8_t {
  identifier,
  end_of_file,
  number,         // see lexer/literal.h for these three
  character,      // with its prefix, quotes and suffix
  string,         // likewise; adjacent strings are separate tokens
  pragma_unroll,  // followed by the tokens of its count, if any, and pragma_end; `nounroll` gives the count 1
  pragma_end,
  unknown,  // a stray character or an unterminated quote
#define PUNCTUATOR(name, spelling) name,
#define KEYWORD(name, spelling) name,
#include "lexer/token_kinds.def"
};

// A punctuator's or keyword's usual spelling, or a description such as "identifier".
std::string_view spelling(TokenKind kind);

struct Token {
  enum Flag : uint8_t {
    kStartsLine = 1,
    kFollowsSpace = 2,
    kIsWord = 4,        // spelled like an identifier, be it a keyword or `and`
    kNeverExpands = 8,  // a macro's name met inside its own expansion
    kIsDigraph = 16,
  };

  bool is(TokenKind wanted) const { return kind == wanted; }
  template <typename... Kinds>
  bool is_any_of(Kinds... wanted) const {
    return ((kind == wanted) || ...);
  }
  bool has(Flag flag) const { return (flags & flag) != 0; }
  bool is_word() const { return has(kIsWord); }
  bool is_opening_bracket() const {
    return is_any_of(TokenKind::left_paren, TokenKind::left_bracket, TokenKind::left_brace);
  }
  bool is_closing_bracket() const {
    return is_any_of(TokenKind::right_paren, TokenKind::right_bracket, TokenKind::right_brace);
  }
  // The bracket that closes this opening one, in the preprocessor's array.
  const Token* closer() const { return this + distance_to_closer; }
  // As it was written.
  std::string_view text() const;

  TokenKind kind = TokenKind::end_of_file;
  uint8_t flags = 0;
  uint8_t pragma_pack = 0;  // on `struct`, `class` and `union`: the #pragma pack in force, or 0
  SourceLocation location;
  union {
    Identifier* identifier = nullptr;  // the spelling of a word, number, character, string or unknown token
    uint32_t distance_to_closer;       // of ( [ {
  };
};

static_assert(sizeof(Token) == 16);

}  // namespace wavecc
