// The operators on scalars.
#include <algorithm>

#include "sema/classes/classes.h"
#include "sema/expressions/comparisons.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

struct Spelled {
  TokenKind plain;
  TokenKind assigning;
  Operator op;
};

constexpr Spelled kOperators[] = {
    {plus, plus_equal, Operator::Add},
    {minus, minus_equal, Operator::Subtract},
    {star, star_equal, Operator::Multiply},
    {slash, slash_equal, Operator::Divide},
    {percent, percent_equal, Operator::Remainder},
    {less_less, less_less_equal, Operator::ShiftLeft},
    {greater_greater, greater_greater_equal, Operator::ShiftRight},
    {amp, amp_equal, Operator::BitAnd},
    {pipe, pipe_equal, Operator::BitOr},
    {caret, caret_equal, Operator::BitXor},
    {equal_equal, end_of_file, Operator::Equal},
    {exclaim_equal, end_of_file, Operator::NotEqual},
    {less, end_of_file, Operator::Less},
    {less_equal, end_of_file, Operator::LessEqual},
    {greater, end_of_file, Operator::Greater},
    {greater_equal, end_of_file, Operator::GreaterEqual},
};

bool is_shift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }

Expression* make_operation(Context& context, ExpressionKind kind, Operator op, const Type* type, SourceLocation where,
                           std::initializer_list<const Expression*> operands) {
  Expression* operation = make_prvalue(context, kind, type, where, operands);
  operation->op = op;
  return operation;
}

bool reads_bit_field(const Expression* value) {
  return value->is(ExpressionKind::Cast) && bit_field_of(value->operand(0));
}

void require_modifiable(const Expression& target, SourceLocation where) {
  if (target.is(ExpressionKind::Conditional) && std::ranges::any_of(target.operands.subspan(1), reads_bit_field))
    reject_unsupported(where, "assigning to a conditional expression that may choose a bit-field is");
  if (!target.is_lvalue() || target.type->is_array() || target.type->is_function() || target.type->is_void()) {
    throw Rejection(where, "expression of type '{}' is not assignable", to_string(target.type));
  }
  if (!target.type->is_const()) return;
  if (!target.is(ExpressionKind::Variable)) throw Rejection(where, "read-only variable is not assignable");
  throw Rejection(where, "cannot assign to variable '{}' with const-qualified type '{}'", target.variable->name,
                  to_string(target.variable->type))
      .note(target.variable->location, "variable '{}' declared const here", target.variable->name);
}

// GNU C++ lets a void* move by bytes.
void require_sized_pointee(Context& context, const Type* pointer, SourceLocation where) {
  if (!pointer->element->is_void() || context.is_substituting())
    require_complete(context, pointer->element, where, "arithmetic on a pointer to an");
}

const Expression* to_offset(Context& context, const Expression* index) {
  return convert_arithmetic(context, decay(context, index), context.types.difference_type());
}

const Expression* as_bytes_if_void(Context& context, const Expression* pointer) {
  const Type* pointee = pointer->type->element;
  if (!pointee->is_void()) return pointer;
  return make_cast(context, CastKind::Reinterpret, pointer, context.types.pointer_to(context.builtin(TypeKind::Char)));
}

const Expression* offset_pointer(Context& context, Operator op, const Expression* pointer, const Expression* index,
                                 SourceLocation where) {
  require_sized_pointee(context, pointer->type, where);
  const Expression* base = as_bytes_if_void(context, pointer);
  const Expression* moved =
      make_operation(context, ExpressionKind::PointerOffset, op, base->type, where, {base, to_offset(context, index)});
  return base == pointer ? moved : make_cast(context, CastKind::Reinterpret, moved, pointer->type);
}

const Expression* pointer_arithmetic(Context& context, Operator op, const Expression* left, const Expression* right,
                                     SourceLocation where) {
  const Type* a = left->type;
  const Type* b = right->type;
  if (a->is_pointer() && is_unscoped_or_integer(b)) return offset_pointer(context, op, left, right, where);
  if (op == Operator::Add && b->is_pointer() && is_unscoped_or_integer(a))
    return offset_pointer(context, op, right, left, where);
  if (op == Operator::Add || !a->is_pointer() || !b->is_pointer() || a->element->unqualified != b->element->unqualified)
    return nullptr;
  require_sized_pointee(context, a, where);
  return make_prvalue(context, ExpressionKind::PointerDifference, context.types.difference_type(), where,
                      {as_bytes_if_void(context, left), as_bytes_if_void(context, right)});
}

// The type that arithmetic on these operands is done in; null if there is none.
const Type* computation_type(Context& context, Operator op, const Expression& left, const Expression& right) {
  const bool needs_integers = op >= Operator::Remainder && op <= Operator::BitXor;
  const auto fits = needs_integers ? is_unscoped_or_integer : is_unscoped_or_arithmetic;
  if (!fits(left.type) || !fits(right.type)) return nullptr;
  const Type* promoted = promoted_type(context, left.type, bit_field_of(left));
  return is_shift(op)
             ? promoted
             : common_arithmetic_type(context, promoted, promoted_type(context, right.type, bit_field_of(right)));
}

const Expression* right_operand(Context& context, Operator op, const Expression* right, const Type* computation) {
  return is_shift(op) ? promote(context, right) : convert_arithmetic(context, decay(context, right), computation);
}

const Expression* arithmetic(Context& context, Operator op, const Expression* left, const Expression* right,
                             SourceLocation where) {
  const Type* type = computation_type(context, op, *left, *right);
  if (!type) return nullptr;
  return make_operation(
      context, ExpressionKind::Binary, op, is_comparison(op) ? context.builtin(TypeKind::Bool) : type, where,
      {convert_arithmetic(context, decay(context, left), type), right_operand(context, op, right, type)});
}

const Expression* compare_others(Context& context, Operator op, const Expression* left, const Expression* right,
                                 SourceLocation where) {
  // nvcc lets other code order a pointer and a null constant, which [expr.rel] does not.
  if (op > Operator::NotEqual && context.is_substituting() && left->type->is_pointer() != right->type->is_pointer())
    return nullptr;
  const bool is_enumeration = left->type == right->type && left->type->is_enumeration();
  const Type* type = is_enumeration ? left->type : composite_pointer_type(context, *left, *right);
  if (!type || (op > Operator::NotEqual && (type->is_member_pointer() || type->is_null_pointer()))) return nullptr;
  return make_operation(context, ExpressionKind::Binary, op, context.builtin(TypeKind::Bool), where,
                        {convert_standard(context, left, type), convert_standard(context, right, type)});
}

const Expression* modify(Context& context, ExpressionKind kind, Operator op, const Expression* target,
                         const Expression* right, SourceLocation where) {
  require_modifiable(*target, where);
  const Type* computation = target->type->unqualified;
  if (computation->is_pointer() && (op == Operator::Add || op == Operator::Subtract) &&
      is_unscoped_or_integer(right->type)) {
    require_complete(context, computation->element, where, "arithmetic on a pointer to an");
    right = to_offset(context, right);
  } else {
    computation = computation->is_enumeration() ? nullptr : computation_type(context, op, *target, *right);
    if (!computation) return nullptr;
    right = right_operand(context, op, right, computation);
  }
  const Expression* operands[] = {target, right};
  const bool is_postfix = kind == ExpressionKind::PostfixAssign;
  Expression* assignment = make_expression(
      context, kind, target->type, is_postfix ? ValueCategory::Prvalue : ValueCategory::Lvalue, where, operands);
  assignment->op = op;
  assignment->computation = computation;
  return assignment;
}

const Expression* subscript(Context& context, const Expression* left, const Expression* right, SourceLocation where) {
  const bool index_is_first = is_unscoped_or_integer(left->type);
  if (index_is_first) std::swap(left, right);
  const Expression* pointer = decay(context, left);
  if (!pointer->type->is_pointer() || pointer->type->element->is_void() || !is_unscoped_or_integer(right->type))
    return nullptr;
  NamedValues named(context, where);
  if (index_is_first && !right->is(ExpressionKind::Integer)) right = named.add(decay(context, right));
  const Expression* element =
      make_dereference(context, named.finish(offset_pointer(context, Operator::Add, pointer, right, where)));
  return left->type->is_array() && !left->is_lvalue() ? as_xvalue(context, element) : element;
}

const Expression* through_member_pointer(Context& context, bool is_arrow, const Expression* object,
                                         const Expression* right, SourceLocation where) {
  const Expression* pointer = decay(context, right);
  if (is_arrow && decay(context, object)->type->is_pointer())
    object = make_dereference(context, decay(context, object));
  if (!pointer->type->is_member_pointer() || !is_reference_related(context, object->type, pointer->type->owner))
    return nullptr;
  const Expression* operands[] = {
      to_accessible_base(context, materialize(context, object), *pointer->type->owner->record), pointer};
  const Type* member = pointer->type->element;
  if (member->is_function()) {
    if (object->type->qualifiers & ~member->this_qualifiers)
      throw Rejection(where, "call to pointer to member function drops a qualifier");
    if (!accepts_category(*member, *object))
      throw Rejection(where, "this member function cannot be called on an {}",
                      object->is_lvalue() ? "lvalue" : "rvalue");
    return make_expression(context, ExpressionKind::BoundMemberPointer, context.builtin(TypeKind::Unresolved),
                           ValueCategory::Prvalue, where, operands);
  }
  return make_expression(context, ExpressionKind::MemberAccess,
                         context.types.qualified(member, object->type->qualifiers), operands[0]->category, where,
                         operands);
}

const Expression* take_address(Context& context, const Expression* operand, SourceLocation where) {
  if (operand->is(ExpressionKind::Overloads)) {
    OverloadSet set = *operand->overloads;
    set.is_address = true;
    const Expression* address = make_overloads(context, set, operand->location);
    return set.declarations.size() == 1 && set.declarations[0]->as<Function>() ? resolved(context, address) : address;
  }
  if (!resolved(context, operand)->is_lvalue())
    throw Rejection(where, "cannot take the address of an rvalue of type '{}'", to_string(operand->type));
  if (bit_field_of(*operand)) throw Rejection(where, "address of bit-field requested");
  return make_address(context, operand);
}

// The type with, at each level, the qualifiers of both; null if they differ otherwise.
const Type* merge_qualifiers(TypeTable& types, const Type* a, const Type* b) {
  const Qualifiers both = a->qualifiers | b->qualifiers;
  if (a->unqualified == b->unqualified) return types.qualified(a, both);
  const bool is_layer = (a->is_pointer() || a->is_member_pointer()) && a->kind == b->kind && a->owner == b->owner;
  const Type* element = is_layer ? merge_qualifiers(types, a->element, b->element) : nullptr;
  return element ? types.qualified(indirection_to(types, a->kind, element, a->owner), both | kConst) : nullptr;
}

// What the composite of two pointers to these points to ([expr.type]), conversions between classes aside.
const Type* merge_pointees(TypeTable& types, const Type* a, const Type* b) {
  if (a != b && a->is_function() && a->without_noexcept == b->without_noexcept) return a->without_noexcept;
  return merge_qualifiers(types, a, b);
}

}  // namespace

Operator operator_of(TokenKind op) {
  for (const Spelled& each : kOperators) {
    if (each.plain == op) return each.op;
  }
  return Operator::None;
}

TokenKind without_assignment(TokenKind op) {
  for (const Spelled& each : kOperators) {
    if (each.assigning == op && op != end_of_file) return each.plain;
  }
  return end_of_file;
}

const Type* composite_pointer_type(Context& context, const Expression& a, const Expression& b) {
  TypeTable& types = context.types;
  auto is_pointer_like = [](const Type* type) {
    return type->is_pointer() || type->is_member_pointer() || type->is_null_pointer();
  };
  if (is_null_constant(b) && is_pointer_like(a.type)) return a.type;
  if (is_null_constant(a) && is_pointer_like(b.type)) return b.type;
  if (a.type->is_member_pointer() && b.type->is_member_pointer()) {
    const Type* owner = is_reference_related(context, a.type->owner, b.type->owner)   ? a.type->owner
                        : is_reference_related(context, b.type->owner, a.type->owner) ? b.type->owner
                                                                                      : nullptr;
    const Type* member = owner ? merge_pointees(types, a.type->element, b.type->element) : nullptr;
    return member ? types.member_pointer(owner, member) : nullptr;
  }
  if (!a.type->is_pointer() || !b.type->is_pointer()) return nullptr;
  const Type* x = a.type->element;
  const Type* y = b.type->element;
  if (const Type* merged = merge_pointees(types, x, y)) return types.pointer_to(merged);
  if (x->is_function() || y->is_function()) return nullptr;
  const Type* general = x->is_void() || is_reference_related(context, y, x)   ? x
                        : y->is_void() || is_reference_related(context, x, y) ? y
                                                                              : nullptr;
  return general ? types.pointer_to(types.qualified(general, (x->qualifiers | y->qualifiers) & ~kRestrict)) : nullptr;
}

const Expression* built_in_unary(Context& context, TokenKind op, const Expression* operand, SourceLocation where) {
  if (const Expression* result = try_built_in_unary(context, op, operand, where)) return result;
  const Type* type = decay(context, operand)->type;
  if (op != star) throw Rejection(where, "invalid argument type '{}' to unary expression", to_string(type));
  if (type->is_pointer()) throw Rejection(where, "indirection not permitted on operand of type '{}'", to_string(type));
  throw Rejection(where, "indirection requires pointer operand ('{}' invalid)", to_string(type));
}

const Expression* try_built_in_unary(Context& context, TokenKind op, const Expression* operand, SourceLocation where) {
  if (op == amp) return take_address(context, operand, where);
  if (op == exclaim)
    return make_operation(context, ExpressionKind::Unary, Operator::Not, context.builtin(TypeKind::Bool), where,
                          {to_condition(context, operand)});
  const Expression* value = decay(context, operand);
  if (op == star)
    return value->type->is_pointer() && !value->type->element->is_void() ? make_dereference(context, value) : nullptr;
  if (op == plus && value->type->is_pointer()) return make_cast(context, CastKind::NoOp, value, value->type);
  if (op == tilde ? !is_unscoped_or_integer(value->type) : !is_unscoped_or_arithmetic(value->type)) return nullptr;
  value = convert_arithmetic(context, value, promoted_type(context, value->type, bit_field_of(*operand)));
  if (op == plus) return make_cast(context, CastKind::NoOp, value, value->type);
  if (value->is(ExpressionKind::Integer) && op == minus && value->type->integer_bits() <= 64)
    return make_integer(context, value->type, -value->integer, where);
  return make_operation(context, ExpressionKind::Unary, op == minus ? Operator::Negate : Operator::Complement,
                        value->type, where, {value});
}

const Expression* built_in_increment(Context& context, TokenKind op, const Expression* operand, bool is_postfix,
                                     SourceLocation where) {
  operand = resolved(context, operand);
  if (operand->type->is_bool() || !(operand->type->is_arithmetic() || operand->type->is_pointer())) {
    throw Rejection(where, "cannot {} value of type '{}'", op == plus_plus ? "increment" : "decrement",
                    to_string(operand->type));
  }
  return modify(context, is_postfix ? ExpressionKind::PostfixAssign : ExpressionKind::CompoundAssign,
                op == plus_plus ? Operator::Add : Operator::Subtract, operand,
                make_integer(context, context.builtin(TypeKind::Int), 1, where), where);
}

const Expression* built_in_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                                  SourceLocation where) {
  if (const Expression* result = try_built_in_binary(context, op, left, right, where)) return result;
  if (op == left_bracket) {
    const Type* base = decay(context, is_unscoped_or_integer(left->type) ? right : left)->type;
    if (base->is_pointer() && !base->element->is_void()) throw Rejection(where, "array subscript is not an integer");
    throw Rejection(where, "subscripted value is not an array or pointer");
  }
  throw Rejection(where, "invalid operands to binary expression ('{}' and '{}')", to_string(decay(context, left)->type),
                  to_string(decay(context, right)->type));
}

const Expression* try_built_in_binary(Context& context, TokenKind op, const Expression* left, const Expression* right,
                                      SourceLocation where) {
  left = resolved(context, left);
  if (op == equal) {
    require_modifiable(*left, where);
    const Expression* operands[] = {left, copy_initialize(context, left->type->unqualified, right)};
    return make_expression(context, ExpressionKind::Assign, left->type, ValueCategory::Lvalue, where, operands);
  }
  right = resolved(context, right);
  if (op == comma) return make_comma(context, left, right);
  if (op == spaceship) return built_in_three_way(context, left, right, where);
  if (op == left_bracket) return subscript(context, left, right, where);
  if (op == dot_star || op == arrow_star) return through_member_pointer(context, op == arrow_star, left, right, where);
  if (op == amp_amp || op == pipe_pipe) {
    return make_prvalue(context, op == amp_amp ? ExpressionKind::LogicalAnd : ExpressionKind::LogicalOr,
                        context.builtin(TypeKind::Bool), where,
                        {to_condition(context, left), to_condition(context, right)});
  }
  const Operator operation = operator_of(op);
  if (operation == Operator::None)
    return modify(context, ExpressionKind::CompoundAssign, operator_of(without_assignment(op)), left, right, where);
  if (is_unscoped_or_arithmetic(left->type) && is_unscoped_or_arithmetic(right->type))
    return arithmetic(context, operation, left, right, where);
  if (is_comparison(operation))
    return compare_others(context, operation, decay(context, left), decay(context, right), where);
  if (operation != Operator::Add && operation != Operator::Subtract) return nullptr;
  return pointer_arithmetic(context, operation, decay(context, left), decay(context, right), where);
}

}  // namespace wavecc::sema
