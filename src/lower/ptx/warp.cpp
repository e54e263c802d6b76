// PTX's shuffles, votes, barriers and traps.
#include <cstdint>
#include <span>
#include <string_view>

#include "lower/ptx/instruction.h"
#include "lower/ptx/translator.h"

namespace wavecc::lower::ptx {
namespace {

using ir::Op;
using ir::Value;

// The third source holds a bound in bits 0 to 4, and in bits 8 to 12 which bits of the lane number name its segment.
void shuffle(Instruction& in) {
  Emitter& ir = in.ir();
  in.take("sync");
  in.take("b32");
  const std::string_view mode = in.take_any({"up", "down", "bfly", "idx"});
  if (mode.empty()) in.fail_unsupported();
  const Value lane = ir.emit(Op::LaneId, ir::Type::I32);
  const Value step = in.read(2, kU32.with_bits(5));
  const Value control = in.read(3, kU32);
  const Value segment_mask = ir.binary(Op::And, ir.binary(Op::ShiftRightLogical, control, 8), 31);
  const Value within_mask = ir.binary(Op::Xor, segment_mask, 31);
  const Value first = ir.binary(Op::And, lane, segment_mask);
  const Value bound = ir.binary(Op::Or, first, ir.binary(Op::And, control, within_mask));
  const Value source = mode == "idx" ? ir.binary(Op::Or, first, ir.binary(Op::And, step, within_mask))
                                     : ir.binary(mode == "up"     ? Op::Subtract
                                                 : mode == "down" ? Op::Add
                                                                  : Op::Xor,
                                                 lane, step);
  const Value is_valid =
      mode == "up" ? ir.compare(Op::SignedLessEqual, bound, source) : ir.compare(Op::SignedLessEqual, source, bound);
  const Value result = ir.emit(Op::Shuffle, ir::Type::I32, {in.read(1, kU32), ir.select(is_valid, source, lane)});
  const Operand& target = in.operand(0);
  if (target.kind != Operand::Kind::Pair) return in.write(result, kU32);
  in.write(target.elements[0], result, kU32);
  in.write(target.elements[1], is_valid, kPredicate);
}

void vote(Instruction& in) {
  Emitter& ir = in.ir();
  const DataType type = in.take_type();
  const std::string_view mode = in.take_any({"ballot", "any", "all", "uni"});
  if (mode.empty() || (mode == "ballot") == type.is_predicate()) in.fail_unsupported();
  const bool has_mask = in.take("sync");
  const Value members = has_mask ? in.read(2, kU32) : ir.i32(UINT32_MAX);
  const auto ballot = [&](Value condition) {
    return ir.binary(Op::And, ir.emit(Op::Ballot, ir::Type::I32, {condition}, has_mask), members);
  };
  const Value condition = in.read(1, kPredicate);
  if (mode == "ballot") return in.write(ballot(condition), kU32);
  if (mode == "any") return in.write(ir.compare(Op::NotEqual, ballot(condition), 0), kPredicate);
  const Value all = ir.compare(Op::Equal, ballot(ir.bitwise_not(condition)), 0);
  in.write(mode == "all" ? all : ir.binary(Op::Or, all, ir.compare(Op::Equal, ballot(condition), 0)), kPredicate);
}

void active_mask(Instruction& in) {
  in.take("b32");
  in.write(in.ir().emit(Op::Ballot, ir::Type::I32, {in.ir().boolean(true)}), kU32);
}

// Any numbered barrier that all of a block's threads wait at is the block's one barrier.
void barrier(Instruction& in) {
  const bool is_of_warp = in.take("warp");
  in.take("cta");
  in.take("aligned");
  if (!in.take("sync")) in.fail_unsupported();
  if (in.operand_count() > 1) in.fail("is not supported with a count of threads");
  in.ir().emit(is_of_warp ? Op::WarpBarrier : Op::Barrier, ir::Type::Void);
}

void trap(Instruction& in) { in.ir().emit(Op::Trap, ir::Type::Void); }

void sleep(Instruction& in) {
  in.take("u32");
  in.ir().emit(Op::Sleep, ir::Type::Void);
}

constexpr Rule kRules[] = {{"shfl", shuffle}, {"vote", vote},       {"activemask", active_mask},
                           {"bar", barrier},  {"barrier", barrier}, {"trap", trap},
                           {"brkpt", trap},   {"nanosleep", sleep}};

}  // namespace

std::span<const Rule> warp_rules() { return kRules; }

}  // namespace wavecc::lower::ptx
