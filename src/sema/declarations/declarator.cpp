// Declarators: the pointers, arrays and parameter lists that wrap a declaration's type.
#include <algorithm>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/declarations/declarations.h"
#include "sema/declarations/vector_types.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/substitution.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"
#include "support/error.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr uint64_t kMaxArrayElements = uint64_t{1} << 48;

const Type* checked(const Type* type, SourceLocation where) {
  if (type->depth > kMaxNesting) throw Rejection(where, "type is nested more than {} deep", kMaxNesting).hard();
  return type;
}

// A function's `(parameters) qualifiers -> result`, before the type that it applies to is known.
struct Suffix {
  Type shape;
  Scope* scope = nullptr;
  std::span<const Parameter> parameters;
  std::span<const WrittenParameter> written;
};

class ParameterParser {
 public:
  explicit ParameterParser(Context& context) : context_(context), list_(context) {}

  // From `(` through `)`, declaring the parameters in the current scope.
  void parse(Suffix& suffix) {
    const Token* close = context_.expect(left_paren)->closer();
    if (context_.at(kw_void) && context_.token + 1 == close) ++context_.token;
    while (!context_.at(right_paren) && !context_.at(ellipsis)) {
      const bool must_look_ahead = context_.scope->has_packs && !context_.scope->is_dependent;
      const Token* dots = must_look_ahead ? find_parameter_ellipsis(context_, context_.token) : nullptr;
      dots ? parse_known_pack(dots) : parse_written();
      if (!context_.accept(comma)) break;
    }
    suffix.shape.is_variadic = context_.accept(ellipsis) || is_variadic_;
    context_.expect(right_paren);
    suffix.shape.parameters = context_.arena.copy(list_.passed);
    suffix.parameters = context_.arena.copy(list_.parameters);
    suffix.written = context_.arena.copy(written_);
  }

 private:
  WrittenParameter parse_one() {
    const Token* first = context_.token;
    WrittenParameter written;
    written.first_obligation = context_.obligations ? context_.obligations->size() : 0;
    const Specifiers specifiers = parse_specifiers(context_);
    if (!specifiers.type) throw Rejection(first->location, "expected parameter declarator").hard();
    const Declarator declarator = parse_declarator(context_, specifiers, DeclaratorKind::Parameter);
    const Type* type = declarator.type;
    if (type->is_void()) throw Rejection(first->location, "a parameter may not have type 'void'");
    if (specifiers.deduced_template || contains_auto(type))
      throw Rejection(first->location, "a deduced type is not allowed for this parameter");
    // The bound is lost, but must be valid ([dcl.fct]).
    if (type->is_array() && !type->arguments.empty()) add_obligation(context_, TemplateArgument::of_type(type));
    written.type = type->is_array() || type->is_function() ? context_.types.decayed(type) : type;
    written.name = declarator.name;
    written.identifier = declarator.identifier;
    written.alignment = std::max(declarator.attributes.alignment, specifiers.alignment_for(written.type));
    written.is_grid_constant = declarator.attributes.has(skim::kGridConstant);
    // After a type that names no pack, `...` is C's ([dcl.fct]).
    written.is_pack = declarator.has_ellipsis && (type->has_unexpanded_pack || !context_.scope->is_dependent);
    is_variadic_ = declarator.has_ellipsis && !written.is_pack;
    if (context_.accept(equal)) {
      written.default_argument = context_.token;
      context_.token = skim::skip_initializer(context_.token);
    }
    return written;
  }

  void parse_written() {
    WrittenParameter written = parse_one();
    // Outside a pattern, a pack has been seen coming.
    if (!context_.scope->is_dependent && std::exchange(written.is_pack, false)) is_variadic_ = true;
    ArgumentList types;
    const TemplateArgument type = TemplateArgument::of_type(written.type);
    written.is_pack ? expand_parsed(context_, type, types) : types.push_back(type);
    list_.declare(written, types);
    if (context_.scope->is_dependent) written_.push_back(written);
  }

  void parse_known_pack(const Token* dots) {
    const Token* end = end_of_element(context_, context_.token, ListKind::Plain);
    WrittenParameter written{.name = dots + 1, .identifier = dots[1].is(identifier) ? dots[1].identifier : nullptr};
    ArgumentList types;
    const bool is_pack = expand_pattern(context_, [&] {
      written = parse_one();
      types.push_back(TemplateArgument::of_type(written.type));
    });
    written.is_pack = is_pack;
    is_variadic_ = !is_pack;
    list_.declare(written, types);
    context_.token = end;
  }

  Context& context_;
  ParameterList list_;
  SmallVector<WrittenParameter, 4> written_;
  bool is_variadic_ = false;
};

// Makes the type that a declarator's syntax stands for.
class DeclaratorChecker {
 public:
  DeclaratorChecker(Context& context, const skim::DeclaratorSyntax& syntax, const Attributes& attributes)
      : context_(context), syntax_(syntax), end_(syntax.end) {
    if (syntax.error) throw Rejection(syntax.error->location, "expected ')'").hard();
    result_.name = syntax.name;
    result_.has_ellipsis = syntax.has_ellipsis;
    result_.attributes = attributes;
    result_.attributes.keywords |= syntax.keywords;
    for (const Token* first : syntax.attributes) {
      context_.token = first;
      parse_attributes(context_, result_.attributes);
    }
  }

  Declarator check(const Type* type, skim::Naming naming) {
    is_named_ = naming == skim::Naming::Required;
    if (is_named_ && !syntax_.is_named) throw Rejection(syntax_.name->location, "expected unqualified-id").hard();
    if (syntax_.is_named) type = read_name(type);
    const SourceLocation where = (syntax_.derivations.empty() ? syntax_.name : syntax_.derivations[0].first)->location;
    if (!type && (syntax_.is_named || !syntax_.derivations.empty()))
      throw Rejection(where, "a type specifier is required for all declarations").hard();
    // A vector's attribute is about the innermost type, wherever in the declaration it stands.
    for (const Token *word = end_, *last = skim::skip_attributes(end_); word < last; ++word)
      if (names_vector_attribute(word)) result_.attributes.vector_size = word;
    if (type && result_.attributes.vector_size) type = vector_of(context_, type, result_.attributes.vector_size);
    for (const skim::Derivation& derivation : syntax_.derivations) type = derive(derivation, type);
    result_.type =
        type && (!is_named_ || result_.attributes.has(skim::kTypedef)) ? with_exception_specification(type) : type;
    context_.token = end_;
    parse_attributes(context_, result_.attributes);
    if (is_named_ && context_.at(kw_asm) && context_.token[1].is(left_paren)) {
      if (context_.scope->kind == ScopeKind::Block && result_.type && !result_.type->is_function())
        reject_unsupported(context_.here(), "a variable in a named register is");
      context_.token = skim::skip_attributes(skim::skip_one(context_.token + 1));
    }
    return result_;
  }

  // [expr.prim.lambda.closure]
  Declarator check_lambda() {
    is_lambda_ = true;
    result_.type = derive(syntax_.derivations[0], context_.builtin(TypeKind::Auto));
    result_.attributes.keywords |= skim::kHost | skim::kDevice | skim::kConstexpr;
    context_.token = end_;
    return result_;
  }

 private:
  // Returns the type, which a conversion function's name supplies.
  const Type* read_name(const Type* type) {
    context_.token = syntax_.name + 1;
    if (!syntax_.name->is(kw_operator)) {
      result_.identifier = (syntax_.name->is(tilde) ? context_.token : syntax_.name)->identifier;
      return type;
    }
    result_.identifier = context_.names.read_operator(context_.token);
    return result_.identifier == context_.names.conversion ? parse_type_id(context_, DeclaratorKind::Conversion) : type;
  }

  const Type* derive(const skim::Derivation& derivation, const Type* type) {
    using Kind = skim::Derivation::Kind;
    context_.token = derivation.first;
    switch (derivation.kind) {
      case Kind::Pointer:
        return indirection(derivation, TypeKind::Pointer, type);
      case Kind::LvalueReference:
        return indirection(derivation, TypeKind::LvalueReference, type);
      case Kind::RvalueReference:
        return indirection(derivation, TypeKind::RvalueReference, type);
      case Kind::MemberPointer:
        return indirection(derivation, TypeKind::MemberPointer, type);
      case Kind::Array:
        return array(type);
      case Kind::Function:
        return function(derivation, type);
    }
    WAVECC_UNREACHABLE("no such derivation");
  }

  static Qualifiers qualifiers_of(const skim::Derivation& derivation) {
    Qualifiers qualifiers = 0;
    for (const Token* token = skim::skip_attributes(derivation.qualifiers);
         skim::is_qualifier_keyword(token->kind) || skim::keyword_of(token->kind);
         token = skim::skip_attributes(token + 1))
      qualifiers |= qualifier_of(token->kind);
    return qualifiers;
  }

  const Type* indirection(const skim::Derivation& derivation, TypeKind kind, const Type* element) {
    const SourceLocation where = derivation.first->location;
    const Type* owner = kind == TypeKind::MemberPointer ? parse_member_pointer_class() : nullptr;
    const Type* type = indirection_to(context_.types, kind, with_exception_specification(element), owner);
    if (!type) {
      throw Rejection(where, "cannot form a {} to '{}'",
                      derivation.first->is_any_of(amp, amp_amp) ? "reference" : "pointer", to_string(element));
    }
    return checked(context_.types.qualified(type, qualifiers_of(derivation)), where);
  }

  // A declared function's own noexcept waits until it is needed; any other is part of the type that was just made.
  const Type* with_exception_specification(const Type* type) {
    const Token* keyword = result_.exception_specification;
    if (!keyword || !type->is_function() || !has_noexcept_types(context_)) return type;
    result_.exception_specification = nullptr;
    const Override scope(context_.scope, result_.parameter_scope);
    const Override position(context_.token, keyword);
    const bool has_condition = keyword->is(kw_noexcept) && keyword[1].is(left_paren);
    if (!has_condition || !context_.scope->is_dependent)
      return parse_exception_specification(context_) ? context_.types.with_noexcept(type) : type;
    const Override angles(context_.in_template_arguments, false);
    context_.token = keyword + 2;
    const Term* condition = parse_constant_term(context_);
    if (!condition->is_dependent) {
      const Expression* known = check_term(context_, *condition, Evaluation::Constant);
      return constant_condition(context_, known, "noexcept specifier argument") ? context_.types.with_noexcept(type)
                                                                                : type;
    }
    const TemplateArgument argument = as_argument(condition);
    Type shape = *type;
    shape.arguments = {&argument, 1};
    return context_.types.intern(shape);
  }

  const Type* parse_member_pointer_class() {
    const Name name = parse_name(context_);
    const Type* owner = name.type ? name.type : name.dependent;
    if (!owner || !(owner->is_class() || owner->is_dependent)) {
      throw Rejection(name.range(), "member pointer refers into something that is not a class");
    }
    context_.expect(colon_colon);
    return owner;
  }

  // [dcl.array]
  const Type* array(const Type* element) {
    const Token* open = context_.token++;
    while (context_.accept(kw_restrict)) continue;
    const Override angles(context_.in_template_arguments, false);
    const bool has_bound = !context_.at(right_bracket);
    const Term* term = has_bound && context_.scope->is_dependent ? parse_constant_term(context_) : nullptr;
    const bool is_known = has_bound && !(term && term->is_dependent);
    const uint64_t count =
        !is_known ? Type::kUnknownBound
                  : array_bound(term ? check_term(context_, *term, Evaluation::Constant) : parse_conditional(context_),
                                open[1].location);
    context_.expect(right_bracket);
    const Type* type = checked_array_of(context_, element, count, open->location);
    if (is_known || !term) return type;
    const TemplateArgument bound = as_argument(term);
    Type shape = *type;
    shape.arguments = {&bound, 1};
    return context_.types.intern(shape);
  }

  uint64_t array_bound(const Expression* written, SourceLocation where) {
    const Expression* bound = to_integer(context_, written, "array size");
    NotConstant why;
    const std::optional<int64_t> count = evaluate_integer(context_.unit, *bound, &why);
    if (!count) {
      throw Rejection(where, "array size is not a constant; variable-length arrays are not supported in device code")
          .note(why.location, "{}", why.reason);
    }
    if (*count < 0) throw Rejection(where, "array {}", bound->type->is_signed() ? "size is negative" : "is too large");
    // An empty array is a GNU extension, but templates rely on its being a substitution failure.
    if (*count == 0 && context_.scope->is_instantiation && !is_named_) throw Rejection(where, "zero-length array");
    return *count;
  }

  // [dcl.fct]
  const Type* function(const skim::Derivation& derivation, const Type* result) {
    Suffix suffix;
    Type& shape = suffix.shape;
    shape.kind = TypeKind::Function;
    suffix.scope = make_scope(context_, ScopeKind::Parameters, context_.scope);
    const Override scope(context_.scope, suffix.scope);
    if (context_.at(left_paren)) {
      const Override angles(context_.in_template_arguments, false);
      ParameterParser(context_).parse(suffix);
    }
    shape.this_qualifiers = qualifiers_of(derivation) & ~kRestrict;
    if (is_lambda_ && !result_.attributes.has(skim::kMutable)) shape.this_qualifiers = kConst;
    if (derivation.reference)
      shape.this_reference = derivation.reference->is(amp) ? ReferenceQualifier::Lvalue : ReferenceQualifier::Rvalue;
    if (const Class* record = suffix.scope->owner->as<Class>(); record && !is_lambda_)
      suffix.scope->this_type =
          context_.types.pointer_to(context_.types.qualified(record->type, shape.this_qualifiers));
    shape.element = derivation.trailing_result ? parse_trailing_result(derivation.trailing_result) : result;
    const SourceLocation where = derivation.first->location;
    if (shape.element->is_array() || shape.element->is_function())
      throw Rejection(where, "function cannot return type '{}'", to_string(shape.element));
    result_.parameter_scope = suffix.scope;
    result_.parameters = suffix.parameters;
    result_.written = suffix.written;
    result_.has_trailing_result = derivation.trailing_result != nullptr;
    result_.exception_specification = derivation.exception_specification;
    return checked(context_.types.intern(shape), where);
  }

  const Type* parse_trailing_result(const Token* first) {
    context_.token = first;
    const Type* type = parse_type_id(context_);
    if (first == syntax_.end) {
      end_ = context_.token;
    } else {
      context_.expect(right_paren);
    }
    return type;
  }

  Context& context_;
  const skim::DeclaratorSyntax& syntax_;
  const Token* end_;
  bool is_named_ = false;
  bool is_lambda_ = false;
  Declarator result_;
};

skim::Naming naming_of(DeclaratorKind kind) {
  if (kind == DeclaratorKind::Abstract) return skim::Naming::Forbidden;
  if (kind == DeclaratorKind::Parameter) return skim::Naming::Optional;
  return kind == DeclaratorKind::Conversion ? skim::Naming::PointersOnly : skim::Naming::Required;
}

}  // namespace

void ParameterList::declare(const WrittenParameter& written, TemplateArguments types) {
  const SourceLocation where = written.name->location;
  const uint32_t position = written_count_++;
  auto* pack =
      written.is_pack ? context_.make_declaration<Binding>(written.identifier, where, context_.scope->owner) : nullptr;
  for (const TemplateArgument& type : types) {
    auto* variable = context_.make_declaration<Variable>(written.identifier, where, context_.scope->owner);
    variable->type = type.is_expansion ? expansion_of(context_.types, type.type) : type.type;
    variable->storage = Storage::Parameter;
    variable->alignment = written.alignment;
    variable->is_grid_constant = written.is_grid_constant;
    variable->discriminator = position;
    passed.push_back(type.is_expansion ? expansion_of(context_.types, context_.types.decayed(type.type))
                                       : context_.types.decayed(type.type));
    parameters.push_back({variable, written.default_argument});
    if (pack) pack->pack.push_back(variable);
  }
  if (pack) pack->discriminator = position;
  if (pack && context_.scope->is_dependent) pack->declared_type = written.type;
  if (!written.identifier) return;
  if (context_.scope->find(written.identifier))
    throw Rejection(where, "redefinition of parameter '{}'", written.identifier->text()).hard();
  sema::declare(context_, *context_.scope, written.identifier, written.name,
                pack ? static_cast<Declaration*>(pack) : parameters.back().variable);
}

Declarator parse_declarator(Context& context, const Specifiers& specifiers, DeclaratorKind kind) {
  const Nested nested(context);
  // Only a name that may be a variable's can be followed by an initializer.
  Lookups oracle(context, kind == DeclaratorKind::Named ? Lookups::Parentheses::MayInitialize
                                                        : Lookups::Parentheses::HoldParameters);
  const skim::DeclaratorSyntax syntax = skim::read_declarator(context.token, naming_of(kind), oracle);
  return DeclaratorChecker(context, syntax, specifiers.attributes).check(specifiers.type, naming_of(kind));
}

Declarator parse_lambda_declarator(Context& context) {
  const skim::DeclaratorSyntax syntax = skim::read_lambda_declarator(context.token);
  return DeclaratorChecker(context, syntax, {}).check_lambda();
}

const Type* parse_type_id(Context& context, DeclaratorKind kind) {
  uint32_t alignment = 0;
  return parse_aligned_type_id(context, alignment, kind);
}

const Type* parse_aligned_type_id(Context& context, uint32_t& alignment, DeclaratorKind kind) {
  const SourceLocation where = context.here();
  const Specifiers specifiers = parse_specifiers(context);
  if (!specifiers.type) throw Rejection(where, "expected a type");
  if (specifiers.deduced_template) {
    throw Rejection(where, "use of class template '{}' requires template arguments", specifiers.deduced_template->name);
  }
  const Declarator declarator = parse_declarator(context, specifiers, kind);
  alignment = std::max(declarator.attributes.alignment, specifiers.alignment_for(declarator.type));
  return declarator.type;
}

bool is_method_type(const Type& type) {
  return type.is_function() && (type.this_qualifiers != 0 || type.this_reference != ReferenceQualifier::None);
}

const Type* indirection_to(TypeTable& types, TypeKind kind, const Type* element, const Type* owner) {
  if (kind == TypeKind::MemberPointer)
    return element->is_void() || element->is_reference() ? nullptr : types.member_pointer(owner, element);
  if (is_method_type(*element)) return nullptr;
  if (kind == TypeKind::Pointer) return element->is_reference() ? nullptr : types.pointer_to(element);
  if (element->is_void()) return nullptr;
  return kind == TypeKind::LvalueReference ? types.lvalue_reference_to(element) : types.rvalue_reference_to(element);
}

const Type* checked_array_of(Context& context, const Type* element, uint64_t count, SourceLocation where) {
  const bool is_unbounded = element->is_array() && element->count == Type::kUnknownBound && element->arguments.empty();
  if (element->is_void() || element->is_reference() || element->is_function() || is_unbounded) {
    throw Rejection(where, "array has invalid element type '{}'", to_string(element));
  }
  uint64_t elements = count == Type::kUnknownBound ? 1 : count;
  for (const Type* inner = element; inner->is_array() && inner->arguments.empty(); inner = inner->element) {
    if (__builtin_mul_overflow(elements, inner->count, &elements)) elements = UINT64_MAX;
  }
  if (elements > kMaxArrayElements) throw Rejection(where, "array is too large");
  return checked(context.types.array_of(element, count), where);
}

}  // namespace wavecc::sema
