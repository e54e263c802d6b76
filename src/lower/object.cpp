// The lives of objects: variables, temporaries, initialisation, constructors and destructors.
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "lower/function_lowering.h"
#include "sema/constants/constant.h"
#include "sema/constants/object.h"
#include "sema/layout.h"
#include "sema/unit.h"
#include "support/error.h"

namespace wavecc::lower {
namespace {

using ir::Op;
using ir::Value;
using sema::ExpressionKind;

constexpr ir::Access kFlagAccess = {.alignment = 4};

// The order in which a complete object's constructor builds them.
void list_virtual_bases(const sema::Class& derived, std::vector<sema::Class*>& order) {
  for (const sema::BaseClass& base : derived.bases) {
    list_virtual_bases(*base.record, order);
    if (base.is_virtual && std::find(order.begin(), order.end(), base.record) == order.end())
      order.push_back(base.record);
  }
}

// Such an address is known only to the running kernel, so no global can hold it.
bool points_to_launch_memory(const sema::Constant& value) {
  return std::ranges::any_of(value.pointers, [](const auto& pointer) {
    const sema::Variable* target = pointer.second.object ? pointer.second.object->variable : nullptr;
    return target && (target->space == sema::MemorySpace::Shared || target->space == sema::MemorySpace::Managed);
  });
}

}  // namespace

// Such a variable gets no stack slot: it is one immutable global for all threads.
bool FunctionLowering::is_constant_object(sema::Variable& variable) {
  const sema::Type* type = variable.type;
  if (!(variable.is_constexpr || type->is_array()) || !sema::is_immutable(unit_, type) || unit_.destructor_of(type))
    return false;
  const sema::Constant* value = sema::constant_value(unit_, variable);
  return value != nullptr && !points_to_launch_memory(*value);
}

// Only where a program can tell, since the result may lie in global memory, and a local is faster to work on.
bool FunctionLowering::builds_result_in_place() {
  return source_.named_result != nullptr && !unit_.is_trivial_for_calls(source_.result_type());
}

void FunctionLowering::declare_variable(sema::Variable& variable) {
  if (is_constant_object(variable)) return;
  const size_t outer_count = cleanups_.size();
  if (variable.type->is_reference()) {
    const Address bound = place(*variable.initializer);
    variables_[&variable] = bound;
    return end_full_expression(outer_count);
  }
  const bool is_result = &variable == source_.named_result && builds_result_in_place();
  const Address home = variables_[&variable] = is_result ? result_ : ir_.allocate(variable.type, variable.alignment);
  if (variable.initializer != nullptr) initialize(home, *variable.initializer);
  end_full_expression(outer_count);
  schedule({home, variable.type});
}

Address FunctionLowering::materialize(const Expression& initializer, bool is_extended) {
  const Address address = ir_.allocate(initializer.type);
  initialize(address, initializer);
  const size_t earlier_count = cleanups_.size();
  schedule({.address = address, .type = initializer.type, .is_temporary = !is_extended});
  if (conditional_depth_ == 0 || cleanups_.size() == earlier_count) return address;
  // The flag is clear at the function's entry, and again whenever the object has been destroyed.
  const Value flag = cleanups_.back().flag = ir_.create_stack_slot(4, 4);
  const ir::BlockId current = ir_.block();
  ir_.insert_at(0, 0);
  ir_.store(flag, ir_.i32(0), kFlagAccess);
  ir_.append_to(current);
  ir_.store(flag, ir_.i32(1), kFlagAccess);
  return address;
}

Address FunctionLowering::temporary(const Expression& expression) {
  return materialize(expression.operand(0), expression.variable != nullptr);
}

// A glvalue initialises a reference. `placement` is set if the object is a base.
void FunctionLowering::initialize(Address target, const Expression& initializer, sema::Placement placement) {
  if (initializer.is(ExpressionKind::Uninitialized)) return;
  if (initializer.is_glvalue()) {
    ir_.store(target.pointer, place(initializer).pointer, {target.alignment});
  } else if (initializer.type->is_scalar()) {
    ir_.write(target, initializer.type, value(initializer));
  } else {
    initialize_object(target, initializer, placement);
  }
}

void FunctionLowering::initialize_object(Address target, const Expression& initializer, sema::Placement placement) {
  const Located located(*this, initializer.location);
  switch (initializer.kind) {
    case ExpressionKind::Zero:
      return zero(target, initializer.type, placement);
    case ExpressionKind::Cast: {
      const Expression& source = initializer.operand(0);
      if (source.is_prvalue()) return initialize(target, source, placement);
      return ir_.copy(target, place(source), initializer.type, source.type->is_volatile());
    }
    case ExpressionKind::Aggregate:
      return initializer.type->is_array() ? initialize_array(target, initializer)
                                          : initialize_class(target, initializer);
    case ExpressionKind::Construct: {
      const Arguments arguments = evaluate_arguments(initializer.operands);
      if (initializer.zeroes_first) zero(target, initializer.type, placement);
      return call_member({initializer.function, placement}, target, arguments);
    }
    case ExpressionKind::Call:
    case ExpressionKind::IndirectCall:
    case ExpressionKind::MemberPointerCall:
      call(initializer, target);
      return;
    default:
      forward(initializer, [&](const Expression& result) {
        initialize(target, result, placement);
        return Scalar{};
      });
  }
}

void FunctionLowering::zero(Address target, const sema::Type* type, sema::Placement placement) {
  const bool leaves_virtual_bases =
      placement.complete != nullptr && placement.complete != type->record && type->record->has_virtual_bases;
  ir_.zero(
      target, type,
      leaves_virtual_bases ? sema::layout_of(unit_, *type->record).non_virtual_size : sema::data_size_of(unit_, type));
}

void FunctionLowering::initialize_class(Address target, const Expression& aggregate) {
  sema::Class& record = *aggregate.type->record;
  const Address outer = std::exchange(aggregate_, target);
  // Programs expect `= {0}` to clear a whole union, as it does in C.
  if (record.is_union)
    ir_.fill_memory(target.pointer, ir_.i32(0), ir_.i64(sema::data_size_of(unit_, record.type)), target.alignment);
  auto next = aggregate.operands.begin();
  for (const sema::PlacedBase& base : sema::layout_of(unit_, record).bases) {
    initialize(ir_.offset(target, base.offset), **next++, {&record, base.offset});
  }
  for (const sema::Field* field : record.fields) {
    const bool has_operand = record.is_union ? field == aggregate.field : !field->is_padding();
    if (has_operand) initialize(ir_.member(target, *field), **next++);
  }
  aggregate_ = outer;
}

void FunctionLowering::initialize_array(Address target, const Expression& aggregate) {
  const uint64_t stride = sema::size_of(unit_, aggregate.type->element);
  uint64_t index = 0;
  for (const Expression* element : aggregate.operands) initialize(ir_.offset(target, index++ * stride), *element);
  if (aggregate.filler == nullptr) return;
  initialize_elements(ir_.offset(target, index * stride), *aggregate.filler, ir_.i64(aggregate.type->count - index));
}

void FunctionLowering::initialize_elements(Address first, const Expression& initializer, Value count) {
  const sema::Type* type = initializer.type;
  if (initializer.is(ExpressionKind::Uninitialized)) return;
  if (initializer.is(ExpressionKind::Zero) && sema::null_member_offsets(unit_, type).empty()) {
    const sema::Type* size_type = unit_.types().size_type();
    const Scalar stride = ir_.number(size_type, sema::size_of(unit_, type));
    const Value bytes = ir_.apply(sema::Operator::Multiply, size_type, {count}, stride).low;
    return ir_.fill_memory(first.pointer, ir_.i32(0), bytes, first.alignment);
  }
  repeat(count, [&](Value index) {
    const size_t outer_count = cleanups_.size();
    initialize(ir_.element(first, type, index), initializer);
    end_scope(outer_count);
  });
}

void FunctionLowering::initialize_through_pointer(const Expression& expression) {
  const Expression& initializer = expression.operand(1);
  const Address target = ir_.object_at(value(expression.operand(0)).low, initializer.type);
  if (expression.operands.size() == 2) return initialize(target, initializer);
  initialize_elements(target, initializer, value(expression.operand(2)).low);
}

// A base of the object that this constructor or destructor is for.
FunctionLowering::Cleanup FunctionLowering::own_base(sema::Class& base, bool is_virtual) {
  sema::Class& record = *source_.owner();
  const uint64_t offset =
      is_virtual ? sema::virtual_base_offset_of(unit_, record, base) : sema::base_offset_of(unit_, record, base);
  return {ir_.offset(self_, offset), base.type, {instance_.placement.complete, instance_.placement.offset + offset}};
}

void FunctionLowering::run_initializers() {
  const bool is_complete = instance_.placement.complete == source_.owner();
  bool has_tables = false;
  for (const sema::MemberInitializer& initializer : source_.initializers) {
    if (initializer.is_virtual_base && !is_complete) continue;
    const size_t outer_count = cleanups_.size();
    if (initializer.base != nullptr) {
      // The initializer may convert `this` to a virtual base, whose offset is in the table.
      if (source_.owner()->has_virtual_bases) set_virtual_tables();
      const Cleanup base = own_base(*initializer.base, initializer.is_virtual_base);
      initialize(base.address, *initializer.value, base.placement);
    } else if (initializer.fields.empty()) {
      initialize(self_, *initializer.value, instance_.placement);
    } else {
      if (!std::exchange(has_tables, true)) set_virtual_tables();
      Address target = self_;
      for (const sema::Field* field : initializer.fields) target = ir_.member(target, *field);
      initialize(target, *initializer.value);
    }
    end_scope(outer_count);
  }
  if (!has_tables) set_virtual_tables();
}

void FunctionLowering::set_virtual_tables() {
  sema::Class& record = *source_.owner();
  if (!record.is_dynamic()) return;
  for (const TablePointer& table : symbols_.virtual_tables(record, instance_.placement, ir_.location())) {
    const Address pointer = ir_.offset(self_, table.offset);
    ir_.store(pointer.pointer, ir_.global_address(table.global), {pointer.alignment});
  }
}

void FunctionLowering::schedule_member_cleanups() {
  sema::Class& record = *source_.owner();
  if (record.is_union) return;
  std::vector<sema::Class*> virtual_bases;
  if (record.has_virtual_bases && instance_.placement.complete == &record) list_virtual_bases(record, virtual_bases);
  for (sema::Class* base : virtual_bases) schedule(own_base(*base, /*is_virtual=*/true));
  for (const sema::BaseClass& base : record.bases) {
    if (!base.is_virtual) schedule(own_base(*base.record, /*is_virtual=*/false));
  }
  for (const sema::Field* field : record.fields) {
    const bool is_anonymous_union = field->name.empty() && field->type->is_class() && field->type->record->is_union;
    if (!is_anonymous_union && field->type->without_arrays()->is_class())
      schedule({ir_.member(self_, *field), field->type});
  }
}

void FunctionLowering::schedule(Cleanup cleanup) {
  if (cleanup.type->without_arrays()->is_class() && unit_.destructor_of(cleanup.type) != nullptr)
    cleanups_.push_back(cleanup);
}

void FunctionLowering::run_cleanups(std::span<const Cleanup> cleanups, size_t kept_count) {
  for (size_t index = cleanups.size(); index > kept_count; --index) run_cleanup(cleanups[index - 1]);
}

void FunctionLowering::run_cleanup(const Cleanup& cleanup) {
  if (!is_live_) return;
  const auto destroy = [&] {
    sema::Function& destructor = *unit_.destructor_of(cleanup.type);
    if (cleanup.type->is_array()) {
      const uint64_t stride = std::max<uint64_t>(sema::size_of(unit_, cleanup.type->without_arrays()), 1);
      destroy_elements(cleanup.address, destructor, ir_.i64(sema::size_of(unit_, cleanup.type) / stride));
    } else {
      call_member({&destructor, cleanup.placement}, cleanup.address);
    }
    return Scalar{};
  };
  if (!cleanup.flag) {
    destroy();
    return;
  }
  const Value is_made = ir_.compare(Op::NotEqual, ir_.load(ir::Type::I32, cleanup.flag, kFlagAccess), 0);
  ir_.store(cleanup.flag, ir_.i32(0), kFlagAccess);
  choose(is_made, destroy, [] { return Scalar{}; });
}

void FunctionLowering::end_scope(size_t kept_count) {
  run_cleanups(cleanups_, kept_count);
  cleanups_.resize(kept_count);
}

// The temporaries that a reference keeps alive stay for the rest of the scope.
void FunctionLowering::end_full_expression(size_t kept_count) {
  for (size_t index = cleanups_.size(); index > kept_count; --index) {
    if (!cleanups_[index - 1].is_temporary) continue;
    run_cleanup(cleanups_[index - 1]);
    cleanups_.erase(cleanups_.begin() + static_cast<ptrdiff_t>(index - 1));
  }
}

void FunctionLowering::destroy_elements(Address first, sema::Function& destructor, Value count) {
  repeat(count, [&](Value done) {
    const Value index = ir_.binary(Op::Subtract, ir_.binary(Op::Subtract, count, 1), done);
    call_member({&destructor}, ir_.element(first, destructor.owner()->type, index));
  });
}

}  // namespace wavecc::lower
