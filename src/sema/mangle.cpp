// A function for each production of the Itanium C++ ABI's grammar of names (its section 5.1).
#include "sema/mangle.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::sema {
namespace {

// By TypeKind.
constexpr std::string_view kBuiltinCodes[] = {"v", "b", "c", "a", "h", "Du", "Ds",    "Di", "w", "s", "t",  "i",  "j",
                                              "l", "m", "x", "y", "n", "o",  "DF16_", "f",  "d", "e", "Dn", "Da", "Dc"};

struct OperatorCode {
  std::string_view spelling;
  std::string_view code;
  std::string_view unary_code = {};
};

constexpr OperatorCode kOperatorCodes[] = {
    {" new", "nw"},    {" new[]", "na"},  {" delete", "dl"}, {" delete[]", "da"}, {"+", "pl", "ps"}, {"-", "mi", "ng"},
    {"*", "ml", "de"}, {"&", "an", "ad"}, {"~", "co"},       {"/", "dv"},         {"%", "rm"},       {"|", "or"},
    {"^", "eo"},       {"=", "aS"},       {"+=", "pL"},      {"-=", "mI"},        {"*=", "mL"},      {"/=", "dV"},
    {"%=", "rM"},      {"&=", "aN"},      {"|=", "oR"},      {"^=", "eO"},        {"<<", "ls"},      {">>", "rs"},
    {"<<=", "lS"},     {">>=", "rS"},     {"==", "eq"},      {"!=", "ne"},        {"<", "lt"},       {">", "gt"},
    {"<=", "le"},      {">=", "ge"},      {"<=>", "ss"},     {"!", "nt"},         {"&&", "aa"},      {"||", "oo"},
    {"++", "pp"},      {"--", "mm"},      {",", "cm"},       {"->*", "pm"},       {"->", "pt"},      {"()", "cl"},
    {"[]", "ix"},
};

bool is_global_namespace(const Declaration& scope) { return scope.parent == nullptr; }

bool is_std(const Declaration& scope) {
  return scope.kind == DeclarationKind::Namespace && scope.name == "std" && is_global_namespace(*scope.parent);
}

const Function* enclosing_function(const Declaration& declaration) {
  for (const Declaration* scope = declaration.parent; scope != nullptr; scope = scope->parent) {
    if (const auto* function = scope->as<Function>()) return function;
  }
  return nullptr;
}

bool is_in_anonymous_namespace(const Declaration& declaration) {
  for (const Declaration* scope = declaration.parent; !is_global_namespace(*scope); scope = scope->parent) {
    if (scope->kind == DeclarationKind::Namespace && scope->name.empty()) return true;
  }
  return false;
}

// `static` at namespace scope.
bool is_marked_internal(const Declaration& declaration) {
  const auto* function = declaration.as<Function>();
  const auto* variable = declaration.as<Variable>();
  const bool is_internal =
      function != nullptr ? function->has_internal_linkage : variable != nullptr && variable->has_internal_linkage;
  return is_internal && declaration.parent->kind == DeclarationKind::Namespace &&
         !is_in_anonymous_namespace(declaration);
}

uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  return hash;
}

class Mangler {
 public:
  explicit Mangler(std::string_view start) : out_(start) {}

  std::string take() { return std::move(out_); }

  void encoding(const Declaration& declaration) {
    const auto* function = declaration.as<Function>();
    if (function != nullptr && function->has_c_linkage) return source_name(function->name);
    name(declaration);
    if (function == nullptr) return;
    const bool is_specialization = function->primary != nullptr && function->primary->pattern != nullptr;
    const Type* signature = is_specialization ? function->primary->pattern : function->type;
    if (is_specialization && function->function_kind == FunctionKind::Ordinary) type(signature->element);
    parameters(signature);
  }

  void type(const Type* subject) {
    if (subject->qualifiers != 0 && !subject->is_array()) return qualified_type(subject);
    if (subject->kind <= TypeKind::DecltypeAuto) return put(kBuiltinCodes[static_cast<size_t>(subject->kind)]);
    const void* key = key_of(subject);
    if (substitute(key)) return;
    compound_type(subject);
    remember(key);
  }

 private:
  static const void* key_of(const Type* subject) {
    if (subject->is_class()) return static_cast<const Declaration*>(subject->record);
    if (subject->is_enumeration()) return static_cast<const Declaration*>(subject->enumeration);
    return subject;
  }

  void put(std::string_view text) { out_ += text; }
  void source_name(std::string_view text) { append_formatted(out_, "{}{}", text.size(), text); }
  // Nothing for the first, then 0, 1, ...
  void ordinal(uint64_t number) {
    if (number != 0) append_formatted(out_, "{}", number - 1);
    put("_");
  }

  void remember(const void* key) { substitutions_.try_emplace(key, candidate_count_++); }
  bool substitute(const void* key) {
    const auto found = substitutions_.find(key);
    if (found == substitutions_.end()) return false;
    std::string digits;
    if (size_t number = found->second; number-- != 0) {
      do {
        digits.insert(digits.begin(), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]);
        number /= 36;
      } while (number != 0);
    }
    append_formatted(out_, "S{}_", digits);
    return true;
  }

  void name(const Declaration& declaration) {
    const Function* function = enclosing_function(declaration);
    if (function == nullptr) return scoped_name(declaration);
    put("Z");
    encoding(*function);
    put("E");
    scoped_name(declaration);
    const Declaration* local = &declaration;
    while (local->parent != function) local = local->parent;
    if (local->discriminator == 0 || local->name.empty()) return;
    const uint32_t number = local->discriminator - 1;
    put(number < 10 ? formatted("_{}", number) : formatted("__{}_", number));
  }

  static bool is_nested(const Declaration& declaration) {
    const Declaration& scope = *declaration.parent;
    return !is_global_namespace(scope) && !is_std(scope) && scope.kind != DeclarationKind::Function;
  }

  void scoped_name(const Declaration& declaration) {
    if (!is_nested(declaration)) return name_in_scope(declaration);
    put("N");
    if (const auto* function = declaration.as<Function>()) {
      qualifiers(function->type->this_qualifiers);
      reference_qualifier(function->type->this_reference);
    }
    name_in_scope(declaration);
    put("E");
  }

  void name_in_scope(const Declaration& declaration) {
    if (declaration.primary == nullptr || !substitute(declaration.primary)) {
      prefix(*declaration.parent);
      unqualified_name(declaration);
      if (declaration.primary != nullptr) remember(declaration.primary);
    }
    if (declaration.primary != nullptr) template_arguments(declaration.template_arguments);
  }

  void prefix(const Declaration& scope) {
    if (is_global_namespace(scope) || scope.kind == DeclarationKind::Function) return;
    if (is_std(scope)) return put("St");
    if (substitute(&scope)) return;
    name_in_scope(scope);
    remember(&scope);
  }

  void unqualified_name(const Declaration& declaration) {
    const auto* function = declaration.as<Function>();
    if (function != nullptr && special_name(*function)) return;
    if (is_marked_internal(declaration)) put("L");
    if (!declaration.name.empty()) return source_name(declaration.name);
    if (declaration.kind == DeclarationKind::Namespace) return source_name("_GLOBAL__N_1");
    const auto* record = declaration.as<Class>();
    put(record != nullptr && record->is_closure ? "UlvE" : "Ut");
    ordinal(declaration.discriminator);
  }

  bool special_name(const Function& function) {
    switch (function.function_kind) {
      case FunctionKind::Constructor:
        put("C1");
        return true;
      case FunctionKind::Destructor:
        put("D1");
        return true;
      case FunctionKind::Conversion:
        put("cv");
        type(function.result_type());
        return true;
      case FunctionKind::Ordinary:
        break;
    }
    constexpr std::string_view kOperator = "operator";
    return function.name.starts_with(kOperator) && operator_name(function, function.name.substr(kOperator.size()));
  }

  bool operator_name(const Function& function, std::string_view spelling) {
    if (spelling.starts_with("\"\"")) {
      put("li");
      source_name(spelling.substr(std::min(spelling.find_first_not_of("\" "), spelling.size())));
      return true;
    }
    for (const OperatorCode& entry : kOperatorCodes) {
      if (entry.spelling != spelling) continue;
      const bool is_unary = function.type->parameters.size() + (function.has_this ? 1 : 0) == 1;
      put(is_unary && !entry.unary_code.empty() ? entry.unary_code : entry.code);
      return true;
    }
    return false;
  }

  void qualifiers(Qualifiers present) {
    if ((present & kRestrict) != 0) put("r");
    if ((present & kVolatile) != 0) put("V");
    if ((present & kConst) != 0) put("K");
  }

  void reference_qualifier(ReferenceQualifier qualifier) {
    if (qualifier != ReferenceQualifier::None) put(qualifier == ReferenceQualifier::Lvalue ? "R" : "O");
  }

  void qualified_type(const Type* subject) {
    if (substitute(subject)) return;
    qualifiers(subject->qualifiers);
    type(subject->unqualified);
    remember(subject);
  }

  void wrapped_type(std::string_view code, const Type* inner) {
    put(code);
    type(inner);
  }

  void compound_type(const Type* subject) {
    switch (subject->kind) {
      case TypeKind::Pointer:
        return wrapped_type("P", subject->element);
      case TypeKind::LvalueReference:
        return wrapped_type("R", subject->element);
      case TypeKind::RvalueReference:
        return wrapped_type("O", subject->element);
      case TypeKind::Expansion:
        return wrapped_type("Dp", subject->element);
      case TypeKind::MemberPointer:
        return member_pointer_type(subject);
      case TypeKind::Array:
        return array_type(subject);
      case TypeKind::Function:
        return function_type(subject);
      case TypeKind::Class:
        return name(*subject->record);
      case TypeKind::Enumeration:
        return name(*subject->enumeration);
      case TypeKind::Parameter:
        return template_parameter(subject->index);
      case TypeKind::Specialization:
      case TypeKind::Member:
        return dependent_name(subject);
      case TypeKind::Opaque:
        put("DT");
        opaque_expression(subject->spelling);
        return put("E");
      default:
        WAVECC_UNREACHABLE("a type that no declaration has");
    }
  }

  // A member function's type differs by its class, so it never stands for another.
  void member_pointer_type(const Type* subject) {
    wrapped_type("M", subject->owner);
    if (!subject->element->is_function()) return type(subject->element);
    function_type(subject->element);
    remember(nullptr);
  }

  void array_type(const Type* subject) {
    put("A");
    if (!subject->arguments.empty()) {
      expression(subject->arguments[0]);
    } else if (subject->count != Type::kUnknownBound) {
      append_formatted(out_, "{}", subject->count);
    }
    wrapped_type("_", subject->element);
  }

  void function_type(const Type* subject) {
    qualifiers(subject->this_qualifiers);
    if (subject->is_noexcept) put("Do");
    if (!subject->arguments.empty()) {
      put("DO");
      expression(subject->arguments[0]);
      put("E");
    }
    wrapped_type("F", subject->element);
    parameters(subject);
    reference_qualifier(subject->this_reference);
    put("E");
  }

  void parameters(const Type* function) {
    for (const Type* parameter : function->parameters) type(parameter);
    if (function->is_variadic) return put("z");
    if (function->parameters.empty()) put("v");
  }

  void template_parameter(uint64_t index) {
    put("T");
    ordinal(index);
  }

  void dependent_name(const Type* subject) {
    const Declaration* primary = subject->is(TypeKind::Member) ? nullptr : subject->arguments[0].declaration;
    const bool nests = subject->is(TypeKind::Member) || (primary != nullptr && is_nested(*primary));
    if (nests) put("N");
    dependent_name_in_scope(subject);
    if (nests) put("E");
  }

  void dependent_name_in_scope(const Type* subject) {
    if (subject->is(TypeKind::Specialization)) {
      template_prefix(subject->arguments[0]);
      return template_arguments(subject->arguments.subspan(1));
    }
    const Type* scope = subject->element->unqualified;
    if (scope->is_class()) {
      prefix(*scope->record);
    } else if (!scope->is(TypeKind::Specialization) && !scope->is(TypeKind::Member)) {
      type(scope);
    } else if (!substitute(scope)) {
      dependent_name_in_scope(scope);
      remember(scope);
    }
    source_name(subject->spelling);
    if (subject->arguments.empty()) return;
    remember(nullptr);
    template_arguments(subject->arguments);
  }

  void template_prefix(const TemplateArgument& primary) {
    if (primary.kind == ArgumentKind::Template) return prefix(*primary.declaration);
    template_parameter(primary.value);
    remember(nullptr);
  }

  void template_arguments(TemplateArguments arguments, std::string_view opening = "I") {
    put(opening);
    for (const TemplateArgument& argument : arguments) template_argument(argument);
    put("E");
  }

  void template_argument(const TemplateArgument& argument) {
    switch (argument.kind) {
      case ArgumentKind::Type:
        return argument.is_expansion ? type_expansion(argument.type) : type(argument.type);
      case ArgumentKind::Pack:
        return template_arguments(argument.elements, "J");
      case ArgumentKind::Template:
        if (substitute(argument.declaration)) return;
        name(*argument.declaration);
        return remember(argument.declaration);
      case ArgumentKind::TemplateParameter:
        return template_prefix(argument);
      case ArgumentKind::Integer:
        return expression(argument);
      default:
        break;
    }
    if (argument.kind == ArgumentKind::Address && argument.type->is_reference()) return expression(argument);
    put(argument.is_expansion ? "Xsp" : "X");
    expression(argument);
    put("E");
  }

  void type_expansion(const Type* pattern) {
    wrapped_type("Dp", pattern);
    remember(nullptr);
  }

  void expression(const TemplateArgument& value) {
    switch (value.kind) {
      case ArgumentKind::Integer:
        return literal(value.type, value.value);
      case ArgumentKind::Address:
        if (value.declaration == nullptr) return literal(value.type, 0);
        put(value.type->is_reference() ? "L_Z" : "adL_Z");
        encoding(*value.declaration);
        return put("E");
      case ArgumentKind::ValueParameter:
        return template_parameter(value.value);
      case ArgumentKind::Opaque:
        return opaque_expression(value.type->spelling);
      default:
        WAVECC_UNREACHABLE("a template argument that is no value");
    }
  }

  void literal(const Type* of, int64_t value) {
    wrapped_type("L", of->unqualified);
    const bool is_negative = value < 0 && of->is_integer_or_enumeration() && of->is_signed();
    const auto bits = static_cast<uint64_t>(value);
    append_formatted(out_, "{}{}E", is_negative ? "n" : "", is_negative ? 0 - bits : bits);
  }

  // Written as an unresolved name, so that demanglers still read the symbol.
  void opaque_expression(std::string_view spelling) { source_name(formatted("expr_{:x}", hash_of(spelling))); }

  std::string out_;
  std::unordered_map<const void*, size_t> substitutions_;  // of declarations and types; null is never looked up
  size_t candidate_count_ = 0;
};

std::string mangled_encoding(const Declaration& declaration) {
  // A template that calls itself with one more lambda each time would fill memory with names before it got too deep.
  constexpr size_t kLongestName = 1 << 20;
  Mangler mangler("_Z");
  mangler.encoding(declaration);
  std::string name = mangler.take();
  if (name.size() > kLongestName) {
    throw InputError(formatted("the symbol of '{}' is longer than {} bytes", declaration.name, kLongestName),
                     declaration.location);
  }
  return name;
}

}  // namespace

std::string mangled_name(const Function& function) {
  return function.has_c_linkage ? std::string(function.name) : mangled_encoding(function);
}

std::string mangled_name(const Variable& variable) {
  const bool is_plain_global =
      is_global_namespace(*variable.parent) && variable.primary == nullptr && !variable.has_internal_linkage;
  return variable.has_c_linkage || is_plain_global ? std::string(variable.name) : mangled_encoding(variable);
}

std::string mangled_name(const Type* type) {
  Mangler mangler("");
  mangler.type(type);
  return mangler.take();
}

}  // namespace wavecc::sema
