// Explicit conversions. Each kind gives null if it does not apply, so that a C-style cast can try them in turn.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

ValueCategory category_of(const Type* reference) {
  return reference->is(TypeKind::LvalueReference) || reference->element->is_function() ? ValueCategory::Lvalue
                                                                                       : ValueCategory::Xvalue;
}

bool are_similar(const Type* a, const Type* b) {
  while (a->unqualified != b->unqualified) {
    const bool is_layer =
        a->is_pointer() || (a->is_member_pointer() && a->owner == b->owner) || (a->is_array() && a->count == b->count);
    if (a->kind != b->kind || !is_layer) return false;
    a = a->element;
    b = b->element;
  }
  return true;
}

bool drops_qualifiers(const Type* from, const Type* to) {
  return (from->qualifiers & ~to->qualifiers & ~kRestrict) != 0;
}

// What a cast makes must be able to exist by itself, and to be destroyed.
void require_object(Context& context, const Type* type, SourceLocation where) {
  if (type->is_class()) {
    require_complete(context, type, where, "initialization of");
    if (is_abstract(*type->record))
      throw Rejection(where, "allocating an object of abstract class type '{}'", to_string(type));
  }
  if (context.is_substituting()) note_destruction(context, type, where);
}

class Caster {
 public:
  Caster(Context& context, const Type* type, const Expression* operand, bool is_c_style)
      : context_(context), type_(type->unqualified), operand_(operand), is_c_style_(is_c_style) {}

  const Expression* as_const_cast() const {
    if (type_->is_reference()) {
      const bool fits = operand_->is_lvalue() || (type_->is(TypeKind::RvalueReference) &&
                                                  (operand_->is_glvalue() || operand_->type->is_class()));
      if (!fits || bit_field_of(*operand_) || !are_similar(operand_->type, type_->element)) return nullptr;
      return to_reference(CastKind::NoOp, materialize(context_, operand_));
    }
    const bool is_pointer = (type_->is_pointer() || type_->is_member_pointer()) && !type_->element->is_function();
    if (!is_pointer || !are_similar(context_.types.decayed(operand_->type), type_)) return nullptr;
    return make_cast(context_, CastKind::NoOp, decay(context_, operand_), type_);
  }

  const Expression* as_static_cast() const {
    if (type_->is_void()) return discard(context_, operand_);
    if (type_->is_class()) {
      require_object(context_, type_, operand_->location);
      return direct_initialize(context_, type_, {&operand_, 1}, operand_->location);
    }
    // It may convert to a base that is not accessible ([expr.cast]).
    if (is_c_style_ && type_->is_pointer() && type_->element->is_class() && operand_->type->is_pointer()) {
      if (const Expression* related = between_related(decay(context_, operand_), type_->element)) return related;
    }
    if (const Expression* related = type_->is_reference() ? between_related(operand_, type_->element) : nullptr)
      return related;
    if (classify(context_, *operand_, type_, UserConversions::ExplicitToo).is_possible() ||
        (type_->is_bool() && operand_->type->is_null_pointer())) {
      const Expression* converted = direct_initialize(context_, type_, {&operand_, 1}, operand_->location);
      return type_->is_reference() ? to_reference(CastKind::NoOp, converted) : converted;
    }
    if (type_->is_reference() || operand_->type->is_class() || operand_->type->is(TypeKind::Unresolved)) return nullptr;
    const Expression* value = decay(context_, operand_);
    const Type* from = value->type;
    if ((from->is_arithmetic() || from->is_enumeration()) && (type_->is_arithmetic() || type_->is_enumeration())) {
      return convert_arithmetic(context_, value, type_);
    }
    if (from->is_member_pointer() && type_->is_member_pointer()) return to_member_of_base(value);
    if (!from->is_pointer() || !type_->is_pointer()) return nullptr;
    if (!from->element->is_void()) return between_related(value, type_->element);
    const bool is_allowed =
        !type_->element->is_function() && (is_c_style_ || !drops_qualifiers(from->element, type_->element));
    return is_allowed ? make_cast(context_, CastKind::Reinterpret, value, type_) : nullptr;
  }

  const Expression* as_reinterpret_cast() const {
    const Expression* operand = resolved(context_, operand_);
    if (type_->is_reference()) {
      if (!operand->is_glvalue() || bit_field_of(*operand) ||
          (!is_c_style_ && drops_qualifiers(operand->type, type_->element)))
        return nullptr;
      return to_reference(CastKind::Reinterpret, operand);
    }
    const Expression* value = decay(context_, operand);
    const Type* from = value->type;
    if (from == type_ && from->is_scalar() && !from->is_floating() && !from->is_null_pointer()) return value;
    if (from->is_pointer() && type_->is_pointer()) {
      return is_c_style_ || type_->element->is_function() || !drops_qualifiers(from->element, type_->element)
                 ? make_cast(context_, CastKind::Reinterpret, value, type_)
                 : nullptr;
    }
    if (from->is_member_pointer() && type_->is_member_pointer())
      return from->element->is_function() == type_->element->is_function()
                 ? make_cast(context_, CastKind::Reinterpret, value, type_)
                 : nullptr;
    // nvcc lets device code drop the high bits of an address, with a warning.
    const bool holds_address = type_->is_integer() && (type_->integer_bits() >= 64 || !context_.is_substituting());
    if (from->is_null_pointer() && holds_address)
      return make_comma(context_, value, make_zero(context_, type_, value->location));
    if (from->is_pointer() && holds_address) {
      return convert_arithmetic(
          context_, make_cast(context_, CastKind::PointerToInteger, value, context_.types.size_type()), type_);
    }
    if (!from->is_integer_or_enumeration() || !type_->is_pointer()) return nullptr;
    return make_cast(context_, CastKind::IntegerToPointer,
                     convert_arithmetic(context_, value, context_.types.size_type()), type_);
  }

 private:
  const Expression* to_reference(CastKind kind, const Expression* glvalue) const {
    return make_cast(context_, kind, glvalue, type_->element, category_of(type_));
  }

  // Up or down a class hierarchy, or from an lvalue to an xvalue; `source` is a glvalue or a pointer.
  const Expression* between_related(const Expression* source, const Type* to) const {
    const bool is_reference = type_->is_reference();
    const Type* from = is_reference ? source->type : source->type->element;
    if (is_reference && (source->is_prvalue() || bit_field_of(*source) ||
                         (!source->is_lvalue() && type_->is(TypeKind::LvalueReference))))
      return nullptr;
    if (!is_c_style_ && drops_qualifiers(from, to)) return nullptr;
    Expression* cast = nullptr;
    if (is_reference_related(context_, from, to)) {
      if (to->is_class()) source = (is_c_style_ ? to_base : to_accessible_base)(context_, source, *to->record);
      cast = make_cast(context_, CastKind::NoOp, source, type_);
    } else if (to->is_class() && is_reference_related(context_, to, from)) {
      if (!is_c_style_ && context_.is_substituting() && !is_accessible_base(context_, *to->record, *from->record))
        return nullptr;
      cast = make_cast(context_, CastKind::BaseToDerived, source, type_);
      cast->path = path_without_virtual_step(*to->record, *from->record);
    }
    if (cast && is_reference) {
      cast->type = to;
      cast->category = category_of(type_);
    }
    return cast;
  }

  const Expression* to_member_of_base(const Expression* value) const {
    const Type* from = value->type;
    if (!is_c_style_ && drops_qualifiers(from->element, type_->element)) return nullptr;
    if (from->element->unqualified != type_->element->unqualified ||
        !is_reference_related(context_, from->owner, type_->owner))
      return nullptr;
    Expression* cast = make_cast(context_, CastKind::MemberToBase, value, type_);
    cast->path = path_without_virtual_step(*from->owner->record, *type_->owner->record);
    return cast;
  }

  std::span<const BaseClass> path_without_virtual_step(Class& derived, const Class& base) const {
    const std::span<const BaseClass> path = path_to_base(context_, derived, base, operand_->location);
    if (std::none_of(path.begin(), path.end(), [](const BaseClass& step) { return step.is_virtual; })) return path;
    throw Rejection(operand_->location, "cannot cast between '{}' and its virtual base '{}'", qualified_name(derived),
                    qualified_name(base));
  }

  Context& context_;
  const Type* type_;
  const Expression* operand_;
  bool is_c_style_;
};

}  // namespace

const Expression* check_cast(Context& context, TokenKind keyword, const Type* type, const Expression* operand,
                             SourceLocation where) {
  if (keyword == kw_dynamic_cast) reject_unsupported(where, "dynamic_cast is");
  const bool is_c_style = keyword == left_paren;
  const Caster caster(context, type, operand, is_c_style);
  const Expression* result = nullptr;
  if (is_c_style || keyword == kw_const_cast) result = caster.as_const_cast();
  if (!result && (is_c_style || keyword == kw_static_cast) && !type->is_array() && !type->is_function())
    result = caster.as_static_cast();
  if (!result && (is_c_style || keyword == kw_reinterpret_cast)) result = caster.as_reinterpret_cast();
  if (!result) {
    throw Rejection(where, "{} from '{}' to '{}' is not allowed", is_c_style ? "C-style cast" : spelling(keyword),
                    to_string(operand->type), to_string(type));
  }
  if (!result->is_null_literal && !result->declared_type && !type->is_class()) return result;
  // The operand may have come back as it was, but the cast is neither a name nor a null pointer constant.
  Expression* plain = copy_of(context, *result);
  plain->is_null_literal = false;
  plain->declared_type = type->is_class() ? type : nullptr;
  return plain;
}

const Expression* parse_functional_cast(Context& context, const Type* type, Template* deduced, SourceLocation where) {
  if (!context.at(left_paren) && !context.at(left_brace))
    throw Rejection(context.here(), "expected '(' for function-style cast or type construction");
  Initializer initializer = parse_initializer(context);
  initializer.location = where;
  return check_functional_cast(context, deduce_declared_type(context, type, deduced, initializer), initializer);
}

// [expr.type.conv]
const Expression* check_functional_cast(Context& context, const Type* type, const Initializer& initializer) {
  const SourceLocation where = initializer.location;
  const bool is_parenthesized = initializer.form == Initializer::Form::Parenthesized;
  if (is_parenthesized && initializer.arguments.size() == 1 &&
      !initializer.arguments[0]->is(ExpressionKind::BracedList)) {
    return check_cast(context, left_paren, type, initializer.arguments[0], where);
  }
  if (is_parenthesized && type->is_array() && context.is_substituting())
    throw Rejection(where, "functional cast to array type '{}'", to_string(type));
  if (type->is_void() && !(is_parenthesized ? initializer.arguments : initializer.arguments[0]->operands).empty())
    throw Rejection(where, "excess elements in initializer of 'void'");
  if (type->is_void()) return make_zero(context, type, where);
  require_object(context, type, where);
  Expression* result = copy_of(context, *initialize(context, type, initializer));
  result->is_null_literal = false;
  result->declared_type = type->is_class() ? type : nullptr;
  return result;
}

}  // namespace wavecc::sema
