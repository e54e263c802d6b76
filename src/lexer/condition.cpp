#include "lexer/condition.h"

#include <algorithm>
#include <cstdint>

#include "lexer/literal.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc {
namespace {

using enum TokenKind;

struct Number {
  uint64_t bits = 0;
  bool is_unsigned = false;
};

Number truth(bool value) { return {value, false}; }

// 0 for anything but a binary operator.
int precedence(TokenKind kind) {
  constexpr TokenKind kLevels[][4] = {{pipe_pipe},
                                      {amp_amp},
                                      {pipe},
                                      {caret},
                                      {amp},
                                      {equal_equal, exclaim_equal},
                                      {less, greater, less_equal, greater_equal},
                                      {less_less, greater_greater},
                                      {plus, minus},
                                      {star, slash, percent}};
  for (int level = 0; kind != identifier && level < static_cast<int>(std::size(kLevels)); ++level) {
    if (std::find(std::begin(kLevels[level]), std::end(kLevels[level]), kind) != std::end(kLevels[level])) {
      return level + 1;
    }
  }
  return 0;
}

bool is_less(Number left, Number right) {
  if (left.is_unsigned || right.is_unsigned) return left.bits < right.bits;
  return static_cast<int64_t>(left.bits) < static_cast<int64_t>(right.bits);
}

Number shift(Number value, Number count, bool goes_left) {
  if (is_less(count, {})) count.bits = -count.bits, goes_left = !goes_left;
  const uint64_t fill = !goes_left && is_less(value, {}) ? ~uint64_t{0} : 0;
  if (count.bits >= 64) return {fill, value.is_unsigned};
  return {goes_left ? value.bits << count.bits : ((value.bits ^ fill) >> count.bits) ^ fill, value.is_unsigned};
}

uint64_t quotient(Number left, Number right) {
  if (right.bits == 0) return 0;
  if (left.is_unsigned || right.is_unsigned) return left.bits / right.bits;
  if (right.bits == ~uint64_t{0}) return -left.bits;
  return static_cast<int64_t>(left.bits) / static_cast<int64_t>(right.bits);
}

Number apply(TokenKind operation, Number left, Number right) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  // clang-format off
  switch (operation) {
    case pipe_pipe: return truth(left.bits || right.bits);
    case amp_amp: return truth(left.bits && right.bits);
    case pipe: return {left.bits | right.bits, is_unsigned};
    case caret: return {left.bits ^ right.bits, is_unsigned};
    case amp: return {left.bits & right.bits, is_unsigned};
    case equal_equal: return truth(left.bits == right.bits);
    case exclaim_equal: return truth(left.bits != right.bits);
    case less: return truth(is_less(left, right));
    case greater: return truth(is_less(right, left));
    case less_equal: return truth(!is_less(right, left));
    case greater_equal: return truth(!is_less(left, right));
    case less_less: return shift(left, right, /*goes_left=*/true);
    case greater_greater: return shift(left, right, /*goes_left=*/false);
    case plus: return {left.bits + right.bits, is_unsigned};
    case minus: return {left.bits - right.bits, is_unsigned};
    case star: return {left.bits * right.bits, is_unsigned};
    case slash: return {quotient(left, right), is_unsigned};
    case percent: return {left.bits - quotient(left, right) * right.bits, is_unsigned};
    default: WAVECC_UNREACHABLE("not a binary operator");
  }
  // clang-format on
}

class Evaluator {
 public:
  Evaluator(const Token* tokens, SourceLocation directive, ConditionContext& context)
      : token_(tokens), directive_(directive), context_(context) {}

  bool evaluate() {
    const Number value = expression(/*counts=*/true);
    if (!token_->is(end_of_file)) fail("an operator");
    return value.bits != 0;
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError(formatted("expected {} in the preprocessor expression", expected),
                     token_->is(end_of_file) ? directive_ : token_->location);
  }

  bool accept(TokenKind kind) {
    if (!token_->is(kind)) return false;
    ++token_;
    return true;
  }
  void expect(TokenKind kind) {
    if (!accept(kind)) fail(formatted("'{}'", spelling(kind)));
  }

  // `counts` is false within an operand whose value is not needed, where dividing by zero is allowed.
  Number expression(bool counts) {
    Number value = conditional(counts);
    while (accept(comma)) value = conditional(counts);
    return value;
  }

  Number conditional(bool counts) {
    const Number condition = binary(1, counts);
    if (!accept(question)) return condition;
    descend();
    const Number if_true = expression(counts && condition.bits);
    expect(colon);
    const Number if_false = conditional(counts && !condition.bits);
    --depth_;
    return {condition.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
  }

  Number binary(int lowest, bool counts) {
    Number left = unary(counts);
    for (int level = precedence(token_->kind); level >= lowest; level = precedence(token_->kind)) {
      const Token& operation = *token_++;
      const bool is_decided = (operation.is(amp_amp) && !left.bits) || (operation.is(pipe_pipe) && left.bits);
      const Number right = binary(level + 1, counts && !is_decided);
      if (counts && right.bits == 0 && operation.is_any_of(slash, percent)) {
        throw InputError("division by zero in the preprocessor expression", operation.location);
      }
      left = apply(operation.kind, left, right);
    }
    return left;
  }

  Number unary(bool counts) {
    const Token& first = *token_;
    if (!first.is_any_of(plus, minus, tilde, exclaim, left_paren)) return primary(counts);
    ++token_;
    descend();
    Number value = first.is(left_paren) ? expression(counts) : unary(counts);
    --depth_;
    if (first.is(left_paren)) expect(right_paren);
    if (first.is(minus)) value.bits = -value.bits;
    if (first.is(tilde)) value.bits = ~value.bits;
    return first.is(exclaim) ? truth(!value.bits) : value;
  }

  void descend() {
    constexpr int kMaxDepth = 2000;
    if (++depth_ > kMaxDepth) throw InputError("the preprocessor expression is nested too deeply", directive_);
  }

  Number primary(bool counts) {
    if (token_->is(character)) return {static_cast<uint64_t>(decode_character(*token_++).value), false};
    if (token_->is_word()) return word(*token_++, counts);
    if (!token_->is(number)) fail("a value");
    const NumberLiteral literal = decode_number(*token_);
    if (literal.is_floating() || !literal.user_suffix.empty()) fail("an integer");
    const bool has_unsigned_suffix = (token_++)->text().find_first_of("uU") != std::string_view::npos;
    return {literal.integer, has_unsigned_suffix || literal.integer > INT64_MAX};
  }

  Number word(const Token& name, bool counts) {
    const std::string_view text = name.text();
    if (text == "defined") {
      const bool is_parenthesised = accept(left_paren);
      if (!token_->is_word()) fail("a macro's name");
      const bool is_defined = counts && context_.test_macro(token_->identifier);
      ++token_;
      if (is_parenthesised) expect(right_paren);
      return truth(is_defined);
    }
    // The macros that expansion has left are the compiler's questions.
    const bool is_question = context_.test_macro(name.identifier);
    if (!accept(left_paren)) return truth(name.is(kw_true));
    if (text == "__has_include" || text == "__has_include_next") {
      const std::string header = read_header_name(token_);
      if (header.empty()) fail("\"FILE\" or <FILE>");
      expect(right_paren);
      return truth(context_.has_header(header, text.ends_with("next") ? Inclusion::next : Inclusion::first));
    }
    if (!is_question) throw InputError(formatted("function-like macro '{}' is not defined", text), name.location);
    std::string operand;
    for (; !token_->is(right_paren); ++token_) {
      if (token_->is_any_of(end_of_file, left_paren)) fail("')'");
      operand += token_->text();
    }
    ++token_;
    return {counts ? static_cast<uint64_t>(context_.answer(text, operand)) : 0, false};
  }

  const Token* token_;
  SourceLocation directive_;
  ConditionContext& context_;
  int depth_ = 0;
};

}  // namespace

bool evaluate_condition(std::span<const Token> tokens, SourceLocation directive, ConditionContext& context) {
  return Evaluator(tokens.data(), directive, context).evaluate();
}

std::string read_header_name(const Token*& token) {
  if (token->is(string) && token->text().starts_with('"')) return std::string((token++)->text());
  if (!token->is(less)) return "";
  std::string name = "<";
  for (++token; !token->is(greater); ++token) {
    if (token->is(end_of_file)) return "";
    if (token->has(Token::kFollowsSpace) && name.size() > 1) name += ' ';
    name += token->text();
  }
  ++token;
  return name + '>';
}

}  // namespace wavecc
