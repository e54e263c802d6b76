// Declarators: the pointers, arrays and parameter lists that wrap a declaration's type.
#include <algorithm>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/constants/constant.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"
#include "sema/templates/substitution.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr uint64_t kMostArrayElements = uint64_t{1} << 48;

const Type* checked(const Type* type, SourceLocation where) {
  if (type->depth > kMaxNesting) throw Rejection(where, "type is nested more than {} deep", kMaxNesting).hard();
  return type;
}

// `[bound]` or `(parameters) qualifiers -> result`, before the type that it applies to is known.
struct Suffix {
  Type shape;
  SourceLocation location;
  const Type* trailing_result = nullptr;
  Scope* scope = nullptr;
  std::span<const Parameter> parameters;
  std::span<const WrittenParameter> written;
  const Token* exception_specification = nullptr;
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
    const Token* end = end_of_element(context_, context_.token, false);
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

class DeclaratorParser {
 public:
  DeclaratorParser(Context& context, DeclaratorKind kind, const Attributes& attributes)
      : context_(context), kind_(kind) {
    result_.attributes = attributes;
  }

  Declarator parse(const Type* base) {
    result_.type = parse_level(base);
    if (!is_named() || result_.attributes.has(skim::kTypedef))
      result_.type = with_exception_specification(result_.type);
    parse_attributes(context_, result_.attributes);
    if (context_.at(kw_asm) && context_.token[1].is(left_paren) && is_named()) {
      context_.token = skim::skip_attributes(skim::skip_one(context_.token + 1));
    }
    if (result_.attributes.vector_bytes != 0) result_.type = as_vector(result_.type);
    return result_;
  }

  Declarator parse_lambda() {
    result_.name = context_.token;
    Suffix suffix = parse_function_suffix(true);
    if (!result_.attributes.has(skim::kMutable)) suffix.shape.this_qualifiers = kConst;
    result_.attributes.keywords |= skim::kHost | skim::kDevice | skim::kConstexpr;
    result_.type = apply(suffix, context_.builtin(TypeKind::Auto));
    return result_;
  }

 private:
  bool is_named() const { return kind_ == DeclaratorKind::Named || kind_ == DeclaratorKind::NamedFunction; }

  const Type* as_vector(const Type* element) const {
    const SourceLocation where = result_.name->location;
    if (!element->is_arithmetic()) reject_unsupported(where, "the 'vector_size' attribute on this type is");
    const TemplateArgument arguments[] = {
        TemplateArgument::of_type(element->unqualified),
        TemplateArgument::of_integer(context_.types.size_type(), result_.attributes.vector_bytes)};
    return context_.types.qualified(host_type(context_, "__wavecc_gnu_vector", arguments, where), element->qualifiers);
  }

  const Type* parse_level(const Type* type) {
    const Nested nested(context_);
    type = parse_pointers(type);
    if (kind_ == DeclaratorKind::Conversion) return type;
    if (!at_nested_declarator()) return parse_suffixes(parse_declared_name(type));
    // The suffixes after the parenthesis apply first.
    const Token* open = context_.token;
    context_.token = open->closer() + 1;
    type = parse_suffixes(type);
    const Token* end = std::exchange(context_.token, open + 1);
    type = parse_level(type);
    context_.expect(right_paren);
    context_.token = end;
    return type;
  }

  bool at_member_pointer(const Token* token) const {
    return token->is_any_of(identifier, colon_colon, kw_decltype) && skim::skip_qualifier(token)->is(star);
  }

  bool at_nested_declarator() {
    if (!context_.at(left_paren)) return false;
    const Token* inside = skim::skip_attributes(context_.token + 1);
    if (is_named() || inside->is_any_of(star, amp, amp_amp, left_paren, left_bracket) || at_member_pointer(inside))
      return true;
    if (kind_ != DeclaratorKind::Parameter || !inside->is(identifier)) return false;
    const Override position(context_.token, inside);
    return !at_type_specifier(context_);
  }

  Qualifiers parse_qualifiers() {
    Qualifiers qualifiers = 0;
    while (true) {
      parse_attributes(context_, result_.attributes);
      const TokenKind kind = context_.token->kind;
      if (skim::is_qualifier_keyword(kind)) {
        qualifiers |= kind == kw_const ? kConst : kind == kw_volatile ? kVolatile : kRestrict;
      } else if (const skim::Keywords keyword = skim::keyword_of(kind)) {
        result_.attributes.keywords |= keyword;
      } else {
        return qualifiers;
      }
      ++context_.token;
    }
  }

  const Type* parse_pointers(const Type* type) {
    TypeTable& types = context_.types;
    while (true) {
      parse_attributes(context_, result_.attributes);
      const Token* token = context_.token;
      const bool is_member = at_member_pointer(token);
      if (!is_member && !token->is_any_of(star, amp, amp_amp)) return type;
      const Type* owner = is_member ? parse_member_pointer_class() : nullptr;
      ++context_.token;
      if (!type) throw Rejection(token->location, "a type specifier is required for all declarations").hard();
      type = with_exception_specification(type);
      const TypeKind kind = is_member         ? TypeKind::MemberPointer
                            : token->is(star) ? TypeKind::Pointer
                            : token->is(amp)  ? TypeKind::LvalueReference
                                              : TypeKind::RvalueReference;
      const Type* element = std::exchange(type, indirection_to(types, kind, type, owner));
      if (!type) {
        throw Rejection(token->location, "cannot form a {} to '{}'",
                        token->is_any_of(amp, amp_amp) ? "reference" : "pointer", to_string(element));
      }
      type = checked(types.qualified(type, parse_qualifiers()), token->location);
    }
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

  // Returns the type, which a conversion function's name supplies.
  const Type* parse_declared_name(const Type* type) {
    if (kind_ == DeclaratorKind::Parameter) result_.has_ellipsis = context_.accept(ellipsis);
    if (is_named()) context_.token = skim::skip_qualifier(context_.token);
    result_.name = context_.token;
    if (kind_ == DeclaratorKind::Abstract) return type;
    if (is_named() && context_.accept(kw_operator)) {
      result_.identifier = context_.names.read_operator(context_.token);
      if (result_.identifier == context_.names.conversion) type = parse_type_id(context_, DeclaratorKind::Conversion);
    } else if (is_named()) {
      context_.accept(tilde);
      if (!context_.at(identifier)) throw Rejection(context_.here(), "expected unqualified-id").hard();
      result_.identifier = (context_.token++)->identifier;
    } else if (context_.at(identifier)) {
      result_.identifier = (context_.token++)->identifier;
    }
    if (const Token* after = is_named() && context_.at(less) ? skim::skip_angles(context_.token) : nullptr) {
      context_.token = after;
    }
    if (!type) throw Rejection(result_.name->location, "a type specifier is required for all declarations").hard();
    return type;
  }

  const Type* parse_suffixes(const Type* type) {
    std::vector<Suffix> suffixes;
    while (true) {
      parse_attributes(context_, result_.attributes);
      if (context_.at(left_bracket)) {
        suffixes.push_back(parse_array_suffix());
      } else if (context_.at(left_paren) && (kind_ != DeclaratorKind::Named || at_parameters(context_))) {
        suffixes.push_back(parse_function_suffix(false));
      } else {
        break;
      }
    }
    if (!type && !suffixes.empty()) {
      throw Rejection(suffixes[0].location, "a type specifier is required for all declarations").hard();
    }
    for (size_t index = suffixes.size(); index-- > 0;) type = apply(suffixes[index], type);
    return type;
  }

  Suffix parse_array_suffix() {
    const Token* open = context_.token++;
    Suffix suffix;
    suffix.location = open->location;
    suffix.shape = {.kind = TypeKind::Array, .count = Type::kUnknownBound};
    while (context_.accept(kw_restrict)) continue;
    if (context_.accept(right_bracket)) return suffix;
    const Override angles(context_.in_template_arguments, false);
    const Term* term = context_.scope->is_dependent ? parse_constant_term(context_) : nullptr;
    if (term && term->is_dependent) {
      const TemplateArgument bound = as_argument(term);
      suffix.shape.arguments = context_.types.keep({&bound, 1});
      context_.expect(right_bracket);
      return suffix;
    }
    const Expression* bound = to_integer(
        context_, term ? check_term(context_, *term, Evaluation::Constant) : parse_conditional(context_), "array size");
    NotConstant why;
    const std::optional<int64_t> count = evaluate_integer(context_.unit, *bound, &why);
    if (!count) {
      throw Rejection(open[1].location,
                      "array size is not a constant; variable-length arrays are not supported in device code")
          .note(why.location, "{}", why.reason);
    }
    if (*count < 0)
      throw Rejection(open[1].location, "array {}", bound->type->is_signed() ? "size is negative" : "is too large");
    // An empty array is a GNU extension, but templates rely on its being a substitution failure.
    if (*count == 0 && context_.scope->is_instantiation && !is_named())
      throw Rejection(open[1].location, "zero-length array");
    suffix.shape.count = *count;
    context_.expect(right_bracket);
    return suffix;
  }

  Suffix parse_function_suffix(bool is_lambda) {
    Suffix suffix;
    suffix.location = context_.here();
    suffix.shape.kind = TypeKind::Function;
    suffix.scope = make_scope(context_, ScopeKind::Parameters, context_.scope);
    const Override scope(context_.scope, suffix.scope);
    if (is_lambda) parse_qualifiers();
    if (context_.at(left_paren)) {
      const Override angles(context_.in_template_arguments, false);
      ParameterParser(context_).parse(suffix);
    }
    suffix.shape.this_qualifiers = parse_qualifiers() & ~kRestrict;
    if (context_.accept(amp)) suffix.shape.this_reference = ReferenceQualifier::Lvalue;
    if (context_.accept(amp_amp)) suffix.shape.this_reference = ReferenceQualifier::Rvalue;
    if (context_.at(kw_noexcept) || context_.at(kw_throw)) {
      suffix.exception_specification = context_.token++;
      if (context_.at(left_paren)) context_.token = skim::skip_one(context_.token);
      parse_qualifiers();
    }
    if (const Class* record = suffix.scope->owner->as<Class>(); record && !is_lambda) {
      suffix.scope->this_type =
          context_.types.pointer_to(context_.types.qualified(record->type, suffix.shape.this_qualifiers));
    }
    if (context_.accept(arrow)) suffix.trailing_result = parse_type_id(context_);
    return suffix;
  }

  const Type* apply(Suffix& suffix, const Type* type) {
    suffix.shape.element = suffix.trailing_result ? suffix.trailing_result : type;
    if (suffix.shape.is_array()) {
      const Type* array = checked_array_of(context_, type, suffix.shape.count, suffix.location);
      return suffix.shape.arguments.empty() ? array : context_.types.intern(suffix.shape);
    }
    if (suffix.shape.element->is_array() || suffix.shape.element->is_function()) {
      throw Rejection(suffix.location, "function cannot return type '{}'", to_string(suffix.shape.element));
    }
    result_.parameter_scope = suffix.scope;
    result_.parameters = suffix.parameters;
    result_.written = suffix.written;
    result_.has_trailing_result = suffix.trailing_result != nullptr;
    result_.exception_specification = suffix.exception_specification;
    return checked(context_.types.intern(suffix.shape), suffix.location);
  }

  Context& context_;
  DeclaratorKind kind_;
  Declarator result_;
};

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
  return DeclaratorParser(context, kind, specifiers.attributes).parse(specifiers.type);
}

Declarator parse_lambda_declarator(Context& context) {
  return DeclaratorParser(context, DeclaratorKind::Abstract, {}).parse_lambda();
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
  if (elements > kMostArrayElements) throw Rejection(where, "array is too large");
  return checked(context.types.array_of(element, count), where);
}

}  // namespace wavecc::sema
