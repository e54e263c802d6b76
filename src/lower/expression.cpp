// Expressions that give a scalar value or denote an object.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "lower/function_lowering.h"
#include "sema/constants/arithmetic.h"
#include "sema/constants/constant.h"
#include "sema/layout.h"
#include "sema/unit.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::lower {
namespace {

using ir::Op;
using ir::Value;
using sema::CastKind;
using sema::ExpressionKind;
using sema::Operator;

sema::Class& class_of(const sema::Type* type) { return *(type->is_pointer() ? type->element : type)->record; }

bool is_builtin_variable(const sema::Expression& expression) {
  return expression.is(ExpressionKind::Variable) && !expression.variable->builtin.name.empty();
}

bool is_logical(const sema::Expression& expression) {
  return expression.is(ExpressionKind::LogicalAnd) || expression.is(ExpressionKind::LogicalOr);
}

}  // namespace

// A glvalue gives its address.
Scalar FunctionLowering::value(const Expression& expression) {
  if (expression.is_glvalue()) return {place(expression).pointer};
  const Located located(*this, expression.location);
  const sema::Type* type = expression.type;
  switch (expression.kind) {
    case ExpressionKind::Integer:
      return ir_.number(type, sema::extend_bits(expression.integer, 64, type->is_signed()));
    case ExpressionKind::Floating:
      return ir_.number(type, sema::encode_floating(type, expression.floating));
    case ExpressionKind::Zero:
    case ExpressionKind::Uninitialized:
    case ExpressionKind::IsConstantEvaluated:
    case ExpressionKind::IsConstant:
      return type->is_void() ? Scalar{} : ir_.null_of(type);
    case ExpressionKind::Throw:
      return value(expression.operand(0));
    case ExpressionKind::This:
    case ExpressionKind::AddressOf:
    case ExpressionKind::PointerOffset:
      return {pointee(expression).pointer};
    case ExpressionKind::MemberAddress:
      return member_pointer(expression);
    case ExpressionKind::Cast:
      return cast(expression);
    case ExpressionKind::Unary:
      return ir_.apply(expression.op, type, value(expression.operand(0)));
    case ExpressionKind::Binary:
      return binary(expression);
    case ExpressionKind::PointerDifference:
      return pointer_difference(expression);
    case ExpressionKind::LogicalAnd:
    case ExpressionKind::LogicalOr:
      return logical(expression);
    case ExpressionKind::PostfixAssign: {
      Scalar old_value;
      modify(expression, &old_value);
      return old_value;
    }
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      return call(expression);
    case ExpressionKind::Initialize:
      initialize_through_pointer(expression);
      return {};
    case ExpressionKind::Destroy: {
      const Address first = pointee(expression.operand(0));
      destroy_elements(first, *expression.function, value(expression.operand(1)).low);
      return {};
    }
    default:
      return forward(expression, [&](const Expression& result) { return value(result); });
  }
}

// The kinds of expression that hand on an operand's result, whatever its category.
Scalar FunctionLowering::forward(const Expression& expression,
                                 const std::function<Scalar(const Expression&)>& lower_result) {
  Scalar result;
  switch (expression.kind) {
    case ExpressionKind::Conditional: {
      const ir::BlockId arms[] = {ir_.create_block(), ir_.create_block()};
      Join join = {ir_.create_block()};
      branch_on(expression.operand(0), arms[0], arms[1]);
      ++conditional_depth_;
      for (size_t arm = 0; arm < 2; ++arm) {
        start_block(arms[arm]);
        const bool is_needed = is_live_ || (arm == 1 && !result.low);
        if (is_needed) result = lower_result(expression.operand(arm + 1));
        join_with(join, result);
      }
      --conditional_depth_;
      return start_join(join, result);
    }
    case ExpressionKind::Comma:
      value(expression.operand(0));
      return lower_result(expression.operand(1));
    case ExpressionKind::Let: {
      sema::Variable& variable = *expression.variable;
      if (variable.type->is_reference()) {
        variables_[&variable] = place(*variable.initializer);
      } else {
        const Address home = variables_[&variable] = ir_.allocate(variable.type);
        if (variable.initializer != nullptr) initialize(home, *variable.initializer);
      }
      return lower_result(expression.operand(0));
    }
    case ExpressionKind::DefaultMember: {
      const Address outer = std::exchange(self_, aggregate_);
      result = lower_result(expression.operand(0));
      self_ = outer;
      return result;
    }
    case ExpressionKind::Statement:
      lower_block(*expression.statement, [&] {
        if (!expression.operands.empty()) result = lower_result(expression.operand(0));
      });
      return result;
    default:
      WAVECC_UNREACHABLE("an expression of the wrong category");
  }
}

void FunctionLowering::discard(const Expression& expression) {
  if (expression.is_prvalue() && (expression.type->is_class() || expression.type->is_array())) {
    materialize(expression);
  } else {
    value(expression);
  }
}

Scalar FunctionLowering::cast(const Expression& expression) {
  const Expression& operand = expression.operand(0);
  const sema::Type* address_type = unit_.types().size_type();
  switch (expression.cast) {
    case CastKind::Load:
      return read(operand);
    case CastKind::BitCast:
      return ir_.read(place(operand), expression.type);
    case CastKind::NoOp:
    case CastKind::Reinterpret:
    case CastKind::ArrayToPointer:
      return value(operand);
    case CastKind::Arithmetic:
    case CastKind::ToBool:
      return ir_.convert_number(value(operand), operand.type, expression.type);
    case CastKind::PointerToInteger:
      return ir_.convert_number({ir_.convert(Op::Bitcast, ir::Type::I64, value(operand).low)}, address_type,
                                expression.type);
    case CastKind::IntegerToPointer:
      return {
          ir_.convert(Op::Bitcast, ir::Type::Ptr, ir_.convert_number(value(operand), operand.type, address_type).low)};
    case CastKind::DerivedToBase:
    case CastKind::BaseToDerived: {
      const auto convert = [&](Address object) { return cast_class(object, expression); };
      if (operand.is(ExpressionKind::This) || operand.is(ExpressionKind::AddressOf))
        return {convert(pointee(operand)).pointer};
      const bool is_virtual = std::any_of(expression.path.begin(), expression.path.end(),
                                          [](const sema::BaseClass& step) { return step.is_virtual; });
      sema::Class& derived = class_of(expression.cast == CastKind::DerivedToBase ? operand.type : expression.type);
      if (!is_virtual && sema::path_offset_of(unit_, derived, expression.path) == 0) return value(operand);
      return {cast_pointer(value(operand).low, operand.type, convert)};
    }
    case CastKind::ToCompleteObject: {
      const Value object = value(operand).low;
      const Value slot = ir_.i64(sema::kCompleteObjectSlot * sema::kPointerBytes);
      return {ir_.pointer_add(object, read_virtual_slot(object, slot, ir::Type::I64))};
    }
    case CastKind::MemberToDerived:
    case CastKind::MemberToBase:
      return cast_member_pointer(expression);
    case CastKind::ToVoid:
      discard(operand);
      return {};
  }
  WAVECC_UNREACHABLE("an unknown cast");
}

// Converts a pointer that may be null, and then stays so.
Value FunctionLowering::cast_pointer(Value pointer, const sema::Type* from,
                                     const std::function<Address(Address)>& convert) {
  const auto converted = [&] { return Scalar{convert(ir_.object_at(pointer, from->element)).pointer}; };
  return choose(ir_.compare(Op::NotEqual, pointer, 0), converted, [&] { return Scalar{ir_.null_pointer()}; }).low;
}

// The value of a glvalue of scalar type.
Scalar FunctionLowering::read(const Expression& source) {
  const sema::Type* type = source.type;
  if (is_builtin_variable(source))
    return {read_builtin(*source.variable, source.variable->builtin.operand.value_or(0))};
  if (source.is(ExpressionKind::Member) && is_builtin_variable(source.operand(0))) {
    return {read_builtin(*source.operand(0).variable, source.field->index)};
  }
  // Choosing between the values keeps the addresses of both objects from escaping.
  if (source.is(ExpressionKind::Conditional) || source.is(ExpressionKind::Comma)) {
    return forward(source, [&](const Expression& result) { return read(result); });
  }
  if (source.is(ExpressionKind::Cast) && source.cast == CastKind::NoOp && !type->is_volatile()) {
    if (source.operand(0).type->unqualified == type->unqualified) return read(source.operand(0));
  }
  if (source.is(ExpressionKind::Variable) && source.variable->type == type && sema::is_immutable(unit_, type) &&
      !variables_.contains(source.variable)) {
    const sema::Constant* constant = sema::constant_value(unit_, *source.variable);
    const auto bits =
        constant != nullptr ? constant->read(0, sema::size_of(unit_, type), /*may_be_pointer=*/false) : std::nullopt;
    const bool is_integer = type->is_integer_or_enumeration();
    if (bits)
      return ir_.number(
          type, is_integer ? sema::extend_bits(bits->bits, type->integer_bits(), type->is_signed()) : bits->bits);
  }
  if (!source.is(ExpressionKind::Assign)) return ir_.read(place(source), type);
  Scalar assigned;
  const Address target = assign(source, &assigned);
  return target.bit_field != nullptr ? ir_.read(target, type) : assigned;
}

Scalar FunctionLowering::binary(const Expression& expression) {
  const Scalar left = value(expression.operand(0));
  return ir_.apply(expression.op, expression.operand(0).type, left, right_operand(expression));
}

Scalar FunctionLowering::right_operand(const Expression& expression) {
  const Expression& right = expression.operand(1);
  if (expression.op != Operator::ShiftLeft && expression.op != Operator::ShiftRight) return value(right);
  return ir_.convert_number(value(right), right.type, unit_.types().builtin(sema::TypeKind::UnsignedInt));
}

Scalar FunctionLowering::pointer_difference(const Expression& expression) {
  const Value left = ir_.convert(Op::Bitcast, ir::Type::I64, value(expression.operand(0)).low);
  const Value right = ir_.convert(Op::Bitcast, ir::Type::I64, value(expression.operand(1)).low);
  const uint64_t stride = std::max<uint64_t>(sema::size_of(unit_, expression.operand(0).type->element), 1);
  const Value bytes = ir_.binary(Op::Subtract, left, right);
  if (std::has_single_bit(stride)) return {ir_.binary(Op::ShiftRightArithmetic, bytes, std::countr_zero(stride))};
  return {ir_.binary(Op::SignedDivide, bytes, stride)};
}

Scalar FunctionLowering::logical(const Expression& expression) {
  const Scalar decided = {ir_.boolean(expression.is(ExpressionKind::LogicalOr))};
  const ir::BlockId undecided = ir_.create_block();
  Join join = {ir_.create_block()};
  const bool is_or = expression.is(ExpressionKind::LogicalOr);
  branch_on(expression.operand(0), is_or ? join.block : undecided, is_or ? undecided : join.block);
  join.values.resize(ir_.function().blocks[join.block].predecessors.size(), decided);
  start_block(undecided);
  ++conditional_depth_;
  join_with(join, is_live_ ? value(expression.operand(1)) : decided);
  --conditional_depth_;
  return start_join(join, decided);
}

void FunctionLowering::branch_on(const Expression& condition, ir::BlockId if_true, ir::BlockId if_false) {
  if (!is_live_) return ir_.unreachable();
  const Located located(*this, condition.location);
  if (condition.is(ExpressionKind::Unary) && is_logical(condition.operand(0))) {
    return branch_on(condition.operand(0), if_false, if_true);
  }
  if (!is_logical(condition)) return end_block_with_branch(value(condition).low, if_true, if_false);
  const bool is_or = condition.is(ExpressionKind::LogicalOr);
  const ir::BlockId undecided = ir_.create_block();
  branch_on(condition.operand(0), is_or ? if_true : undecided, is_or ? undecided : if_false);
  start_block(undecided);
  ++conditional_depth_;
  branch_on(condition.operand(1), if_true, if_false);
  --conditional_depth_;
}

Scalar FunctionLowering::member_pointer(const Expression& expression) {
  sema::Function* function = expression.function;
  if (expression.field != nullptr) return ir_.number(expression.type, member_pointer_to(unit_, *expression.field).bits);
  if (function->is_virtual) return ir_.number(expression.type, member_pointer_to(unit_, *function).bits);
  return {ir_.convert(Op::Bitcast, ir::Type::I64, function_address(*function)), ir_.i64(0)};
}

Scalar FunctionLowering::cast_member_pointer(const Expression& expression) {
  const Scalar pointer = value(expression.operand(0));
  const bool is_to_derived = expression.cast == CastKind::MemberToDerived;
  sema::Class& derived = *(is_to_derived ? expression.type : expression.operand(0).type)->owner->record;
  const uint64_t offset = sema::path_offset_of(unit_, derived, expression.path);
  const Op op = is_to_derived ? Op::Add : Op::Subtract;
  if (is_wide(expression.type)) return {pointer.low, ir_.binary(op, pointer.high, offset)};
  const Value moved = ir_.binary(op, pointer.low, offset);
  return {ir_.select(ir_.is_not_null(pointer, expression.type), moved, pointer.low)};
}

Value FunctionLowering::function_address(sema::Function& function) {
  if (function.space == sema::ExecutionSpace::Kernel)
    return ir_.global_address(symbols_.kernel_name(function, ir_.location()));
  return ir_.function_address(symbols_.function({&function}, ir_.location()));
}

Address FunctionLowering::place(const Expression& expression) {
  const Located located(*this, expression.location);
  const sema::Type* type = expression.type;
  switch (expression.kind) {
    case ExpressionKind::Variable:
      return place_of_variable(*expression.variable);
    case ExpressionKind::Function:
      return {function_address(*expression.function)};
    case ExpressionKind::String:
      return ir_.object_at(ir_.global_address(symbols_.string(expression.bytes, type)), type);
    case ExpressionKind::Member: {
      const sema::Field& field = *expression.field;
      const Address member = ir_.member(place(expression.operand(0)), field);
      return field.type->is_reference() ? ir_.object_at(ir_.read(member, field.type).low, type) : member;
    }
    case ExpressionKind::MemberAccess: {
      const Address object = place(expression.operand(0));
      const Value pointer = ir_.pointer_add(object.pointer, value(expression.operand(1)).low);
      return {pointer, std::min(object.alignment, ir_.object_at(pointer, type).alignment)};
    }
    case ExpressionKind::Dereference:
      return pointee(expression.operand(0));
    case ExpressionKind::Cast: {
      const Address operand = place(expression.operand(0));
      if (expression.cast == CastKind::Reinterpret) return ir_.object_at(operand.pointer, type);
      return expression.path.empty() ? operand : cast_class(operand, expression);
    }
    case ExpressionKind::Assign:
      return assign(expression);
    case ExpressionKind::CompoundAssign:
      return modify(expression);
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      return ir_.object_at(call(expression).low, type);
    case ExpressionKind::Temporary:
      return temporary(expression);
    default:
      return forwarded_place(expression);
  }
}

Address FunctionLowering::forwarded_place(const Expression& expression) {
  std::optional<Address> merged;
  const Scalar pointer = forward(expression, [&](const Expression& result) {
    const Address address = place(result);
    if (merged && merged->bit_field != address.bit_field) {
      throw InputError("a conditional expression that is assigned to cannot choose between different bit-fields");
    }
    merged = {.alignment = std::min(address.alignment, merged.value_or(address).alignment),
              .bit_field = address.bit_field};
    return Scalar{address.pointer};
  });
  merged->pointer = pointer.low;
  return *merged;
}

// What a pointer points to. A pointer made from an object keeps that object's alignment, which a packed member lacks.
Address FunctionLowering::pointee(const Expression& pointer) {
  const Located located(*this, pointer.location);
  if (pointer.is(ExpressionKind::This)) return self_;
  if (pointer.is(ExpressionKind::AddressOf) ||
      (pointer.is(ExpressionKind::Cast) && pointer.cast == CastKind::ArrayToPointer)) {
    return place(pointer.operand(0));
  }
  if (pointer.is(ExpressionKind::PointerOffset)) {
    const Address first = pointee(pointer.operand(0));
    return advance(first, pointer, value(pointer.operand(1)));
  }
  const bool keeps_object = pointer.is(ExpressionKind::Cast) && pointer.operand(0).type->is_pointer() &&
                            (pointer.cast == CastKind::NoOp || pointer.cast == CastKind::Reinterpret);
  if (keeps_object && (pointer.type->element->is_void() ||
                       pointer.type->element->unqualified == pointer.operand(0).type->element->unqualified)) {
    return pointee(pointer.operand(0));
  }
  return ir_.object_at(value(pointer).low, pointer.type->element);
}

// Adds or subtracts `count` elements, as the expression on a pointer says.
Address FunctionLowering::advance(Address first, const Expression& expression, Scalar count) {
  if (expression.op == Operator::Subtract) count = ir_.apply(Operator::Negate, unit_.types().difference_type(), count);
  return ir_.element(first, expression.operand(0).type->element, count.low);
}

Address FunctionLowering::place_of_variable(sema::Variable& variable) {
  if (const auto found = variables_.find(&variable); found != variables_.end()) return found->second;
  if (!variable.builtin.name.empty()) return copy_builtin(variable);
  const uint32_t index = symbols_.variable(variable, ir_.location());
  Address address = {ir_.global_address(index), symbols_.alignment_of_global(index)};
  if (variable.storage == sema::Storage::Static && variable.space == sema::MemorySpace::Managed) {
    address = ir_.object_at(ir_.load(ir::Type::Ptr, address.pointer, {address.alignment}), variable.type);
  }
  if (!variable.type->is_reference()) return address;
  return ir_.object_at(ir_.read(address, variable.type).low, variable.type->element);
}

Address FunctionLowering::cast_class(Address object, const Expression& expression) {
  if (expression.cast == CastKind::DerivedToBase)
    return base_of(object, class_of(expression.operand(0).type), expression.path);
  sema::Class& derived = class_of(expression.type);
  const uint64_t offset = sema::path_offset_of(unit_, derived, expression.path);
  return ir_.object_at(ir_.offset(object, 0 - offset).pointer, derived.type);
}

Address FunctionLowering::base_of(Address object, sema::Class& derived, std::span<const sema::BaseClass> path) {
  const auto last_virtual =
      std::find_if(path.rbegin(), path.rend(), [](const sema::BaseClass& step) { return step.is_virtual; });
  if (last_virtual == path.rend()) return ir_.offset(object, sema::path_offset_of(unit_, derived, path));
  sema::Class& base = *last_virtual->record;
  const Value slot = ir_.i64(sema::virtual_base_slot(unit_, derived, base) * sema::kPointerBytes);
  const Value pointer = ir_.pointer_add(object.pointer, read_virtual_slot(object.pointer, slot, ir::Type::I64));
  return base_of(ir_.object_at(pointer, base.type), base, path.last(last_virtual - path.rbegin()));
}

Address FunctionLowering::assign(const Expression& expression, Scalar* result) {
  const Expression& target = expression.operand(0);
  const Expression& source = expression.operand(1);
  if (source.type->is_scalar()) {
    const Scalar assigned = value(source);
    const Address address = place(target);
    ir_.write(address, target.type, assigned);
    if (result != nullptr) *result = assigned;
    return address;
  }
  const bool is_plain_copy = source.is(ExpressionKind::Cast) && source.cast == CastKind::Load;
  const Address from = is_plain_copy ? place(source.operand(0)) : materialize(source);
  const Address address = place(target);
  ir_.copy(address, from, source.type,
           target.type->is_volatile() || (is_plain_copy && source.operand(0).type->is_volatile()));
  return address;
}

Address FunctionLowering::modify(const Expression& expression, Scalar* old_value) {
  const sema::Type* type = expression.operand(0).type;
  const Scalar right = right_operand(expression);
  const Address address = place(expression.operand(0));
  const Scalar old = ir_.read(address, type);
  if (type->is_pointer()) {
    ir_.write(address, type, {advance({old.low}, expression, right).pointer});
  } else {
    const sema::Type* computation = expression.computation;
    const Scalar result = ir_.apply(expression.op, computation, ir_.convert_number(old, type, computation), right);
    ir_.write(address, type, ir_.convert_number(result, computation, type));
  }
  if (old_value != nullptr) *old_value = old;
  return address;
}

}  // namespace wavecc::lower
