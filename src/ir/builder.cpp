#include "ir/builder.h"

#include <bit>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "support/error.h"

namespace wavecc::ir {

BlockId Builder::create_block() {
  // Growing from nothing would be the commonest allocation of a whole compilation.
  constexpr size_t kUsualSize = 16;
  const BlockId block = add_block(function_);
  function_.blocks[block].body.reserve(kUsualSize);
  return block;
}

Value Builder::f32(float value) { return constant(Type::F32, std::bit_cast<uint32_t>(value)); }
Value Builder::f64(double value) { return constant(Type::F64, std::bit_cast<uint64_t>(value)); }

Value Builder::create_stack_slot(uint32_t size, uint32_t alignment) {
  function_.stack_slots.push_back({size, alignment});
  return function_.leaf(Op::StackAddress, Type::Ptr, function_.stack_slots.size() - 1);
}

Value Builder::insert(Instruction instruction) {
  if (!instruction.location.is_valid()) instruction.location = location_;
  const Value value = function_.create(std::move(instruction));
  place(value);
  return value;
}

void Builder::place(Value value) {
  WAVECC_ASSERT(block_ != kNoBlock);
  function_[value].block = block_;
  std::vector<Value>& body = function_.blocks[block_].body;
  if (index_ == kAtEnd) {
    body.push_back(value);
  } else {
    body.insert(body.begin() + index_++, value);
  }
}

Value Builder::emit(Op op, Type type, std::initializer_list<Value> operands, uint64_t immediate, uint8_t flags) {
  return insert({.op = op, .type = type, .flags = flags, .immediate = immediate, .operands = operands});
}

Value Builder::binary(Op op, Value left, uint64_t right, uint8_t flags) {
  return binary(op, left, constant(is_shift(op) ? Type::I32 : type_of(left), right), flags);
}

Value Builder::memory(Op op, Type type, std::initializer_list<Value> operands, Access access, uint64_t immediate) {
  WAVECC_ASSERT(std::has_single_bit(access.alignment));
  return insert({.op = op,
                 .type = type,
                 .flags = access.flags,
                 .space = access.space,
                 .width = access.width,
                 .alignment_log2 = static_cast<uint8_t>(std::countr_zero(access.alignment)),
                 .immediate = immediate,
                 .operands = operands});
}

void Builder::fill_memory(Value to, Value byte, Value bytes, uint32_t alignment) {
  memory(Op::FillMemory, Type::Void, {to, byte, bytes}, {.alignment = alignment});
}

Value Builder::call(Type result, Value callee, std::span<const Value> arguments) {
  Instruction instruction{.op = Op::Call, .type = result, .operands = {callee}};
  instruction.operands.append(arguments);
  return insert(std::move(instruction));
}

Value Builder::phi(BlockId block, Type type, std::initializer_list<Value> operands) {
  const size_t index = phis(function_, block).size();
  const Value value =
      function_.create({.op = Op::Phi, .type = type, .block = block, .location = location_, .operands = operands});
  std::vector<Value>& body = function_.blocks[block].body;
  body.insert(body.begin() + index, value);
  if (block == block_ && index_ != kAtEnd && index_ >= index) ++index_;
  return value;
}

void Builder::jump(BlockId target) {
  emit(Op::Jump, Type::Void);
  add_edge(function_, block_, target);
}

void Builder::branch(Value condition, BlockId if_true, BlockId if_false) {
  if (if_true == if_false) return jump(if_true);
  emit(Op::Branch, Type::Void, {condition});
  add_edge(function_, block_, if_true);
  add_edge(function_, block_, if_false);
}

void Builder::return_value(Value value) {
  if (value) {
    emit(Op::Return, Type::Void, {value});
  } else {
    emit(Op::Return, Type::Void);
  }
}

}  // namespace wavecc::ir
