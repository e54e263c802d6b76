// As in PTX, warps arrive, not threads: a warp's live threads meet first, and then one of them speaks for all.
#include "simt/named_barriers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/call_graph.h"
#include "ir/cfg.h"
#include "ir/queries.h"
#include "ir/value_facts.h"
#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::Instruction;
using ir::kWarpSize;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint32_t kBarrierCount = 16;
constexpr uint32_t kMaxWarps = 32;
constexpr unsigned kWarpShift = 5;
using Ids = uint32_t;  // a bit for each

// The offsets of the parts of a block's record, which starts as zeros.
// A barrier is 64 bits: one for each warp that waits, then the count of arrivals, then that of votes.
constexpr uint32_t kBarriers = 0;
constexpr unsigned kVotesShift = 8;  // within the high word
// A word for each warp. Whoever completes a barrier puts 2 * votes + 1 in those of the warps that wait.
constexpr uint32_t kMailboxes = kBarriers + 8 * kBarrierCount;
constexpr uint32_t kThreadsGone = kMailboxes + 4 * kMaxWarps;  // for each warp
constexpr uint32_t kWarpsGone = kThreadsGone + 4 * kMaxWarps;
constexpr uint32_t kRecordBytes = kWarpsGone + 4;

bool is_barrier(const Instruction& barrier) { return barrier.op == Op::Barrier || barrier.op == Op::NamedBarrier; }

Ids ids_of(const ir::Function& function, const Instruction& barrier) {
  if (barrier.op == Op::Barrier) return 1;
  const std::optional<uint64_t> id = ir::constant_bits(function, barrier.operands[0]);
  return id ? 1U << *id % kBarrierCount : ir::low_bits(kBarrierCount);
}

bool may_be_for_whole_block(const ir::Function& function, const Instruction& barrier) {
  return barrier.op == Op::Barrier || ir::is_constant(function, barrier.operands[1], 0);
}

// The ids that the hardware's barrier cannot serve.
Ids counted_ids(const ir::Function& function) {
  if (!contains(function, [](const Instruction& barrier) { return barrier.op == Op::NamedBarrier; })) return 0;
  const std::vector<uint32_t> uses = ir::count_uses(function);
  Ids ids = 0;
  for (const ir::Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& barrier = function[value];
      if (barrier.op == Op::NamedBarrier && (uses[value.index] != 0 || !may_be_for_whole_block(function, barrier)))
        ids |= ids_of(function, barrier);
    }
  }
  return ids;
}

class BarrierWriter {
 public:
  BarrierWriter(Writer& writer, uint32_t record) : out_(writer), record_(record) {}

  void write_start() {
    State word{out_.thread_rank()};
    out_.when(out_.compare(Op::UnsignedLess, word[0], kRecordBytes / 4), [&] {
      out_.repeat(word, [&] {
        out_.store(address(0, word[0], 4), out_.i32(0), access(4));
        word[0] = out_.binary(Op::Add, word[0], out_.block_threads());
        return out_.compare(Op::UnsignedLess, word[0], kRecordBytes / 4);
      });
    });
    out_.emit(Op::Barrier, Type::Void);
  }

  // A barrier of the whole block does not wait for the warps that have left.
  void write_leaving() {
    const Value warp = own_warp();
    const Value rest_of_block =
        out_.binary(Op::Subtract, out_.block_threads(), out_.binary(Op::ShiftLeft, warp, kWarpShift));
    const Value last = out_.binary(Op::Subtract, out_.binary(Op::UnsignedMinimum, rest_of_block, kWarpSize), 1);
    fence();
    const Value earlier = atomic(Op::AtomicAdd, address(kThreadsGone, warp, 4), out_.i32(1));
    out_.when(out_.compare(Op::Equal, earlier, last), [&] { atomic(Op::AtomicAdd, warps_gone(), out_.i32(1)); });
  }

  Value write_barrier(const Instruction& barrier) {
    const Value whole_warp = out_.i32(UINT32_MAX);
    const uint64_t alignment = barrier.immediate & ir::kAligned;
    const Value voters = out_.emit(Op::BallotSync, Type::I32, {whole_warp, barrier.operands[2]}, alignment);
    const Value present = out_.emit(Op::BallotSync, Type::I32, {whole_warp, out_.boolean(true)}, alignment);
    const Value speaker = out_.unary(Op::TrailingZeros, present);
    // The fence of one thread covers the stores of all that have met it, since they are of one wave.
    State mail{out_.i32(0)};
    out_.when(out_.compare(Op::Equal, out_.word(Op::LaneId), speaker), mail, [&] {
      fence();
      mail[0] = write_arrival(barrier, out_.unary(Op::PopulationCount, voters));
      fence();
    });
    const Value news = out_.emit(Op::ShuffleSync, Type::I32, {whole_warp, mail[0], speaker}, alignment);
    return out_.binary(Op::ShiftRightLogical, news, 1);
  }

 private:
  static ir::Access access(uint32_t bytes) { return {.alignment = bytes, .space = ir::AddressSpace::Shared}; }

  Value address(uint32_t part, Value index, uint32_t stride) {
    const Value start = out_.convert(Op::SegmentOffset, Type::I32, out_.global_address(record_));
    return out_.binary(Op::Add, out_.binary(Op::Multiply, index, stride), out_.binary(Op::Add, start, part));
  }
  Value warps_gone() { return address(kWarpsGone, out_.i32(0), 4); }
  Value own_warp() { return out_.binary(Op::ShiftRightLogical, out_.thread_rank(), kWarpShift); }
  Value word_of(Value pair, unsigned index) { return out_.emit(Op::Extract, Type::I32, {pair}, index); }
  void fence() { out_.emit(Op::Fence, Type::Void, {}, static_cast<uint64_t>(ir::Scope::Block)); }
  Value atomic(Op op, Value address, Value operand) {
    return out_.memory(op, Type::I32, {address, operand}, access(4));
  }

  Value warps_needed(const Instruction& barrier) {
    auto warps_in = [&](Value threads) {
      return out_.binary(Op::ShiftRightLogical, out_.binary(Op::Add, threads, kWarpSize - 1), kWarpShift);
    };
    if (!may_be_for_whole_block(out_.function(), barrier)) return warps_in(barrier.operands[1]);
    const Value gone = atomic(Op::AtomicAdd, warps_gone(), out_.i32(0));
    return out_.binary(Op::Subtract, warps_in(out_.block_threads()), gone);
  }

  // Gives the warp's mail. A warp that waits keeps looking at the barrier, which another's leaving can complete.
  Value write_arrival(const Instruction& barrier, Value votes) {
    const bool waits = (barrier.immediate & ir::kOnlyArrives) == 0;
    const Value warp = own_warp();
    const Value own_bit = waits ? out_.binary(Op::ShiftLeft, out_.i32(1), warp) : out_.i32(0);
    const Value counts = out_.binary(Op::Add, out_.binary(Op::ShiftLeft, votes, kVotesShift), 1);
    const Value cell = address(kBarriers, out_.binary(Op::And, barrier.operands[0], kBarrierCount - 1), 8);
    State state{out_.emit(Op::Concatenate, Type::I64, {own_bit, counts}), out_.i64(0)};
    Value& unrecorded = state[0];
    Value& seen = state[1];
    Value mail = out_.i32(0);
    out_.repeat(state, [&] {
      const Value sum = out_.binary(Op::Add, seen, unrecorded);
      const Value arrivals = out_.binary(Op::And, word_of(sum, 1), ir::low_bits(kVotesShift));
      const Value takes_part = out_.binary(Op::Or, out_.unequal(unrecorded, 0),
                                           out_.unequal(out_.binary(Op::And, word_of(sum, 0), own_bit), 0));
      const Value completes =
          out_.binary(Op::And, takes_part, out_.compare(Op::UnsignedLessEqual, warps_needed(barrier), arrivals));
      const Value found = out_.memory(Op::AtomicCompareExchange, Type::I64,
                                      {cell, seen, out_.select(completes, out_.i64(0), sum)}, access(8));
      const Value succeeds = out_.compare(Op::Equal, found, seen);
      out_.when(out_.binary(Op::And, succeeds, completes), [&] { write_mail(sum); });
      unrecorded = out_.select(succeeds, out_.i64(0), unrecorded);
      seen = found;
      if (!waits) return out_.bitwise_not(succeeds);
      mail = atomic(Op::AtomicExchange, address(kMailboxes, warp, 4), out_.i32(0));
      return out_.equal(mail, 0);
    });
    return mail;
  }

  void write_mail(Value complete) {
    const Value votes = out_.binary(Op::ShiftRightLogical, word_of(complete, 1), kVotesShift);
    const Value mail = out_.binary(Op::Add, out_.binary(Op::ShiftLeft, votes, 1), 1);
    State rest{word_of(complete, 0)};
    out_.when(out_.unequal(rest[0], 0), [&] {
      out_.repeat(rest, [&] {
        atomic(Op::AtomicExchange, address(kMailboxes, out_.unary(Op::TrailingZeros, rest[0]), 4), mail);
        rest[0] = out_.binary(Op::And, rest[0], out_.binary(Op::Subtract, rest[0], 1));
        return out_.unequal(rest[0], 0);
      });
    });
  }

  Writer& out_;
  uint32_t record_;
};

// What a function's barriers need of the kernels that reach it.
struct Needs {
  bool record = false;
  bool count_of_leavers = false;
};

Needs expand_barriers(ir::Function& function, Ids counted, uint32_t record) {
  Needs needs;
  expand_in_order(function, is_barrier, [&](Writer& writer, Value, const Instruction& barrier) {
    if ((ids_of(function, barrier) & counted) == 0) return writer.emit(Op::Barrier, Type::Void);
    needs.record = true;
    needs.count_of_leavers |= may_be_for_whole_block(function, barrier);
    const Instruction numbered{.op = Op::NamedBarrier,
                               .operands = {writer.i32(0), writer.i32(0), writer.boolean(false)}};
    return BarrierWriter(writer, record).write_barrier(barrier.op == Op::Barrier ? numbered : barrier);
  });
  return needs;
}

// By function. A kernel and all that it reaches must agree on which ids are counted.
std::vector<Ids> agree_on_ids(const ir::Module& module, const ir::CallGraph& calls, std::vector<Ids> ids) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t kernel = 0; kernel < ids.size(); ++kernel) {
      if (!module.functions[kernel].is_kernel) continue;
      std::vector<uint32_t> reached = calls.reachable_from(kernel);
      std::erase_if(reached, [&](uint32_t index) { return !contains(module.functions[index], is_barrier); });
      Ids all = 0;
      for (const uint32_t index : reached) all |= ids[index];
      for (const uint32_t index : reached) changed |= std::exchange(ids[index], all) != all;
    }
  }
  return ids;
}

}  // namespace

void expand_named_barriers(ir::Module& module) {
  auto has_named_barrier = [](const ir::Function& function) {
    return contains(function, [](const Instruction& barrier) { return barrier.op == Op::NamedBarrier; });
  };
  if (std::ranges::none_of(module.functions, has_named_barrier)) return;
  const ir::CallGraph calls(module);
  std::vector<Ids> ids(module.functions.size());
  std::ranges::transform(module.functions, ids.begin(), counted_ids);
  ids = agree_on_ids(module, calls, std::move(ids));

  const auto record = static_cast<uint32_t>(module.globals.size());
  ir::Global& global = module.globals.emplace_back();
  global.name = "__wavecc_named_barriers";
  global.space = ir::AddressSpace::Shared;
  global.size = kRecordBytes;
  global.alignment = 8;
  std::vector<Needs> needs(ids.size());
  for (size_t index = 0; index < ids.size(); ++index)
    needs[index] = expand_barriers(module.functions[index], ids[index], record);

  for (uint32_t index = 0; index < ids.size(); ++index) {
    ir::Function& kernel = module.functions[index];
    if (!kernel.is_kernel) continue;
    const std::vector<uint32_t> reached = calls.reachable_from(index);
    if (std::ranges::any_of(reached, [&](uint32_t function) { return needs[function].record; }))
      prepend(kernel, [&](Writer& writer) { BarrierWriter(writer, record).write_start(); });
    if (std::ranges::none_of(reached, [&](uint32_t function) { return needs[function].count_of_leavers; })) continue;
    expand_in_order(
        kernel, [](const Instruction& last) { return last.op == Op::Return; },
        [&](Writer& writer, Value value, const Instruction&) {
          BarrierWriter(writer, record).write_leaving();
          writer.place(value);
          return value;
        });
  }
}

}  // namespace wavecc::simt
