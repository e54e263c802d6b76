// Lowers one function's body. Every variable and temporary gets a stack slot, which the optimiser turns into values.
// Objects of class type, and wide scalars, are passed and returned through pointers, the result's coming first.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "lower/emitter.h"
#include "lower/symbols.h"
#include "ptx/inline_assembly.h"
#include "sema/expression.h"
#include "sema/layout_vtable.h"
#include "sema/statement.h"
#include "support/small_vector.h"

namespace wavecc::lower {

bool is_passed_in_memory(const sema::Type* type);

class FunctionLowering {
 public:
  FunctionLowering(Symbols& symbols, const FunctionInstance& instance, ir::Function& function)
      : symbols_(symbols),
        unit_(symbols.unit()),
        instance_(instance),
        source_(*instance.function),
        ir_(unit_, symbols.options(), function) {}

  // Gives the function its signature only.
  void declare();
  // Reports errors to the unit's diagnostics.
  void define();

 private:
  using Expression = sema::Expression;
  using Statement = sema::Statement;

  // An object to destroy when its scope or full-expression is left.
  struct Cleanup {
    Address address;
    const sema::Type* type = nullptr;
    sema::Placement placement = {};  // of a base
    ir::Value flag = {};             // the address of an I32 that says whether it was made, if it might not be
    bool is_temporary = false;
  };

  struct JumpTarget {
    ir::BlockId block = ir::kNoBlock;
    size_t cleanup_count = 0;
  };

  // A goto that comes before its label, so that it is not yet known which objects it destroys.
  struct ForwardJump {
    ir::BlockId from = ir::kNoBlock;
    std::vector<Cleanup> cleanups;
  };

  struct Label {
    JumpTarget target;
    bool is_placed = false;
    std::vector<ForwardJump> forward_jumps;
  };

  // A block where paths meet, and the value that each brings.
  struct Join {
    ir::BlockId block = ir::kNoBlock;
    SmallVector<Scalar, 2> values = {};
  };

  // A scalar's value, or the address of anything else. `alignment` is that of what it points to.
  struct Argument {
    Scalar value;
    uint32_t alignment = 1;
  };
  using Arguments = SmallVector<Argument, 8>;

  struct Callee {
    ir::Value address;
    const sema::Type* type = nullptr;
    ir::Value self = {};
  };

  struct SwitchCase;

  // Makes an expression or statement the source position of the instructions emitted while it lives.
  class Located {
   public:
    Located(FunctionLowering& lowering, SourceLocation location) : ir_(lowering.ir_), outer_(ir_.location()) {
      if (location.is_valid()) ir_.set_location(location);
    }
    Located(const Located&) = delete;
    Located& operator=(const Located&) = delete;
    ~Located();

   private:
    Emitter& ir_;
    SourceLocation outer_;
  };

  // function_lowering.cpp
  void define_body();
  Arguments receive_arguments();
  void bind_parameters(const Arguments& arguments);
  void bind_kernel_parameters();
  void define_thunk(const Arguments& arguments);
  void return_scalar(Scalar value);
  void start_block(ir::BlockId block);
  void end_block_with_jump(ir::BlockId target);
  void end_block_with_branch(ir::Value condition, ir::BlockId if_true, ir::BlockId if_false);
  void join_with(Join& join, Scalar value);
  Scalar start_join(const Join& join, Scalar example);
  Scalar choose(ir::Value condition, const std::function<Scalar()>& if_true, const std::function<Scalar()>& if_false);
  void repeat(ir::Value count, const std::function<void(ir::Value index)>& body);

  // statement.cpp
  void lower(const Statement& statement);
  void lower_dead(const Statement& statement);
  void lower_block(const Statement& block, const std::function<void()>& at_end = {});
  void lower_scope(const Statement& scope);
  void end_slots_from(size_t first_slot);
  void lower_if(const Statement& statement);
  void lower_loop(const Statement& loop);
  void lower_switch(const Statement& statement);
  void dispatch(Scalar selector, const sema::Type* type, std::span<const SwitchCase> cases, ir::BlockId otherwise);
  void lower_label(const Statement& statement);
  void lower_goto(const Statement& statement);
  void lower_return(const Expression* result);
  Label& label_of(const Statement& statement);
  void leave_to(JumpTarget target);
  void branch_on_full(const Expression& condition, ir::BlockId if_true, ir::BlockId if_false);
  Scalar full_value(const Expression& expression);

  // expression.cpp
  Scalar value(const Expression& expression);
  Scalar cast(const Expression& expression);
  Scalar read(const Expression& source);
  Scalar binary(const Expression& expression);
  Scalar right_operand(const Expression& expression);
  Scalar pointer_difference(const Expression& expression);
  Scalar logical(const Expression& expression);
  Scalar member_pointer(const Expression& expression);
  Scalar cast_member_pointer(const Expression& expression);
  ir::Value cast_pointer(ir::Value pointer, const sema::Type* from, const std::function<Address(Address)>& convert);
  void branch_on(const Expression& condition, ir::BlockId if_true, ir::BlockId if_false);
  Scalar forward(const Expression& expression, const std::function<Scalar(const Expression&)>& lower_result);
  void discard(const Expression& expression);
  Address place(const Expression& expression);
  Address forwarded_place(const Expression& expression);
  Address pointee(const Expression& pointer);
  Address advance(Address first, const Expression& expression, Scalar count);
  Address place_of_variable(sema::Variable& variable);
  Address cast_class(Address object, const Expression& expression);
  Address base_of(Address object, sema::Class& derived, std::span<const sema::BaseClass> path);
  Address assign(const Expression& expression, Scalar* result = nullptr);
  Address modify(const Expression& expression, Scalar* old_value = nullptr);
  ir::Value function_address(sema::Function& function);

  // object.cpp
  void declare_variable(sema::Variable& variable);
  bool is_constant_object(sema::Variable& variable);
  bool builds_result_in_place();
  Address materialize(const Expression& initializer, bool is_extended = false);
  Address temporary(const Expression& expression);
  void initialize(Address target, const Expression& initializer, sema::Placement placement = {});
  void initialize_object(Address target, const Expression& initializer, sema::Placement placement);
  void initialize_class(Address target, const Expression& aggregate);
  void initialize_elements(Address first, const Expression& initializer, ir::Value count);
  void initialize_array(Address target, const Expression& aggregate);
  void initialize_through_pointer(const Expression& expression);
  void zero(Address target, const sema::Type* type, sema::Placement placement);
  void run_initializers();
  void set_virtual_tables();
  Cleanup own_base(sema::Class& base, bool is_virtual);
  void schedule_member_cleanups();
  void schedule(Cleanup cleanup);
  void run_cleanups(std::span<const Cleanup> cleanups, size_t kept_count);
  void run_cleanup(const Cleanup& cleanup);
  void end_scope(size_t kept_count);
  void end_full_expression(size_t kept_count);
  void destroy_elements(Address first, sema::Function& destructor, ir::Value count);

  // call.cpp
  Scalar call(const Expression& expression, Address result = {});
  Callee direct_callee(const Expression& expression);
  Callee member_pointer_callee(const Expression& expression);
  Arguments evaluate_arguments(std::span<const Expression* const> operands);
  Scalar emit_call(const Callee& callee, const Arguments& arguments, Address result);
  void call_member(const FunctionInstance& instance, Address object, const Arguments& arguments = {});
  ir::Value read_virtual_slot(ir::Value object, ir::Value byte_offset, ir::Type type);

  // assembly.cpp
  void lower_amdgpu_assembly(const sema::AsmStatement& assembly);
  void lower_assembly(const sema::AsmStatement& assembly);

  // builtin.cpp
  Scalar call_builtin(const sema::Function& function, const Arguments& arguments, Address result);
  ir::Value ask_for_instruction(const Expression& call);
  Scalar access_builtin(const sema::Function& function, ir::Op op, const Arguments& arguments, Address result);
  ir::Value read_builtin(const sema::Variable& variable, uint32_t dimension);
  Address copy_builtin(const sema::Variable& variable);

  Symbols& symbols_;
  sema::Unit& unit_;
  FunctionInstance instance_;
  sema::Function& source_;
  Emitter ir_;

  bool is_live_ = true;  // false where the current block is known to be unreachable
  unsigned conditional_depth_ = 0;
  Address self_;
  Address result_;
  Address aggregate_;  // the innermost class object that a list is initialising
  std::unordered_map<const sema::Variable*, Address> variables_;
  std::unordered_map<const Statement*, Label> labels_;
  std::vector<Cleanup> cleanups_;
  std::set<size_t> marked_slots_;  // those that have a SlotBegin
  JumpTarget break_target_;
  JumpTarget continue_target_;
  ptx::InlineAssembly assembly_;
};

}  // namespace wavecc::lower
