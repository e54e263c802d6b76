#include "sema/expressions/precedence.h"

#include "sema/expressions/expressions.h"

namespace wavecc::sema {

using enum TokenKind;

Precedence precedence_of(TokenKind op) {
  switch (op) {
    case pipe_pipe:
      return kLogicalOr;
    case amp_amp:
      return kLogicalAnd;
    case pipe:
      return kBitOr;
    case caret:
      return kBitXor;
    case amp:
      return kBitAnd;
    case equal_equal:
    case exclaim_equal:
      return kEquality;
    case less:
    case less_equal:
    case greater:
    case greater_equal:
      return kRelational;
    case spaceship:
      return kSpaceship;
    case less_less:
    case greater_greater:
      return kShift;
    case plus:
    case minus:
      return kAdditive;
    case star:
    case slash:
    case percent:
      return kMultiplicative;
    case dot_star:
    case arrow_star:
      return kMemberPointer;
    default:
      return kNone;
  }
}

TokenKind operator_at(const Token* token) { return skim::starts_right_shift(token) ? greater_greater : token->kind; }

bool is_prefix_operator(TokenKind op) {
  Token token;
  token.kind = op;
  return token.is_any_of(plus_plus, minus_minus, star, amp, plus, minus, exclaim, tilde, kw_real, kw_imag);
}

FoldSyntax read_fold(const Token* open, const Token* dots) {
  FoldSyntax syntax{.op = dots + 1};
  if (dots != open + 1) syntax = {.left = open + 1, .op = skim::starts_right_shift(dots - 2) ? dots - 2 : dots - 1};
  const TokenKind op = operator_at(syntax.op);
  if (precedence_of(op) == kNone && op != comma && op != equal && without_assignment(op) == end_of_file)
    throw Rejection(dots->location, "expected a foldable binary operator in fold expression").hard();
  if (dots + 1 != open->closer()) syntax.right = dots + (op == greater_greater ? 3 : 2);
  return syntax;
}

}  // namespace wavecc::sema
