// PTX's tokens, read one at a time (PTX ISA, "Syntax").
#pragma once

#include <cstdint>
#include <string_view>

#include "support/source_location.h"

namespace wavecc::ptx {

// PTX, and where it stands in the sources.
struct Text {
  enum class Origin : uint8_t {
    File,       // `start` is the position of its first byte
    Statement,  // made from an asm statement, whose position stands for all of it
  };

  std::string_view characters;
  SourceLocation start;
  Origin origin = Origin::File;
};

struct Token {
  enum class Kind : uint8_t {
    End,
    Name,
    Dotted,  // a directive, modifier or selector; `text` lacks the dot
    Integer,
    Real,    // `bits` are a double's
    Single,  // 0f and eight digits; `bits` are a float's
    String,
    Punctuator,
  };

  Kind kind = Kind::End;
  std::string_view text = {};
  uint64_t bits = 0;
  SourceLocation location = {};
};

// Every fault is an InputError with a position.
class Scanner {
 public:
  explicit Scanner(const Text& text) : text_(text), rest_(text.characters) { take(); }

  const Token& next() const { return next_; }
  Token take();
  bool is_at(Token::Kind kind) const { return next_.kind == kind; }
  bool is_at(std::string_view punctuator) const { return is_at(Token::Kind::Punctuator) && next_.text == punctuator; }
  bool accept(std::string_view punctuator);
  bool accept_dotted(std::string_view name);
  void expect(std::string_view punctuator);
  Token expect(Token::Kind kind, std::string_view wanted);
  // Drops the next token, and all that follows it on its line.
  void skip_line();

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  SourceLocation here() const;
  void skip_blanks();
  size_t name_length(size_t from) const;
  size_t scan_number(Token& token) const;
  Token scan();

  Text text_;
  std::string_view rest_;
  Token next_;
};

}  // namespace wavecc::ptx
