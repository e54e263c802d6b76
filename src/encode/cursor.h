// Reads words, numbers and punctuation from one line of assembly. Blanks between them are skipped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wavecc::encode {

// Failures throw InputError, and quote the text that was not understood.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest();
  bool at_end() { return rest().empty(); }
  char peek() { return at_end() ? '\0' : rest_[0]; }
  void skip(size_t length) { rest_.remove_prefix(length); }
  bool accept(std::string_view punctuation);
  void expect(std::string_view punctuation);
  void expect_end();

  // Letters, digits, '_', '.' and '$'. Empty if none is next.
  std::string_view peek_word();
  std::string_view word();
  bool accept_word(std::string_view wanted);
  // Decimal, or with 0x, 0b or a leading 0 for octal; it may have a minus sign.
  int64_t integer();
  int64_t integer_between(int64_t least, int64_t most);
  // Only if a number with a point or an exponent is next.
  std::optional<double> accept_float();
  // In double quotes, with C's escapes.
  std::string string();
  // A word, or a string.
  std::string name();
  // Everything up to a comma outside brackets and quotes.
  std::string_view until_comma();

  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  std::string_view rest_;
};

}  // namespace wavecc::encode
