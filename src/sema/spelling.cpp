// Types, template arguments and names as diagnostics spell them, or as g++ does.
#include "sema/spelling.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "sema/constants/arithmetic.h"
#include "sema/declaration.h"
#include "sema/term.h"
#include "sema/type.h"
#include "support/format.h"

namespace wavecc::sema {

namespace {

// Templates can nest a type exponentially often in a few lines, so the text is cut off.
constexpr size_t kLongestText = 2000;
constexpr size_t kLongestGnuText = 1 << 20;

// Where it differs from the usual one.
std::string_view gnu_name_of(TypeKind kind) {
  // clang-format off
  switch (kind) {
    case TypeKind::Short: return "short int";
    case TypeKind::UnsignedShort: return "short unsigned int";
    case TypeKind::Long: return "long int";
    case TypeKind::UnsignedLong: return "long unsigned int";
    case TypeKind::LongLong: return "long long int";
    case TypeKind::UnsignedLongLong: return "long long unsigned int";
    case TypeKind::UnsignedInt128: return "__int128 unsigned";
    default: return {};
  }
  // clang-format on
}

class Speller {
 public:
  // With `gnu`, as g++ does.
  explicit Speller(const ShownArguments* gnu = nullptr) : gnu_(gnu) {}

  std::string take() { return is_full() ? text_ + "..." : std::move(text_); }

  void type(const Type* type) {
    before_name(type);
    after_name(type);
  }

  void arguments(TemplateArguments list, size_t most = SIZE_MAX) {
    text_ += '<';
    size_t count = 0;
    flat_arguments(list, count, most);
    if (gnu_ && text_.back() == '>') text_ += ' ';
    text_ += '>';
  }

  void name(const Declaration& declaration) {
    if (is_full()) return;
    const Declaration* parent = declaration.parent;
    if (parent && parent->parent && (gnu_ || !parent->as<Function>())) {
      name(*parent);
      if (const auto* function = parent->as<Function>()) parameters(function->type);
      text_ += "::";
    }
    text_ += declaration.name.empty() ? description_of_unnamed(declaration) : declaration.name;
    if (!declaration.primary) return;
    arguments(declaration.template_arguments, gnu_ && declaration.as<Class>() ? (*gnu_)(declaration) : SIZE_MAX);
  }

  void pack(TemplateArguments elements) {
    text_ += '{';
    size_t count = 0;
    flat_arguments(elements, count, SIZE_MAX);
    text_ += '}';
  }

  void argument(const TemplateArgument& item) {
    switch (item.kind) {
      case ArgumentKind::Type:
        return type(item.type);
      case ArgumentKind::Expression:
        return as_written(*item.term);
      case ArgumentKind::PackElement:
        return arguments(item.elements);
      case ArgumentKind::Object:
        return object(item);
      case ArgumentKind::Pack:
        return pack(item.elements);
      case ArgumentKind::Address:
      case ArgumentKind::Template:
        return name(*item.declaration);
      case ArgumentKind::Integer:
        if (item.type->is_floating()) return append_formatted(text_, "{}", decode_floating(item.type, item.value));
        if (gnu_ && gnu_constant(item)) return;
        if (item.type->is_bool()) return append_formatted(text_, "{}", item.value != 0);
        if (item.type->is_integer() && !item.type->is_signed()) {
          return append_formatted(text_, "{}", static_cast<uint64_t>(item.value));
        }
        return append_formatted(text_, "{}", item.value);
      default:
        return append_formatted(text_, "parameter-{}", item.value);
    }
  }

 private:
  // A program may compare what g++ words, so that is only cut off where it would fill the memory.
  bool is_full() const { return text_.size() > (gnu_ ? kLongestGnuText : kLongestText); }

  std::string_view description_of_unnamed(const Declaration& declaration) const {
    if (declaration.as<Namespace>()) return gnu_ ? "{anonymous}" : "(anonymous namespace)";
    const Class* record = declaration.as<Class>();
    if (record && record->is_closure) return gnu_ ? "<lambda()>" : "(lambda)";
    if (!gnu_) return "(unnamed)";
    return record ? "<unnamed struct>" : "<unnamed enum>";
  }

  void separate() {
    if (text_.empty() || text_.back() == '(') return;
    if (gnu_ || (text_.back() != '*' && text_.back() != '&')) text_ += ' ';
  }

  void qualifiers(Qualifiers bits, bool is_prefix) {
    for (const auto& [bit, word] : {std::pair{kConst, "const"}, {kVolatile, "volatile"}, {kRestrict, "__restrict"}}) {
      if (!(bits & bit)) continue;
      if (!is_prefix) separate();
      text_ += word;
      if (is_prefix) text_ += ' ';
    }
  }

  static bool is_indirection(const Type* type) {
    return type->is_pointer() || type->is_reference() || type->is_member_pointer();
  }

  void before_name(const Type* type) {
    if (is_full()) return;
    if (type->is_array() || type->is_function()) return before_name(type->element);
    if (!is_indirection(type)) {
      qualifiers(type->qualifiers, /*is_prefix=*/true);
      return simple_type(type);
    }
    before_name(type->element);
    const bool is_wrapped = type->element->is_array() || type->element->is_function();
    if (!gnu_ || is_wrapped || type->is_member_pointer()) separate();
    if (is_wrapped) text_ += '(';
    if (type->is_member_pointer()) {
      this->type(type->owner);
      text_ += "::";
    }
    text_ += type->is(TypeKind::LvalueReference) ? "&" : type->is_reference() ? "&&" : "*";
    qualifiers(type->qualifiers, /*is_prefix=*/false);
  }

  void after_name(const Type* type) {
    if (is_full()) return;
    if (is_indirection(type)) {
      if (type->element->is_array() || type->element->is_function()) text_ += ')';
    } else if (type->is_array()) {
      if (gnu_ && text_.back() != ']' && text_.back() != ')') text_ += ' ';
      text_ += '[';
      if (!type->arguments.empty()) {
        argument(type->arguments[0]);
      } else if (type->count != Type::kUnknownBound) {
        text_ += std::to_string(type->count);
      }
      text_ += ']';
    } else if (type->is_function()) {
      parameters(type);
    } else {
      return;
    }
    after_name(type->element);
  }

  void parameters(const Type* function) {
    if (!gnu_ && text_.back() != ')') separate();
    const char* separator = "";
    text_ += '(';
    for (const Type* parameter : function->parameters) {
      text_ += std::exchange(separator, ", ");
      type(parameter);
    }
    if (function->is_variadic) append_formatted(text_, "{}...", separator);
    text_ += ')';
    qualifiers(function->this_qualifiers, /*is_prefix=*/false);
    if (function->this_reference != ReferenceQualifier::None)
      text_ += function->this_reference == ReferenceQualifier::Lvalue ? " &" : " &&";
    if (function->is_noexcept) text_ += " noexcept";
  }

  void simple_type(const Type* type) {
    static constexpr const char* kBuiltins[] = {"void",
                                                "bool",
                                                "char",
                                                "signed char",
                                                "unsigned char",
                                                "char8_t",
                                                "char16_t",
                                                "char32_t",
                                                "wchar_t",
                                                "short",
                                                "unsigned short",
                                                "int",
                                                "unsigned int",
                                                "long",
                                                "unsigned long",
                                                "long long",
                                                "unsigned long long",
                                                "__int128",
                                                "unsigned __int128",
                                                "_Float16",
                                                "float",
                                                "double",
                                                "long double",
                                                "std::nullptr_t",
                                                "auto",
                                                "decltype(auto)",
                                                "<overloaded function or initializer list>"};
    switch (type->kind) {
      case TypeKind::Class:
        return name(*type->record);
      case TypeKind::Enumeration:
        return name(*type->enumeration);
      case TypeKind::Parameter:
        return append_formatted(text_, "type-parameter-{}", type->index);
      case TypeKind::Specialization:
        argument(type->arguments[0]);
        return arguments(type->arguments.subspan(1));
      case TypeKind::Member:
        this->type(type->element);
        append_formatted(text_, "::{}", type->name->text());
        if (type->has_arguments) arguments(type->arguments);
        return;
      case TypeKind::Decltype:
      case TypeKind::Transform:
        append_formatted(text_, "{}(", type->name ? type->name->text() : "decltype");
        argument(type->arguments[0]);
        text_ += ')';
        return;
      case TypeKind::PackElement:
        return arguments(type->arguments);
      case TypeKind::Expansion:
        this->type(type->element);
        text_ += "...";
        return;
      default:
        text_ += gnu_ && !gnu_name_of(type->kind).empty() ? gnu_name_of(type->kind)
                                                          : kBuiltins[static_cast<size_t>(type->kind)];
    }
  }

  void flat_arguments(TemplateArguments list, size_t& count, size_t most) {
    for (const TemplateArgument& item : list) {
      if (is_full() || count == most) return;
      if (item.kind == ArgumentKind::Pack) {
        flat_arguments(item.elements, count, most);
        continue;
      }
      if (count++ != 0) text_ += ", ";
      argument(item);
      if (item.is_expansion) text_ += "...";
    }
  }

  // False if it is worded as a plain number.
  bool gnu_constant(const TemplateArgument& item) {
    if (item.type->is(TypeKind::Char) && std::isprint(static_cast<unsigned char>(item.value))) {
      append_formatted(text_, "'{}'", static_cast<char>(item.value));
      return true;
    }
    if (!item.type->is_enumeration()) return false;
    const Enumeration& enumeration = *item.type->enumeration;
    const auto found = std::ranges::find(enumeration.enumerators, item.value, &Enumerator::value);
    if (found == enumeration.enumerators.end()) {
      text_ += '(';
      name(enumeration);
      text_ += ')';
      return false;
    }
    const Declaration& scope =
        enumeration.is_scoped ? static_cast<const Declaration&>(enumeration) : *enumeration.parent;
    if (scope.parent) name(scope);
    append_formatted(text_, "{}{}", scope.parent ? "::" : "", (*found)->name);
    return true;
  }

  void object(const TemplateArgument& value) {
    if (value.type->is_class()) type(value.type);
    pack(value.elements);
  }

  void as_written(const Term& term) {
    for (const Token* token = term.first; token < term.end && !is_full(); ++token) {
      if (token != term.first && token->has(Token::kFollowsSpace)) text_ += ' ';
      text_ += token->text();
    }
  }

  const ShownArguments* gnu_;
  std::string text_;
};

}  // namespace

std::string to_string(const Type* type) {
  Speller speller;
  speller.type(type);
  return speller.take();
}

std::string to_string(TemplateArguments arguments) {
  Speller speller;
  speller.arguments(arguments);
  return speller.take();
}

std::string to_string(const TemplateArgument& argument) {
  Speller speller;
  speller.argument(argument);
  return speller.take();
}

std::string gnu_spelling(const TemplateArgument& argument, const ShownArguments& shown) {
  Speller speller(&shown);
  speller.argument(argument);
  return speller.take();
}

std::string gnu_spelling(const Declaration& declaration, const ShownArguments& shown) {
  Speller speller(&shown);
  speller.name(declaration);
  return speller.take();
}

std::string qualified_name(const Declaration& declaration) {
  Speller speller;
  speller.name(declaration);
  return speller.take();
}

}  // namespace wavecc::sema
