#include "opt/wmma_sums.h"

#include <algorithm>
#include <set>

#include "opt/expansion.h"

namespace wavecc::opt {

void gather_warp(Builder& builder) {
  builder.emit(Op::BallotSync, Type::I32, {builder.i32(UINT32_MAX), builder.boolean(true)}, kAligned);
}

WmmaSums::WmmaSums(Builder& builder)
    : builder_(builder), function_(builder.function()), dominators_(function_), loops_(function_, dominators_) {}

// It is its own inverse.
WmmaSums::Sums WmmaSums::exchanged(Sums sums) {
  constexpr unsigned kFirstRowBit = 4;
  for (Value& sum : sums) sum = sum ? sum : builder_.f32(0);
  const Value lane = builder_.emit(Op::LaneId, Type::I32);
  for (const unsigned bit : {1U, 2U}) {
    const Value is_low = builder_.compare(Op::Equal, builder_.binary(Op::And, lane, bit * kFirstRowBit), 0);
    const Value partner = builder_.binary(Op::Xor, lane, bit * kFirstRowBit);
    auto of_partner = [&](Value sum) {
      return as_type(builder_, Type::F32, builder_.binary(Op::Shuffle, as_type(builder_, Type::I32, sum), partner));
    };
    for (unsigned index = 0; index < sums.size(); ++index) {
      const Value low = sums[index];
      const Value high = sums[index | bit];
      if ((index & bit) != 0 || (low == high && function_[low].op == Op::Constant)) continue;
      sums[index] = builder_.select(is_low, low, of_partner(high));
      sums[index | bit] = builder_.select(is_low, of_partner(low), high);
    }
  }
  return sums;
}

Value WmmaSums::joined(const Sums& sums) {
  return builder_.insert({.op = Op::Concatenate, .type = Type::Words8, .operands = SmallVector<Value, 3>(sums)});
}

WmmaSums::Sums WmmaSums::parted(Value native) {
  Sums sums;
  for (unsigned index = 0; index < sums.size(); ++index)
    sums[index] = builder_.emit(Op::Extract, Type::F32, {native}, index);
  return sums;
}

Value WmmaSums::find_native(const Sums& sums) const {
  const auto first = origins_.find(sums[0]);
  if (first == origins_.end()) return {};
  for (unsigned index = 0; index < sums.size(); ++index) {
    const auto origin = origins_.find(sums[index]);
    if (sums[index] && (origin == origins_.end() || origin->second != std::pair(first->second.first, index))) return {};
  }
  return first->second.first;
}

Value WmmaSums::convert(const Sums& sums) {
  const Value native = find_native(sums);
  return native ? native : joined(exchanged(sums));
}

WmmaSums::Sums WmmaSums::from_native(Value native) {
  const Sums sums = exchanged(parted(native));
  for (unsigned index = 0; index < sums.size(); ++index) origins_[sums[index]] = {native, index};
  return sums;
}

std::pair<BlockId, BlockId> WmmaSums::only_exit(LoopId loop) const {
  std::vector<std::pair<BlockId, BlockId>> exits;
  for (const BlockId block : loops_[loop].blocks)
    for (const BlockId successor : function_.blocks[block].successors)
      if (!loops_.contains(loop, successor)) exits.emplace_back(block, successor);
  return exits.size() == 1 ? exits[0] : std::pair(kNoBlock, kNoBlock);
}

// If a product does, the whole warp must enter its loop together, make each trip together and leave together.
bool WmmaSums::runs_on_every_trip(BlockId block) const {
  const LoopId loop = loops_.loop_of(block);
  if (loop == kNoLoop || loops_[loop].preheader == kNoBlock || loops_[loop].latch == kNoBlock) return false;
  const BlockId exiting = only_exit(loop).first;
  return exiting != kNoBlock && dominators_.dominates(block, exiting) &&
         dominators_.dominates(block, loops_[loop].latch);
}

Value WmmaSums::to_native(const Sums& sums) {
  const LoopId loop = loops_.loop_of(builder_.block());
  auto is_carried = [&](Value sum) {
    return !sum || (function_[sum].op == Op::Phi && function_[sum].block == loops_[loop].header);
  };
  if (loop == kNoLoop || !std::ranges::all_of(sums, is_carried) || !runs_on_every_trip(builder_.block()))
    return convert(sums);
  Carried carried = {loop, sums, {}};
  for (Value& phi : carried.native_phis) phi = builder_.phi(loops_[loop].header, Type::F32);
  carried_.push_back(carried);
  return joined(carried.native_phis);
}

void WmmaSums::complete(const Carried& carried) {
  const SmallVector<BlockId, 2> predecessors = function_.blocks[loops_[carried.loop].header].predecessors;
  for (const BlockId from : predecessors) {
    Sums incoming = carried.phis;
    for (Value& sum : incoming) sum = sum ? incoming_value(function_, sum, from) : sum;
    builder_.insert_before_terminator(from);
    auto is_constant = [&](Value sum) { return !sum || function_[sum].op == Op::Constant; };
    const bool is_zero = std::ranges::all_of(
        incoming, [&](Value sum) { return is_constant(sum) && (!sum || function_[sum].immediate == 0); });
    if (!is_zero && !find_native(incoming)) gather_warp(builder_);
    const Sums native = parted(convert(incoming));
    for (unsigned index = 0; index < native.size(); ++index)
      function_[carried.native_phis[index]].operands.push_back(native[index]);
  }
}

// What is used after the loop is converted there, so that no trip has to do it.
void WmmaSums::convert_after(LoopId loop) {
  const auto [exiting, after] = only_exit(loop);
  const BlockId exit = split_edge(function_, exiting, after);
  builder_.insert_before_terminator(exit);
  gather_warp(builder_);
  std::map<Value, Sums> converted;
  for (BlockId block = 0; block < function_.blocks.size(); ++block) {
    if (block == exit || loops_.contains(loop, block)) continue;
    for (const Value user : function_.blocks[block].body) {
      for (size_t index = 0; index < function_[user].operands.size(); ++index) {
        const auto origin = origins_.find(function_[user].operands[index]);
        if (origin == origins_.end()) continue;
        const auto [native, position] = origin->second;
        if (!loops_.contains(loop, function_[native].block)) continue;
        if (!converted.contains(native)) converted[native] = exchanged(parted(native));
        function_[user].operands[index] = converted[native][position];
      }
    }
  }
}

void WmmaSums::finish() {
  std::set<LoopId> loops;
  for (const Carried& carried : carried_) {
    complete(carried);
    loops.insert(carried.loop);
  }
  // Outer loops first, while their exits are still the only edges to blocks that the forest does not know.
  for (const LoopId loop : loops) convert_after(loop);
}

}  // namespace wavecc::opt
