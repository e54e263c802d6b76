#include "ptx/operand_parser.h"

#include <bit>
#include <utility>

#include "ir/value_facts.h"
#include "support/error.h"

namespace wavecc::ptx {
namespace {

using Kind = Operand::Kind;

constexpr unsigned kMaxNesting = 200;

// As in C. A lone '|' also parts two results, but those are never numbers.
constexpr std::pair<std::string_view, int> kPrecedences[] = {
    {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
    {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
constexpr int kProductPrecedence = 10;

// Integers have 64 bits and are signed or not; reals are doubles (PTX ISA, "Constant Expressions").
struct Number {
  Kind kind = Kind::Integer;
  uint64_t bits = 0;
  bool is_unsigned = false;

  static Number truth(bool holds) { return {.bits = holds ? 1U : 0U}; }
  static Number real(double value) { return {Kind::Real, std::bit_cast<uint64_t>(value)}; }
  Operand operand() const { return {.kind = kind, .bits = bits}; }
};

class Evaluator {
 public:
  explicit Evaluator(Scanner& in) : in_(in) {}

  Number conditional() {
    const Number condition = binary(1);
    if (!in_.accept("?")) return condition;
    descend();
    const Number if_true = conditional();
    in_.expect(":");
    const Number if_false = conditional();
    --depth_;
    return integer(condition) != 0 ? if_true : if_false;
  }

  Number binary(int lowest) {
    Number left = unary();
    while (precedence() >= lowest) {
      const int level = precedence();
      const std::string_view op = in_.take().text;
      const Number right = binary(level + 1);
      left = left.kind == Kind::Real && right.kind == Kind::Real ? apply_to_reals(op, left, right)
                                                                 : apply_to_integers(op, left, right);
    }
    return left;
  }

  uint64_t integer(const Number& number) const {
    if (number.kind != Kind::Integer) fail("an integer is needed here");
    return number.bits;
  }

 private:
  [[noreturn]] void fail(const char* why) const { throw InputError(why, in_.next().location); }

  void descend() {
    if (++depth_ > kMaxNesting) fail("this expression is nested too deeply");
  }

  int precedence() const {
    if (!in_.is_at(Token::Kind::Punctuator)) return 0;
    for (const auto& [spelling, level] : kPrecedences)
      if (in_.next().text == spelling) return level;
    return 0;
  }

  Number unary() {
    descend();
    const Number result = prefixed();
    --depth_;
    return result;
  }

  Number prefixed() {
    if (in_.accept("+")) return unary();
    if (in_.accept("!")) return Number::truth(integer(unary()) == 0);
    if (in_.accept("~")) return {.bits = ~integer(unary()), .is_unsigned = true};
    if (in_.accept("-")) {
      Number value = unary();
      const uint64_t sign = uint64_t{1} << (value.kind == Kind::Single ? 31 : 63);
      value.bits = value.kind == Kind::Integer ? 0 - value.bits : value.bits ^ sign;
      return value;
    }
    if (!in_.accept("(")) return literal();
    const bool casts_to_unsigned = in_.accept_dotted("u64");
    if (casts_to_unsigned || in_.accept_dotted("s64")) {
      in_.expect(")");
      return {.bits = integer(unary()), .is_unsigned = casts_to_unsigned};
    }
    const Number inner = conditional();
    in_.expect(")");
    return inner;
  }

  Number literal() {
    if (in_.is_at(Token::Kind::Real)) return {Kind::Real, in_.take().bits};
    if (in_.is_at(Token::Kind::Single)) return {Kind::Single, in_.take().bits};
    if (in_.is_at(Token::Kind::Name) && in_.next().text == "WARP_SZ") {
      in_.take();
      return {.bits = ir::kWarpSize};
    }
    const Token token = in_.expect(Token::Kind::Integer, "a name or a number");
    return {Kind::Integer, token.bits, token.bits > INT64_MAX || token.text.ends_with('U')};
  }

  Number apply_to_reals(std::string_view op, const Number& left, const Number& right) const {
    const auto x = std::bit_cast<double>(left.bits);
    const auto y = std::bit_cast<double>(right.bits);
    if (op == "+" || op == "-") return Number::real(op == "+" ? x + y : x - y);
    if (op == "*" || op == "/") return Number::real(op == "*" ? x * y : x / y);
    if (op == "==" || op == "!=") return Number::truth((x == y) == (op == "=="));
    if (op == "<" || op == ">") return Number::truth(op == "<" ? x < y : x > y);
    if (op == "<=" || op == ">=") return Number::truth(op == "<=" ? x <= y : x >= y);
    fail("this operator needs integers");
  }

  Number apply_to_integers(std::string_view op, const Number& left, const Number& right) const {
    const uint64_t x = integer(left);
    const uint64_t y = integer(right);
    const bool is_unsigned = left.is_unsigned || right.is_unsigned;
    const auto signed_x = static_cast<int64_t>(x);
    const auto signed_y = static_cast<int64_t>(y);
    const bool is_less = is_unsigned ? x < y : signed_x < signed_y;
    auto result = [&](uint64_t bits) { return Number{Kind::Integer, bits, is_unsigned}; };
    if (op == "||" || op == "&&") return Number::truth(op == "||" ? (x | y) != 0 : x != 0 && y != 0);
    if (op == "==" || op == "!=") return Number::truth((x == y) == (op == "=="));
    if (op == "<" || op == ">=") return Number::truth(is_less == (op == "<"));
    if (op == ">" || op == "<=") return Number::truth((is_less || x == y) == (op == "<="));
    if (op == "<<") return {Kind::Integer, x << y % 64, left.is_unsigned};
    if (op == ">>") return {Kind::Integer, left.is_unsigned ? x >> y % 64 : signed_x >> y % 64, left.is_unsigned};
    if (op == "+" || op == "-") return result(op == "+" ? x + y : x - y);
    if (op == "*") return result(x * y);
    if (op != "/" && op != "%") return {Kind::Integer, op == "|" ? x | y : op == "&" ? x & y : x ^ y, true};
    if (y == 0) fail("this expression divides by zero");
    if (op == "%") return {.bits = x % y};
    return result(is_unsigned ? x / y : signed_y == -1 ? 0 - x : signed_x / signed_y);
  }

  Scanner& in_;
  unsigned depth_ = 0;
};

bool is_at_name(const Scanner& in) { return in.is_at(Token::Kind::Name) && in.next().text != "WARP_SZ"; }

Operand parse_name(Scanner& in) {
  Operand result = {.name = in.take().text};
  if (in.is_at(Token::Kind::Dotted)) result.selector = in.take().text;
  return result;
}

Operand parse_list(Scanner& in, Kind kind, std::string_view closer) {
  Operand result = {kind};
  if (kind == Kind::List && in.accept(closer)) return result;
  do {
    result.elements.push_back(parse_scalar(in));
  } while (in.accept(","));
  in.expect(closer);
  return result;
}

Operand parse_address(Scanner& in) {
  Operand result = {Kind::Address};
  do {
    result.elements.push_back(is_at_name(in) ? parse_name(in) : Evaluator(in).binary(kProductPrecedence).operand());
  } while (in.accept("+") || in.is_at("-"));
  while (in.accept(",")) {
    result.kind = Kind::Image;
    result.elements.push_back(in.accept("{") ? parse_list(in, Kind::Vector, "}") : parse_scalar(in));
  }
  in.expect("]");
  return result;
}

}  // namespace

uint64_t parse_integer(Scanner& in) {
  Evaluator evaluator(in);
  return evaluator.integer(evaluator.conditional());
}

Operand parse_scalar(Scanner& in) {
  if (in.is_at("!") || in.is_at("-")) {
    Scanner ahead = in;
    ahead.take();
    if (is_at_name(ahead)) {
      in = ahead;
      Operand negated = parse_name(in);
      negated.is_negated = true;
      return negated;
    }
  }
  if (!is_at_name(in)) return Evaluator(in).conditional().operand();
  Operand result = parse_name(in);
  if (in.accept("[")) {
    result.kind = Kind::Element;
    result.bits = parse_integer(in);
    in.expect("]");
  } else if (in.is_at("+") || in.is_at("-")) {
    result.bits = parse_integer(in);
  }
  return result;
}

Operand parse_operand(Scanner& in) {
  if (in.accept("[")) return parse_address(in);
  Operand first = in.accept("{") ? parse_list(in, Kind::Vector, "}") : parse_scalar(in);
  if (!in.accept("|")) return first;
  return {.kind = Kind::Pair, .elements = {std::move(first), parse_scalar(in)}};
}

Operand parse_call_operand(Scanner& in) { return in.accept("(") ? parse_list(in, Kind::List, ")") : parse_scalar(in); }

}  // namespace wavecc::ptx
