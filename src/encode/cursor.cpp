// The lexical rules of assembly text.
#include "encode/cursor.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::encode {
namespace {

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '$';
}

// Takes the escape that follows a backslash from the front of `text`.
char take_escape(std::string_view& text) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kMeanings = "\b\f\n\r\t";
  const bool is_hex = text[0] == 'x';
  const std::string_view digits = text.substr(is_hex ? 1 : 0, is_hex ? 2 : 3);
  unsigned code = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
  if (error == std::errc()) {
    text.remove_prefix(end - text.data());
    return static_cast<char>(code);
  }
  const char letter = text[0];
  text.remove_prefix(1);
  return kLetters.find(letter) == std::string_view::npos ? letter : kMeanings[kLetters.find(letter)];
}

}  // namespace

std::string_view Cursor::rest() {
  rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r")));
  return rest_;
}

bool Cursor::accept(std::string_view punctuation) {
  if (!rest().starts_with(punctuation)) return false;
  skip(punctuation.size());
  return true;
}

void Cursor::expect(std::string_view punctuation) {
  if (!accept(punctuation)) fail_expecting(formatted("'{}'", punctuation));
}

void Cursor::expect_end() {
  if (!at_end()) fail_expecting("the end of the line");
}

std::string_view Cursor::peek_word() {
  const std::string_view text = rest();
  return text.substr(0, std::find_if_not(text.begin(), text.end(), is_word_letter) - text.begin());
}

std::string_view Cursor::word() {
  const std::string_view found = peek_word();
  if (found.empty()) fail_expecting("a name");
  skip(found.size());
  return found;
}

bool Cursor::accept_word(std::string_view wanted) { return peek_word() == wanted && accept(wanted); }

int64_t Cursor::integer() {
  const bool is_negative = accept("-");
  const std::string_view text = peek_word();
  int base = text.size() > 1 && text[0] == '0' ? 8 : 10;
  if (text.starts_with("0x") || text.starts_with("0X")) base = 16;
  if (text.starts_with("0b")) base = 2;
  const std::string_view digits = text.substr(base == 16 || base == 2 ? 2 : 0);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) fail_expecting("a number");
  skip(text.size());
  return static_cast<int64_t>(is_negative ? 0 - value : value);
}

int64_t Cursor::integer_between(int64_t least, int64_t most) {
  const int64_t value = integer();
  if (value < least || value > most)
    throw InputError(formatted("{} is out of range: it must be from {} to {}", value, least, most));
  return value;
}

std::optional<double> Cursor::accept_float() {
  const std::string_view text = rest();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view number = text.substr(0, end - text.data());
  if (error != std::errc() || number.find_first_of(".eE") == std::string_view::npos) return std::nullopt;
  skip(number.size());
  return value;
}

std::string Cursor::string() {
  expect("\"");
  std::string result;
  while (!rest_.empty() && rest_[0] != '"') {
    const char letter = rest_[0];
    skip(1);
    result += letter == '\\' && !rest_.empty() ? take_escape(rest_) : letter;
  }
  expect("\"");
  return result;
}

std::string Cursor::name() { return peek() == '"' ? string() : std::string(word()); }

std::string_view Cursor::until_comma() {
  const std::string_view start = rest();
  for (int depth = 0; !at_end() && (depth > 0 || peek() != ',');) {
    if (peek() == '"') {
      string();
      continue;
    }
    depth += (peek() == '(' ? 1 : 0) - (peek() == ')' ? 1 : 0);
    skip(1);
  }
  if (start.size() == rest_.size()) fail_expecting("a value");
  return start.substr(0, start.size() - rest_.size());
}

void Cursor::fail_expecting(std::string_view what) {
  constexpr size_t kLongestQuote = 40;
  if (at_end()) throw InputError(formatted("expected {}, but the line ends", what));
  throw InputError(formatted("expected {} at '{}'", what, rest_.substr(0, kLongestQuote)));
}

}  // namespace wavecc::encode
