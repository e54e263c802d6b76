// Operations across a warp's lanes, and those on the wave itself. A 64-lane wave holds two warps.
#include "ir/queries.h"
#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::kWarpSize;
using ir::Op;
using machine::constant;
using M = isa::Op;

namespace {

constexpr unsigned kRowSize = 16;  // DPP works within rows
constexpr unsigned kMessageRealTime = 0x83;
constexpr unsigned kTrapAbort = 2;

// For each of `lanes` lanes, a field of `bits` bits that names its partner.
uint64_t partner_fields(unsigned pattern, unsigned lanes, unsigned bits) {
  uint64_t fields = 0;
  for (unsigned lane = 0; lane < lanes; ++lane) fields |= uint64_t{lane ^ pattern} << lane * bits;
  return fields;
}

// Whether it is the thread's own number among `span` lanes.
bool is_own_lane(const ir::Instruction& instruction, unsigned span) {
  return instruction.op == (span == kWarpSize ? Op::LaneId : Op::WaveLane);
}

// n, if `lane` is (lane_id & ~3) | n: the nth of the lane's own group of four.
std::optional<unsigned> quad_member(const ir::Function& function, Value lane, unsigned span) {
  constexpr uint64_t kWithinQuad = 3;
  const bool adds = function[lane].op == Op::Or || function[lane].op == Op::Add;
  const uint64_t member = adds ? ir::constant_bits(function, function[lane].operands[1]).value_or(UINT64_MAX) : 0;
  const ir::Instruction& first = function[adds ? function[lane].operands[0] : lane];
  if (member > kWithinQuad || first.op != Op::And || !is_own_lane(function[first.operands[0]], span))
    return std::nullopt;
  const uint64_t kept = ir::constant_bits(function, first.operands[1]).value_or(0) % span;
  return kept == span - 1 - kWithinQuad ? std::optional<unsigned>(member) : std::nullopt;
}

}  // namespace

Operand Selector::count_lanes_below(Operand low_lanes, Operand high_lanes) {
  const Operand low = out_.valu(M::v_mbcnt_lo_u32_b32, {low_lanes, constant(0)});
  return target_.wave_size == kWarpSize ? low : out_.valu(M::v_mbcnt_hi_u32_b32, {high_lanes, low});
}

Operand Selector::wave_lane() {
  return out_.reuse(kWaveLane, {}, OperandKind::Vector,
                    [&] { return count_lanes_below(constant(UINT32_MAX), constant(UINT32_MAX)); });
}

Words Selector::select_last_lane(Value value) {
  const Operand idle_above = out_.salu(out_.for_wave({M::s_clz_i32_u32, M::s_clz_i32_u64}), out_.exec());
  const Operand lane = out_.salu(M::s_sub_i32, constant(target_.wave_size - 1), idle_above);
  Words result = words(value);
  for (Operand& part : result) {
    if (part.is_vector())
      part = out_.append({.op = M::v_readlane_b32, .dst = {out_.sgprs()}, .src = {part, lane}}).dst[0];
  }
  return result;
}

Operand Selector::select_ballot(Value condition) {
  const Operand lanes = out_.mask_op(kMaskAnd, mask(condition), out_.exec());
  if (target_.wave_size == kWarpSize) return lanes;
  return out_.valu(M::v_lshrrev_b64, {bitwise(Op::And, wave_lane(), constant(kWarpSize)), lanes}).word(0);
}

// Each lane gets the value of lane ^ pattern. Where it can, this avoids the trip through the LDS crossbar.
Operand Selector::exchange_lanes(Operand value, unsigned pattern) {
  const Operand result = out_.vgprs();
  auto move_by_dpp = [&](uint64_t control) {
    out_.append({.flags = machine::kDpp,
                 .op = M::v_mov_b32,
                 .dst = {result},
                 .src = {value},
                 .immediate = static_cast<uint16_t>(control)});
  };
  if (pattern < 4) {
    move_by_dpp(partner_fields(pattern, 4, 2));
  } else if (pattern == kRowSize / 2) {
    move_by_dpp(isa::kDppRowRor + pattern);
  } else if (target_.family->dpp != isa::DppForms::AcrossWave && pattern < kRowSize) {
    move_by_dpp(isa::kDppRowXmask + pattern);
  } else if (isa::is_available(M::v_permlanex16_b32, target_)) {
    const Words fields = constant_words(partner_fields(pattern % kRowSize, kRowSize, 4));
    constexpr uint8_t kInactiveReadsZero = 2;  // BOUND_CTRL, which this instruction keeps in OP_SEL[1]
    out_.valu_to(result, M::v_permlanex16_b32, {value, out_.in_sgpr(fields[0]), fields[1]}).op_sel = kInactiveReadsZero;
  } else {
    constexpr unsigned kKeepAllLaneBits = 0x1f;
    const auto swizzle = static_cast<int32_t>(pattern << 10 | kKeepAllLaneBits);
    out_.append(
        {.flags = machine::kUnchanging, .op = M::ds_swizzle_b32, .dst = {result}, .src = {value}, .offset = swizzle});
  }
  return result;
}

// The lane is one of `span`: a warp, or the whole wave.
// A lane that is not active gives 0, as on NVIDIA's GPUs. Their compiler, too, drops the shuffle of a uniform value.
Operand Selector::select_shuffle(Value value, Value lane, unsigned span) {
  if (!plan_.is_divergent(value, block_)) return word(value);
  const Operand source = out_.in_vgpr(word(value));
  auto permute = [&](Operand address, Operand data, unsigned offset) {
    return out_
        .append({.flags = machine::kUnchanging,
                 .op = M::ds_bpermute_b32,
                 .dst = {out_.vgprs()},
                 .src = {address, data},
                 .offset = static_cast<int32_t>(offset)})
        .dst[0];
  };
  if (const ir::Instruction* flipped = match(lane, Op::Xor);
      flipped != nullptr && is_own_lane(function_[flipped->operands[0]], span)) {
    const uint64_t pattern = constant_of(flipped->operands[1]).value_or(kWarpSize);
    if (pattern < kWarpSize) return exchange_lanes(source, pattern);
  }
  if (const ir::Instruction* moved = match(lane, Op::Add);
      moved != nullptr && is_own_lane(function_[moved->operands[0]], span) && constant_of(moved->operands[1])) {
    // Where the sum leaves the warp, any value will do.
    const unsigned distance = *constant_of(moved->operands[1]) % target_.wave_size;
    if (span == kWarpSize && distance % kWarpSize == kRowSize) return exchange_lanes(source, kRowSize);
    const Operand own = out_.reuse(kLaneAddress, {}, OperandKind::Vector,
                                   [&] { return shift(Op::ShiftLeft, wave_lane(), constant(2)); });
    return permute(own, source, 4 * distance);
  }
  if (const std::optional<unsigned> member = quad_member(function_, lane, span)) {
    constexpr unsigned kInEachField = 0x55;  // of quad_perm
    const auto control = static_cast<uint16_t>(*member * kInEachField);
    return out_
        .append(
            {.flags = machine::kDpp, .op = M::v_mov_b32, .dst = {out_.vgprs()}, .src = {source}, .immediate = control})
        .dst[0];
  }
  Operand index = word(lane);
  if (target_.wave_size == span && !index.is_vector()) {
    if (index.is_constant()) index = constant(index.value % span);
    const Operand read = out_.append({.op = M::v_readlane_b32, .dst = {out_.sgprs()}, .src = {source, index}}).dst[0];
    out_.salu_to({}, out_.for_wave({M::s_bitcmp1_b32, M::s_bitcmp1_b64}), out_.exec(), index);
    return out_.salu(M::s_cselect_b32, read, constant(0));
  }
  const Words key = span == kWarpSize ? Words{index} : Words{index, constant(span)};
  const Operand address = out_.reuse(kLaneAddress, key, OperandKind::Vector, [&] {
    if (target_.wave_size != span) index = out_.valu(M::v_and_or_b32, {wave_lane(), constant(kWarpSize), index});
    return shift(Op::ShiftLeft, index, constant(2));
  });
  return permute(address, source, 0);
}

Words Selector::select_matrix(const ir::Instruction& instruction) {
  const auto op = static_cast<M>(instruction.immediate);
  WAVECC_ASSERT(isa::info(op).has(isa::kMatrix));
  Sources sources;
  for (const Value operand : instruction.operands)
    sources.push_back(out_.in_registers(OperandKind::Vector, words(operand)));
  machine::Instruction& product = out_.valu_to(out_.vgprs(ir::word_count(instruction.type)), op, sources);
  product.flags |= machine::kKeepsSources | machine::kMayOverwriteAddend;
  return words_of(product.dst[0]);
}

Words Selector::select_warp(const ir::Instruction& instruction) {
  switch (instruction.op) {
    case Op::LaneId:
      return {target_.wave_size == kWarpSize ? wave_lane() : bitwise(Op::And, wave_lane(), constant(kWarpSize - 1))};
    case Op::Ballot:
      return {select_ballot(instruction.operands[0])};
    case Op::Shuffle:
      return {select_shuffle(instruction.operands[0], instruction.operands[1], kWarpSize)};
    case Op::WaveLane:
      return {wave_lane()};
    case Op::WaveBallot: {
      Words lanes = words_of(out_.mask_op(kMaskAnd, mask(instruction.operands[0]), out_.exec()));
      lanes.resize(2, constant(0));
      return lanes;
    }
    case Op::WaveShuffle:
      return {select_shuffle(instruction.operands[0], instruction.operands[1], target_.wave_size)};
    case Op::Aperture:
      return {aperture(static_cast<ir::AddressSpace>(instruction.immediate))};
    case Op::Matrix:
      return select_matrix(instruction);
    case Op::FirstLane:
      return words_of(out_.gather(OperandKind::Scalar, words(instruction.operands[0])));
    case Op::LastLane:
      return select_last_lane(instruction.operands[0]);
    case Op::ActiveInWave:
      return {out_.salu(out_.for_wave({M::s_bcnt1_i32_b32, M::s_bcnt1_i32_b64}), out_.exec())};
    case Op::RankInWave:
      return {count_lanes_below(machine::named(isa::kExec), machine::named(isa::kExec + 1))};
    case Op::WarpBarrier:
      // The threads have met already, so this only keeps memory accesses from being moved across it.
      out_.append({.kind = machine::Kind::Ordering, .flags = machine::kOrdered});
      return {};
    case Op::KeepsStep:
      return {};
    case Op::Clock: {
      const Operand time = out_.sgprs(2);
      const M read = instruction.immediate != 0 ? M::s_memrealtime : M::s_memtime;
      (isa::is_available(read, target_) ? out_.ordered(read) : out_.ordered(M::s_sendmsg_rtn_b64, kMessageRealTime))
          .dst[0] = time;
      return words_of(time);
    }
    case Op::Sleep:
      out_.ordered(M::s_sleep, instruction.immediate == 0 ? 1 : 0);
      return {};
    case Op::Trap:
      out_.ordered(M::s_trap, kTrapAbort);
      return {};
    default:
      WAVECC_UNREACHABLE("an operation that the optimiser should have expanded");
  }
}

}  // namespace wavecc::isel
