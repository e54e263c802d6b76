// The values of number, character and string tokens. A malformed one throws InputError at the token.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lexer/token.h"

namespace wavecc {

enum class NumberType : uint8_t {
  int_,
  unsigned_int,
  long_,
  unsigned_long,
  long_long,
  unsigned_long_long,
  float16,
  float_,
  double_,
  long_double,
};

struct NumberLiteral {
  bool is_floating() const { return type >= NumberType::float16; }

  NumberType type = NumberType::int_;  // from the suffix and the value, as on 64-bit Linux
  uint64_t integer = 0;
  double floating = 0;           // that of a float is rounded to float, once
  std::string_view user_suffix;  // "_km" or "ms"; the type is then unsigned_long_long or long_double
  bool is_too_large = false;     // for `integer`; only with a user's suffix, whose operator may take the digits
};

enum class Encoding : uint8_t { plain, utf8, utf16, utf32, wide };

constexpr unsigned code_unit_bytes(Encoding encoding) {
  return encoding <= Encoding::utf8 ? 1 : encoding == Encoding::utf16 ? 2 : 4;
}

struct CharacterLiteral {
  Encoding encoding = Encoding::plain;
  int64_t value = 0;                // a plain char is signed
  bool is_multi_character = false;  // 'ab', whose type is int
  std::string_view user_suffix;
};

struct StringLiteral {
  Encoding encoding = Encoding::plain;
  std::string bytes;  // little-endian code units, without the terminating zero
  std::string_view user_suffix;
};

NumberLiteral decode_number(const Token& token);
CharacterLiteral decode_character(const Token& token);
// Concatenates a run of adjacent string tokens.
StringLiteral decode_string(std::span<const Token> tokens);

// `text` as a string literal, with its quotes.
std::string quote_string(std::string_view text);

// The bytes that the text between a plain string's quotes stands for.
std::string unescape(std::string_view text);

void append_utf8(std::string& out, uint32_t code_point);

}  // namespace wavecc
