// Splits one text into preprocessing tokens. It knows nothing of macros or directives.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lexer/token.h"
#include "support/identifier.h"

namespace wavecc {

// Marks the keywords of the given C++ standard in `identifiers`.
void register_keywords(IdentifierTable& identifiers, int standard);

// Copying a lexer is cheap, and is how one looks ahead. An unterminated comment or raw string throws InputError.
class Lexer {
 public:
  // `text` is followed by a zero byte, and its first byte is at `start`.
  Lexer(std::string_view text, SourceLocation start, IdentifierTable& identifiers)
      : begin_(text.data()), cursor_(begin_), end_(begin_ + text.size()), start_(start), identifiers_(&identifiers) {}

  Token next();
  // Gives end_of_file in place of passing the end of the line.
  Token next_on_line();

  // Moves to the end of the logical line, and returns the text passed.
  std::string_view skip_rest_of_line();
  // Moves past the `#` of the next directive without making tokens; false at the end of the text.
  bool skip_to_directive();
  // Reads <a/b.h> or "a/b.h", delimiters included, if that comes next on this line.
  std::optional<std::string_view> read_header_name();

  size_t offset() const { return cursor_ - begin_; }
  SourceLocation location() const { return location_of(cursor_); }

 private:
  SourceLocation location_of(const char* at) const { return {static_cast<uint32_t>(start_.offset + (at - begin_))}; }

  Token lex(bool stays_on_line);
  bool skip_space(bool stays_on_line);
  bool skip_comment();
  char peek();
  bool accept(char wanted);
  bool at_user_suffix();
  void skip_word();
  void skip_number();
  bool skip_quoted(char quote);
  void skip_raw_string(const char* start);
  void lex_word(Token& token, const char* start);
  void lex_quoted(Token& token, const char* start);
  TokenKind lex_punctuator(char first, Token& token);
  TokenKind lex_after_less(Token& token);
  TokenKind lex_after_percent(Token& token);
  Identifier* intern_from(const char* start);

  const char* begin_;
  const char* cursor_;
  const char* end_;
  SourceLocation start_;
  IdentifierTable* identifiers_;
  bool at_line_start_ = true;
  bool token_has_splice_ = false;
};

// A source file's bytes as the lexer wants them: without a byte order mark, and with the carriage returns of old
// Macintosh files turned into line feeds. Throws InputError for UTF-16.
std::string normalise_source_text(std::string bytes);

}  // namespace wavecc
