#include "simt/calls.h"

#include <algorithm>

#include "elf/launch_protocol.h"

namespace wavecc::simt {

using ir::Op;
using ir::Type;
using ir::Value;

std::vector<uint32_t> possible_callees(const ir::Module& module, const ir::CallGraph& calls, const ir::Function& caller,
                                       const ir::Instruction& call) {
  const ir::Instruction& target = caller[call.operands[0]];
  if (target.op == Op::FunctionAddress) return {static_cast<uint32_t>(target.immediate)};
  std::vector<uint32_t> callees;
  auto type_of = [&](Value argument) { return caller[argument].type; };
  for (const uint32_t index : calls.address_taken()) {
    const ir::Function& callee = module.functions[index];
    if (callee.result == call.type &&
        std::ranges::equal(std::span(call.operands).subspan(1), callee.parameters, {}, type_of))
      callees.push_back(index);
  }
  return callees;
}

Value write_calls_by_target(Writer& writer, const ir::Instruction& call, std::span<const uint32_t> targets,
                            const WriteCall& write) {
  State result;
  if (call.type != Type::Void) result.push_back(writer.undefined(call.type));
  auto write_if = [&](Value condition, const ir::Instruction& chosen) {
    writer.when(condition, result, [&] { std::ranges::fill(result, write(chosen)); });
  };
  Value is_unknown = writer.boolean(true);
  for (const uint32_t target : targets) {
    ir::Instruction direct = call;
    direct.operands[0] = writer.function_address(target);
    const Value is_target = writer.compare(Op::Equal, call.operands[0], direct.operands[0]);
    is_unknown = writer.binary(Op::And, is_unknown, writer.bitwise_not(is_target));
    write_if(is_target, direct);
  }
  write_if(is_unknown, call);
  return result.empty() ? Value{} : result[0];
}

void write_stack_overflow(Writer& writer) {
  constexpr ir::Access kFaulting = {.alignment = 4, .space = ir::AddressSpace::Global, .flags = ir::kVolatile};
  writer.store(writer.constant(Type::Ptr, elf::kStackOverflowAddress), writer.i32(0), kFaulting);
  writer.emit(Op::Trap, Type::Void);
}

}  // namespace wavecc::simt
