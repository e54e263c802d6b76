#include "simt/prepare_calls.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "machine/machine_ir.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;

using LaunchValue = std::pair<Op, uint64_t>;
constexpr ir::Access kStackWord = {.alignment = 4, .space = ir::AddressSpace::Private};

bool is_launch_value(Op op) {
  return op == Op::ThreadId || op == Op::BlockId || op == Op::BlockSize || op == Op::GridSize;
}

std::vector<LaunchValue> launch_values_of_callees(const ir::Module& module) {
  std::vector<LaunchValue> found;
  for (const ir::Function& function : module.functions) {
    if (function.is_kernel) continue;
    for (const ir::Block& block : function.blocks) {
      for (const Value value : block.body) {
        const LaunchValue key{function[value].op, function[value].immediate};
        if (is_launch_value(key.first) && std::ranges::find(found, key) == found.end()) found.push_back(key);
      }
    }
  }
  return found;
}

// Calls `rewrite(builder, call)` with the builder placed just before each call.
template <typename Rewrite>
void rewrite_calls(ir::Function& function, Rewrite rewrite) {
  ir::Builder builder(function);
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    const std::vector<Value> body = std::exchange(function.blocks[block].body, {});
    builder.append_to(block);
    for (const Value value : body) {
      builder.set_location(function[value].location);
      if (function[value].op == Op::Call) rewrite(builder, value);
      builder.place(value);
    }
  }
}

void pass_launch_values(ir::Function& function, const std::vector<LaunchValue>& launch_values) {
  rewrite_calls(function, [&](ir::Builder& builder, Value call) {
    for (const auto& [op, dimension] : launch_values) {
      const Value argument = builder.emit(op, Type::I32, {}, dimension);
      function[call].operands.push_back(argument);
    }
  });
  if (function.is_kernel) return;
  const size_t first = function.parameters.size();
  function.parameters.insert(function.parameters.end(), launch_values.size(), Type::I32);
  ir::Replacements replacements;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.body) {
      if (!is_launch_value(function[value].op)) continue;
      const auto found = std::ranges::find(launch_values, LaunchValue{function[value].op, function[value].immediate});
      replacements.replace(value, function.leaf(Op::Parameter, Type::I32, first + (found - launch_values.begin())));
    }
  }
  replacements.apply(function);
}

// How many of these go in registers. If not all do, one register is left for the address of the rest.
size_t count_register_arguments(const std::vector<Type>& types) {
  unsigned words = 0;
  size_t beside_address = 0;
  for (const Type type : types) {
    words += ir::word_count(type);
    if (words < machine::kArgumentRegisters) ++beside_address;
  }
  return words <= machine::kArgumentRegisters ? types.size() : beside_address;
}

void store_excess_arguments(ir::Builder& builder, Value call) {
  ir::Function& function = builder.function();
  const std::vector<Value> arguments(function[call].operands.begin() + 1, function[call].operands.end());
  std::vector<Type> types;
  types.reserve(arguments.size());
  for (const Value argument : arguments) types.push_back(function[argument].type);
  const size_t in_registers = count_register_arguments(types);
  if (in_registers == types.size()) return;

  uint32_t bytes = 0;
  for (size_t index = in_registers; index < types.size(); ++index) bytes += 4 * ir::word_count(types[index]);
  const Value area = builder.convert(Op::SegmentOffset, Type::I32, builder.create_stack_slot(bytes, 4));
  uint64_t offset = 0;
  for (size_t index = in_registers; index < types.size(); ++index) {
    builder.store(builder.binary(Op::Add, area, offset), arguments[index], kStackWord);
    offset += uint64_t{4} * ir::word_count(types[index]);
  }
  function[call].operands.resize(1 + in_registers);
  function[call].operands.push_back(area);
}

void load_excess_parameters(ir::Function& function) {
  const size_t count = function.parameters.size();
  const size_t in_registers = count_register_arguments(function.parameters);
  if (in_registers == count) return;
  function.parameters.push_back(Type::I32);
  ir::Builder builder(function);
  builder.insert_at(0, 0);
  ir::Replacements replacements;
  uint64_t offset = 0;
  for (size_t index = in_registers; index < count; ++index) {
    const Value parameter = builder.parameter(index);
    const Type type = std::exchange(function.parameters[index], Type::Void);
    const Value address = builder.binary(Op::Add, builder.parameter(count), offset);
    replacements.replace(parameter, builder.load(type, address, kStackWord));
    offset += uint64_t{4} * ir::word_count(type);
  }
  replacements.apply(function);
}

// do { chosen = first_lane(target); mine = target == chosen; if (mine) result = chosen(...); } while (!mine);
// The call is kept inside the loop, where `chosen` is the same in all lanes.
Value serialise_call(Writer& writer, Value /*value*/, const ir::Instruction& call) {
  State result;
  State none;
  writer.repeat(none, [&] {
    const Value chosen = writer.unary(Op::FirstLane, call.operands[0]);
    const Value is_mine = writer.compare(Op::Equal, call.operands[0], chosen);
    if (call.type != Type::Void) result.push_back(writer.undefined(call.type));
    writer.when(is_mine, result, [&] {
      ir::Instruction uniform_call = call;
      uniform_call.operands[0] = chosen;
      std::ranges::fill(result, writer.insert(uniform_call));
    });
    return writer.bitwise_not(is_mine);
  });
  return result.empty() ? Value{} : result[0];
}

void serialise_indirect_calls(ir::Function& function) {
  auto is_indirect = [&](const ir::Instruction& call) {
    return call.op == Op::Call && function[call.operands[0]].op != Op::FunctionAddress;
  };
  expand_in_order(function, is_indirect, serialise_call);
}

}  // namespace

void prepare_calls(ir::Module& module) {
  const std::vector<LaunchValue> launch_values = launch_values_of_callees(module);
  for (ir::Function& function : module.functions) {
    if (!function.is_defined()) continue;
    if (!launch_values.empty()) pass_launch_values(function, launch_values);
    load_excess_parameters(function);
    if (std::ranges::find(function.instructions, Op::Call, &ir::Instruction::op) == function.instructions.end())
      continue;
    rewrite_calls(function, store_excess_arguments);
    serialise_indirect_calls(function);
  }
}

}  // namespace wavecc::simt
