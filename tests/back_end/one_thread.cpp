#include "tests/back_end/one_thread.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "ir/cfg.h"

namespace wavecc::testing {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

uint64_t compute(Op op, unsigned bits, uint64_t a, uint64_t b) {
  auto as_signed = [&](uint64_t value) { return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits); };
  switch (op) {
    case Op::Add:
    case Op::PointerAdd:
      return a + b;
    case Op::Subtract:
      return a - b;
    case Op::Multiply:
      return a * b;
    case Op::UnsignedMultiplyHigh:
      return a * b >> 32;
    case Op::And:
      return a & b;
    case Op::Or:
      return a | b;
    case Op::Xor:
      return a ^ b;
    case Op::ShiftLeft:
      return a << b % bits;
    case Op::ShiftRightLogical:
      return a >> b % bits;
    case Op::ShiftRightArithmetic:
      return as_signed(a) >> b % bits;
    case Op::SignedMinimum:
      return std::min(as_signed(a), as_signed(b));
    case Op::UnsignedMaximum:
      return std::max(a, b);
    case Op::Equal:
      return a == b;
    case Op::NotEqual:
      return a != b;
    case Op::SignedLess:
      return as_signed(a) < as_signed(b);
    case Op::UnsignedLessEqual:
      return a <= b;
    case Op::SignExtend:
      return as_signed(a);
    case Op::SignedToFloat:
      return std::bit_cast<uint32_t>(static_cast<float>(as_signed(a)));
    case Op::Bitcast:
    case Op::ZeroExtend:
    case Op::SegmentOffset:
      return a;
    default:
      throw std::logic_error("an operation that the reference does not know");
  }
}

float compute_float(Op op, float a, float b, float c) {
  if (op == Op::FloatNegate) return -a;
  if (op == Op::FusedMultiplyAdd) return std::fma(a, b, c);
  return op == Op::FloatAdd ? a + b : op == Op::FloatSubtract ? a - b : a * b;
}

struct Thread {
  const ir::Module& module;
  const void* arguments;
  uint32_t id;
  uint32_t block_size;
};

class Activation {
 public:
  Activation(const Thread& thread, const ir::Function& function, const std::vector<uint64_t>& parameters)
      : thread_(thread), function_(function), values_(function.value_count()), frame_(function.stack_slots[0].size) {
    for (const auto& [immediate, leaf] : function.leaves) {
      const Op op = function[leaf].op;
      values_[leaf.index] = op == Op::Parameter ? parameters[immediate] : immediate;
      if (op == Op::KernelArguments) values_[leaf.index] = reinterpret_cast<uintptr_t>(thread.arguments);
    }
  }

  uint64_t run() {
    for (ir::BlockId block = 0;;) {
      const std::vector<Value>& body = function_.blocks[block].body;
      for (size_t index = ir::phis(function_, block).size(); index + 1 < body.size(); ++index) step(body[index]);
      const ir::Instruction& last = function_[body.back()];
      if (last.op == Op::Return) return operand(last, 0);
      const ir::BlockId next =
          function_.blocks[block].successors[last.op == Op::Branch && operand(last, 0) == 0 ? 1 : 0];
      std::vector<uint64_t> incoming;
      for (const Value phi : ir::phis(function_, next))
        incoming.push_back(values_[ir::incoming_value(function_, phi, block).index]);
      for (size_t index = 0; index < incoming.size(); ++index)
        values_[function_.blocks[next].body[index].index] = incoming[index];
      block = next;
    }
  }

 private:
  uint64_t operand(const ir::Instruction& instruction, size_t index) const {
    return index < instruction.operands.size() ? values_[instruction.operands[index].index] : 0;
  }

  void* memory(const ir::Instruction& access) {
    const uint64_t address = operand(access, 0);
    return access.space == ir::AddressSpace::Private ? &frame_.at(address) : reinterpret_cast<void*>(address);
  }

  uint64_t evaluate(const ir::Instruction& instruction) {
    if (instruction.op >= Op::FloatAdd && instruction.op <= Op::FloatNegate) {
      auto number = [&](size_t index) {
        return std::bit_cast<float>(static_cast<uint32_t>(operand(instruction, index)));
      };
      return std::bit_cast<uint32_t>(compute_float(instruction.op, number(0), number(1), number(2)));
    }
    uint64_t word = operand(instruction, 1);
    switch (instruction.op) {
      case Op::ThreadId:
        return thread_.id;
      case Op::BlockSize:
        return thread_.block_size;
      case Op::Select:
        return operand(instruction, operand(instruction, 0) != 0 ? 1 : 2);
      case Op::Extract:
        return operand(instruction, 0) >> 32 * instruction.immediate;
      case Op::Load:
        std::memcpy(&word, memory(instruction), size_t{4} * ir::word_count(instruction.type));
        return word;
      case Op::Store:
        std::memcpy(memory(instruction), &word, 4);
        return 0;
      case Op::Call: {
        std::vector<uint64_t> arguments;
        for (size_t index = 1; index < instruction.operands.size(); ++index)
          arguments.push_back(operand(instruction, index));
        return Activation(thread_, thread_.module.functions[operand(instruction, 0)], arguments).run();
      }
      default:
        return compute(instruction.op, 32 * ir::word_count(function_[instruction.operands[0]].type),
                       operand(instruction, 0), word);
    }
  }

  void step(Value value) {
    const Type type = function_[value].type;
    values_[value.index] = evaluate(function_[value]) & (type == Type::I1            ? 1
                                                         : ir::word_count(type) == 1 ? UINT32_MAX
                                                                                     : UINT64_MAX);
  }

  const Thread& thread_;
  const ir::Function& function_;
  std::vector<uint64_t> values_;
  std::vector<uint8_t> frame_;
};

}  // namespace

void run_one_thread(const ir::Module& module, const void* arguments, uint32_t thread, uint32_t block_size) {
  Activation({module, arguments, thread, block_size}, module.functions.back(), {}).run();
}

}  // namespace wavecc::testing
