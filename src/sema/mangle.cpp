// A function for each production of the Itanium C++ ABI's grammar of names (its section 5.1).
#include "sema/mangle.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sema/constants/arithmetic.h"
#include "sema/expression.h"
#include "sema/templates/equivalence.h"
#include "sema/term.h"
#include "sema/vector_shape.h"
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

// Of an operator as it is written, such as "+" or " new"; empty if there is none.
std::string_view operator_code(std::string_view spelling, size_t operands) {
  if (spelling == ".*") return "ds";
  const auto* entry = std::ranges::find(kOperatorCodes, spelling, &OperatorCode::spelling);
  if (entry == std::end(kOperatorCodes)) return {};
  return operands == 1 && !entry->unary_code.empty() ? entry->unary_code : entry->code;
}

std::string_view keyword_code(const Term& term) {
  const bool takes_type = term.operands[0].kind == ArgumentKind::Type;
  // clang-format off
  switch (term.op) {
    case TokenKind::kw_static_cast: return "sc";
    case TokenKind::kw_const_cast: return "cc";
    case TokenKind::kw_reinterpret_cast: return "rc";
    case TokenKind::kw_dynamic_cast: return "dc";
    case TokenKind::kw_sizeof: return takes_type ? "st" : "sz";
    case TokenKind::kw_alignof: return takes_type ? "at" : "az";
    case TokenKind::kw_noexcept: return "nx";
    default: return "cv";
  }
  // clang-format on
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
    subject = first_equivalent(subject);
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

  // A pattern that is written twice may be two nodes, but the second is a substitution all the same.
  const Type* first_equivalent(const Type* subject) {
    if (!subject->is_dependent) return subject;
    const auto known = std::ranges::find_if(patterns_, [&](const Type* each) { return are_equivalent(each, subject); });
    return known != patterns_.end() ? *known : patterns_.emplace_back(subject);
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
    const std::string_view code =
        operator_code(spelling, function.type->parameters.size() + (function.has_this ? 1 : 0));
    put(code);
    return !code.empty();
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
        // The host's compiler has GNU's vectors built in.
        if (const auto shape = vector_shape(subject); shape && !shape->is_extended)
          return wrapped_type(formatted("Dv{}_", shape->count), shape->element);
        return name(*subject->record);
      case TypeKind::Enumeration:
        return name(*subject->enumeration);
      case TypeKind::Parameter:
        return template_parameter(subject->index);
      case TypeKind::Specialization:
      case TypeKind::Member:
        return dependent_name(subject);
      case TypeKind::Decltype:
        return decltype_of(*subject->arguments[0].term);
      case TypeKind::Transform:
        put("u");
        source_name(subject->name->text());
        return template_arguments(subject->arguments);
      case TypeKind::PackElement:
        put("u");
        source_name("pack");
        return template_arguments(subject->arguments);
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
    const Type* scope = first_equivalent(subject->element->unqualified);
    if (scope->is_class()) {
      prefix(*scope->record);
    } else if (!scope->is(TypeKind::Specialization) && !scope->is(TypeKind::Member)) {
      type(scope);
    } else if (!substitute(scope)) {
      dependent_name_in_scope(scope);
      remember(scope);
    }
    source_name(subject->name->text());
    if (!subject->has_arguments) return;
    remember(nullptr);
    template_arguments(subject->arguments);
  }

  void template_prefix(const TemplateArgument& primary) {
    if (primary.kind == ArgumentKind::Template) return prefix(*primary.declaration);
    primary.kind == ArgumentKind::TemplateParameter ? template_parameter(primary.value) : source_name("dependent");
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
    if (argument.term && argument.term->kind == TermKind::Literal) return expression(argument);
    put("X");
    expression(argument);
    put("E");
  }

  void type_expansion(const Type* pattern) {
    wrapped_type("Dp", pattern);
    remember(nullptr);
  }

  // <expression>, of 5.1.6.
  void expression(const TemplateArgument& value) {
    if (value.is_expansion) put("sp");
    switch (value.kind) {
      case ArgumentKind::Integer:
        return literal(value.type, value.value);
      case ArgumentKind::Address:
        if (value.declaration == nullptr) return literal(value.type, 0);
        put(value.type->is_reference() ? "L_Z" : "adL_Z");
        encoding(*value.declaration);
        return put("E");
      case ArgumentKind::Object:
        wrapped_type("tl", value.type);
        return expressions(value.elements, "E");
      case ArgumentKind::ValueParameter:
      case ArgumentKind::TemplateParameter:
        return template_parameter(value.value);
      case ArgumentKind::Expression:
        return term(*value.term);
      case ArgumentKind::Type:
        return type(value.type);
      default:
        return vendor_expression("pack", value.elements);
    }
  }

  void expressions(TemplateArguments values, std::string_view closing = "") {
    for (const TemplateArgument& value : values) expression(value);
    put(closing);
  }

  void vendor_expression(std::string_view name, TemplateArguments arguments) {
    put("u");
    source_name(name);
    template_arguments(arguments, "");
  }

  void literal(const Type* of, int64_t value) {
    wrapped_type("L", of->unqualified);
    const auto bits = static_cast<uint64_t>(value);
    if (of->is(TypeKind::Float)) return append_formatted(out_, "{:08x}E", bits);
    if (of->is_floating()) return append_formatted(out_, "{:016x}E", bits);
    const bool is_negative = value < 0 && of->is_integer_or_enumeration() && of->is_signed();
    append_formatted(out_, "{}{}E", is_negative ? "n" : "", is_negative ? 0 - bits : bits);
  }

  void decltype_of(const Term& operand) {
    const bool is_name = operand.kind == TermKind::Value || operand.kind == TermKind::Parameter ||
                         operand.kind == TermKind::Name || operand.kind == TermKind::ScopedName ||
                         operand.kind == TermKind::Member;
    put(is_name ? "Dt" : "DT");
    term(operand);
    put("E");
  }

  void term(const Term& term) {
    const TemplateArguments operands = term.operands;
    switch (term.kind) {
      case TermKind::Literal:
        return literal_term(*term.literal);
      case TermKind::Value:
      case TermKind::Parenthesized:
        return expression(operands[0]);
      case TermKind::Conversion:
        return expression(operands[1]);
      case TermKind::Parameter:
        put("fp");
        qualifiers(term.type()->qualifiers);
        return ordinal(term.index);
      case TermKind::This:
        return put("fpT");
      case TermKind::Name:
        return name_term(term);
      case TermKind::ScopedName:
      case TermKind::Member:
        put(term.kind == TermKind::ScopedName ? "sr" : term.op == TokenKind::dot ? "dt" : "pt");
        expression(operands[0]);
        return unresolved_name(term);
      case TermKind::Prefix:
      case TermKind::Postfix:
      case TermKind::Binary:
        return operator_term(term);
      case TermKind::Conditional:
        put("qu");
        return expressions(operands);
      case TermKind::Call:
      case TermKind::List:
        put(term.kind == TermKind::Call ? "cl" : "il");
        return expressions(operands, "E");
      case TermKind::Cast:
      case TermKind::Query:
        put(keyword_code(term));
        return expressions(operands);
      case TermKind::Construction:
        return construction_term(term);
      case TermKind::PackSize:
        return pack_size_term(term);
      case TermKind::LeftFold:
      case TermKind::RightFold:
        return fold_term(term);
      case TermKind::IntegerPack:
        put("cl");
        source_name(term.name->text());
        return expressions(operands, "E");
      case TermKind::Trait:
        return vendor_expression(term.name->text(), operands);
      case TermKind::New:
        return new_term(term);
      case TermKind::Delete:
        put(term.is_global ? "gs" : "");
        put(term.op == TokenKind::left_bracket ? "da" : "dl");
        return expressions(operands);
      case TermKind::Destruction:
        put(term.op == TokenKind::dot ? "cldt" : "clpt");
        expression(operands[1]);
        wrapped_type("dn", term.type());
        return put("E");
      case TermKind::Requires:
        put(term.index == 0 ? "rq" : "rQ");
        for (const TemplateArgument& parameter : operands.first(term.index)) template_argument(parameter);
        put(term.index == 0 ? "" : "_");
        return expressions(operands.subspan(term.index), "E");
      case TermKind::Requirement:
        return requirement(term);
      case TermKind::Unparsed:
        return unparsed_term(term);
    }
  }

  void new_term(const Term& term) {
    put(term.is_global ? "gsnw" : "nw");
    expressions(term.operands.subspan(1, term.index), "_");
    type(term.type());
    if (term.op != TokenKind::end_of_file) put(term.op == TokenKind::left_brace ? "il" : "pi");
    expressions(term.operands.subspan(1 + term.index), "E");
  }

  void requirement(const Term& term) {
    put(term.op == TokenKind::kw_typename ? "T" : term.op == TokenKind::kw_requires ? "Q" : "X");
    expression(term.operands[0]);
    if (term.is_noexcept) put("N");
    if (term.operands.size() == 1) return;
    put("R");
    const Term& constraint = term.operand(1);
    if (constraint.kind != TermKind::Name || constraint.declarations.empty()) return this->term(constraint);
    const Declaration& named = *constraint.declarations[0];
    if (is_nested(named)) put("N");
    prefix(named);
    if (constraint.has_arguments) template_arguments(constraint.arguments);
    if (is_nested(named)) put("E");
  }

  // A lambda is a literal of its closure type. What the ABI has no form for here is a vendor's expression, which is
  // told from others by what it names.
  void unparsed_term(const Term& term) {
    if (term.form) return this->term(*term.form);
    if (!term.first->is(TokenKind::left_bracket)) return vendor_expression("unparsed", term.operands);
    put("LUlvE");
    ordinal(lambda_count_++);
    put("E");
  }

  void literal_term(const Expression& value) {
    if (value.is(ExpressionKind::Integer)) return literal(value.type, static_cast<int64_t>(value.integer));
    if (value.is(ExpressionKind::Floating))
      return literal(value.type, static_cast<int64_t>(encode_floating(value.type, value.floating)));
    wrapped_type("L", value.type);
    put("E");
  }

  void unresolved_name(const Term& term) {
    constexpr std::string_view kOperator = "operator";
    const std::string_view text = term.name->text();
    const std::string_view code = text.starts_with(kOperator) ? operator_code(text.substr(kOperator.size()), 2) : "";
    code.empty() ? source_name(text) : append_formatted(out_, "on{}", code);
    if (term.has_arguments) template_arguments(term.arguments);
  }

  void qualifier_levels(const Declaration& space) {
    if (is_global_namespace(space)) return;
    qualifier_levels(*space.parent);
    source_name(space.name.empty() ? "_GLOBAL__N_1" : space.name);
  }

  void name_term(const Term& term) {
    const Declaration* single = term.declarations.size() == 1 ? term.declarations[0] : nullptr;
    if (const auto* enumerator = single ? single->as<Enumerator>() : nullptr)
      return literal(enumerator->type, enumerator->value);
    if (const auto* record = term.qualifier ? term.qualifier->as<Class>() : nullptr) {
      wrapped_type("sr", record->type);
    } else if (term.qualifier && is_global_namespace(*term.qualifier)) {
      put("gs");
    } else if (term.qualifier) {
      put("sr");
      qualifier_levels(*term.qualifier);
      put("E");
    }
    unresolved_name(term);
  }

  void operator_term(const Term& term) {
    const std::string_view code =
        operator_code(term.op == TokenKind::left_bracket ? "[]" : spelling(term.op), term.operands.size());
    if (code.empty()) return vendor_expression(spelling(term.op), term.operands);
    put(code);
    const bool is_step = term.op == TokenKind::plus_plus || term.op == TokenKind::minus_minus;
    if (is_step && term.kind == TermKind::Prefix) put("_");
    expressions(term.operands);
  }

  void construction_term(const Term& term) {
    const TemplateArguments arguments = term.operands.subspan(1);
    const bool is_braced = term.op == TokenKind::left_brace;
    wrapped_type(is_braced ? "tl" : "cv", term.type());
    if (!is_braced && arguments.size() == 1 && !arguments[0].is_expansion) return expression(arguments[0]);
    if (!is_braced) put("_");
    expressions(arguments, "E");
  }

  // The pattern of an operand that is expanded by the term itself.
  void unexpanded(TemplateArgument operand) {
    operand.is_expansion = false;
    expression(operand);
  }

  void pack_size_term(const Term& term) {
    const bool is_one_pack = term.operands.size() == 1 && term.operands[0].is_expansion;
    if (!is_one_pack) return template_arguments(term.operands, "sP");
    put("sZ");
    const TemplateArgument& pack = term.operands[0];
    pack.type&& pack.type->is(TypeKind::Parameter) && pack.kind == ArgumentKind::Type
        ? template_parameter(pack.type->index)
        : unexpanded(pack);
  }

  void fold_term(const Term& term) {
    const size_t count = term.operands.size();
    if (count != 1 && count != 2) return vendor_expression("fold", term.operands);
    const bool is_left = term.kind == TermKind::LeftFold;
    put(count == 1 ? (is_left ? "fl" : "fr") : (is_left ? "fL" : "fR"));
    put(operator_code(spelling(term.op), 2));
    for (const TemplateArgument& operand : term.operands) unexpanded(operand);
  }

  std::string out_;
  std::unordered_map<const void*, size_t> substitutions_;  // of declarations and types; null is never looked up
  size_t candidate_count_ = 0;
  size_t lambda_count_ = 0;
  std::vector<const Type*> patterns_;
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
