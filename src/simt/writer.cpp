#include "simt/writer.h"

#include <algorithm>
#include <utility>

#include "ir/cfg.h"
#include "support/error.h"

namespace wavecc::simt {

using ir::BlockId;
using ir::Op;
using ir::Value;

void Writer::start(BlockId block) {
  order_.push_back(block);
  append_to(block);
}

State Writer::merge(BlockId join, std::span<const Arrival> arrivals) {
  WAVECC_ASSERT(std::ranges::equal(function().blocks[join].predecessors, arrivals, {}, {}, &Arrival::from));
  start(join);
  State merged = arrivals.front().state;
  for (size_t index = 0; index < merged.size(); ++index) {
    if (std::ranges::all_of(arrivals, [&](const Arrival& arrival) { return arrival.state[index] == merged[index]; }))
      continue;
    ir::Instruction choice{.op = Op::Phi, .type = type_of(merged[index])};
    for (const Arrival& arrival : arrivals) choice.operands.push_back(arrival.state[index]);
    merged[index] = insert(std::move(choice));
  }
  return merged;
}

void Writer::when(Value condition, State& state, const std::function<void()>& body) {
  const BlockId inside = create_block();
  const BlockId join = create_block();
  std::vector<Arrival> arrivals{{block(), state}};
  branch(condition, inside, join);
  start(inside);
  body();
  arrivals.push_back({block(), state});
  jump(join);
  state = merge(join, arrivals);
}

void Writer::when(Value condition, const std::function<void()>& body) {
  State none;
  when(condition, none, body);
}

Value Writer::either(Value condition, const std::function<Value()>& if_true, const std::function<Value()>& if_false) {
  const BlockId true_arm = create_block();
  const BlockId false_arm = create_block();
  const BlockId join = create_block();
  branch(condition, true_arm, false_arm);
  auto write_arm = [&](BlockId arm, const std::function<Value()>& write) {
    start(arm);
    const Value result = write();
    const Arrival arrival{block(), {result}};
    jump(join);
    return arrival;
  };
  const Arrival arrivals[] = {write_arm(true_arm, if_true), write_arm(false_arm, if_false)};
  return merge(join, arrivals)[0];
}

void Writer::repeat(State& state, const std::function<Value()>& body) {
  const BlockId header = create_block();
  const BlockId latch = create_block();
  const BlockId after = create_block();
  jump(header);
  start(header);
  for (Value& variable : state) variable = emit(Op::Phi, type_of(variable), {variable});
  const State phis = state;
  const Value goes_again = body();
  branch(goes_again, latch, after);
  start(latch);
  jump(header);
  for (size_t index = 0; index < phis.size(); ++index) function()[phis[index]].operands.push_back(state[index]);
  start(after);
}

Value Writer::thread_rank() {
  Value rank = word(Op::ThreadId, 2);
  for (const uint64_t axis : {1, 0}) {
    const Value scaled = binary(Op::Multiply, rank, word(Op::BlockSize, axis));
    rank = binary(Op::Add, scaled, word(Op::ThreadId, axis));
  }
  return rank;
}

Value Writer::block_threads() {
  Value threads = word(Op::BlockSize, 0);
  for (const uint64_t axis : {1, 2}) threads = binary(Op::Multiply, threads, word(Op::BlockSize, axis));
  return threads;
}

void Writer::finish() { ir::reorder_blocks(function(), order_); }

bool contains(const ir::Function& function, const IsWanted& is_wanted) {
  return std::ranges::any_of(function.blocks, [&](const ir::Block& block) {
    return std::ranges::any_of(block.body, [&](Value value) { return is_wanted(function[value]); });
  });
}

namespace {

// Writes each block again through `write(writer, block, its old body)`, which may add blocks after it.
template <typename Write>
std::vector<BlockId> rewrite_blocks(ir::Function& function, Write write) {
  Writer writer(function);
  const auto block_count = static_cast<BlockId>(function.blocks.size());
  std::vector<BlockId> new_numbers;
  for (BlockId block = 0; block < block_count; ++block) {
    new_numbers.push_back(block + function.blocks.size() - block_count);
    const std::vector<Value> body = std::exchange(function.blocks[block].body, {});
    const SmallVector<BlockId, 2> successors = std::exchange(function.blocks[block].successors, {});
    writer.start(block);
    write(writer, block, body);
    function.blocks[writer.block()].successors = successors;
    for (const BlockId successor : successors)
      function.blocks[successor].predecessors[ir::predecessor_index(function, successor, block)] = writer.block();
  }
  writer.finish();
  return new_numbers;
}

}  // namespace

std::vector<BlockId> expand_in_order(ir::Function& function, const IsWanted& is_wanted, const Expand& expand) {
  if (!contains(function, is_wanted)) return {};
  ir::Replacements replacements;
  std::vector<BlockId> new_numbers =
      rewrite_blocks(function, [&](Writer& writer, BlockId, const std::vector<Value>& body) {
        for (const Value value : body) {
          if (!is_wanted(function[value])) {
            writer.place(value);
            continue;
          }
          // A copy, because making instructions moves the originals.
          const ir::Instruction instruction = function.instructions[value.index];
          writer.set_location(instruction.location);
          const Value result = expand(writer, value, instruction);
          if (result && result != value) replacements.replace(value, result);
        }
      });
  replacements.apply(function);
  return new_numbers;
}

void prepend(ir::Function& function, const std::function<void(Writer&)>& write) {
  rewrite_blocks(function, [&](Writer& writer, BlockId block, const std::vector<Value>& body) {
    writer.set_location(function.location);
    if (block == 0) write(writer);
    for (const Value value : body) writer.place(value);
  });
}

}  // namespace wavecc::simt
