// The interpreter behind sema/constants/constant.h. Failing is common and must be cheap, so it throws nothing: the
// first failure is recorded, and every step after it does nothing and gives zero.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sema/constants/constant.h"
#include "sema/constants/object.h"
#include "sema/expression.h"
#include "sema/statement.h"
#include "support/small_vector.h"

namespace wavecc::sema {

class Evaluator {
 public:
  // `nesting` is that of the evaluation that waits for this one.
  explicit Evaluator(Unit& unit, unsigned nesting = 0) : unit_(unit), nesting_(nesting) {}

  // A scalar prvalue's value or a glvalue's address.
  Scalar evaluate(const Expression& expression);
  // The variable's object, whose state says whether its initializer is constant.
  const Constant& evaluate(Variable& variable);

  bool has_failed() const { return has_failed_; }
  bool has_overflowed() const { return has_overflowed_; }
  const NotConstant& failure() const { return failure_; }
  Scalar fail(std::string reason);

 private:
  struct Place {
    Scalar address;
    const Field* bit_field = nullptr;  // the address is then of its first byte
  };

  struct Local {
    const Variable* variable = nullptr;  // null for a temporary
    Scalar address;
    bool owns_object = true;  // not so for a reference, or an argument that the caller destroys
  };

  using Arguments = SmallVector<Local, 4>;

  struct Frame {
    size_t first_local = 0;
    Scalar self = {};
    Scalar result = {};  // the value returned, or the address of the object to initialise
  };

  enum class Flow : uint8_t { Next, Break, Continue, Return };

  class Step;
  void run_out_of_steps();

  // memory.cpp
  Scalar allocate(const Type* type);
  Scalar allocate_static(const Type* type);
  void release(std::vector<Local>& objects, size_t count);
  Constant& object_of(Variable& variable);
  Place place_of_variable(Variable& variable);
  Scalar string_address(const Expression& literal);
  Constant* accessible(const Scalar& address, uint64_t size, bool is_write);
  bool is_readable(Constant& object);
  Scalar load(const Place& place, const Type* type);
  void store(const Place& place, const Type* type, const Scalar& value);
  void copy(const Scalar& to, const Scalar& from, uint64_t size);
  void zero(const Scalar& address, const Type* type);
  void initialize_variable(Variable& variable, Constant& object);
  void check_pointers_last(const Constant& object);

  // heap.cpp
  static bool is_allocation_function(const Function& function);
  Scalar call_allocation_function(const Expression& call);
  Scalar complete_object_of(const Scalar& pointer, const Type* type);
  void initialize_elements(const Expression& expression);
  void destroy_elements(const Expression& expression);

  // expression.cpp
  Scalar value(const Expression& expression);
  bool is_manifestly_constant() const;
  bool is_constant(const Expression& expression);
  Scalar cast(const Expression& expression);
  Scalar convert(const Scalar& number, const Type* from, const Type* to);
  Scalar cast_class(const Expression& expression, const Scalar& address);
  Scalar cast_member_pointer(const Expression& expression);
  Scalar apply(Operator op, const Type* type, const Scalar& left, const Scalar& right);
  Scalar compare_addresses(Operator op, const Scalar& left, const Scalar& right);
  Scalar modify(const Expression& expression, Place& target);
  const Expression* chosen_operand(const Expression& expression);
  void discard(const Expression& expression);
  Place place(const Expression& expression);
  Place member(const Scalar& object, const Field& field);
  Place assign(const Expression& expression);
  Scalar materialize(const Expression& temporary);
  void initialize(const Place& target, const Expression& initializer);
  void initialize_object(const Scalar& address, const Expression& initializer);
  void initialize_class(const Scalar& address, const Expression& aggregate);
  void initialize_array(const Scalar& address, const Expression& aggregate);

  // call.cpp
  Scalar call(const Expression& expression, const Scalar& result = {});
  Scalar call_builtin(const Expression& expression);
  Function* dispatch(Function& function, Scalar& self);
  Scalar as_result_of(const Function& called, const Function& overrider, const Scalar& result);
  Function* pointed_function(const Scalar& pointer);
  Arguments evaluate_arguments(std::span<const Expression* const> operands);
  Scalar call_assignment(const Expression& expression, const Scalar& result);
  Scalar invoke(Function& function, const Arguments& arguments, Frame frame);
  bool is_callable(Function& function);
  void run_initializers(const Function& constructor);
  void set_virtual_tables(Class& record, const Scalar& address);
  void destroy(const Type* type, const Scalar& address);
  void destroy_members(Class& record, const Scalar& address);
  Flow execute(const Statement& statement);
  Flow execute_block(const Statement& block);
  Flow execute_if(const Statement& statement);
  Flow execute_loop(const Statement& loop);
  Flow execute_switch(const Statement& statement);
  void execute_return(const Expression& result);
  void declare(const Variable& variable);
  Scalar full_value(const Expression& expression);

  Unit& unit_;
  unsigned nesting_;
  unsigned call_depth_ = 0;
  uint64_t steps_ = 0;
  bool has_failed_ = false;
  bool has_overflowed_ = false;
  NotConstant failure_;
  SourceLocation location_;  // of the step in progress

  const Variable* initializing_ = nullptr;
  Frame frame_;
  Scalar aggregate_;                   // the innermost class object that a list is initialising
  const Statement* sought_ = nullptr;  // the label that a switch is jumping to
  std::vector<Local> locals_;
  std::vector<Local> temporaries_;
  std::vector<Constant*> allocated_;  // by new, and not deleted yet
  std::deque<Constant> storage_;
  std::vector<Constant*> free_storage_;
  std::unordered_map<const Expression*, Scalar> strings_;
};

// Counts one step of an evaluation against the limits, and makes it the place that a failure is reported at.
class Evaluator::Step {
 public:
  Step(Evaluator& evaluator, SourceLocation location);
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() {
    --evaluator_.nesting_;
    evaluator_.location_ = outer_location_;
  }

 private:
  Evaluator& evaluator_;
  SourceLocation outer_location_;
};

}  // namespace wavecc::sema
