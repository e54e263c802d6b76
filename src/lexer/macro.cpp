#include "lexer/macro.h"

#include <unordered_map>
#include <vector>

#include "lexer/lexer.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc {
namespace {

using ParameterNumbers = std::unordered_map<const Identifier*, int>;

ParameterNumbers parse_parameters(Macro& macro, Lexer& lexer, IdentifierTable& identifiers) {
  ParameterNumbers numbers;
  Token token = lexer.next_on_line();
  if (token.is(TokenKind::right_paren)) return numbers;
  for (;; token = lexer.next_on_line()) {
    macro.is_variadic = token.is(TokenKind::ellipsis);
    if (!macro.is_variadic && !token.is_word()) throw InputError("expected a macro parameter's name", token.location);
    const Identifier* name = macro.is_variadic ? identifiers.intern("__VA_ARGS__") : token.identifier;
    if (!numbers.emplace(name, numbers.size()).second) {
      throw InputError(formatted("duplicate macro parameter '{}'", name->text()), token.location);
    }
    token = lexer.next_on_line();
    if (!macro.is_variadic && token.is(TokenKind::ellipsis)) {
      macro.is_variadic = true;
      token = lexer.next_on_line();
    }
    if (token.is(TokenKind::right_paren)) return numbers;
    if (macro.is_variadic || !token.is(TokenKind::comma)) {
      throw InputError("expected ')' after the macro's parameters", token.location);
    }
  }
}

bool is_optional_group(const Token& token) { return token.is_word() && token.text() == "__VA_OPT__"; }

uint32_t measure_optional_group(std::span<const BodyToken> group) {
  int depth = 0;
  for (size_t i = 1; i < group.size() && group[1].token.is(TokenKind::left_paren); ++i) {
    if (is_optional_group(group[i].token)) throw InputError("__VA_OPT__ cannot be nested", group[i].token.location);
    depth += group[i].token.is(TokenKind::left_paren) - group[i].token.is(TokenKind::right_paren);
    if (depth == 0) return i;
  }
  throw InputError("__VA_OPT__ must be followed by parentheses", group[0].token.location);
}

void check_operators(const Macro& macro) {
  for (size_t i = 0; i < macro.body.size(); ++i) {
    const Token& token = macro.body[i].token;
    const bool is_last = i + 1 == macro.body.size();
    if (token.is(TokenKind::hash_hash) && (i == 0 || is_last)) {
      throw InputError("'##' cannot be at either end of a macro", token.location);
    }
    if (!token.is(TokenKind::hash) || !macro.is_function_like) continue;
    if (is_last || (macro.body[i + 1].parameter == BodyToken::kNoParameter && !macro.body[i + 1].optional_length)) {
      throw InputError("'#' is not followed by a macro parameter", token.location);
    }
  }
}

}  // namespace

void parse_macro(Macro& macro, IdentifierTable& identifiers, Arena& arena) {
  Lexer lexer(macro.definition, macro.location, identifiers);
  Token token = lexer.next_on_line();
  macro.is_function_like = token.is(TokenKind::left_paren) && !token.has(Token::kFollowsSpace);
  ParameterNumbers parameters;
  if (macro.is_function_like) {
    parameters = parse_parameters(macro, lexer, identifiers);
    token = lexer.next_on_line();
  }
  macro.parameter_count = parameters.size();

  std::vector<BodyToken> body;
  for (; !token.is(TokenKind::end_of_file); token = lexer.next_on_line()) {
    token.flags &= ~Token::kStartsLine;
    const auto parameter = token.is_word() ? parameters.find(token.identifier) : parameters.end();
    body.push_back({token, parameter == parameters.end() ? BodyToken::kNoParameter : parameter->second});
  }
  for (size_t i = 0; macro.is_variadic && i < body.size(); ++i) {
    if (is_optional_group(body[i].token)) body[i].optional_length = measure_optional_group(std::span(body).subspan(i));
  }
  macro.body = arena.copy(body);
  check_operators(macro);
  macro.is_parsed = true;
}

}  // namespace wavecc
