// The pragmas that mean something to device code. All others belong to the host compiler, and are dropped.
#include <algorithm>
#include <bit>

#include "lexer/directive_reader.h"
#include "lexer/literal.h"
#include "support/error.h"

namespace wavecc {

std::vector<Token> DirectiveReader::obey_pragma(std::span<const Token> operands, SourceLocation location) {
  if (operands.empty()) return {};
  const std::string_view name = operands[0].text();
  if (name == "pack") mark_as_examined(operands);
  if (name == "once") files_.back().header.file->is_included_once = true;
  if (name == "pack") obey_pack(expander_.expand_alone(operands.subspan(1)), location);
  if (name == "push_macro" || name == "pop_macro") obey_macro_stack(operands);
  if (name != "unroll" && name != "nounroll") return {};

  auto make_token = [&](TokenKind kind, Identifier* identifier = nullptr) {
    return Token{.kind = kind, .flags = Token::kFollowsSpace, .location = location, .identifier = identifier};
  };
  std::vector<Token> tokens(operands.begin(), operands.end());
  tokens[0] = make_token(TokenKind::pragma_unroll);
  if (name == "nounroll") tokens = {tokens[0], make_token(TokenKind::number, identifiers_.intern("1"))};
  tokens.push_back(make_token(TokenKind::pragma_end));
  return tokens;
}

// nvcc reads its preprocessor's output again, so a macro that expands to `#pragma ...` works as the directive does.
// The pragma ends with the line on which the macro is used.
bool DirectiveReader::obey_expanded_pragma(const Token& hash) {
  const Token word = expander_.next();
  if (word.text() != "pragma") {
    expander_.push({&word, 1});
    return false;
  }
  std::vector<Token> operands;
  Token token = expander_.next();
  for (; !token.is(TokenKind::end_of_file) && !token.has(Token::kStartsLine); token = expander_.next())
    operands.push_back(token);
  if (!token.is(TokenKind::end_of_file)) expander_.push({&token, 1});
  expander_.push(obey_pragma(operands, hash.location));
  return true;
}

void DirectiveReader::obey_pragma_operator(SourceLocation location) {
  const Token open = expander_.next();
  const Token operand = expander_.next();
  if (!open.is(TokenKind::left_paren) || !operand.is(TokenKind::string) ||
      !expander_.next().is(TokenKind::right_paren)) {
    throw InputError("_Pragma takes a string in parentheses", location);
  }
  const std::string_view quoted = operand.text();
  std::string text;
  for (size_t i = quoted.find('"') + 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    text += quoted[i];
  }
  std::vector<Token> tokens;
  Lexer pragma_lexer(text, {}, identifiers_);
  for (Token token = pragma_lexer.next(); !token.is(TokenKind::end_of_file); token = pragma_lexer.next()) {
    tokens.emplace_back(token).location = location;
  }
  expander_.push(obey_pragma(tokens, location));
}

// pack(N), pack(), pack(push), pack(push, N) and pack(pop).
void DirectiveReader::obey_pack(std::span<const Token> operands, SourceLocation location) {
  constexpr uint64_t kWidestPack = 16;
  if (operands.size() == 2) pack_ = 0;
  for (const Token& operand : operands) {
    if (operand.text() == "push") {
      pushed_packs_.push_back(pack_);
    } else if (operand.text() == "pop") {
      if (pushed_packs_.empty()) return;
      pack_ = pushed_packs_.back();
      pushed_packs_.pop_back();
    } else if (operand.is(TokenKind::number)) {
      const uint64_t alignment = decode_number(operand).integer;
      if (alignment > kWidestPack || std::popcount(alignment) > 1) {
        throw InputError("#pragma pack takes 1, 2, 4, 8 or 16", location);
      }
      pack_ = alignment;
    } else if (operand.is_word()) {
      throw InputError("labels in #pragma pack are not supported", operand.location);
    }
  }
}

// push_macro("NAME") and pop_macro("NAME").
void DirectiveReader::obey_macro_stack(std::span<const Token> operands) {
  if (operands.size() != 4 || !operands[2].is(TokenKind::string)) {
    throw InputError("expected a macro's name in quotes and parentheses", operands[0].location);
  }
  Identifier* name = identifiers_.intern(decode_string(operands.subspan(2, 1)).bytes);
  std::vector<Macro*>& pushed = pushed_macros_[name];
  if (operands[0].text() == "push_macro") {
    pushed.push_back(expander_.macro_named(name));
  } else if (!pushed.empty()) {
    bind(name, pushed.back());
    pushed.pop_back();
  }
}

}  // namespace wavecc
