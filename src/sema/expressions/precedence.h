// What the grammars of expressions and of terms both need to know about operators.
#pragma once

#include "lexer/token.h"

namespace wavecc::sema {

enum Precedence : int {
  kNone,
  kLogicalOr,
  kLogicalAnd,
  kBitOr,
  kBitXor,
  kBitAnd,
  kEquality,
  kRelational,
  kSpaceship,
  kShift,
  kAdditive,
  kMultiplicative,
  kMemberPointer
};

// kNone for anything but a binary operator.
Precedence precedence_of(TokenKind op);
// Its kind, but `>>` for the first of the two `>` that stand for one.
TokenKind operator_at(const Token* token);
bool is_prefix_operator(TokenKind op);

// The parts of (left op ... op right); either side may be missing ([expr.prim.fold]).
struct FoldSyntax {
  const Token* left = nullptr;
  const Token* op = nullptr;
  const Token* right = nullptr;
};

FoldSyntax read_fold(const Token* open, const Token* dots);

}  // namespace wavecc::sema
