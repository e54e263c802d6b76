// A loop may wait if the way out of it depends on what it reads afresh on each trip. The exception is the retry of a
// compare-exchange: it goes round only when another thread has got on, so it ends if the others stand still.
#include "simt/waiting_loops.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/addresses.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::AddressSpace;
using ir::BlockId;
using ir::Instruction;
using ir::Op;
using ir::Value;

// Looking no deeper into an expression can only make a retry count as a wait.
constexpr unsigned kMaxExpressionDepth = 6;

bool may_be_private(const Instruction& access) {
  return access.space == AddressSpace::Private || access.space == AddressSpace::Generic;
}

// What a block is to the branches that depend on fresh values: they decide whether it runs, or what its phis give.
enum class Role : uint8_t { None, Arm, Meeting };

class LoopReader {
 public:
  LoopReader(const ir::Function& function, const ir::Dominators& dominators, const ir::LoopForest& loops,
             ir::LoopId loop, const CallReadsFresh& call_reads_fresh)
      : function_(function),
        dominators_(dominators),
        loops_(loops),
        header_(loops[loop].header),
        latch_(loops[loop].latch),
        call_reads_fresh_(call_reads_fresh),
        roles_(latch_ - header_ + 1, Role::None) {}

  Waiting classify() {
    find_fresh_reads();
    if (fresh_.empty()) return Waiting::Never;
    spread_freshness();
    if (!has_fresh_exit() || is_retry()) return Waiting::Never;
    return polls_one_place_ ? Waiting::Often : Waiting::Seldom;
  }

 private:
  bool is_inside(BlockId block) const { return block >= header_ && block <= latch_; }
  // Adding a constant costs nothing, so it may have been left inside the loop.
  bool is_invariant(Value value, unsigned depth = 0) const {
    const Instruction& source = function_[value];
    if (!is_inside(source.block)) return true;
    return depth < kMaxExpressionDepth && ir::has_property(source.op, ir::kPure) &&
           std::ranges::all_of(source.operands, [&](Value operand) { return is_invariant(operand, depth + 1); });
  }

  template <typename Visit>
  void for_each_value(Visit visit) const {
    for (BlockId block = header_; block <= latch_; ++block)
      for (const Value value : function_.blocks[block].body) visit(value, function_[value]);
  }

  // Programs also poll with plain loads, which a fence, a sleep or a memory clobber keeps inside the loop.
  void find_fresh_reads() {
    bool refreshes = false;
    for_each_value([&](Value, const Instruction& instruction) {
      const Op op = instruction.op;
      has_sync_ |= op == Op::WarpSync || op == Op::Barrier;
      refreshes |= op == Op::Fence || (op == Op::Sleep && instruction.immediate == 0) || op == Op::WarpBarrier;
    });
    for_each_value([&](Value value, const Instruction& read) {
      const bool is_refreshed = refreshes && read.op == Op::Load && read.space != AddressSpace::Private &&
                                read.space != AddressSpace::Constant && !read.has(ir::kUnclobbered);
      if (!is_refreshed && !reads_fresh(read) && !(read.op == Op::Call && call_reads_fresh_(read))) return;
      mark_fresh(value);
      const bool counts = (read.op == Op::AtomicAdd || read.op == Op::AtomicSubtract) &&
                          !ir::is_constant(function_, read.operands[1], 0);
      polls_one_place_ |= is_invariant(read.operands[0]) && !counts;
    });
  }

  // For an access or a call.
  bool may_reach_local(const Instruction& instruction) const {
    if (function_.is_kernel && function_.stack_slots.empty()) return false;
    if (instruction.op != Op::Call) return may_be_private(instruction);
    return std::ranges::any_of(std::span(instruction.operands).subspan(1), [&](Value argument) {
      const Instruction& pointer = function_[argument];
      return pointer.type == ir::Type::Ptr && pointer.op != Op::GlobalAddress;
    });
  }

  void mark_fresh(Value value) {
    const Instruction& instruction = function_[value];
    fresh_.insert(value.index);
    if (instruction.op == Op::Store) fresh_stores_.push_back(value);
    if (instruction.op == Op::Store || instruction.op == Op::Call) has_fresh_local_ |= may_reach_local(instruction);
    if (instruction.op == Op::Branch) mark_arms_of(instruction.block);
  }

  bool is_fresh(Value value) const { return fresh_.contains(value.index); }

  // Marks the blocks up to where the two ways from a branch meet again. Those that leave this loop never do.
  void mark_arms_of(BlockId branch) {
    BlockId meeting = branch + 1;
    for (BlockId block = branch; block < meeting; ++block)
      for (const BlockId successor : function_.blocks[block].successors)
        if (is_inside(successor)) meeting = std::max(meeting, successor);
    BlockId first = branch + 1;
    for (ir::LoopId inner = loops_.loop_of(branch); loops_[inner].latch < meeting; inner = loops_[inner].parent)
      first = loops_[inner].header;
    for (BlockId block = first; block < meeting; ++block) roles_[block - header_] = Role::Arm;
    if (role_of(meeting) == Role::None) roles_[meeting - header_] = Role::Meeting;
  }

  Role role_of(BlockId block) const { return roles_[block - header_]; }

  // Through a flag in memory that the loop keeps for itself, or in which one thread tells the others what it has seen.
  bool may_reload_fresh(const Instruction& load) const {
    if (load.op != Op::Load || load.space == AddressSpace::Constant || load.has(ir::kUnclobbered)) return false;
    const opt::OffsetAddress read = opt::split_offset(function_, load.operands[0]);
    return std::ranges::any_of(fresh_stores_, [&](Value value) {
      const Instruction& store = function_[value];
      const bool is_generic = store.space == AddressSpace::Generic || load.space == AddressSpace::Generic;
      if (has_sync_) return is_generic || store.space == load.space;
      const opt::OffsetAddress written = opt::split_offset(function_, store.operands[0]);
      return written.base == read.base && written.offset == read.offset;
    });
  }

  bool depends_on_fresh(const Instruction& user) const {
    if (std::ranges::any_of(user.operands, [&](Value operand) { return is_fresh(operand); })) return true;
    if (user.op == Op::Phi) return role_of(user.block) != Role::None;
    const bool is_conditional = role_of(user.block) == Role::Arm;
    if (user.op == Op::Store) return is_conditional;
    if (user.op == Op::Call && is_conditional && may_reach_local(user)) return true;
    if (has_fresh_local_ && (user.op == Op::Load || user.op == Op::Call) && may_reach_local(user)) return true;
    return may_reload_fresh(user);
  }

  void spread_freshness() {
    for (size_t known = 0; known != fresh_.size();) {
      known = fresh_.size();
      for_each_value([&](Value value, const Instruction& user) {
        if (!is_fresh(value) && depends_on_fresh(user)) mark_fresh(value);
      });
    }
  }

  // The successor that leaves the loop, if there is one.
  std::optional<size_t> way_out(BlockId block) const {
    const auto& successors = function_.blocks[block].successors;
    for (size_t index = 0; index < successors.size(); ++index)
      if (!is_inside(successors[index])) return index;
    return std::nullopt;
  }

  bool has_fresh_exit() const {
    for (BlockId block = header_; block <= latch_; ++block)
      if (way_out(block) && (is_fresh(ir::terminator(function_, block)) || role_of(block) == Role::Arm)) return true;
    return false;
  }

  Value without_casts(Value value) const {
    while (function_[value].op == Op::Bitcast) value = function_[value].operands[0];
    return value;
  }

  // Whether it expects what the loop last saw at its address, so that only another thread's write makes it fail twice.
  bool expects_latest(Value exchange) const {
    const Value address = function_[exchange].operands[0];
    Value expected = without_casts(function_[exchange].operands[1]);
    if (function_[expected].op == Op::Phi && function_[expected].block == header_) {
      if (!is_invariant(address)) return false;
      expected = without_casts(ir::incoming_value(function_, expected, latch_));
    }
    const Instruction& read = function_[expected];
    const bool only_reads = read.op == Op::Load || read.op == Op::AtomicLoad;
    return expected == exchange ||
           (only_reads && reads_fresh(read) && is_inside(read.block) && read.operands[0] == address);
  }

  // The next two suppose that each such compare-exchange succeeds.
  Value on_success(Value value) const {
    value = without_casts(value);
    const Instruction& exchange = function_[value];
    const bool succeeds =
        exchange.op == Op::AtomicCompareExchange && is_inside(exchange.block) && expects_latest(value);
    return succeeds ? without_casts(exchange.operands[1]) : value;
  }

  std::optional<bool> outcome_on_success(Value condition, unsigned depth) const {
    const Instruction& test = function_[condition];
    if (test.op == Op::Constant) return test.immediate != 0;
    const bool tests_equal = test.op == Op::Equal || test.op == Op::FloatEqual;
    if (tests_equal || test.op == Op::NotEqual || test.op == Op::FloatNotEqual) {
      if (on_success(test.operands[0]) != on_success(test.operands[1])) return std::nullopt;
      return tests_equal;
    }
    if (depth == kMaxExpressionDepth || (test.op != Op::And && test.op != Op::Or && test.op != Op::Xor))
      return std::nullopt;
    const std::optional<bool> left = outcome_on_success(test.operands[0], depth + 1);
    const std::optional<bool> right = outcome_on_success(test.operands[1], depth + 1);
    if (test.op == Op::Xor) return left && right ? std::optional(*left != *right) : std::nullopt;
    const bool decisive = test.op == Op::Or;
    if (left == decisive || right == decisive) return decisive;
    return left && right ? left : std::nullopt;
  }

  bool is_retry() const {
    for (BlockId block = header_; block <= latch_; ++block) {
      const std::optional<size_t> exit = way_out(block);
      if (!exit || !dominators_.dominates(block, latch_)) continue;
      if (outcome_on_success(function_[ir::terminator(function_, block)].operands[0], 0) == (*exit == 0)) return true;
    }
    return false;
  }

  const ir::Function& function_;
  const ir::Dominators& dominators_;
  const ir::LoopForest& loops_;
  BlockId header_;
  BlockId latch_;
  const CallReadsFresh& call_reads_fresh_;
  std::unordered_set<uint32_t> fresh_;  // values
  std::vector<Role> roles_;             // by block, from the header on
  bool has_fresh_local_ = false;
  std::vector<Value> fresh_stores_;
  bool has_sync_ = false;
  bool polls_one_place_ = false;
};

}  // namespace

bool reads_fresh(const Instruction& instruction) {
  if (instruction.op == Op::Load) return instruction.has(ir::kVolatile) && instruction.space != AddressSpace::Private;
  return ir::has_property(instruction.op, ir::kAtomic) && instruction.op != Op::AtomicStore;
}

std::vector<Waiting> find_waiting_loops(const ir::Function& function, const ir::Dominators& dominators,
                                        const ir::LoopForest& loops, const CallReadsFresh& call_reads_fresh) {
  std::vector<Waiting> waiting(loops.size(), Waiting::Never);
  if (contains(function, [](const Instruction& promise) { return promise.op == Op::KeepsStep; })) return waiting;
  for (ir::LoopId loop = 0; loop < loops.size(); ++loop)
    waiting[loop] = LoopReader(function, dominators, loops, loop, call_reads_fresh).classify();
  return waiting;
}

}  // namespace wavecc::simt
