#include "lexer/literal.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <vector>

#include "support/error.h"
#include "support/format.h"

namespace wavecc {
namespace {

constexpr unsigned kNotADigit = 99;

unsigned digit_value(char byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  return (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 'a' + 10 : kNotADigit;
}

bool is_user_suffix(std::string_view suffix) {
  constexpr std::string_view kStandard[] = {"h", "min", "s", "ms", "us", "ns", "i", "if", "il", "d", "y"};
  return suffix.starts_with('_') ||
         std::find(std::begin(kStandard), std::end(kStandard), suffix) != std::end(kStandard);
}

// The parts of a number, with its digit separators removed.
struct NumberSpelling {
  unsigned base = 10;
  std::string digits;  // including any point and exponent
  bool has_point = false;
  bool has_exponent = false;
  std::string_view suffix;
};

NumberSpelling split_number(std::string_view text) {
  NumberSpelling number;
  size_t at = 0;
  if (text.size() > 2 && text[0] == '0' && ((text[1] | 32) == 'x' || (text[1] | 32) == 'b')) {
    number.base = (text[1] | 32) == 'x' ? 16 : 2;
    at = 2;
  }
  auto take_digits = [&](unsigned base) {
    for (; at < text.size() && (text[at] == '\'' || digit_value(text[at]) < base); ++at) {
      if (text[at] != '\'') number.digits += text[at];
    }
  };
  take_digits(std::max(number.base, 10u));
  number.has_point = at < text.size() && text[at] == '.';
  if (number.has_point) number.digits += text[at++];
  take_digits(std::max(number.base, 10u));
  number.has_exponent = at < text.size() && (text[at] | 32) == (number.base == 16 ? 'p' : 'e');
  if (number.has_exponent) {
    number.digits += text[at++];
    if (at < text.size() && (text[at] == '+' || text[at] == '-')) number.digits += text[at++];
    take_digits(10);
  }
  number.suffix = text.substr(at);
  return number;
}

// Unlike strtod, from_chars ignores the locale. It gives no value when the result is zero or infinite by rounding.
template <typename Float>
std::optional<double> parse_floating(const NumberSpelling& number) {
  const char* const end = number.digits.data() + number.digits.size();
  const auto format = number.base == 16 ? std::chars_format::hex : std::chars_format::general;
  Float value = 0;
  const auto [stop, problem] = std::from_chars(number.digits.data(), end, value, format);
  if (stop != end) return std::nullopt;
  if (problem != std::errc::result_out_of_range) return value;
  const bool is_tiny = number.has_exponent ? number.digits.find('-') != std::string::npos : number.digits[0] <= '0';
  return is_tiny ? 0.0 : HUGE_VAL;
}

NumberLiteral decode_floating(const NumberSpelling& number, const Token& token) {
  NumberLiteral literal;
  if (number.suffix.empty()) {
    literal.type = NumberType::double_;
  } else if (number.suffix == "f" || number.suffix == "F") {
    literal.type = NumberType::float_;
  } else if (number.suffix == "f16" || number.suffix == "F16") {
    literal.type = NumberType::float16;
  } else if (number.suffix == "l" || number.suffix == "L") {
    literal.type = NumberType::long_double;
  } else if (is_user_suffix(number.suffix)) {
    literal.type = NumberType::long_double;
    literal.user_suffix = number.suffix;
  } else {
    throw InputError(formatted("invalid suffix '{}' on a floating constant", number.suffix), token.location);
  }
  const auto value =
      literal.type == NumberType::float_ ? parse_floating<float>(number) : parse_floating<double>(number);
  if (!value || number.base == 2 || (number.base == 16 && !number.has_exponent)) {
    throw InputError(formatted("invalid floating constant '{}'", token.text()), token.location);
  }
  literal.floating = *value;
  return literal;
}

NumberType integer_type(uint64_t value, bool is_decimal, std::string_view suffix, const Token& token) {
  std::string_view size = suffix;
  const bool is_unsigned = !size.empty() && ((size.front() | 32) == 'u' || (size.back() | 32) == 'u');
  if (is_unsigned) size = (size.front() | 32) == 'u' ? size.substr(1) : size.substr(0, size.size() - 1);
  const bool is_long_long = size == "ll" || size == "LL";
  const bool is_long = size == "l" || size == "L" || size == "z" || size == "Z";
  if (!size.empty() && !is_long && !is_long_long) {
    throw InputError(formatted("invalid suffix '{}' on an integer constant", suffix), token.location);
  }
  if (size.empty() && !is_unsigned && value <= INT32_MAX) return NumberType::int_;
  if (size.empty() && (is_unsigned || !is_decimal) && value <= UINT32_MAX) return NumberType::unsigned_int;
  if (!is_unsigned && value <= INT64_MAX) return is_long_long ? NumberType::long_long : NumberType::long_;
  return is_long_long ? NumberType::unsigned_long_long : NumberType::unsigned_long;
}

NumberLiteral decode_integer(const NumberSpelling& number, const Token& token) {
  if (number.digits.empty()) throw InputError(formatted("invalid number '{}'", token.text()), token.location);
  const unsigned base = number.base == 10 && number.digits[0] == '0' ? 8 : number.base;
  NumberLiteral literal;
  for (const char digit : number.digits) {
    if (digit_value(digit) >= base) {
      throw InputError(formatted("invalid digit '{}' in {} constant", digit, base == 8 ? "an octal" : "a binary"),
                       token.location);
    }
    literal.is_too_large |= __builtin_mul_overflow(literal.integer, base, &literal.integer) ||
                            __builtin_add_overflow(literal.integer, digit_value(digit), &literal.integer);
  }
  if (!number.suffix.empty() && is_user_suffix(number.suffix)) {
    literal.type = NumberType::unsigned_long_long;
    literal.user_suffix = number.suffix;
  } else {
    if (literal.is_too_large) throw InputError("integer constant is too large for any integer type", token.location);
    literal.type = integer_type(literal.integer, base == 10, number.suffix, token);
  }
  return literal;
}

struct QuotedSpelling {
  Encoding encoding = Encoding::plain;
  bool is_raw = false;
  std::string_view body;
  std::string_view suffix;
};

QuotedSpelling split_quoted(std::string_view text) {
  const size_t open = text.find_first_of("\"'");
  const size_t close = text.rfind(text[open]);
  QuotedSpelling quoted{.body = text.substr(open + 1, close - open - 1), .suffix = text.substr(close + 1)};
  if (text[0] == 'u') quoted.encoding = text[1] == '8' ? Encoding::utf8 : Encoding::utf16;
  if (text[0] == 'U') quoted.encoding = Encoding::utf32;
  if (text[0] == 'L') quoted.encoding = Encoding::wide;
  quoted.is_raw = open > 0 && text[open - 1] == 'R';
  if (quoted.is_raw) {
    const size_t fence = quoted.body.find('(') + 1;
    quoted.body = quoted.body.substr(fence, quoted.body.size() - 2 * fence);
  }
  return quoted;
}

// Turns the text between quotes into code units of one encoding.
class QuotedDecoder {
 public:
  explicit QuotedDecoder(Encoding encoding) : unit_bytes_(code_unit_bytes(encoding)) {}

  void decode(const QuotedSpelling& quoted, SourceLocation location) {
    location_ = location;
    for (rest_ = quoted.body; !rest_.empty();) {
      const uint8_t byte = take();
      if (byte == '\\' && !quoted.is_raw && !rest_.empty()) {
        decode_escape();
      } else if (unit_bytes_ == 1 || byte < 0xc0) {
        units_.push_back(byte);
      } else {
        add_code_point(take_utf8_sequence(byte));
      }
    }
  }
  const std::vector<uint32_t>& units() const { return units_; }

 private:
  uint8_t take() {
    const uint8_t byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  uint32_t take_utf8_sequence(uint8_t lead) {
    const int continuations = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    uint32_t code_point = lead & (0x3f >> continuations);
    for (int i = 0; i < continuations; ++i) {
      if (rest_.empty() || (rest_[0] & 0xc0) != 0x80) throw InputError("this wide literal is not UTF-8", location_);
      code_point = code_point << 6 | (take() & 0x3f);
    }
    return code_point;
  }

  uint32_t take_digits(unsigned base, size_t fewest, size_t most, uint32_t value = 0) {
    size_t count = 0;
    for (; count < most && !rest_.empty() && digit_value(rest_[0]) < base; ++count) {
      value = value * base + digit_value(take());
    }
    if (count < fewest) throw InputError("incomplete escape sequence", location_);
    return value;
  }

  void decode_escape() {
    constexpr std::string_view kLetters = "abefnrtv";
    constexpr std::string_view kValues = "\a\b\x1b\f\n\r\t\v";
    const char letter = take();
    if (letter == 'u' || letter == 'U') {
      const size_t digits = letter == 'u' ? 4 : 8;
      return add_code_point(take_digits(16, digits, digits));
    }
    uint32_t unit = static_cast<uint8_t>(letter);
    if (letter == 'x') unit = take_digits(16, 1, SIZE_MAX);
    if (digit_value(letter) < 8) unit = take_digits(8, 0, 2, digit_value(letter));
    if (const size_t index = kLetters.find(letter); index != kLetters.npos)
      unit = static_cast<unsigned char>(kValues[index]);
    units_.push_back(unit_bytes_ == 4 ? unit : unit & ((1u << 8 * unit_bytes_) - 1));
  }

  void add_code_point(uint32_t code_point) {
    if (code_point > 0x10ffff) throw InputError("invalid universal character name", location_);
    if (unit_bytes_ == 1) {
      std::string bytes;
      append_utf8(bytes, code_point);
      for (const char byte : bytes) units_.push_back(static_cast<uint8_t>(byte));
    } else if (unit_bytes_ == 2 && code_point >= 0x10000) {
      units_.push_back(0xd800 | (code_point - 0x10000) >> 10);
      units_.push_back(0xdc00 | (code_point & 0x3ff));
    } else {
      units_.push_back(code_point);
    }
  }

  unsigned unit_bytes_;
  std::string_view rest_;
  SourceLocation location_;
  std::vector<uint32_t> units_;
};

}  // namespace

NumberLiteral decode_number(const Token& token) {
  const NumberSpelling number = split_number(token.text());
  return number.has_point || number.has_exponent ? decode_floating(number, token) : decode_integer(number, token);
}

CharacterLiteral decode_character(const Token& token) {
  const QuotedSpelling quoted = split_quoted(token.text());
  QuotedDecoder decoder(quoted.encoding);
  decoder.decode(quoted, token.location);
  const std::vector<uint32_t>& units = decoder.units();
  if (units.empty()) throw InputError("empty character constant", token.location);

  CharacterLiteral literal{quoted.encoding, units[0], units.size() > 1, quoted.suffix};
  if (literal.is_multi_character) {
    if (quoted.encoding != Encoding::plain) throw InputError("this character does not fit its type", token.location);
    uint32_t packed = 0;
    for (const uint32_t unit : units) packed = packed << 8 | unit;
    literal.value = static_cast<int32_t>(packed);
  } else if (quoted.encoding == Encoding::plain) {
    literal.value = units[0] < 0x80 ? literal.value : literal.value - 0x100;
  } else if (quoted.encoding == Encoding::wide) {
    literal.value = static_cast<int32_t>(units[0]);
  }
  return literal;
}

StringLiteral decode_string(std::span<const Token> tokens) {
  StringLiteral literal;
  for (const Token& token : tokens) {
    const QuotedSpelling quoted = split_quoted(token.text());
    if (!quoted.suffix.empty()) literal.user_suffix = quoted.suffix;
    if (quoted.encoding == Encoding::plain) continue;
    if (literal.encoding != Encoding::plain && literal.encoding != quoted.encoding) {
      throw InputError("strings with different encoding prefixes cannot be joined", token.location);
    }
    literal.encoding = quoted.encoding;
  }
  QuotedDecoder decoder(literal.encoding);
  for (const Token& token : tokens) decoder.decode(split_quoted(token.text()), token.location);
  for (const uint32_t unit : decoder.units()) {
    for (unsigned i = 0; i < code_unit_bytes(literal.encoding); ++i) literal.bytes += static_cast<char>(unit >> 8 * i);
  }
  return literal;
}

std::string quote_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) < ' ') {
      append_formatted(quoted, "\\{:03o}", static_cast<int>(byte));
      continue;
    }
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += byte;
  }
  return quoted + '"';
}

std::string unescape(std::string_view text) {
  if (text.find('\\') == text.npos) return std::string(text);
  QuotedDecoder decoder(Encoding::plain);
  decoder.decode({.body = text, .suffix = {}}, {});
  return {decoder.units().begin(), decoder.units().end()};
}

void append_utf8(std::string& out, uint32_t code_point) {
  const int continuations = code_point >= 0x10000 ? 3 : code_point >= 0x800 ? 2 : code_point >= 0x80 ? 1 : 0;
  constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  out += static_cast<char>(kLeads[continuations] | code_point >> 6 * continuations);
  for (int i = continuations - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code_point >> 6 * i & 0x3f));
}

}  // namespace wavecc
