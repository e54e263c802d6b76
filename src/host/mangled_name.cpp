#include "host/mangled_name.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <vector>

#include "sema/vector_shape.h"
#include "support/demangle.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using sema::TypeKind;
using Kind = MangledNode::Kind;
using Node = const MangledNode*;

constexpr struct {
  std::string_view code;
  TypeKind kind;
} kBuiltins[] = {
    {"v", TypeKind::Void},
    {"b", TypeKind::Bool},
    {"c", TypeKind::Char},
    {"a", TypeKind::SignedChar},
    {"h", TypeKind::UnsignedChar},
    {"Du", TypeKind::Char8},
    {"Ds", TypeKind::Char16},
    {"Di", TypeKind::Char32},
    {"w", TypeKind::WideChar},
    {"s", TypeKind::Short},
    {"t", TypeKind::UnsignedShort},
    {"i", TypeKind::Int},
    {"j", TypeKind::UnsignedInt},
    {"l", TypeKind::Long},
    {"m", TypeKind::UnsignedLong},
    {"x", TypeKind::LongLong},
    {"y", TypeKind::UnsignedLongLong},
    {"n", TypeKind::Int128},
    {"o", TypeKind::UnsignedInt128},
    {"DF16_", TypeKind::Half},
    {"f", TypeKind::Float},
    {"d", TypeKind::Double},
    {"e", TypeKind::LongDouble},
    {"Dn", TypeKind::NullPointer},
};

// A function for each rule of the ABI's grammar.
class NameParser {
 public:
  NameParser(std::string_view symbol, Arena& arena) : symbol_(symbol), rest_(symbol), arena_(arena) {}

  Node parse() {
    expect("_Z");
    return name();
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(formatted("the template arguments of '{}' are of a kind that is not supported",
                               demangle(std::string(symbol_))));
  }

  char peek() const { return rest_.empty() ? '\0' : rest_[0]; }
  bool is_at_digit() const { return std::isdigit(static_cast<unsigned char>(peek())); }
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail();
  }

  Node make(MangledNode node) { return arena_.make<MangledNode>(node); }
  Node unusable(std::string_view what) { return make({.kind = Kind::unusable, .text = what}); }
  Node standard_namespace() { return make({.text = "std"}); }
  Node remember(Node node) { return substitutions_.emplace_back(node); }

  uint64_t number(unsigned base = 10) {
    uint64_t value = 0;
    for (; is_at_digit() || (base > 10 && std::isupper(static_cast<unsigned char>(peek()))); rest_.remove_prefix(1)) {
      value = value * base + (is_at_digit() ? peek() - '0' : peek() - 'A' + 10);
    }
    return value;
  }

  std::string_view source_name() {
    const uint64_t length = number();
    if (length == 0 || length > rest_.size()) fail();
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return text;
  }

  // Reads until `E`, and passes it.
  std::span<const Node> list(Node (NameParser::*element)()) {
    std::vector<Node> nodes;
    while (!accept("E")) nodes.push_back((this->*element)());
    return arena_.copy(nodes);
  }

  Node unqualified_name(Node scope) {
    if (accept("Ul")) {
      list(&NameParser::type);
      return unnamed("a lambda that is not marked __device__, captures by reference, or needs --extended-lambda");
    }
    if (accept("Ut")) return unnamed("an unnamed type");
    accept("L");
    if (!is_at_digit() && rest_.size() >= 2) {
      rest_.remove_prefix(2);
      return unusable("an operator or a constructor");
    }
    const std::string_view text = source_name();
    while (accept("B")) source_name();
    return make({.first = scope, .text = text.starts_with("_GLOBAL__N") ? "" : text});
  }

  Node unnamed(std::string_view what) {
    number();
    expect("_");
    return unusable(what);
  }

  Node standard(std::string_view name) { return make({.first = standard_namespace(), .text = name}); }

  // std::name<char, std::helper<char>...>
  Node of_characters(std::string_view name, std::initializer_list<std::string_view> helpers) {
    std::vector<Node> arguments{make({.kind = Kind::builtin, .builtin = TypeKind::Char})};
    for (const std::string_view helper : helpers) arguments.push_back(of_characters(helper, {}));
    return make({.kind = Kind::specialization, .first = standard(name), .children = arena_.copy(arguments)});
  }

  // After `S`.
  Node substitution() {
    if (accept("a")) return standard("allocator");
    if (accept("b")) return standard("basic_string");
    if (accept("s")) return of_characters("basic_string", {"char_traits", "allocator"});
    if (accept("i")) return of_characters("basic_istream", {"char_traits"});
    if (accept("o")) return of_characters("basic_ostream", {"char_traits"});
    if (accept("d")) return of_characters("basic_iostream", {"char_traits"});
    const uint64_t index = peek() == '_' ? 0 : number(36) + 1;
    expect("_");
    if (index >= substitutions_.size()) fail();
    return substitutions_[index];
  }

  // After `I`.
  Node specialize(Node primary) {
    return make({.kind = Kind::specialization, .first = primary, .children = list(&NameParser::template_argument)});
  }

  // After `N`. Each prefix can be substituted, but the whole name only if it proves to be a type.
  Node nested_name() {
    while (accept("r") || accept("V") || accept("K") || accept("R") || accept("O")) continue;
    Node node = nullptr;
    while (!accept("E")) {
      if (accept("St")) {
        node = standard_namespace();
      } else if (accept("S")) {
        node = substitution();
      } else if (!accept("M")) {
        node = accept("T") ? unnamed("a template parameter") : accept("I") ? specialize(node) : unqualified_name(node);
        if (peek() != 'E') remember(node);
      }
    }
    if (!node) fail();
    return node;
  }

  // After `Z`.
  Node local_name() {
    encoding();
    const Node local = name();
    if (accept("__")) {
      unnamed("");
    } else if (accept("_") && is_at_digit()) {
      rest_.remove_prefix(1);
    }
    return local->kind == Kind::unusable ? local : unusable("a type that is local to a host function");
  }

  Node name() {
    if (accept("N")) return nested_name();
    if (accept("Z")) return local_name();
    if (!rest_.starts_with("St") && accept("S")) {
      const Node primary = substitution();
      expect("I");
      return specialize(primary);
    }
    const Node node = unqualified_name(accept("St") ? standard_namespace() : nullptr);
    return accept("I") ? specialize(remember(node)) : node;
  }

  // Up to and including the `E` that ends it.
  Node encoding() {
    const Node entity = name();
    return make({.kind = Kind::entity, .first = entity, .children = list(&NameParser::type)});
  }

  Node template_argument() {
    if (accept("J")) return make({.kind = Kind::pack, .children = list(&NameParser::template_argument)});
    if (accept("L")) return literal();
    // clang first declares a parameter whose type depends on the others.
    if (accept("Tn")) {
      type();
      return template_argument();
    }
    if (!accept("X")) return type();
    const Node value = expression();
    expect("E");
    return value;
  }

  bool accept_any(std::string_view codes) {
    for (; !codes.empty(); codes.remove_prefix(std::min<size_t>(3, codes.size()))) {
      if (accept(codes.substr(0, 2))) return true;
    }
    return false;
  }

  Node simple_id() {
    const Node node = make({.text = source_name()});
    return accept("I") ? specialize(node) : node;
  }

  // Only a constant or an address can be an argument. The rest occur in signatures, and need only be passed.
  Node expression() {
    if (accept("L")) return literal();
    if (accept("ad")) return make({.kind = Kind::address, .first = expression()});
    if (accept("tl")) {
      const Node object_type = type();
      return make({.kind = Kind::object, .first = object_type, .children = list(&NameParser::expression)});
    }
    if (accept("T") || accept("fp")) return unnamed("a parameter");
    if (is_at_digit()) return simple_id();
    if (accept("sr")) {
      if (is_at_digit()) {
        list(&NameParser::simple_id);
      } else {
        type();
      }
      simple_id();
    } else if (accept_any("st at")) {
      type();
    } else if (accept("cl")) {
      list(&NameParser::expression);
    } else {
      int operands = 1;
      if (accept_any("cv sc")) {
        type();
      } else if (accept_any("aa an dt dv eo eq ge gt le ls lt mi ml ne oo or pl rm rs")) {
        operands = 2;
      } else if (accept("qu")) {
        operands = 3;
      } else if (!accept_any("co de ng nt ps sp sz sZ")) {
        fail();
      }
      while (operands-- > 0) expression();
    }
    return unusable("an expression");
  }

  // Its bits, in lower-case hexadecimal.
  Node floating(Node literal_type) {
    constexpr int kHexadecimal = 16;
    uint64_t bits = 0;
    const std::string_view digits = rest_.substr(0, rest_.find('E'));
    rest_.remove_prefix(digits.size());
    expect("E");
    if (digits.size() > 2 * sizeof bits) return unusable("a long double");
    if (std::from_chars(digits.begin(), digits.end(), bits, kHexadecimal).ptr != digits.end()) fail();
    return make({.kind = Kind::literal, .first = literal_type, .value = bits});
  }

  // After `L`.
  Node literal() {
    if (accept("_Z")) return encoding();
    const Node literal_type = type();
    Node plain = literal_type;
    while (plain->kind == Kind::qualified) plain = plain->first;
    if (plain->builtin >= TypeKind::Half && plain->builtin <= TypeKind::LongDouble) return floating(literal_type);
    const bool is_negative = accept("n");
    const uint64_t magnitude = number();
    expect("E");
    return make({.kind = Kind::literal, .first = literal_type, .value = is_negative ? -magnitude : magnitude});
  }

  // After `F`.
  // As the class that stands for it in device code.
  Node vector_type() {
    auto literal = [&](sema::TypeKind kind, uint64_t value) {
      return make({.kind = Kind::literal, .first = make({.kind = Kind::builtin, .builtin = kind}), .value = value});
    };
    const Node count = literal(sema::TypeKind::Int, number());
    expect("_");
    const std::vector arguments{type(), count, literal(sema::TypeKind::Bool, 0)};
    return make({.kind = Kind::specialization,
                 .first = make({.kind = Kind::name, .text = sema::kVectorTemplate}),
                 .children = arena_.copy(arguments)});
  }

  Node function_type() {
    accept("Y");
    const Node result = type();
    std::vector<Node> parameters;
    accept("v");
    while (peek() != 'E' && peek() != 'z') parameters.push_back(type());
    const bool is_variadic = accept("z");
    expect("E");
    return make({.kind = Kind::function, .first = result, .children = arena_.copy(parameters), .value = is_variadic});
  }

  Node compound_type() {
    if (peek() == 'r' || peek() == 'V' || peek() == 'K') {
      uint64_t qualifiers = accept("r") ? sema::kRestrict : 0;
      qualifiers |= accept("V") ? sema::kVolatile : 0;
      qualifiers |= accept("K") ? sema::kConst : 0;
      return make({.kind = Kind::qualified, .first = type(), .value = qualifiers});
    }
    if (accept("P")) return make({.kind = Kind::pointer, .first = type()});
    if (accept("R")) return make({.kind = Kind::lvalue_reference, .first = type()});
    if (accept("O")) return make({.kind = Kind::rvalue_reference, .first = type()});
    if (accept("F")) return function_type();
    if (accept("DoF")) return make({.kind = Kind::noexcept_function, .first = function_type()});
    if (accept("Dp")) return type();
    if (accept("Dv")) return vector_type();
    if (accept("C")) {
      type();
      return unusable("a complex type of the host compiler's");
    }
    if (accept_any("DT Dt")) {
      list(&NameParser::expression);
      return unusable("a dependent type");
    }
    if (accept("A")) {
      const uint64_t bound = is_at_digit() ? number() : sema::Type::kUnknownBound;
      expect("_");
      return make({.kind = Kind::array, .first = type(), .value = bound});
    }
    if (accept("M")) {
      const Node owner = type();
      return make({.kind = Kind::member_pointer, .first = owner, .children = arena_.copy(std::vector{type()})});
    }
    if (!accept("T")) return name();
    const Node parameter = unnamed("a template parameter");
    return accept("I") ? specialize(remember(parameter)) : parameter;
  }

  Node type() {
    for (const auto& [code, kind] : kBuiltins) {
      if (accept(code)) return make({.kind = Kind::builtin, .builtin = kind});
    }
    if (accept("Da") || accept("Dc")) return unusable("a deduced type");
    if (accept("g")) return unusable("__float128");
    if (!rest_.starts_with("St") && accept("S")) {
      const Node known = substitution();
      return accept("I") ? remember(specialize(known)) : known;
    }
    return remember(compound_type());
  }

  std::string_view symbol_;
  std::string_view rest_;
  Arena& arena_;
  std::vector<Node> substitutions_;
};

}  // namespace

const MangledNode& parse_mangled_name(std::string_view symbol, Arena& arena) {
  return *NameParser(symbol, arena).parse();
}

}  // namespace wavecc::host
