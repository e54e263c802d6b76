// Constant evaluation of expressions: as values, as places, and as the initializers of objects.
#include <cstdint>
#include <utility>

#include "sema/constants/arithmetic.h"
#include "sema/constants/evaluator.h"
#include "sema/layout.h"
#include "sema/unit.h"
#include "support/format.h"

namespace wavecc::sema {
namespace {

constexpr const char* kNotAllowed = "this kind of expression cannot be evaluated while compiling";

bool is_data_member_pointer(const Type* type) { return type->is_member_pointer() && !type->element->is_function(); }

Scalar null_of(const Type* type) { return {is_data_member_pointer(type) ? kNullMemberOffset : 0}; }

bool is_null(const Scalar& value, const Type* type) {
  return !value.has_referent() && value.low() == null_of(type).low();
}

Class& class_of(const Type* type) { return *(type->is_pointer() ? type->element : type)->record; }

bool has_virtual_step(std::span<const BaseClass> path) {
  for (const BaseClass& step : path) {
    if (step.is_virtual) return true;
  }
  return false;
}

// [expr.pre]. The operands and the result are extended to 128 bits, in which narrower arithmetic is exact.
bool has_wrapped(Operator op, const Type* type, Uint128 left, Uint128 right, Uint128 result) {
  if (!type->is_integer() || !type->is_signed()) return false;
  if (op == Operator::Multiply) return left * right != result;
  return op == Operator::Add ? left + right != result : op == Operator::Subtract && left - right != result;
}

}  // namespace

Scalar Evaluator::value(const Expression& expression) {
  if (expression.is_glvalue()) return place(expression).address;
  const Step step(*this, expression.location);
  if (has_failed_) return {};
  const Type* type = expression.type;
  switch (expression.kind) {
    case ExpressionKind::Integer:
      return {extend_bits(expression.integer, 64, type->is_signed())};
    case ExpressionKind::Floating:
      return {encode_floating(type, expression.floating)};
    case ExpressionKind::Zero:
    case ExpressionKind::Uninitialized:
      return null_of(type);
    case ExpressionKind::IsConstantEvaluated:
      return {is_manifestly_constant()};
    case ExpressionKind::IsConstant:
      return {is_constant(expression.operand(0))};
    case ExpressionKind::This:
      return frame_.self.has_referent() ? frame_.self : fail("'this' is not a constant here");
    case ExpressionKind::MemberAddress:
      if (expression.field != nullptr) return member_pointer_to(unit_, *expression.field);
      return member_pointer_to(unit_, *expression.function);
    case ExpressionKind::AddressOf:
      return place(expression.operand(0)).address;
    case ExpressionKind::Cast:
      return cast(expression);
    case ExpressionKind::Unary:
      return {fold_unary(expression.op, type, value(expression.operand(0)).bits)};
    case ExpressionKind::Binary:
    case ExpressionKind::PointerOffset: {
      const Scalar left = value(expression.operand(0));
      return apply(expression.op, expression.operand(0).type, left, value(expression.operand(1)));
    }
    case ExpressionKind::PointerDifference: {
      const Scalar left = value(expression.operand(0));
      const Scalar right = value(expression.operand(1));
      const auto stride = static_cast<int64_t>(size_of(unit_, expression.operand(0).type->element));
      if (left.referent != right.referent || stride == 0) return fail("it subtracts pointers into different objects");
      return {static_cast<Uint128>(static_cast<int64_t>(left.low() - right.low()) / stride)};
    }
    case ExpressionKind::LogicalAnd:
      return value(expression.operand(0)).bits != 0 ? value(expression.operand(1)) : Scalar{0};
    case ExpressionKind::LogicalOr:
      return value(expression.operand(0)).bits != 0 ? Scalar{1} : value(expression.operand(1));
    case ExpressionKind::Initialize:
      initialize_elements(expression);
      return {};
    case ExpressionKind::Destroy:
      destroy_elements(expression);
      return {};
    case ExpressionKind::PostfixAssign: {
      Place target;
      return modify(expression, target);
    }
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      return call(expression);
    case ExpressionKind::DefaultMember: {
      const Scalar outer = std::exchange(frame_.self, aggregate_);
      const Scalar result = value(expression.operand(0));
      frame_.self = outer;
      return result;
    }
    default:
      const Expression* chosen = chosen_operand(expression);
      return chosen != nullptr ? value(*chosen) : Scalar{};
  }
}

// [expr.const]. Any other local that is const may be worked out while compiling, but must not notice.
bool Evaluator::is_manifestly_constant() const {
  if (initializing_ == nullptr) return true;
  const Variable& variable = initializing_->original != nullptr ? *initializing_->original : *initializing_;
  return variable.storage == Storage::Static || variable.is_constexpr || variable.type->is_reference() ||
         variable.type->is_integer_or_enumeration();
}

bool Evaluator::is_constant(const Expression& expression) {
  full_value(expression);
  return !std::exchange(has_failed_, false);
}

// Runs an expression that hands on one operand's result, as far as that operand.
const Expression* Evaluator::chosen_operand(const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::Conditional:
      return expression.operands[value(expression.operand(0)).bits != 0 ? 1 : 2];
    case ExpressionKind::Comma:
      value(expression.operand(0));
      return expression.operands[1];
    case ExpressionKind::Let:
      declare(*expression.variable);
      return expression.operands[0];
    default:
      fail(kNotAllowed);
      return nullptr;
  }
}

void Evaluator::discard(const Expression& expression) {
  if (expression.is_glvalue() || expression.type->is_scalar() || expression.type->is_void()) {
    value(expression);
  } else {
    materialize(expression);
  }
}

Scalar Evaluator::cast(const Expression& expression) {
  const Expression& operand = expression.operand(0);
  switch (expression.cast) {
    case CastKind::Load:
      return load(place(operand), operand.type);
    case CastKind::BitCast:
      return load(place(operand), expression.type);
    case CastKind::NoOp:
    case CastKind::ArrayToPointer:
    case CastKind::Reinterpret:  // static initializers and the classic offsetof need it
      return value(operand);
    case CastKind::Arithmetic:
    case CastKind::ToBool:
      return convert(value(operand), operand.type, expression.type);
    case CastKind::PointerToInteger: {
      const Scalar pointer = value(operand);
      if (pointer.has_referent()) return fail("an address is not known while compiling");
      return convert(pointer, unit_.types().size_type(), expression.type);
    }
    case CastKind::IntegerToPointer:
      return {value(operand).low()};
    case CastKind::DerivedToBase:
    case CastKind::BaseToDerived: {
      const Scalar pointer = value(operand);
      return is_null(pointer, operand.type) ? pointer : cast_class(expression, pointer);
    }
    case CastKind::MemberToDerived:
    case CastKind::MemberToBase:
      return cast_member_pointer(expression);
    case CastKind::ToVoid:
      discard(operand);
      return {};
    case CastKind::ToCompleteObject:
      return complete_object_of(value(operand), operand.type);
  }
  return fail(kNotAllowed);
}

Scalar Evaluator::convert(const Scalar& number, const Type* from, const Type* to) {
  if (!from->is_arithmetic() && !from->is_enumeration()) return {!is_null(number, from)};
  const std::optional<Uint128> bits = convert_number(number.bits, from, to);
  return bits ? Scalar{*bits} : fail(formatted("the value is outside the range of '{}'", to_string(to)));
}

Scalar Evaluator::cast_class(const Expression& expression, const Scalar& address) {
  if (has_virtual_step(expression.path)) return fail("it converts to a virtual base");
  if (expression.cast == CastKind::DerivedToBase) {
    return address.advanced(path_offset_of(unit_, class_of(expression.operand(0).type), expression.path));
  }
  return address.advanced(0 - path_offset_of(unit_, class_of(expression.type), expression.path));
}

Scalar Evaluator::cast_member_pointer(const Expression& expression) {
  Scalar pointer = value(expression.operand(0));
  if (is_null(pointer, expression.type)) return pointer;
  const bool is_to_derived = expression.cast == CastKind::MemberToDerived;
  Class& derived = *(is_to_derived ? expression.type : expression.operand(0).type)->owner->record;
  const uint64_t offset = path_offset_of(unit_, derived, expression.path);
  const uint64_t change = is_to_derived ? offset : 0 - offset;
  if (is_data_member_pointer(expression.type)) return pointer.advanced(change);
  pointer.bits += Uint128{change} << 64;
  return pointer;
}

Scalar Evaluator::apply(Operator op, const Type* type, const Scalar& left, const Scalar& right) {
  if (type->is_pointer() && !is_comparison(op)) {
    const uint64_t bytes = right.low() * size_of(unit_, type->element);
    return left.advanced(op == Operator::Add ? bytes : 0 - bytes);
  }
  if (left.referent != right.referent && !is_data_member_pointer(type)) return compare_addresses(op, left, right);
  const std::optional<Uint128> bits = fold_binary(op, type, left.bits, right.bits);
  if (bits) {
    has_overflowed_ |= has_wrapped(op, type, left.bits, right.bits, *bits);
    return {*bits};
  }
  return fail(op == Operator::Divide || op == Operator::Remainder ? "it divides by zero" : "the shift is negative");
}

// Of two that are not into one object.
Scalar Evaluator::compare_addresses(Operator op, const Scalar& left, const Scalar& right) {
  const bool are_strings = left.referent.object != nullptr && left.referent.object->is_string &&
                           right.referent.object != nullptr && right.referent.object->is_string;
  if (are_strings || (op != Operator::Equal && op != Operator::NotEqual)) {
    return fail("it compares pointers into different objects");
  }
  return {op == Operator::NotEqual};
}

// Gives the old value.
Scalar Evaluator::modify(const Expression& expression, Place& target) {
  const Scalar right = value(expression.operand(1));
  target = place(expression.operand(0));
  const Type* type = expression.operand(0).type;
  const Scalar old = load(target, type);
  if (type->is_pointer()) {
    store(target, type, apply(expression.op, type, old, right));
  } else {
    const Type* computation = expression.computation;
    const Scalar result = apply(expression.op, computation, convert(old, type, computation), right);
    store(target, type, convert(result, computation, type));
  }
  return old;
}

Evaluator::Place Evaluator::place(const Expression& expression) {
  const Step step(*this, expression.location);
  if (has_failed_) return {};
  switch (expression.kind) {
    case ExpressionKind::Variable:
      return place_of_variable(*expression.variable);
    case ExpressionKind::Function:
      return {{0, {.kind = Referent::Kind::Function, .declaration = expression.function}}};
    case ExpressionKind::String:
      return {string_address(expression)};
    case ExpressionKind::Member: {
      if (expression.variable != nullptr) return place_of_variable(*expression.variable);
      const Place field = member(place(expression.operand(0)).address, *expression.field);
      return expression.field->type->is_reference() ? Place{load(field, expression.field->type)} : field;
    }
    case ExpressionKind::MemberAccess: {
      const Scalar object = place(expression.operand(0)).address;
      return {object.advanced(value(expression.operand(1)).low())};
    }
    case ExpressionKind::Dereference:
      return {value(expression.operand(0))};
    case ExpressionKind::Cast: {
      const Place operand = place(expression.operand(0));
      return expression.path.empty() ? operand : Place{cast_class(expression, operand.address)};
    }
    case ExpressionKind::Assign:
    case ExpressionKind::CompoundAssign:
      return assign(expression);
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      return {call(expression)};
    case ExpressionKind::Temporary:
      return {materialize(expression)};
    case ExpressionKind::DefaultMember: {
      const Scalar outer = std::exchange(frame_.self, aggregate_);
      const Place result = place(expression.operand(0));
      frame_.self = outer;
      return result;
    }
    default:
      const Expression* chosen = chosen_operand(expression);
      return chosen != nullptr ? place(*chosen) : Place{};
  }
}

Evaluator::Place Evaluator::member(const Scalar& object, const Field& field) {
  return {object.advanced(bit_offset_of(unit_, field) / 8), field.bit_width ? &field : nullptr};
}

Evaluator::Place Evaluator::assign(const Expression& expression) {
  Place target;
  if (expression.is(ExpressionKind::CompoundAssign)) {
    modify(expression, target);
    return target;
  }
  const Expression& source = expression.operand(1);
  const bool is_scalar = source.type->is_scalar();
  const Scalar right = is_scalar ? value(source) : materialize(source);
  target = place(expression.operand(0));
  if (is_scalar) {
    store(target, source.type, right);
  } else {
    copy(target.address, right, data_size_of(unit_, source.type));
  }
  return target;
}

// Makes the object of a Temporary, or one for a prvalue.
Scalar Evaluator::materialize(const Expression& temporary) {
  const bool is_explicit = temporary.is(ExpressionKind::Temporary);
  const Variable* keeper = is_explicit ? temporary.variable : nullptr;
  const bool is_static = keeper != nullptr && keeper == initializing_ && keeper->storage == Storage::Static;
  const Qualifiers kept_as = is_static ? keeper->type->without_reference()->qualifiers & kConst : 0;
  const Scalar address =
      is_static ? allocate_static(unit_.types().qualified(temporary.type, kept_as)) : allocate(temporary.type);
  initialize({address}, is_explicit ? temporary.operand(0) : temporary);
  if (!is_static) (keeper != nullptr ? locals_ : temporaries_).push_back({nullptr, address});
  return address;
}

void Evaluator::initialize(const Place& target, const Expression& initializer) {
  if (initializer.is_glvalue()) {
    store(target, unit_.types().pointer_to(initializer.type), value(initializer));
  } else if (initializer.type->is_scalar()) {
    store(target, initializer.type, value(initializer));
  } else {
    initialize_object(target.address, initializer);
  }
}

void Evaluator::initialize_object(const Scalar& address, const Expression& initializer) {
  const Step step(*this, initializer.location);
  if (has_failed_) return;
  const Type* type = initializer.type;
  switch (initializer.kind) {
    case ExpressionKind::Zero:
      return zero(address, type);
    case ExpressionKind::Uninitialized:
      return;
    case ExpressionKind::Cast:
      if (initializer.cast == CastKind::NoOp) return initialize_object(address, initializer.operand(0));
      return copy(address, place(initializer.operand(0)).address, data_size_of(unit_, type));
    case ExpressionKind::Aggregate:
      return type->is_array() ? initialize_array(address, initializer) : initialize_class(address, initializer);
    case ExpressionKind::Construct:
      if (initializer.zeroes_first) zero(address, type);
      invoke(*initializer.function, evaluate_arguments(initializer.operands), {.self = address});
      return;
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      call(initializer, address);
      return;
    case ExpressionKind::DefaultMember: {
      const Scalar outer = std::exchange(frame_.self, aggregate_);
      initialize_object(address, initializer.operand(0));
      frame_.self = outer;
      return;
    }
    default:
      if (const Expression* chosen = chosen_operand(initializer)) initialize_object(address, *chosen);
  }
}

void Evaluator::initialize_class(const Scalar& address, const Expression& aggregate) {
  Class& record = *aggregate.type->record;
  const Scalar outer = std::exchange(aggregate_, address);
  auto next = aggregate.operands.begin();
  for (const PlacedBase& base : layout_of(unit_, record).bases) initialize({address.advanced(base.offset)}, **next++);
  for (const Field* field : record.fields) {
    const bool has_operand = record.is_union ? field == aggregate.field : !field->is_padding();
    if (has_operand) initialize(member(address, *field), **next++);
  }
  aggregate_ = outer;
}

void Evaluator::initialize_array(const Scalar& address, const Expression& aggregate) {
  const uint64_t stride = size_of(unit_, aggregate.type->element);
  uint64_t index = 0;
  for (const Expression* element : aggregate.operands) initialize({address.advanced(index++ * stride)}, *element);
  const Expression* filler = aggregate.filler;
  if (filler == nullptr || filler->is(ExpressionKind::Uninitialized)) return;
  const uint64_t count = aggregate.type->count;
  if (filler->is(ExpressionKind::Zero)) {
    return zero(address.advanced(index * stride), unit_.types().array_of(aggregate.type->element, count - index));
  }
  for (; index < count && !has_failed_; ++index) {
    const Scalar element = address.advanced(index * stride);
    const size_t temporary_count = temporaries_.size();
    initialize({element}, *filler);
    release(temporaries_, temporary_count);
    // Outside a call nothing else can change, so if this element stayed zero, so will the rest.
    const Constant* array = address.referent.object;
    if (!has_failed_ && call_depth_ == 0 && array->bytes.size() <= element.low() && array->pointers.empty()) return;
  }
}

}  // namespace wavecc::sema
