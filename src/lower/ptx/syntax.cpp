// A recursive-descent parser for inline PTX.
#include "lower/ptx/syntax.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::lower::ptx {
namespace {

constexpr uint64_t kMaxRegistersPerDeclaration = 4096;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' || c == '.';
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (peek() != '\0') {
      if (accept('{')) {
        all.push_back({Statement::Kind::OpenScope});
      } else if (accept('}')) {
        all.push_back({Statement::Kind::CloseScope});
      } else if (!accept(';')) {
        all.push_back(statement());
      }
    }
    return all;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    const std::string_view next = rest_.substr(0, std::min<size_t>(rest_.find_first_of(";\n"), 24));
    throw InputError(formatted("expected {} in inline assembly, before '{}'", wanted, next));
  }

  void skip_past(std::string_view end) {
    const size_t found = rest_.find(end);
    rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + end.size());
  }

  char peek() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//") || rest_.starts_with("/*")) {
        skip_past(rest_[1] == '/' ? "\n" : "*/");
      } else if (std::isspace(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '\0') {
        rest_.remove_prefix(1);
      } else {
        return rest_[0];
      }
    }
    return '\0';
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char wanted) {
    if (!accept(wanted)) fail(formatted("'{}'", wanted));
  }

  // Also takes in "::" (as in .L2::128B), "%=" and "%[name]".
  std::string_view word() {
    peek();
    if (rest_.starts_with("%%")) rest_.remove_prefix(1);
    size_t length = 0;
    while (length < rest_.size()) {
      const std::string_view next = rest_.substr(length);
      if (next.starts_with("%[") && next.find(']') != std::string_view::npos) {
        length += next.find(']') + 1;
      } else if (next.starts_with("::") || next.starts_with("%=")) {
        length += 2;
      } else if (is_word_character(next[0])) {
        ++length;
      } else {
        break;
      }
    }
    if (length == 0) fail("a name");
    const std::string_view result = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return result;
  }

  Statement statement() {
    Statement result;
    if (accept('@')) result.guard = simple_operand();
    result.spelling = word();
    if (result.spelling.starts_with(".reg")) return registers(result.spelling.substr(4));
    if (accept(':')) return {Statement::Kind::Label, result.spelling};
    if (peek() != ';' && peek() != '}' && peek() != '\0') {
      do {
        result.operands.push_back(operand());
      } while (accept(','));
    }
    if (peek() != '\0' && peek() != '}' && peek() != ';') fail(formatted("';' after '{}'", result.spelling));
    return result;
  }

  Statement registers(std::string_view type) {
    Statement result = {Statement::Kind::Registers, type.empty() ? word() : type};
    do {
      const std::string name(word());
      if (!accept('<')) {
        result.registers.push_back(name);
        continue;
      }
      const uint64_t count = number().bits;
      if (count > kMaxRegistersPerDeclaration) fail("fewer registers");
      for (uint64_t index = 0; index < count; ++index) result.registers.push_back(formatted("{}{}", name, index));
      expect('>');
    } while (accept(','));
    expect(';');
    return result;
  }

  Operand operand() {
    if (accept('{')) return list(Operand::Kind::Vector, ',', '}');
    if (accept('[')) return list(Operand::Kind::Address, '+', ']');
    Operand first = simple_operand();
    if (!accept('|')) return first;
    return {.kind = Operand::Kind::Pair, .elements = {first, simple_operand()}};
  }

  Operand list(Operand::Kind kind, char separator, char closer) {
    Operand result = {kind};
    do {
      result.elements.push_back(simple_operand());
    } while (accept(separator) || (kind == Operand::Kind::Address && peek() == '-'));
    expect(closer);
    return result;
  }

  Operand simple_operand() {
    if (peek() == '-' || is_digit(peek())) return number();
    Operand result = {.is_negated = accept('!')};
    const std::string_view whole = word();
    result.name = whole.substr(0, whole.find('.'));
    if (result.name.size() < whole.size()) result.selector = whole.substr(result.name.size() + 1);
    return result;
  }

  Operand number() {
    const bool is_negative = accept('-');
    if (!is_digit(peek())) fail("a number");
    Operand result = unsigned_number();
    if (is_negative && result.kind == Operand::Kind::Integer) result.bits = 0 - result.bits;
    if (is_negative) result.real = -result.real;
    return result;
  }

  Operand unsigned_number() {
    const char prefix = rest_.size() > 2 && rest_[0] == '0' ? static_cast<char>(rest_[1] | 0x20) : '\0';
    const bool is_exact_real = prefix == 'f' || prefix == 'd';
    const size_t after_digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    Operand result = {Operand::Kind::Real};
    if (rest_.substr(after_digits).find_first_of(".eE") == 0) {
      take(std::from_chars(rest_.data(), rest_.data() + rest_.size(), result.real));
      return result;
    }
    const int base = is_exact_real || prefix == 'x' ? 16 : prefix == 'b' ? 2 : rest_[0] == '0' ? 8 : 10;
    if (base == 16 || base == 2) rest_.remove_prefix(2);
    take(std::from_chars(rest_.data(), rest_.data() + rest_.size(), result.bits, base));
    if (rest_.starts_with('U') || rest_.starts_with('u')) rest_.remove_prefix(1);
    if (!is_exact_real) return {.kind = Operand::Kind::Integer, .bits = result.bits};
    result.real =
        prefix == 'f' ? std::bit_cast<float>(static_cast<uint32_t>(result.bits)) : std::bit_cast<double>(result.bits);
    return result;
  }

  void take(std::from_chars_result parsed) {
    if (parsed.ec != std::errc()) fail("a number");
    rest_.remove_prefix(parsed.ptr - rest_.data());
  }

  std::string_view rest_;
};

}  // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

}  // namespace wavecc::lower::ptx
