#include "simt/general_form.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "ir/cfg.h"
#include "ir/queries.h"
#include "opt/alias.h"
#include "simt/calls.h"
#include "simt/collectives.h"
#include "simt/dispatcher.h"
#include "simt/guards.h"
#include "simt/routine.h"
#include "simt/structure.h"
#include "simt/thread_layout.h"
#include "support/error.h"
#include "support/rounding.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::Op;
using ir::Type;
using ir::Value;
using Arrivals = std::vector<Writer::Arrival>;

// More segments than this in a row are tested in groups, so that a round passes by many at once.
constexpr size_t kMaxTestsInRow = 4;
// How often a loop that seldom waits goes round before it gives way. Most end sooner, and their threads stay together.
constexpr uint32_t kTripsPerTurn = 16;
// Lanes that give up lockstep wait under a mask for each place where they did, and each of those takes SGPRs.
constexpr size_t kMaxGuards = 48;
constexpr ir::Access kFrameWord = {.alignment = 4, .space = ir::AddressSpace::Private};

// The kernel and the functions in which its threads wait.
struct Routines {
  Routines(const ir::Module& module, uint32_t kernel, BlockId first_conflict, const Waits& waits) {
    add(kernel, Routine(module.functions[kernel], waits, first_conflict));
    for (size_t next = 0; next < all.size(); ++next) {
      for (const uint32_t callee : callees_of(all[next]))
        if (!index_of.contains(callee)) add(callee, Routine(module.functions[callee], waits, std::nullopt));
    }
  }

  void add(uint32_t function, Routine routine) {
    index_of[function] = all.size();
    all.push_back(std::move(routine));
  }

  static std::vector<uint32_t> callees_of(const Routine& routine) {
    const ir::Function& function = routine.function();
    std::vector<uint32_t> callees;
    for (const Segment& segment : routine.segments())
      if (segment.cut && function[segment.cut].op == Op::Call)
        callees.push_back(function[function[segment.cut].operands[0]].immediate);
    return callees;
  }

  std::vector<Routine> all;
  std::unordered_map<uint32_t, size_t> index_of;  // by function of the module
};

class GeneralWriter {
 public:
  GeneralWriter(const Routines& routines, const ir::CallGraph& calls, GeneralKernel& result)
      : routines_(routines),
        calls_(calls),
        layout_(routines.all),
        result_(result),
        out_(result.function),
        dispatcher_(out_) {
    for (const Routine& routine : routines.all) copies_.emplace_back(routine.function().value_count());
    for (const Type type : layout_.types()) nothing_.push_back(out_.undefined(type));
  }

  void run() {
    const BlockId entry = out_.create_block();
    end_ = out_.create_block();
    out_.start(entry);
    out_.set_location(result_.function.location);
    state_ = nothing_;
    if (routines_.all.size() > 1) set_up_stack();
    if (layout_.store_bytes() != 0)
      store_ = out_.convert(Op::SegmentOffset, Type::I32,
                            out_.create_stack_slot(layout_.store_bytes(), kFrameWord.alignment));
    auto write_rounds = [&] { out_.repeat(state_, [&] { return write_round(); }); };
    if (tries_lockstep()) {
      guards_.emplace(out_, source(), [&](BlockId from) { write_way_out(from); });
      write_lockstep_before(source().blocks.size() - 1);
      guards_.reset();
      out_.when(out_.unequal(state_[kPlace], place_with(0, kHasLeft)), write_rounds);
    } else {
      write_lockstep_before(routine().first_cut_block());
      write_rounds();
    }
    out_.jump(end_);
    out_.start(end_);
    out_.return_value();
    out_.finish();
    widen_boolean_phis(result_.function);
  }

 private:
  // Consecutive places: one segment, or a loop.
  struct Stretch {
    uint32_t first;
    uint32_t end;
    bool is_loop;
  };

  const Routine& routine() const { return routines_.all[routine_]; }
  const ir::Function& source() const { return routine().function(); }

  // A call that waits has no code in lockstep to go on with.
  bool tries_lockstep() const { return routines_.all.size() == 1 && routine().guard_count() <= kMaxGuards; }

  void write_lockstep_before(BlockId end) {
    std::vector<BlockId> blocks(end);
    std::iota(blocks.begin(), blocks.end(), 0);
    write_blocks(blocks, out_.create_block(), {});
  }

  // Frames grow downwards. Without recursion their greatest depth is known, and one slot of the kernel holds them.
  void set_up_stack() {
    std::unordered_map<uint32_t, uint32_t> depths;
    uint32_t deepest = 0;
    uint32_t all_frames = 0;
    bool has_recursion = false;
    for (const uint32_t function : calls_.callees_first()) {
      const auto found = routines_.index_of.find(function);
      if (found == routines_.index_of.end()) continue;
      uint32_t depth = 0;
      for (const uint32_t callee : Routines::callees_of(routines_.all[found->second])) {
        has_recursion |= !depths.contains(callee);
        depth = std::max(depth, depths.contains(callee) ? depths[callee] : 0);
      }
      all_frames += layout_.frame(found->second).bytes;
      depths[function] = depth + layout_.frame(found->second).bytes;
      deepest = std::max(deepest, depths[function]);
    }
    const Value slot = out_.create_stack_slot(has_recursion ? 0 : deepest, layout_.frame_alignment());
    private_aperture_ = out_.emit(Op::Extract, Type::I32, {slot}, 1);
    Value top = out_.binary(Op::Add, out_.convert(Op::SegmentOffset, Type::I32, slot), deepest);
    if (has_recursion) {
      result_.thread_stack_bytes = all_frames + layout_.frame_alignment();
      stack_start_ = out_.word(Op::LaunchWord, static_cast<uint64_t>(ir::LaunchWord::ThreadStackStart));
      top = out_.word(Op::LaunchWord, static_cast<uint64_t>(ir::LaunchWord::ThreadStackEnd));
      top = out_.binary(Op::And, top, -uint64_t{layout_.frame_alignment()});
    }
    state_[kStack] = push_frame(top, 0);
  }

  Value push_frame(Value stack, size_t routine) {
    const Value frame = out_.binary(Op::Subtract, stack, layout_.frame(routine).bytes);
    if (stack_start_) out_.when(out_.compare(Op::SignedLess, frame, stack_start_), [&] { write_stack_overflow(out_); });
    return frame;
  }

  Value in_frame(uint32_t offset) { return out_.binary(Op::Add, state_[kStack], offset); }

  void save(Value value, uint32_t offset) {
    if (out_.type_of(value) == Type::I1) value = out_.convert(Op::ZeroExtend, Type::I32, value);
    const unsigned words = ir::word_count(out_.type_of(value));
    if (words <= 2) return out_.store(in_frame(offset), value, kFrameWord);
    for (unsigned word = 0; word < words; ++word)
      save(out_.emit(Op::Extract, Type::I32, {value}, word), offset + 4 * word);
  }

  Value restore(Type type, uint32_t offset) {
    if (type == Type::I1) return out_.unequal(restore(Type::I32, offset), 0);
    if (ir::word_count(type) <= 2) return out_.load(type, in_frame(offset), kFrameWord);
    Instruction whole{.op = Op::Concatenate, .type = type};
    for (unsigned word = 0; word < ir::word_count(type); ++word)
      whole.operands.push_back(restore(Type::I32, offset + 4 * word));
    return out_.insert(std::move(whole));
  }

  // Gives whether the thread is still there.
  Value write_round() {
    dispatcher_.write_roll_call();
    write_stretches(stretches_from(0, layout_.places().size()));
    out_.set_location(result_.function.location);
    const Value stays = out_.unequal(state_[kPlace], place_with(0, kHasLeft));
    out_.when(stays, state_, [&] { dispatcher_.write_release(state_); });
    return stays;
  }

  std::vector<Stretch> stretches_from(uint32_t first, uint32_t end) const {
    std::vector<Stretch> stretches;
    for (; first < end; first = stretches.back().end) {
      const uint32_t loop_segments = layout_.places()[first].segment->loop_segments;
      stretches.push_back({first, first + std::max(loop_segments, 1U), loop_segments != 0});
    }
    return stretches;
  }

  // Whoever was at an earlier place has moved on, or has a reason to stand still.
  void when_before(uint32_t end, const std::function<void()>& body) {
    out_.when(out_.compare(Op::UnsignedLess, state_[kPlace], end), state_, body);
  }

  void write_stretches(std::span<const Stretch> stretches) {
    const size_t group_size = divide_up(stretches.size(), kMaxTestsInRow);
    for (size_t first = 0; first < stretches.size(); first += group_size) {
      const std::span<const Stretch> group = stretches.subspan(first, std::min(group_size, stretches.size() - first));
      if (group.size() > 1) {
        when_before(group.back().end, [&] { write_stretches(group); });
      } else if (group[0].is_loop) {
        write_loop(group[0]);
      } else {
        write_segment(group[0].first);
      }
    }
  }

  void write_loop(const Stretch& loop) {
    std::vector<Stretch> body = stretches_from(loop.first + 1, loop.end);
    body.insert(body.begin(), {loop.first, loop.first + 1, false});
    const Waiting waiting = layout_.places()[loop.first].segment->waiting;
    if (waiting == Waiting::Often) return write_stretches(body);
    when_before(loop.end, [&] {
      state_.push_back(out_.i32(0));  // the trips of this turn
      out_.repeat(state_, [&] {
        const Value trips = out_.binary(Op::Add, state_.back(), 1);
        state_.pop_back();
        write_stretches(body);
        state_.push_back(trips);
        const Value goes_round = out_.equal(state_[kPlace], loop.first);
        if (waiting == Waiting::Never) return goes_round;
        return out_.binary(Op::And, goes_round, out_.compare(Op::UnsignedLess, trips, kTripsPerTurn));
      });
      state_.pop_back();
      if (waiting == Waiting::Never) return;
      const Value giving_way = out_.i32(place_with(loop.first, kGivesWay));
      state_[kPlace] = out_.select(out_.equal(state_[kPlace], loop.first), giving_way, state_[kPlace]);
    });
  }

  void write_segment(uint32_t number) {
    const Place& place = layout_.places()[number];
    routine_ = place.routine;
    place_ = number;
    const BlockId entry = out_.create_block();
    const BlockId join = out_.create_block();
    Arrivals arrivals{{out_.block(), state_}};
    out_.branch(out_.equal(state_[kPlace], number), entry, join);
    out_.start(entry);
    segment_entry_ = entry;
    for (size_t index = 0; index < place.homes.size(); ++index) {
      const Value value = place.segment->live[index];
      const Home home = place.homes[index];
      Value& copy = copies_[routine_][value.index];
      if (home.kind == Home::Kind::Store) {
        copy = {};
        arrivals_in_store_[value.index] = {number, home.index};
      } else {
        copy = home.kind == Home::Kind::Frame ? restore(source()[value].type, home.index) : state_[home.index];
      }
    }
    for (const auto& [slot, leaf] : source().leaves) {
      if (source().is_kernel || source()[leaf].op != Op::StackAddress) continue;
      const Value offset = in_frame(layout_.frame(routine_).slot_offsets[slot]);
      copies_[routine_][leaf.index] = out_.emit(Op::Concatenate, Type::Ptr, {offset, private_aperture_});
    }
    write_blocks(place.segment->blocks, join, std::move(arrivals));
  }

  bool has_come_in_store(Value value) const { return store_ && arrivals_in_store_[value.index].place == place_; }

  // What has come in the store is loaded only if it is used, and before the segment stores anything there.
  Value copy_of(Value value) {
    if (const Value copy = copies_[routine_][value.index]) return copy;
    const Instruction& leaf = source()[value];
    if (has_come_in_store(value)) {
      ir::Builder at_entry(out_.function());
      at_entry.insert_at(segment_entry_, 0);
      at_entry.set_location(out_.location());
      const Value address = at_entry.binary(Op::Add, store_, arrivals_in_store_[value.index].offset);
      return copies_[routine_][value.index] = at_entry.load(leaf.type, address, kFrameWord);
    }
    WAVECC_ASSERT(ir::has_property(leaf.op, ir::kLeaf));
    return out_.function().leaf(leaf.op, leaf.type, leaf.immediate);
  }

  Instruction with_copied_operands(Value value) {
    Instruction copy = source()[value];
    for (Value& operand : copy.operands) operand = copy_of(operand);
    return copy;
  }

  // The first block continues the current one. Every edge that leaves the blocks leads to `join`.
  void write_blocks(std::span<const BlockId> blocks, BlockId join, Arrivals arrivals) {
    join_ = join;
    arrivals_ = std::move(arrivals);
    block_copies_.clear();
    for (const BlockId block : blocks.subspan(1)) block_copies_[block] = out_.create_block();
    std::unordered_map<BlockId, BlockId> originals;  // by the copy that ends with the original's terminator
    std::vector<Value> phis;
    for (const BlockId block : blocks) {
      if (block != blocks.front()) out_.start(block_copies_[block]);
      const Value cut = routine().cut_of(block);
      for (const Value value : source().blocks[block].body) {
        const Instruction& instruction = source()[value];
        if (instruction.location.is_valid()) out_.set_location(instruction.location);
        if (value == cut || ir::has_property(instruction.op, ir::kTerminator)) break;
        if (instruction.op != Op::Phi) {
          copies_[routine_][value.index] = out_.insert(with_copied_operands(value));
        } else if (block != blocks.front()) {
          copies_[routine_][value.index] = out_.emit(Op::Phi, instruction.type);
          phis.push_back(value);
        }
      }
      if (guards_) write_guarded_end(block, cut);
      originals[out_.block()] = block;
      cut && !guards_ ? write_cut(block, cut) : write_terminator(block);
      if (guards_) guards_->end_block(block);
    }
    for (const Value phi : phis) {
      for (const BlockId from : out_.function().blocks[block_copies_[source()[phi].block]].predecessors) {
        const Value operand = copy_of(ir::incoming_value(source(), phi, originals.at(from)));
        out_.function()[copy_of(phi)].operands.push_back(operand);
      }
    }
    state_ = out_.merge(join, arrivals_);
  }

  // What a thread takes along the edge. The variables that it does not need are undefined, so their registers are free.
  State state_on_edge(BlockId from, BlockId to) {
    State state = nothing_;
    state[kStack] = state_[kStack];
    if (routine().is_end_of_kernel(to)) {
      state[kPlace] = out_.i32(place_with(0, kHasLeft));
      return state;
    }
    const uint32_t number = layout_.first_place(routine_) + routine().segment_entered_at(to).value();
    const Place& place = layout_.places()[number];
    const bool gives_way = to <= from && place.segment->waiting == Waiting::Often;
    state[kPlace] = out_.i32(place_with(number, gives_way ? kGivesWay : kRuns));
    for (size_t index = 0; index < place.homes.size(); ++index) {
      Value value = place.segment->live[index];
      if (value == place.segment->cut) continue;
      if (source()[value].op == Op::Phi && source()[value].block == to)
        value = ir::incoming_value(source(), value, from);
      const Home home = place.homes[index];
      if (home.kind == Home::Kind::Frame) {
        save(copy_of(value), home.index);
      } else if (home.kind == Home::Kind::Store) {
        if (has_come_in_store(value) && arrivals_in_store_[value.index].offset == home.index) continue;
        const Value copy = copy_of(value);
        out_.store(out_.binary(Op::Add, store_, home.index), copy, kFrameWord);
      } else {
        state[home.index] = copy_of(value);
      }
    }
    return state;
  }

  void leave_with(State state) {
    arrivals_.push_back({out_.block(), std::move(state)});
    out_.jump(join_);
  }

  void write_terminator(BlockId block) {
    const Instruction last = with_copied_operands(ir::terminator(source(), block));
    if (last.op == Op::Return) return write_return(last);
    const auto& successors = source().blocks[block].successors;
    SmallVector<BlockId, 2> targets;
    for (const BlockId successor : successors) {
      const auto inside = block_copies_.find(successor);
      const bool returns_in_lockstep = block < routine().first_cut_block() && routine().is_end_of_kernel(successor);
      targets.push_back(inside != block_copies_.end() ? inside->second : returns_in_lockstep ? end_ : join_);
    }
    // Two edges to the join need a block between, to tell them apart. So does one that may write to the store.
    SmallVector<size_t, 2> own_blocks;
    for (size_t index = 0; targets.size() == 2 && index < 2; ++index) {
      const bool is_second_alike = index == 1 && targets[0] == targets[1];
      if (!is_second_alike && !(store_ && targets[index] == join_)) continue;
      targets[index] = out_.create_block();
      own_blocks.push_back(index);
    }
    for (size_t index = 0; index < targets.size(); ++index)
      if (targets[index] == join_) arrivals_.push_back({out_.block(), state_on_edge(block, successors[index])});
    targets.size() == 1 ? out_.jump(targets[0]) : out_.branch(last.operands[0], targets[0], targets[1]);
    for (const size_t index : own_blocks) {
      out_.start(targets[index]);
      leave_with(state_on_edge(block, successors[index]));
    }
  }

  void write_cut(BlockId block, Value value) {
    const Instruction cut = with_copied_operands(value);
    State state = state_on_edge(block, source().blocks[block].successors[0]);
    const auto next = static_cast<uint32_t>(out_.function()[state[kPlace]].immediate);
    cut.op == Op::Call ? write_call(state, cut, next) : dispatcher_.write_arrival(state, cut, next);
    leave_with(std::move(state));
  }

  // In lockstep, threads pass a sync or go round a loop that may wait only in the company that it needs.
  void write_guarded_end(BlockId block, Value cut) {
    if (cut) {
      const Instruction sync = with_copied_operands(cut);
      if (routine().needs_guard(block)) guards_->write_guard(block, &sync);
      copies_[routine_][cut.index] = sync.op == Op::Barrier ? out_.insert(sync) : write_collective(out_, sync);
    } else if (routine().needs_guard(block)) {
      guards_->write_guard(block, nullptr);
    }
  }

  void write_way_out(BlockId from) {
    State state = state_on_edge(from, source().blocks[from].successors[0]);
    const auto next = static_cast<uint32_t>(out_.function()[state[kPlace]].immediate);
    if (const Value cut = routine().cut_of(from)) dispatcher_.write_wait(state, with_copied_operands(cut), next);
    leave_with(std::move(state));
  }

  // A place that the round has passed already is for the next round. A return always counts as one.
  void write_call(State& state, const Instruction& call, uint32_t next) {
    const size_t callee = routines_.index_of.at(out_.function()[call.operands[0]].immediate);
    const ir::Function& function = routines_.all[callee].function();
    const uint32_t entry = layout_.first_place(callee);
    state[kStack] = push_frame(state[kStack], callee);
    out_.store(state[kStack], out_.i32(place_with(next, kGivesWay)), kFrameWord);
    state[kPlace] = out_.i32(place_with(entry, entry <= place_ ? kGivesWay : kRuns));
    const Place& place = layout_.places()[entry];
    for (size_t index = 0; index < place.homes.size(); ++index) {
      const Instruction& parameter = function[place.segment->live[index]];
      WAVECC_ASSERT(parameter.op == Op::Parameter);
      // A call through a cast pointer may pass something else, which means nothing.
      const size_t position = parameter.immediate + 1;
      if (position < call.operands.size() && out_.type_of(call.operands[position]) == parameter.type)
        state[place.homes[index].index] = call.operands[position];
    }
  }

  void write_return(const Instruction& last) {
    State state = nothing_;
    state[kPlace] = restore(Type::I32, 0);
    state[kStack] = in_frame(layout_.frame(routine_).bytes);
    if (!last.operands.empty()) state[layout_.result_variable(source().result)] = last.operands[0];
    leave_with(std::move(state));
  }

  const Routines& routines_;
  const ir::CallGraph& calls_;
  const ThreadLayout layout_;
  GeneralKernel& result_;
  Writer out_;
  Dispatcher dispatcher_;
  std::optional<Guards> guards_;            // while the kernel is written in lockstep, past its first conflict
  std::vector<std::vector<Value>> copies_;  // by routine and value, as the current segment sees them
  State nothing_;
  State state_;
  BlockId end_ = ir::kNoBlock;
  Value private_aperture_;
  Value stack_start_;  // only with recursion
  Value store_;        // its offset in scratch memory, if there is one

  struct InStore {
    uint32_t place = UINT32_MAX;  // the latest segment that the value was found to enter there
    uint32_t offset = 0;
  };
  std::vector<InStore> arrivals_in_store_{routines_.all[0].function().value_count()};  // by value of the kernel

  // Of the blocks that are being written.
  size_t routine_ = 0;
  uint32_t place_ = 0;
  BlockId segment_entry_ = ir::kNoBlock;
  BlockId join_ = ir::kNoBlock;
  Arrivals arrivals_;
  std::unordered_map<BlockId, BlockId> block_copies_;  // of all but the entry
};

}  // namespace

GeneralKernel write_general_form(const ir::Module& module, uint32_t kernel, BlockId first_conflict,
                                 const ir::CallGraph& calls, const Waits& waits) {
  const Routines routines(module, kernel, first_conflict, waits);
  GeneralKernel result{.function = module.functions[kernel], .thread_stack_bytes = {}};
  result.function.keeps_objects_apart =
      routines.all.size() == 1 && !opt::AliasAnalysis(module.functions[kernel], module).can_step_between_objects();
  result.function.blocks.clear();
  result.function.instructions.clear();
  result.function.leaves.clear();
  GeneralWriter(routines, calls, result).run();
  return result;
}

}  // namespace wavecc::simt
