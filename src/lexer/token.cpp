#include "lexer/token.h"

namespace wavecc {
namespace {

constexpr std::string_view kSpellings[] = {
    "identifier", "end of file", "number", "character", "string", "#pragma unroll", "end of pragma", "stray character",
#define PUNCTUATOR(name, spelling) spelling,
#define KEYWORD(name, spelling) spelling,
#include "lexer/token_kinds.def"
};

std::string_view digraph_spelling(TokenKind kind) {
  switch (kind) {
    case TokenKind::left_bracket:
      return "<:";
    case TokenKind::right_bracket:
      return ":>";
    case TokenKind::left_brace:
      return "<%";
    case TokenKind::right_brace:
      return "%>";
    case TokenKind::hash:
      return "%:";
    default:
      return "%:%:";
  }
}

}  // namespace

std::string_view spelling(TokenKind kind) { return kSpellings[static_cast<size_t>(kind)]; }

std::string_view Token::text() const {
  if (has(kIsDigraph)) return digraph_spelling(kind);
  return is_opening_bracket() || !identifier ? spelling(kind) : identifier->text();
}

}  // namespace wavecc
