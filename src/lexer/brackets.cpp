#include "lexer/brackets.h"

#include <vector>

namespace wavecc {

static_assert(closer_of(TokenKind::left_paren) == TokenKind::right_paren &&
              closer_of(TokenKind::left_bracket) == TokenKind::right_bracket &&
              closer_of(TokenKind::left_brace) == TokenKind::right_brace);

std::optional<BracketMismatch> match_brackets(std::span<Token> tokens) {
  std::vector<Token*> open;
  for (Token& token : tokens) {
    if (token.is_opening_bracket()) {
      open.push_back(&token);
    } else if (token.is_closing_bracket()) {
      Token* opener = open.empty() ? nullptr : open.back();
      if (!opener || !token.is(closer_of(opener->kind))) return BracketMismatch{opener, &token};
      opener->distance_to_closer = &token - opener;
      open.pop_back();
    }
  }
  if (open.empty()) return std::nullopt;
  return BracketMismatch{open.back(), &tokens.back()};
}

}  // namespace wavecc
