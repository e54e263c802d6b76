// Turns tokens back into text that lexes to the same tokens, on the same lines.
#include <string>

#include "lexer/literal.h"
#include "lexer/preprocessor.h"

namespace wavecc {
namespace {

// Whether two neighbours could run together. A needless space does no harm.
bool needs_space(const Token& left, const Token& right) {
  auto stands_alone = [](const Token& token) {
    return token.is_opening_bracket() || token.is_closing_bracket() ||
           token.is_any_of(TokenKind::semicolon, TokenKind::comma);
  };
  auto is_punctuator = [](const Token& token) { return !token.identifier; };
  if (right.has(Token::kFollowsSpace)) return true;
  if (stands_alone(left) || stands_alone(right)) return false;
  if (left.location.offset + left.text().size() == right.location.offset) return false;
  return is_punctuator(left) == is_punctuator(right) || left.is(TokenKind::number) || right.is(TokenKind::number);
}

class TokenPrinter {
 public:
  explicit TokenPrinter(const SourceManager& sources) : sources_(sources) {}

  void print(const Token& token) {
    if (token.is(TokenKind::pragma_end)) {
      is_in_pragma_ = false;
      return end_line();
    }
    if (token.is_any_of(TokenKind::kw_struct, TokenKind::kw_class, TokenKind::kw_union) && token.pragma_pack != pack_) {
      pack_ = token.pragma_pack;
      if (previous_) end_line();
      append_formatted(out_, "#pragma pack({})", pack_ ? std::to_string(pack_) : "");
      end_line();
    }
    if (token.is(TokenKind::pragma_unroll) && previous_) end_line();
    if (!is_in_pragma_ && (!previous_ || token.has(Token::kStartsLine))) move_to(sources_.position(token.location));
    is_in_pragma_ |= token.is(TokenKind::pragma_unroll);
    if (previous_ && needs_space(*previous_, token)) out_ += ' ';
    out_ += token.text();
    for (const char byte : token.text()) line_ += byte == '\n';
    previous_ = &token;
  }

  std::string finish() {
    if (previous_) end_line();
    return std::move(out_);
  }

 private:
  void end_line() {
    out_ += '\n';
    ++line_;
    previous_ = nullptr;
  }

  void move_to(const SourcePosition& position) {
    constexpr uint32_t kMaxBlankLines = 8;
    if (previous_) end_line();
    if (position.path != path_ || position.line < line_ || position.line > line_ + kMaxBlankLines) {
      append_formatted(out_, "# {} {}\n", position.line, quote_string(position.path));
      path_ = position.path;
      line_ = position.line;
    }
    while (line_ < position.line) end_line();
    if (position.column > 1) out_.append(position.column - 1, ' ');
  }

  const SourceManager& sources_;
  std::string out_;
  std::string_view path_;
  uint32_t line_ = 0;
  const Token* previous_ = nullptr;  // on this line
  bool is_in_pragma_ = false;
  uint8_t pack_ = 0;
};

}  // namespace

std::string print_tokens(TokenArray tokens, const SourceManager& sources) {
  TokenPrinter printer(sources);
  for (const Token& token : tokens.first(tokens.size() - 1)) printer.print(token);
  return printer.finish();
}

}  // namespace wavecc
