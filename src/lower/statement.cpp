// Statements. Each way out of a scope has its own copy of the destructor calls.
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "lower/function_lowering.h"
#include "sema/constants/arithmetic.h"
#include "support/error.h"

namespace wavecc::lower {
namespace {

using sema::Operator;
using sema::StatementKind;

// With this many cases or fewer, a switch tests each in turn.
constexpr size_t kLinearSearchCases = 3;

bool is_label(const sema::Statement& statement) {
  return statement.kind == StatementKind::Label || statement.kind == StatementKind::Case ||
         statement.kind == StatementKind::Default;
}

bool contains_label(const sema::Statement* statement) {
  if (statement == nullptr) return false;
  if (statement->kind == StatementKind::Compound) {
    return std::any_of(statement->statements.begin(), statement->statements.end(), contains_label);
  }
  return is_label(*statement) || contains_label(statement->body) || contains_label(statement->otherwise);
}

// Where the switch lies to which the case labels of a statement belong.
enum class Switches : uint8_t { Outside, Inside };

bool can_be_jumped_into(const sema::Statement* statement, Switches switches) {
  if (statement == nullptr) return false;
  if (statement->kind == StatementKind::Compound) {
    return std::any_of(statement->statements.begin(), statement->statements.end(),
                       [&](const sema::Statement* part) { return can_be_jumped_into(part, switches); });
  }
  if (statement->kind == StatementKind::Label || (is_label(*statement) && switches == Switches::Outside)) return true;
  if (statement->kind == StatementKind::Switch) switches = Switches::Inside;
  return can_be_jumped_into(statement->body, switches) || can_be_jumped_into(statement->otherwise, switches);
}

bool may_make_objects(const sema::Expression* expression) {
  if (expression->is_prvalue() && (expression->type->is_class() || expression->type->is_array())) return true;
  return std::any_of(expression->operands.begin(), expression->operands.end(), may_make_objects);
}

}  // namespace

struct FunctionLowering::SwitchCase {
  sema::Uint128 low = 0;
  sema::Uint128 high = 0;
  ir::BlockId block = ir::kNoBlock;
};

void FunctionLowering::lower(const Statement& statement) {
  if (!is_live_ && !contains_label(&statement)) return lower_dead(statement);
  const Located located(*this, statement.location);
  switch (statement.kind) {
    case StatementKind::Compound:
    case StatementKind::Expression:
      return lower_scope(statement);
    case StatementKind::Declaration:
      return declare_variable(*statement.variable);
    case StatementKind::If:
      return lower_if(statement);
    case StatementKind::Loop:
    case StatementKind::DoLoop:
      return lower_loop(statement);
    case StatementKind::Switch:
      return lower_switch(statement);
    case StatementKind::Case:
    case StatementKind::Default:
    case StatementKind::Label:
      return lower_label(statement);
    case StatementKind::Goto:
      return lower_goto(statement);
    case StatementKind::Break:
      return leave_to(break_target_);
    case StatementKind::Continue:
      return leave_to(continue_target_);
    case StatementKind::Return:
      return lower_return(statement.expression);
    case StatementKind::Asm:
      return lower_assembly(*statement.assembly);
  }
}

// A jump past a declaration may still use the variable.
void FunctionLowering::lower_dead(const Statement& statement) {
  if (statement.kind != StatementKind::Declaration || is_constant_object(*statement.variable)) return;
  const sema::Variable& variable = *statement.variable;
  variables_[&variable] = ir_.allocate(variable.type, variable.alignment);
}

void FunctionLowering::lower_block(const Statement& block, const std::function<void()>& at_end) {
  const size_t outer_count = cleanups_.size();
  for (const Statement* statement : block.statements) lower(*statement);
  if (at_end) at_end();
  end_scope(outer_count);
}

// Marks where the lives of the larger objects of a block or a full expression begin and end. A jump out passes by the
// end, which only makes them live longer; a jump in would pass by the beginning, so there are no marks then.
void FunctionLowering::lower_scope(const Statement& scope) {
  ir::Function& function = ir_.function();
  const ir::BlockId first_block = ir_.block();
  const size_t first_index = function.blocks[first_block].body.size();
  const size_t first_slot = function.stack_slots.size();
  if (scope.kind == StatementKind::Compound) {
    lower_block(scope);
  } else {
    full_value(*scope.expression);
  }
  std::vector<size_t> slots;
  for (size_t slot = first_slot; slot < function.stack_slots.size(); ++slot)
    if (function.stack_slots[slot].size >= ir::StackSlot::kMinMarkedBytes && !marked_slots_.contains(slot))
      slots.push_back(slot);
  if (slots.empty() || can_be_jumped_into(&scope, Switches::Outside)) return;
  const ir::BlockId last_block = ir_.block();
  ir_.insert_at(first_block, first_index);
  for (const size_t slot : slots) ir_.emit(ir::Op::SlotBegin, ir::Type::Void, {}, slot);
  ir_.append_to(last_block);
  for (const size_t slot : slots) ir_.emit(ir::Op::SlotEnd, ir::Type::Void, {}, slot);
  marked_slots_.insert(slots.begin(), slots.end());
}

// Where `break` and `continue` lead, the scopes that they leave are over.
void FunctionLowering::end_slots_from(size_t first_slot) {
  for (auto slot = marked_slots_.lower_bound(first_slot); slot != marked_slots_.end(); ++slot)
    ir_.emit(ir::Op::SlotEnd, ir::Type::Void, {}, *slot);
}

Scalar FunctionLowering::full_value(const Expression& expression) {
  const size_t outer_count = cleanups_.size();
  const Scalar result = value(expression);
  end_full_expression(outer_count);
  return result;
}

void FunctionLowering::branch_on_full(const Expression& condition, ir::BlockId if_true, ir::BlockId if_false) {
  if (!may_make_objects(&condition)) return branch_on(condition, if_true, if_false);
  end_block_with_branch(full_value(condition).low, if_true, if_false);
}

void FunctionLowering::lower_if(const Statement& statement) {
  const ir::BlockId then_block = ir_.create_block();
  const ir::BlockId else_block = ir_.create_block();
  const ir::BlockId exit = statement.otherwise != nullptr ? ir_.create_block() : else_block;
  branch_on_full(*statement.expression, then_block, else_block);
  start_block(then_block);
  lower(*statement.body);
  end_block_with_jump(exit);
  if (statement.otherwise != nullptr) {
    start_block(else_block);
    lower(*statement.otherwise);
    end_block_with_jump(exit);
  }
  start_block(exit);
}

void FunctionLowering::lower_loop(const Statement& loop) {
  const ir::BlockId header = ir_.create_block();
  const ir::BlockId latch = ir_.create_block();
  const ir::BlockId exit = ir_.create_block();
  const bool tests_last = loop.kind == StatementKind::DoLoop;
  static_assert(Statement::kUnrollFully == ir::Block::kUnrollFully);
  ir_.function().blocks[header].unroll = loop.unroll;
  end_block_with_jump(header);
  start_block(header);
  is_live_ = true;  // if not from above, then by way of a label inside
  if (!tests_last && loop.expression != nullptr) {
    const ir::BlockId inside = ir_.create_block();
    branch_on_full(*loop.expression, inside, exit);
    start_block(inside);
  }
  const JumpTarget outer_break = std::exchange(break_target_, {exit, cleanups_.size()});
  const JumpTarget outer_continue = std::exchange(continue_target_, {latch, cleanups_.size()});
  const size_t first_slot = ir_.function().stack_slots.size();
  lower(*loop.body);
  break_target_ = outer_break;
  continue_target_ = outer_continue;
  end_block_with_jump(latch);
  start_block(latch);
  end_slots_from(first_slot);
  if (loop.step != nullptr) full_value(*loop.step);
  tests_last ? branch_on_full(*loop.expression, header, exit) : end_block_with_jump(header);
  start_block(exit);
  end_slots_from(first_slot);
}

void FunctionLowering::lower_switch(const Statement& statement) {
  const sema::Type* type = statement.expression->type;
  const Scalar selector = full_value(*statement.expression);
  const ir::BlockId exit = ir_.create_block();
  ir::BlockId otherwise = exit;
  std::vector<SwitchCase> cases;
  for (const Statement* label : statement.statements) {
    const ir::BlockId block = label_of(*label).target.block;
    if (label->kind == StatementKind::Default) {
      otherwise = block;
      continue;
    }
    const SwitchCase range = {sema::extend_bits(label->low, 64, type->is_signed()),
                              sema::extend_bits(label->high, 64, type->is_signed()), block};
    if (static_cast<sema::Int128>(range.low) <= static_cast<sema::Int128>(range.high)) cases.push_back(range);
  }
  std::sort(cases.begin(), cases.end(), [](const SwitchCase& left, const SwitchCase& right) {
    return static_cast<sema::Int128>(left.low) < static_cast<sema::Int128>(right.low);
  });
  dispatch(selector, type, cases, otherwise);
  start_block(ir_.create_block());
  const JumpTarget outer_break = std::exchange(break_target_, {exit, cleanups_.size()});
  const size_t first_slot = ir_.function().stack_slots.size();
  lower(*statement.body);
  break_target_ = outer_break;
  end_block_with_jump(exit);
  start_block(exit);
  end_slots_from(first_slot);
}

void FunctionLowering::dispatch(Scalar selector, const sema::Type* type, std::span<const SwitchCase> cases,
                                ir::BlockId otherwise) {
  const auto leave_if = [&](Operator op, sema::Uint128 bound, ir::BlockId target) {
    const ir::BlockId next = ir_.create_block();
    end_block_with_branch(ir_.apply(op, type, selector, ir_.number(type, bound)).low, target, next);
    start_block(next);
  };
  if (cases.size() > kLinearSearchCases) {
    const size_t half = cases.size() / 2;
    const ir::BlockId lower_half = ir_.create_block();
    leave_if(Operator::Less, cases[half].low, lower_half);
    dispatch(selector, type, cases.subspan(half), otherwise);
    start_block(lower_half);
    return dispatch(selector, type, cases.first(half), otherwise);
  }
  for (const SwitchCase& range : cases) {
    if (range.low != range.high) leave_if(Operator::Less, range.low, otherwise);
    leave_if(range.low == range.high ? Operator::Equal : Operator::LessEqual, range.high, range.block);
  }
  end_block_with_jump(otherwise);
}

FunctionLowering::Label& FunctionLowering::label_of(const Statement& statement) {
  Label& label = labels_[&statement];
  if (label.target.block == ir::kNoBlock) label.target.block = ir_.create_block();
  return label;
}

// No jump may enter the scope of an object that needs destroying, so the label's are the first of each goto's.
void FunctionLowering::lower_label(const Statement& statement) {
  Label& label = label_of(statement);
  label.is_placed = true;
  label.target.cleanup_count = cleanups_.size();
  end_block_with_jump(label.target.block);
  for (const ForwardJump& jump : label.forward_jumps) {
    if (jump.cleanups.size() < cleanups_.size())
      throw InputError("a jump to this label skips an object's initialisation");
    ir_.append_to(jump.from);
    is_live_ = true;
    run_cleanups(jump.cleanups, cleanups_.size());
    end_block_with_jump(label.target.block);
  }
  start_block(label.target.block);
  is_live_ |= statement.kind == StatementKind::Label;  // a later goto may come back to it
}

void FunctionLowering::lower_goto(const Statement& statement) {
  Label& label = label_of(*statement.target);
  if (label.is_placed) return leave_to(label.target);
  label.forward_jumps.push_back({ir_.block(), cleanups_});
  start_block(ir_.create_block());
}

void FunctionLowering::leave_to(JumpTarget target) {
  if (target.cleanup_count > cleanups_.size()) throw InputError("this jump skips an object's initialisation");
  run_cleanups(cleanups_, target.cleanup_count);
  end_block_with_jump(target.block);
  start_block(ir_.create_block());
}

void FunctionLowering::lower_return(const Expression* result) {
  if (builds_result_in_place()) {
    std::vector<Cleanup> others = cleanups_;
    std::erase_if(others, [&](const Cleanup& cleanup) { return cleanup.address.pointer == result_.pointer; });
    run_cleanups(others, 0);
    return return_scalar({});
  }
  const size_t outer_count = cleanups_.size();
  const sema::Type* type = source_.result_type();
  Scalar returned = type->is_void() || type->is_class() ? Scalar{} : ir_.null_of(type);
  if (result != nullptr && type->is_class()) {
    initialize(result_, *result);
  } else if (result != nullptr) {
    returned = value(*result);
  }
  end_full_expression(outer_count);
  run_cleanups(cleanups_, 0);
  return_scalar(returned);
}

}  // namespace wavecc::lower
