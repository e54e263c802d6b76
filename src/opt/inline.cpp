// Inlines nearly everything: a real call passes its arguments in vector registers, hides address spaces and keeps
// locals in scratch memory. What stays is recursion, __noinline__, and big functions that are called from many places.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ir/assembly.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "opt/cost.h"
#include "opt/expansion.h"
#include "opt/module_passes.h"

namespace wavecc::opt {
namespace {

constexpr size_t kSmallCost = 100;
constexpr size_t kGrowthBudget = 12'000;           // for all the copies of one callee in one caller
constexpr size_t kGrowthBudgetForLocals = 24'000;  // where a call would also keep a local in scratch memory
constexpr size_t kMaxCallerValues = 200'000;
// Each round can turn indirect calls into direct ones.
constexpr unsigned kMaxRounds = 8;
// Working upwards copies a chain of calls once for each level above it. So a callee that holds this many levels is left
// until its caller holds as many, or is not itself inlined. As in a binary counter, each is then copied log n times.
constexpr size_t kTallLevels = 24;
constexpr unsigned kMaxTallRounds = 32;

// Writes one copy of a callee at the builder's place, and leaves the builder after it.
class CallInliner {
 public:
  CallInliner(Builder& builder, const Function& callee, const Instruction& call, const SourceManager* line_info)
      : builder_(builder),
        caller_(builder.function()),
        callee_(callee),
        call_(call),
        line_info_(line_info),
        values_(callee.value_count()) {}

  Value run() {
    begin_slots();
    // The callee's entry has no predecessors, so it continues the current block.
    blocks_.push_back(builder_.block());
    for (size_t i = 1; i < callee_.blocks.size(); ++i) blocks_.push_back(builder_.create_block());
    const size_t first_copy = caller_.value_count();
    std::vector<BlockId> returns;
    for (BlockId block = 0; block < callee_.blocks.size(); ++block) {
      copy_block(block);
      if (callee_[terminator(callee_, block)].op == Op::Return) returns.push_back(block);
    }
    for (size_t index = first_copy, end = caller_.value_count(); index < end; ++index) {
      for (size_t i = 0; i < caller_.instructions[index].operands.size(); ++i) {
        const Value operand = copy_of(caller_.instructions[index].operands[i]);
        caller_.instructions[index].operands[i] = operand;
      }
    }
    const Value result = join(returns);
    for (uint32_t slot = 0; slot < callee_.stack_slots.size(); ++slot)
      if (is_marked_[slot]) builder_.emit(Op::SlotEnd, Type::Void, {}, first_slot_ + slot);
    return result;
  }

 private:
  // The slots that the callee does not mark itself live throughout the call. None lives beyond it.
  void begin_slots() {
    first_slot_ = caller_.stack_slots.size();
    if (callee_.stack_slots.empty()) return;
    caller_.stack_slots.insert(caller_.stack_slots.end(), callee_.stack_slots.begin(), callee_.stack_slots.end());
    is_marked_.resize(callee_.stack_slots.size());
    for (const Block& block : callee_.blocks)
      for (const Value value : block.body)
        if (callee_[value].op == Op::SlotBegin) is_marked_[callee_[value].immediate] = true;
    for (uint32_t slot = 0; slot < callee_.stack_slots.size(); ++slot) {
      if (is_marked_[slot] || callee_.stack_slots[slot].size < StackSlot::kMinMarkedBytes) continue;
      builder_.emit(Op::SlotBegin, Type::Void, {}, first_slot_ + slot);
      is_marked_[slot] = true;
    }
  }

  void copy_block(BlockId id) {
    const Block& block = callee_.blocks[id];
    builder_.append_to(blocks_[id]);
    for (const Value value : block.body) {
      if (callee_[value].op == Op::Return) continue;
      values_[value.index] = builder_.insert(callee_[value]);
      Instruction& copy = caller_[values_[value.index]];
      if (marks_slot(copy.op)) copy.immediate += first_slot_;
      // A report that threads wait somewhere, or that the target lacks a builtin, must name the user's line.
      if (callee_.is_library && (is_sync(copy.op) || is_assembly(copy.op) || copy.op == Op::Branch)) {
        copy.location = call_.location;
      } else if (line_info_ != nullptr) {
        copy.location = location_of_copy(callee_[value].location);
      }
    }
    Block& copy = caller_.blocks[blocks_[id]];
    for (const BlockId predecessor : block.predecessors) copy.predecessors.push_back(blocks_[predecessor]);
    for (const BlockId successor : block.successors) copy.successors.push_back(blocks_[successor]);
    if (id != 0) copy.unroll = block.unroll;
  }

  // Our own headers are no part of the user's source, so their code belongs to the line that calls it.
  SourceLocation location_of_copy(SourceLocation original) {
    const auto [known, is_new] = locations_.try_emplace(original.offset, call_.location);
    const SourceFile* file = is_new ? line_info_->file_of(original) : nullptr;
    if (file != nullptr && file->origin != FileOrigin::built_in)
      known->second = line_info_->add_inlined_copy(original, call_.location, callee_.name);
    return known->second;
  }

  Value copy_of(Value value) {
    Value& copy = values_[value.index];
    if (copy) return copy;
    const Instruction& leaf = callee_[value];
    if (leaf.op == Op::Parameter) return copy = call_.operands[leaf.immediate + 1];
    return copy = caller_.leaf(leaf.op, leaf.type, leaf.immediate + (leaf.op == Op::StackAddress ? first_slot_ : 0));
  }

  Value result_of(BlockId block) {
    return call_.type == Type::Void ? Value{} : copy_of(callee_[terminator(callee_, block)].operands[0]);
  }

  Value join(const std::vector<BlockId>& returns) {
    if (returns.size() == 1) {
      builder_.append_to(blocks_[returns[0]]);
      return result_of(returns[0]);
    }
    const BlockId after = builder_.create_block();
    const Value phi = call_.type == Type::Void ? Value{} : builder_.phi(after, call_.type);
    for (const BlockId block : returns) {
      builder_.append_to(blocks_[block]);
      builder_.jump(after);
      if (const Value result = result_of(block)) caller_[phi].operands.push_back(result);
    }
    builder_.append_to(after);
    return phi;
  }

  Builder& builder_;
  Function& caller_;
  const Function& callee_;
  const Instruction& call_;
  const SourceManager* line_info_;
  std::unordered_map<uint32_t, SourceLocation> locations_;  // by the offset of the callee's
  std::vector<Value> values_;
  std::vector<BlockId> blocks_;
  size_t first_slot_ = 0;
  std::vector<bool> is_marked_;  // by the callee's slot
};

class Inliner {
 public:
  Inliner(Module& module, const SourceManager* line_info, const std::function<void(Function&)>& prepare,
          const std::function<void(Function&)>& tidy)
      : module_(module), line_info_(line_info), prepare_(prepare), tidy_(tidy), states_(module.functions.size()) {}

  // Kernels first; then whatever is still reachable, such as functions that are called through pointers.
  void run() {
    for (uint32_t index = 0; index < states_.size(); ++index)
      if (module_.functions[index].is_kernel) process(index);
    for (bool changed = true; changed;) {
      changed = false;
      const std::vector<uint8_t> is_live = find_live_functions(module_);
      for (uint32_t index = 0; index < states_.size(); ++index)
        if (is_live[index]) changed |= process(index) || finish(index);
    }
  }

 private:
  enum class Progress : uint8_t { Unseen, Started, Done };
  struct State {
    Progress progress = Progress::Unseen;
    bool is_recursive = false;
    bool is_final = false;  // it stays a function, so no call in it may be put off
    unsigned rounds = 0;
    unsigned tall_rounds = 0;
    size_t levels = 1;
    size_t cost = 0;     // with that of the calls that are put off
    size_t put_off = 0;  // the cost of those
    size_t calls = 0;    // from the function being worked on
  };

  std::optional<uint32_t> callee_of(const Function& caller, const Instruction& call) const {
    if (call.op != Op::Call) return std::nullopt;
    const Instruction& callee = caller[call.operands[0]];
    if (callee.op != Op::FunctionAddress || !module_.functions[callee.immediate].is_defined()) return std::nullopt;
    return callee.immediate;
  }

  std::vector<uint32_t> callees_of(const Function& caller) const {
    std::vector<uint32_t> callees;
    for (const Block& block : caller.blocks)
      for (const Value value : block.body)
        if (const std::optional<uint32_t> callee = callee_of(caller, caller[value])) callees.push_back(*callee);
    return callees;
  }

  // Depth first, on a stack of our own. Gives whether there was anything to do.
  bool process(uint32_t root) {
    if (states_[root].progress != Progress::Unseen || !module_.functions[root].is_defined()) return false;
    std::vector<uint32_t> stack{root};
    while (!stack.empty()) {
      State& state = states_[stack.back()];
      Function& function = module_.functions[stack.back()];
      if (state.progress == Progress::Done) {
        stack.pop_back();
        continue;
      }
      if (std::exchange(state.progress, Progress::Started) == Progress::Unseen) prepare_(function);
      const std::vector<uint32_t> callees = callees_of(function);
      const size_t height = stack.size();
      for (const uint32_t callee : callees) {
        states_[callee].is_recursive |= states_[callee].progress == Progress::Started;
        if (states_[callee].progress == Progress::Unseen) stack.push_back(callee);
      }
      if (stack.size() > height) continue;
      state.is_final |= function.is_kernel;
      const bool may_go_on = state.rounds < kMaxRounds && state.tall_rounds < kMaxTallRounds;
      const size_t levels = may_go_on ? inline_into(function, state, callees) : 0;
      if (levels != 0 || state.rounds == 0) {
        tidy_(function);
        state.levels += levels;
        ++(levels >= kTallLevels && state.rounds != 0 ? state.tall_rounds : state.rounds);
      } else {
        state.progress = Progress::Done;
        state.cost = cost_of(function) + state.put_off;
        if (!function.stack_slots.empty()) compact_values(function);  // or each copy would get the dead slots too
      }
    }
    return true;
  }

  // Inlines the calls that were put off. Gives whether there were any.
  bool finish(uint32_t function) {
    State& state = states_[function];
    if (state.put_off == 0 || std::exchange(state.is_final, true)) return false;
    state.progress = Progress::Unseen;
    return process(function);
  }

  bool should_inline(const Function& caller, const Instruction& call) const {
    const std::optional<uint32_t> index = callee_of(caller, call);
    if (!index) return false;
    const Function& callee = module_.functions[*index];
    const State& state = states_[*index];
    const std::span<const Value> arguments = std::span(call.operands).subspan(1);
    if (state.is_recursive || callee.inlining == Inlining::Never || callee.result != call.type ||
        !std::ranges::equal(arguments, callee.parameters, {}, [&](Value value) { return caller[value].type; }))
      return false;
    if (state.cost <= kSmallCost) return true;
    const bool passes_local = std::ranges::any_of(
        arguments, [&](Value value) { return caller[underlying_pointer(caller, value)].op == Op::StackAddress; });
    const size_t budget = passes_local ? kGrowthBudgetForLocals : kGrowthBudget;
    return caller.value_count() < kMaxCallerValues &&
           (callee.inlining == Inlining::Always || state.cost * (state.calls - 1) <= budget);
  }

  // Gives the most levels that a callee brought, or 0 if there was none.
  size_t inline_into(Function& caller, State& state, const std::vector<uint32_t>& callees) {
    state.put_off = 0;
    if (callees.empty()) return 0;
    auto is_too_tall = [&](const State& callee) {
      return !state.is_final && callee.levels >= kTallLevels && callee.levels > state.levels &&
             callee.cost > kSmallCost;
    };
    for (const uint32_t callee : callees) states_[callee].calls = 0;
    for (const uint32_t callee : callees) ++states_[callee].calls;
    for (const uint32_t callee : callees)
      if (is_too_tall(states_[callee])) state.put_off += states_[callee].cost;
    size_t levels = 0;
    expand_instructions(
        caller,
        [&](const Instruction& call) {
          return should_inline(caller, call) && !is_too_tall(states_[*callee_of(caller, call)]);
        },
        [&](Builder& builder, Value, const Instruction& call) {
          const uint32_t callee = *callee_of(caller, call);
          levels = std::max(levels, states_[callee].levels);
          return CallInliner(builder, module_.functions[callee], call, line_info_).run();
        });
    return levels;
  }

  Module& module_;
  const SourceManager* line_info_;
  const std::function<void(Function&)>& prepare_;
  const std::function<void(Function&)>& tidy_;
  std::vector<State> states_;
};

}  // namespace

void inline_calls(Module& module, const SourceManager* line_info, const std::function<void(Function&)>& prepare,
                  const std::function<void(Function&)>& tidy) {
  Inliner(module, line_info, prepare, tidy).run();
}

}  // namespace wavecc::opt
