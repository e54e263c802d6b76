// PTX's special registers.
#include <utility>

#include "ir/value_facts.h"
#include "ptx/rules.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using ir::Op;
using ir::Value;

constexpr uint64_t kNanosecondsPerTick = 10;
constexpr uint32_t kWarpsPerMultiprocessor = 64;
constexpr uint64_t kConstantRate = 1;

constexpr std::pair<std::string_view, Op> kLaunchRegisters[] = {
    {"%tid", Op::ThreadId}, {"%ntid", Op::BlockSize}, {"%ctaid", Op::BlockId}, {"%nctaid", Op::GridSize}};

// Each is this pattern shifted left by the lane's number, or the complement of that.
struct LaneMask {
  std::string_view name;
  uint32_t pattern;
  bool is_complemented = false;
};
constexpr LaneMask kLaneMasks[] = {{"%lanemask_eq", 1},
                                   {"%lanemask_ge", UINT32_MAX},
                                   {"%lanemask_gt", UINT32_MAX - 1},
                                   {.name = "%lanemask_lt", .pattern = UINT32_MAX, .is_complemented = true},
                                   {.name = "%lanemask_le", .pattern = UINT32_MAX - 1, .is_complemented = true}};

// A thread's number in its block, or a block's in its grid.
Value linear(Emitter& ir, Op index, Op size) {
  Value number = ir.i32(0);
  for (uint64_t axis = 3; axis-- != 0;) {
    number = ir.binary(Op::Multiply, number, ir.emit(size, ir::Type::I32, {}, axis));
    number = ir.binary(Op::Add, number, ir.emit(index, ir::Type::I32, {}, axis));
  }
  return number;
}

Value launch_word(Emitter& ir, ir::LaunchWord word) {
  return ir.emit(Op::KernelsWord, ir::Type::I32, {}, static_cast<uint64_t>(word));
}

Value read_scalar(Emitter& ir, std::string_view name) {
  if (name == "%laneid") return ir.emit(Op::LaneId, ir::Type::I32);
  if (name == "%warpid") return ir.binary(Op::UnsignedDivide, linear(ir, Op::ThreadId, Op::BlockSize), ir::kWarpSize);
  if (name == "%nwarpid") return ir.i32(kWarpsPerMultiprocessor);
  if (name == "%dynamic_smem_size") return launch_word(ir, ir::LaunchWord::DynamicSharedBytes);
  if (name == "%total_smem_size") return launch_word(ir, ir::LaunchWord::TotalSharedBytes);
  if (name == "%gridid") return launch_word(ir, ir::LaunchWord::LaunchNumber);
  if (name == "%nsmid") return launch_word(ir, ir::LaunchWord::Multiprocessors);
  // The hardware's own numbers have gaps, and programs index arrays of multiProcessorCount with this. PTX lets a block
  // move at any time, so no program can tell that the blocks are simply dealt out in turn.
  if (name == "%smid")
    return ir.binary(Op::UnsignedRemainder, linear(ir, Op::BlockId, Op::GridSize), read_scalar(ir, "%nsmid"));
  if (name == "%clock" || name == "%clock64") return ir.emit(Op::Clock, ir::Type::I64);
  if (name == "%clock_hi") return ir.word(read_scalar(ir, "%clock64"), 1);
  if (name == "%globaltimer" || name == "%globaltimer_lo")
    return ir.binary(Op::Multiply, ir.emit(Op::Clock, ir::Type::I64, {}, kConstantRate), kNanosecondsPerTick);
  if (name == "%globaltimer_hi") return ir.word(read_scalar(ir, "%globaltimer"), 1);
  for (const LaneMask& mask : kLaneMasks) {
    if (mask.name != name) continue;
    const Value shifted = ir.binary(Op::ShiftLeft, ir.i32(mask.pattern), ir.emit(Op::LaneId, ir::Type::I32));
    return mask.is_complemented ? ir.bitwise_not(shifted) : shifted;
  }
  return {};
}

}  // namespace

Value read_special_register(Instruction& in, const Operand& source) {
  const size_t dimension = source.selector.size() == 1 ? std::string_view("xyz").find(source.selector) : SIZE_MAX;
  Value value = source.selector.empty() ? read_scalar(in.ir(), source.name) : Value{};
  for (const auto& [spelling, op] : kLaunchRegisters)
    if (spelling == source.name && dimension < 3) value = in.ir().emit(op, ir::Type::I32, {}, dimension);
  if (!value || source.kind != Operand::Kind::Name || source.bits != 0)
    in.fail(formatted("names '{}', which is neither declared nor a special register that is supported", source.name));
  return value;
}

}  // namespace wavecc::ptx
