#include "simt/atomics.h"

#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "isa/opcode.h"
#include "opt/passes.h"
#include "simt/flow_plan.h"
#include "simt/local_ranges.h"
#include "simt/wave_atomics.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::AddressSpace;
using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;

// Looking no deeper can only cost a few instructions.
constexpr unsigned kMaxConditionDepth = 4;

bool computes_in_memory(const Instruction& atomic) {
  return atomic.op >= Op::AtomicAdd && atomic.op <= Op::AtomicFloatAdd;
}

bool has_instruction(const isa::Target& target, const Instruction& atomic) {
  if (atomic.op != Op::AtomicFloatAdd) return true;
  const bool is_single = atomic.type == Type::F32;
  isa::Op op = is_single ? isa::Op::flat_atomic_add_f32 : isa::Op::flat_atomic_add_f64;
  if (atomic.space == AddressSpace::Shared) op = is_single ? isa::Op::ds_add_rtn_f32 : isa::Op::ds_add_rtn_f64;
  if (atomic.space == AddressSpace::Global)
    op = is_single ? isa::Op::global_atomic_add_f32 : isa::Op::global_atomic_add_f64;
  // gfx908's cannot give the old value.
  const bool is_partial = atomic.space == AddressSpace::Global && target.instruction_set == isa::InstructionSet::Gfx908;
  return isa::is_available(op, target) && !is_partial;
}

// PCIe carries only fetch-and-add, swap and compare-and-swap (PCI Express Base Specification, "Atomic Operations").
// Some chips do the others in their own cache, which is enough unless the host or another GPU takes part; LLVM calls
// that agent-scope-fine-grained-remote-memory-atomics.
bool may_be_lost_on_bus(const isa::Target& target, const Instruction& atomic) {
  if (atomic.space == AddressSpace::Shared || atomic.op == Op::AtomicAdd || atomic.op == Op::AtomicSubtract)
    return false;
  return !target.features.atomics_in_own_cache || static_cast<ir::Scope>(atomic.immediate) == ir::Scope::System;
}

// A guess at whether a block is for one lane of each warp, as under `if (lane == 0)`. Nothing is worth combining there.
class SingleLaneGuess {
 public:
  explicit SingleLaneGuess(const ir::Function& function) : function_(function), is_single_(function.blocks.size()) {
    const ir::Dominators dominators(function);
    for (ir::BlockId block = 1; block < function.blocks.size(); ++block) {
      const ir::BlockId above = dominators.parent(block);
      const Instruction& last = function[ir::terminator(function, above)];
      const bool is_arm = last.op == Op::Branch && function.blocks[block].predecessors.size() == 1;
      is_single_[block] = is_single_[above] ||
                          (is_arm && picks_lane(last.operands[0], function.blocks[above].successors[0] == block, 0));
    }
  }

  bool operator[](ir::BlockId block) const { return is_single_[block]; }

 private:
  bool picks_lane(Value condition, bool outcome, unsigned depth) const {
    const Instruction& test = function_[condition];
    auto any_operand = [&](auto passes) {
      return depth < kMaxConditionDepth && std::ranges::any_of(test.operands, passes);
    };
    if (test.op == (outcome ? Op::And : Op::Or))
      return any_operand([&](Value part) { return picks_lane(part, outcome, depth + 1); });
    return test.op == (outcome ? Op::Equal : Op::NotEqual) &&
           any_operand([&](Value side) { return numbers_lanes(side, depth + 1); });
  }

  bool numbers_lanes(Value value, unsigned depth) const {
    constexpr uint64_t kLaneBits = ir::kWarpSize - 1;
    const Instruction& number = function_[value];
    if (number.op == Op::LaneId || (number.op == Op::ThreadId && number.immediate == 0)) return true;
    const bool keeps_lane_bits =
        number.op == Op::And ? (ir::constant_bits(function_, number.operands[1]).value_or(0) & kLaneBits) == kLaneBits
                             : number.op == Op::Add || number.op == Op::Or;
    return keeps_lane_bits && depth < kMaxConditionDepth &&
           std::ranges::any_of(number.operands, [&](Value part) { return numbers_lanes(part, depth + 1); });
  }

  const ir::Function& function_;
  std::vector<bool> is_single_;
};

// What is to be done with one atomic.
struct Lowering {
  bool shares_address = false;  // several lanes may be active, and they all have the same
  bool shares_operand = false;
  bool is_used = false;
  std::optional<LocalRange> local = {};  // where the instruction works, if it does not work everywhere
};

class AtomicLowerer {
 public:
  AtomicLowerer(ir::Module& module, ir::Function& function, const isa::Target& target)
      : module_(module), function_(function), target_(target) {}

  void run() {
    plan();
    expand_in_order(function_, computes_in_memory, [&](Writer& out, Value value, const Instruction& atomic) {
      return write(out, atomic, lowerings_.at(value.index));
    });
    opt::remove_dead_code(function_, {module_, function_, target_});
  }

 private:
  void plan() {
    const FlowPlan flow(function_, target_.wave_size);
    const SingleLaneGuess is_single(function_);
    const std::vector<uint32_t> uses = ir::count_uses(function_);
    std::vector<Value> guarded;
    for (ir::BlockId block = 0; block < function_.blocks.size(); ++block) {
      for (const Value value : function_.blocks[block].body) {
        const Instruction& atomic = function_[value];
        if (!computes_in_memory(atomic)) continue;
        lowerings_[value.index] = {.shares_address = !is_single[block] && !flow.is_divergent(atomic.operands[0], block),
                                   .shares_operand = !flow.is_divergent(atomic.operands[1], block),
                                   .is_used = uses[value.index] != 0};
        if (has_instruction(target_, atomic) && may_be_lost_on_bus(target_, atomic)) guarded.push_back(value);
      }
    }
    if (guarded.empty()) return;
    LocalRanges ranges(module_, function_, flow.loops());
    for (const Value atomic : guarded) lowerings_[atomic.index].local = ranges.find_for(atomic);
  }

  bool is_worth_combining(const Instruction& atomic, const Lowering& lowering) const {
    if (!lowering.shares_address || !is_combinable(atomic.op)) return false;
    // Programs read a flag by adding nothing to it, and the LDS takes one lane a clock, which no loop can beat.
    if (ir::is_constant(function_, atomic.operands[1], 0) && atomic.space != AddressSpace::Global) return false;
    return lowering.shares_operand || atomic.space != AddressSpace::Shared;
  }

  Value write(Writer& out, Instruction atomic, const Lowering& lowering) const {
    if (atomic.op == Op::AtomicSubtract && (atomic.space != AddressSpace::Shared || lowering.shares_address)) {
      const std::optional<uint64_t> bits = ir::constant_bits(function_, atomic.operands[1]);
      atomic.operands[1] =
          bits ? out.constant(atomic.type, -*bits & ir::all_ones(atomic.type)) : out.negate(atomic.operands[1]);
      atomic.op = Op::AtomicAdd;
    }
    if (!is_worth_combining(atomic, lowering))
      return write_access(out, atomic, lowering.local,
                          lowering.shares_address ? write_wave_exchanges : write_exchanges);
    const Operands operands = lowering.shares_operand ? Operands::Equal
                              : lowering.is_used      ? Operands::Various
                                                      : Operands::VariousAndResultUnused;
    return write_combined(out, atomic, operands, target_.wave_size, [&](const Instruction& one) {
      return write_access(out, one, lowering.local, write_exchanges);
    });
  }

  // The loop is right for any memory, so one lane that needs it takes the whole wave there, by a scalar branch.
  Value write_access(Writer& out, const Instruction& atomic, const std::optional<LocalRange>& local,
                     Value (*write_loop)(Writer&, const Instruction&)) const {
    if (!has_instruction(target_, atomic)) return write_loop(out, atomic);
    if (!local) return out.insert(atomic);
    const Value needs_loop = out.emit(Op::AnyInWave, Type::I1, {write_is_outside(out, atomic, *local)});
    return out.either(needs_loop, [&] { return write_loop(out, atomic); }, [&] { return out.insert(atomic); });
  }

  ir::Module& module_;
  ir::Function& function_;
  const isa::Target& target_;
  std::unordered_map<uint32_t, Lowering> lowerings_;  // by value
};

}  // namespace

void lower_atomics(ir::Module& module, const isa::Target& target) {
  for (ir::Function& function : module.functions)
    if (contains(function, computes_in_memory)) AtomicLowerer(module, function, target).run();
}

}  // namespace wavecc::simt
