#include "simt/lane_groups.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "ir/queries.h"

namespace wavecc::simt {
namespace {

using ir::kWarpSize;
using ir::Op;
using ir::Value;

uint64_t union_of(std::span<const uint64_t> bits) {
  return std::accumulate(bits.begin(), bits.end(), uint64_t{0}, std::bit_or());
}

// A carry can reach any bit above the lowest.
uint64_t with_carries(uint64_t bits) { return bits | -bits; }
uint64_t all_or_none(uint64_t bits) { return bits != 0 ? kAllBitsVary : 0; }

}  // namespace

uint64_t LaneGroups::varying_bits(Value value, std::span<const uint64_t> operands) const {
  const ir::Instruction& instruction = function_[value];
  const uint64_t bits = derive(instruction, operands);
  if (bits == 0 || (!ir::is_integer(instruction.type) && instruction.type != ir::Type::I1)) return all_or_none(bits);
  const ir::Facts known = facts_[value];
  return bits & ir::all_ones(instruction.type) & ~(known.zeros | known.ones);
}

uint64_t LaneGroups::derive(const ir::Instruction& instruction, std::span<const uint64_t> operands) const {
  const bool is_within_warp = size_ <= kWarpSize;
  switch (instruction.op) {
    case Op::LaneId:
      return size_ - 1;
    case Op::ThreadId:
      if (shape_ == ir::LaunchShape::Any || !is_within_warp) return kAllBitsVary;
      return instruction.immediate == 0 ? size_ - 1 : 0;
    case Op::Ballot:
    case Op::BallotSync:
      return is_within_warp ? 0 : kAllBitsVary;
    case Op::Shuffle:
    case Op::ShuffleSync:
      return is_within_warp ? all_or_none(operands.back()) : kAllBitsVary;
    case Op::ReduceSync:
      return is_within_warp ? all_or_none(operands.front()) : kAllBitsVary;
    case Op::FirstLane:
    case Op::LastLane:
    case Op::AnyInWave:
    case Op::WaveBallot:
      return 0;
    case Op::WaveLane:
    case Op::WaveShuffle:
    case Op::Assembly:
    case Op::PureAssembly:
    case Op::MatchSync:
    case Op::Matrix:
    case Op::QuadProduct:
    case Op::Call:
      return kAllBitsVary;
    case Op::Load:
    case Op::AtomicLoad: {
      const bool may_be_private =
          instruction.space == ir::AddressSpace::Private || instruction.space == ir::AddressSpace::Generic;
      return may_be_private ? kAllBitsVary : all_or_none(operands[0]);
    }
    case Op::Phi:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::ZeroExtend:
    case Op::Truncate:
      return union_of(operands);
    case Op::SignExtend:
      return static_cast<int32_t>(operands[0]);
    case Op::Select:
      return operands[0] != 0 ? kAllBitsVary : union_of(operands);
    case Op::Add:
    case Op::Subtract:
      return of_sum(instruction, operands);
    case Op::Multiply:
      return with_carries(union_of(operands));
    case Op::ShiftLeft:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
      return of_shift(instruction, operands);
    case Op::SignedLess:
    case Op::SignedLessEqual:
    case Op::UnsignedLess:
    case Op::UnsignedLessEqual:
      return of_ordering(instruction, operands);
    default:
      return ir::has_property(instruction.op, ir::kAtomic) ? kAllBitsVary : all_or_none(union_of(operands));
  }
}

// No carry leaves the varying bits if one term has only zeros up to there.
uint64_t LaneGroups::of_sum(const ir::Instruction& sum, std::span<const uint64_t> operands) const {
  const uint64_t bits = union_of(operands);
  auto is_clear = [&](size_t side) {
    return facts_[sum.operands[side]].trailing_zeros() >= static_cast<unsigned>(std::bit_width(bits));
  };
  return is_clear(1) || (sum.op == Op::Add && is_clear(0)) ? bits : with_carries(bits);
}

uint64_t LaneGroups::of_shift(const ir::Instruction& shift, std::span<const uint64_t> operands) const {
  const std::optional<uint64_t> constant = ir::constant_bits(function_, shift.operands[1]);
  if (!constant) return all_or_none(union_of(operands));
  const unsigned width = ir::bit_count(shift.type);
  const uint64_t amount = *constant % width;
  if (shift.op == Op::ShiftLeft) return operands[0] << amount;
  if (shift.op == Op::ShiftRightArithmetic) return ir::sign_extend(operands[0], width) >> amount;
  return (operands[0] & ir::all_ones(shift.type)) >> amount;
}

// The lanes' values lie in one aligned run of numbers. They agree if the bound falls between two such runs.
uint64_t LaneGroups::of_ordering(const ir::Instruction& comparison, std::span<const uint64_t> operands) const {
  if (operands[0] != 0 && operands[1] != 0) return kAllBitsVary;
  const size_t bound_side = operands[1] == 0 ? 1 : 0;
  const auto run_bits = static_cast<unsigned>(std::bit_width(union_of(operands)));
  const Value bound = comparison.operands[bound_side];
  if (run_bits >= ir::bit_count(function_[bound].type)) return kAllBitsVary;
  const bool is_strict = comparison.op == Op::SignedLess || comparison.op == Op::UnsignedLess;
  const bool starts_a_run = is_strict == (bound_side == 1);
  const uint64_t known = starts_a_run ? facts_[bound].zeros : facts_[bound].ones;
  return all_or_none(~known & ir::low_bits(run_bits));
}

unsigned span_of_mask(const ir::Function& function, const ir::ValueFacts& facts, Value mask) {
  const ir::Instruction& instruction = function[mask];
  auto span_of_bits = [](uint32_t lanes) {
    if (lanes == 0) return 1U;
    const unsigned lowest = std::countr_zero(lanes);
    return 1U << std::bit_width(lowest ^ static_cast<unsigned>(std::bit_width(lanes) - 1));
  };
  auto possible_lanes = [&](Value value) { return static_cast<uint32_t>(~facts[value].zeros); };
  if (instruction.op == Op::Select)
    return std::max(span_of_bits(possible_lanes(instruction.operands[1])),
                    span_of_bits(possible_lanes(instruction.operands[2])));
  if (instruction.op == Op::ShiftLeft) {
    const unsigned span = span_of_bits(possible_lanes(instruction.operands[0]));
    if (facts[instruction.operands[1]].trailing_zeros() >= static_cast<unsigned>(std::countr_zero(span))) return span;
  }
  return span_of_bits(possible_lanes(mask));
}

}  // namespace wavecc::simt
