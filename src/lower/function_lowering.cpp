// A function's signature, entry and exit, and the shapes of control flow that the other parts share.
#include "lower/function_lowering.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string>

#include "ir/cfg.h"
#include "sema/layout.h"
#include "sema/unit.h"
#include "support/diagnostics.h"
#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::lower {
namespace {

using ir::Op;
using ir::Value;

constexpr uint32_t kKernelArgumentAlignment = 16;
// A kernel may ask its launcher for more, through its metadata.
constexpr uint32_t kMaxArgumentAlignment = 4096;
constexpr uint64_t kMaxKernelArgumentBytes = 32764;  // CUDA's limit
constexpr uint32_t kMaxBlockThreads = 1024;

ir::Type passed_type(const sema::Type* type) {
  return type->is_bool() ? ir::Type::I32 : is_passed_in_memory(type) ? ir::Type::Ptr : value_type(type);
}

ir::Inlining inlining_of(const sema::Function& function) {
  if (function.inlining == sema::Inlining::Always || !function.builtin.name.empty()) return ir::Inlining::Always;
  return function.inlining == sema::Inlining::Never ? ir::Inlining::Never : ir::Inlining::Default;
}

}  // namespace

bool is_passed_in_memory(const sema::Type* type) { return type->is_class() || type->is_array() || is_wide(type); }

// An error that has no position of its own takes that of the innermost expression.
FunctionLowering::Located::~Located() {
  if (std::uncaught_exceptions() == 0) ir_.set_location(outer_);
}

void FunctionLowering::declare() {
  ir::Function& function = ir_.function();
  function.is_kernel = source_.space == sema::ExecutionSpace::Kernel;
  if (function.is_kernel) return;
  function.inlining = instance_.thunk_for != nullptr ? ir::Inlining::Default : inlining_of(source_);
  if (is_passed_in_memory(source_.result_type())) {
    function.parameters.push_back(ir::Type::Ptr);
  } else {
    function.result = passed_type(source_.result_type());
  }
  if (source_.has_this) function.parameters.push_back(ir::Type::Ptr);
  for (const sema::Type* parameter : source_.type->parameters) function.parameters.push_back(passed_type(parameter));
}

void FunctionLowering::define() {
  ir_.set_location(source_.location);
  try {
    declare();
    const SourceFile* file = unit_.diagnostics().sources().file_of(source_.location);
    ir_.function().is_library = file != nullptr && file->origin == FileOrigin::built_in;
    ir_.append_to(ir_.create_block());
    define_body();
    end_scope(0);
    const sema::Type* result = source_.result_type();
    return_scalar(result->is_void() || result->is_class() ? Scalar{} : ir_.null_of(result));
    ir_.unreachable();
    ir::remove_unreachable_blocks(ir_.function());
  } catch (const InputError& error) {
    unit_.diagnostics().error(error.location.is_valid() ? error.location : ir_.location(), "{}", error.what());
  }
}

void FunctionLowering::define_body() {
  if (ir_.function().is_kernel) {
    bind_kernel_parameters();
  } else {
    const Arguments arguments = receive_arguments();
    if (instance_.thunk_for != nullptr) return define_thunk(arguments);
    if (!source_.builtin.name.empty()) return return_scalar(call_builtin(source_, arguments, result_));
    bind_parameters(arguments);
  }
  if (source_.function_kind == sema::FunctionKind::Constructor) run_initializers();
  if (source_.function_kind == sema::FunctionKind::Destructor) {
    set_virtual_tables();
    schedule_member_cleanups();
  }
  if (source_.body != nullptr) lower(*source_.body);
}

FunctionLowering::Arguments FunctionLowering::receive_arguments() {
  uint32_t next = 0;
  if (is_passed_in_memory(source_.result_type())) result_ = ir_.object_at(ir_.parameter(next++), source_.result_type());
  if (source_.has_this) self_ = ir_.object_at(ir_.parameter(next++), source_.owner()->type);
  Arguments arguments;
  for (const sema::Type* type : source_.type->parameters) {
    const Value passed = ir_.parameter(next++);
    if (is_wide(type)) {
      arguments.push_back({ir_.read(ir_.object_at(passed, type), type)});
    } else {
      arguments.push_back({{type->is_bool() ? ir_.compare(Op::NotEqual, passed, 0) : passed}});
    }
  }
  return arguments;
}

void FunctionLowering::bind_parameters(const Arguments& arguments) {
  for (size_t index = 0; index < source_.parameters.size(); ++index) {
    const sema::Variable* parameter = source_.parameters[index];
    const sema::Type* type = parameter->type;
    if (type->is_scalar()) {
      ir_.write(variables_[parameter] = ir_.allocate(type), type->unqualified, arguments[index].value);
    } else {
      variables_[parameter] = ir_.object_at(arguments[index].value.low, type->without_reference());
    }
  }
}

void FunctionLowering::bind_kernel_parameters() {
  ir::Function& kernel = ir_.function();
  const sema::LaunchBounds& bounds = source_.launch_bounds;
  if (bounds.max_threads != 0) {
    kernel.max_block_threads = std::min(bounds.max_threads, kMaxBlockThreads);
    kernel.min_resident_blocks = std::max(bounds.min_blocks, 1U);
  }
  kernel.max_registers = bounds.max_registers;
  const Address segment = {ir_.kernel_arguments(), kKernelArgumentAlignment, ir::AddressSpace::Constant};
  uint64_t end = 0;
  for (const sema::Variable* parameter : source_.parameters) {
    const sema::Type* type = parameter->type;
    const uint32_t alignment = sema::alignment_of(unit_, type);
    const uint64_t offset = align_up(end, alignment);
    end = offset + sema::size_of(unit_, type);
    if (end > kMaxKernelArgumentBytes) {
      throw InputError(formatted("a kernel's parameters may take at most {} bytes", kMaxKernelArgumentBytes),
                       parameter->location);
    }
    kernel.kernel_arguments.push_back({std::string(parameter->name), static_cast<uint32_t>(offset),
                                       static_cast<uint32_t>(end - offset), alignment,
                                       type->is_pointer() || type->is_reference(), type->is_restrict()});
    const Address passed = ir_.offset(segment, offset);
    Address& home = variables_[parameter];
    if (type->is_reference()) {
      home = ir_.object_at(ir_.read(passed, type).low, type->element);
    } else if (parameter->is_grid_constant) {
      if (alignment > kMaxArgumentAlignment) {
        throw InputError(
            formatted("a __grid_constant__ parameter may be aligned to at most {} bytes", kMaxArgumentAlignment),
            parameter->location);
      }
      home = passed;
    } else if (type->is_scalar()) {
      const Scalar loaded = ir_.read(passed, type->unqualified);
      ir_.write(home = ir_.allocate(type), type->unqualified, loaded);
    } else if (sema::is_immutable(unit_, type) && alignment <= kKernelArgumentAlignment) {
      home = passed;
    } else {
      ir_.copy(home = ir_.allocate(type), passed, type);
    }
  }
}

void FunctionLowering::define_thunk(const Arguments& arguments) {
  const Value target = ir_.function_address(symbols_.function({&source_}, ir_.location()));
  Scalar result =
      emit_call({target, source_.type, ir_.pointer_add(self_.pointer, instance_.this_offset)}, arguments, result_);
  const sema::Type* given = source_.result_type();
  const sema::Type* wanted = instance_.thunk_for->result_type();
  if (given->unqualified != wanted->unqualified && given->element->is_class()) {
    sema::Class& derived = *given->element->record;
    unit_.require_complete(derived);
    const std::vector<sema::BaseClass> path = sema::path_to_base(derived, *wanted->element->record);
    result = {cast_pointer(result.low, given, [&](Address object) { return base_of(object, derived, path); })};
  }
  return_scalar(result);
}

// An object of class type is already in place.
void FunctionLowering::return_scalar(Scalar value) {
  const sema::Type* type = source_.result_type();
  if (is_wide(type)) ir_.write(result_, type->unqualified, value);
  if (ir_.function().result == ir::Type::Void) {
    ir_.return_value();
  } else {
    ir_.return_value(type->is_bool() ? ir_.convert(Op::ZeroExtend, ir::Type::I32, value.low) : value.low);
  }
  start_block(ir_.create_block());
}

void FunctionLowering::start_block(ir::BlockId block) {
  ir_.append_to(block);
  is_live_ = !ir_.function().blocks[block].predecessors.empty();
}

// No edge leaves a dead block, so what follows dead code is seen to be dead too.
void FunctionLowering::end_block_with_jump(ir::BlockId target) { is_live_ ? ir_.jump(target) : ir_.unreachable(); }

void FunctionLowering::end_block_with_branch(Value condition, ir::BlockId if_true, ir::BlockId if_false) {
  const ir::Instruction& test = ir_.function()[condition];
  if (test.op == Op::Constant || !is_live_) return end_block_with_jump(test.immediate != 0 ? if_true : if_false);
  ir_.branch(condition, if_true, if_false);
}

void FunctionLowering::join_with(Join& join, Scalar value) {
  if (is_live_) join.values.push_back(value);
  end_block_with_jump(join.block);
}

// If no path arrives, any value of the right type will do, such as `example`.
Scalar FunctionLowering::start_join(const Join& join, Scalar example) {
  start_block(join.block);
  if (join.values.size() < 2) return join.values.empty() ? example : join.values[0];
  const auto merge = [&](Value Scalar::* half) {
    if (!(example.*half)) return Value{};
    const Value phi = ir_.phi(join.block, ir_.type_of(example.*half));
    for (const Scalar& incoming : join.values) ir_.function()[phi].operands.push_back(incoming.*half);
    return phi;
  };
  return {merge(&Scalar::low), merge(&Scalar::high)};
}

Scalar FunctionLowering::choose(Value condition, const std::function<Scalar()>& if_true,
                                const std::function<Scalar()>& if_false) {
  const ir::BlockId true_block = ir_.create_block();
  const ir::BlockId false_block = ir_.create_block();
  Join join = {ir_.create_block()};
  end_block_with_branch(condition, true_block, false_block);
  start_block(true_block);
  const Scalar example = if_true();
  join_with(join, example);
  start_block(false_block);
  join_with(join, if_false());
  return start_join(join, example);
}

// `count` is an I64, and so is the index.
void FunctionLowering::repeat(Value count, const std::function<void(Value)>& body) {
  if (!is_live_ || count == ir_.i64(0)) return;
  if (count == ir_.i64(1)) return body(ir_.i64(0));
  const ir::BlockId header = ir_.create_block();
  const ir::BlockId inside = ir_.create_block();
  const ir::BlockId exit = ir_.create_block();
  ir_.jump(header);
  start_block(header);
  const Value index = ir_.phi(header, ir::Type::I64, {ir_.i64(0)});
  ir_.branch(ir_.compare(Op::UnsignedLess, index, count), inside, exit);
  start_block(inside);
  body(index);
  const Value next = ir_.binary(Op::Add, index, 1, ir::kNoSignedWrap | ir::kNoUnsignedWrap);
  if (is_live_) ir_.function()[index].operands.push_back(next);
  end_block_with_jump(header);
  start_block(exit);
}

}  // namespace wavecc::lower
