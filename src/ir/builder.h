// Writes instructions, blocks and edges into a function. It builds exactly what it is asked for and folds nothing.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "ir/ir.h"

namespace wavecc::ir {

// What a load, store or atomic knows about its memory.
struct Access {
  uint32_t alignment = 1;  // in bytes, a power of two
  Width width = Width::Whole;
  AddressSpace space = AddressSpace::Generic;
  uint8_t flags = 0;  // kVolatile, kAcquire, kRelease
};

class Builder {
 public:
  explicit Builder(Function& function) : function_(function) {}

  Function& function() const { return function_; }
  BlockId block() const { return block_; }
  Type type_of(Value value) const { return function_[value].type; }

  // Where the next instructions go.
  void append_to(BlockId block) { insert_at(block, kAtEnd); }
  void insert_at(BlockId block, size_t index) { block_ = block, index_ = index; }
  void insert_before_terminator(BlockId block) { insert_at(block, function_.blocks[block].body.size() - 1); }

  // The source position that the next instructions get.
  SourceLocation location() const { return location_; }
  void set_location(SourceLocation location) { location_ = location; }

  BlockId create_block();

  Value constant(Type type, uint64_t bits) { return function_.leaf(Op::Constant, type, bits); }
  Value boolean(bool value) { return constant(Type::I1, value ? 1 : 0); }
  Value i32(uint32_t value) { return constant(Type::I32, value); }
  Value i64(uint64_t value) { return constant(Type::I64, value); }
  Value f32(float value);
  Value f64(double value);
  Value null_pointer() { return constant(Type::Ptr, 0); }
  Value undefined(Type type) { return function_.leaf(Op::Undefined, type); }
  Value parameter(uint32_t index) { return function_.leaf(Op::Parameter, function_.parameters[index], index); }
  Value kernel_arguments() { return function_.leaf(Op::KernelArguments, Type::Ptr); }
  Value global_address(uint32_t index) { return function_.leaf(Op::GlobalAddress, Type::Ptr, index); }
  Value function_address(uint32_t index) { return function_.leaf(Op::FunctionAddress, Type::Ptr, index); }
  // Gives the new slot's address.
  Value create_stack_slot(uint32_t size, uint32_t alignment);

  // Any instruction. It gets the current location unless it has one.
  Value insert(Instruction instruction);
  // Puts an existing instruction, which must be in no block's body, at the insertion point.
  void place(Value value);
  Value emit(Op op, Type type, std::initializer_list<Value> operands = {}, uint64_t immediate = 0, uint8_t flags = 0);

  // These two give their first operand's type.
  Value unary(Op op, Value operand, uint8_t flags = 0) { return emit(op, type_of(operand), {operand}, 0, flags); }
  Value binary(Op op, Value left, Value right, uint8_t flags = 0) {
    return emit(op, type_of(left), {left, right}, 0, flags);
  }
  // The constant has the left operand's type, or I32 as a shift's amount.
  Value binary(Op op, Value left, uint64_t right, uint8_t flags = 0);
  Value compare(Op op, Value left, Value right) { return emit(op, Type::I1, {left, right}); }
  Value compare(Op op, Value left, uint64_t right) { return compare(op, left, constant(type_of(left), right)); }
  Value convert(Op op, Type to, Value operand) { return emit(op, to, {operand}); }
  Value select(Value condition, Value if_true, Value if_false) {
    return emit(Op::Select, type_of(if_true), {condition, if_true, if_false});
  }
  Value bitwise_not(Value operand) { return binary(Op::Xor, operand, UINT64_MAX); }
  Value negate(Value operand) { return binary(Op::Subtract, constant(type_of(operand), 0), operand); }
  Value pointer_add(Value pointer, Value bytes) { return binary(Op::PointerAdd, pointer, bytes); }
  // Gives the pointer itself for no bytes.
  Value pointer_add(Value pointer, int64_t bytes) { return bytes == 0 ? pointer : pointer_add(pointer, i64(bytes)); }

  Value load(Type type, Value address, Access access) { return memory(Op::Load, type, {address}, access); }
  void store(Value address, Value value, Access access) { memory(Op::Store, Type::Void, {address, value}, access); }
  void fill_memory(Value to, Value byte, Value bytes, uint32_t alignment);
  // Any instruction that accesses memory. An atomic's `immediate` is its Scope.
  Value memory(Op op, Type type, std::initializer_list<Value> operands, Access access, uint64_t immediate = 0);
  Value call(Type result, Value callee, std::span<const Value> arguments);

  // Goes after the block's other phis. Its operands follow the order of the block's predecessors.
  Value phi(BlockId block, Type type, std::initializer_list<Value> operands = {});

  // Terminators add their edges. A branch with equal targets becomes a jump.
  void jump(BlockId target);
  void branch(Value condition, BlockId if_true, BlockId if_false);
  void return_value(Value value = {});
  void unreachable() { emit(Op::Unreachable, Type::Void); }

 private:
  static constexpr size_t kAtEnd = SIZE_MAX;

  Function& function_;
  BlockId block_ = kNoBlock;
  size_t index_ = kAtEnd;
  SourceLocation location_;
};

// The access that `instruction` makes, for making another like it.
inline Access access_of(const Instruction& instruction) {
  return {1U << instruction.alignment_log2, instruction.width, instruction.space, instruction.flags};
}

}  // namespace wavecc::ir
