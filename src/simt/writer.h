// Writes control flow into a structured function so that it stays structured (structure.h), with its order kept.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/builder.h"

namespace wavecc::simt {

// Variables, by their current values. `when` and `repeat` make the phis that they need.
using State = std::vector<ir::Value>;

class Writer : public ir::Builder {
 public:
  struct Arrival {
    ir::BlockId from;
    State state;
  };

  using ir::Builder::Builder;

  // Blocks will lie in the order in which they are started.
  void start(ir::BlockId block);
  // Starts `join`, whose predecessors are those of `arrivals`, in that order.
  State merge(ir::BlockId join, std::span<const Arrival> arrivals);

  // if (condition) body();
  void when(ir::Value condition, State& state, const std::function<void()>& body);
  void when(ir::Value condition, const std::function<void()>& body);
  // condition ? if_true() : if_false()
  ir::Value either(ir::Value condition, const std::function<ir::Value()>& if_true,
                   const std::function<ir::Value()>& if_false);
  // do {} while (body());
  void repeat(State& state, const std::function<ir::Value()>& body);

  ir::Value word(ir::Op op, uint64_t immediate = 0) { return emit(op, ir::Type::I32, {}, immediate); }
  ir::Value ballot(ir::Value condition) { return emit(ir::Op::Ballot, ir::Type::I32, {condition}); }
  ir::Value active_lanes() { return ballot(boolean(true)); }
  ir::Value equal(ir::Value left, uint64_t right) { return compare(ir::Op::Equal, left, right); }
  ir::Value unequal(ir::Value left, uint64_t right) { return compare(ir::Op::NotEqual, left, right); }
  // The thread's number in its block, and how many the block has.
  ir::Value thread_rank();
  ir::Value block_threads();

  // Numbers the blocks by their order. Those that were never started are dropped.
  void finish();

 private:
  std::vector<ir::BlockId> order_;
};

using IsWanted = std::function<bool(const ir::Instruction&)>;
// Writes the code that takes an instruction's place, and gives its result if it has one. To keep the instruction, it
// places `value` and gives it back.
using Expand = std::function<ir::Value(Writer& writer, ir::Value value, const ir::Instruction& instruction)>;

// Gives, for each old block, the new number of its first part. The vector is empty if nothing was wanted.
std::vector<ir::BlockId> expand_in_order(ir::Function& function, const IsWanted& is_wanted, const Expand& expand);
// Puts code at the start of a function.
void prepend(ir::Function& function, const std::function<void(Writer&)>& write);

bool contains(const ir::Function& function, const IsWanted& is_wanted);

}  // namespace wavecc::simt
