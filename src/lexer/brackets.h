// Tells each opening bracket where its closer is.
#pragma once

#include <optional>
#include <span>

#include "lexer/token.h"

namespace wavecc {

struct BracketMismatch {
  const Token* opener = nullptr;  // null if `found` closes nothing
  const Token* found = nullptr;   // the wrong closer, or the end of the file
};

// `tokens` end with end_of_file. Stops at the first mismatch.
std::optional<BracketMismatch> match_brackets(std::span<Token> tokens);

constexpr TokenKind closer_of(TokenKind opener) { return static_cast<TokenKind>(static_cast<int>(opener) + 1); }

}  // namespace wavecc
