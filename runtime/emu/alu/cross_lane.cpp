// Instructions that move data between lanes, or between registers chosen at run time.
#include <bit>

#include "runtime/emu/alu/vector_execution.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using isa::Op;
using LaneValues = std::array<uint32_t, kMaxLanes>;

constexpr unsigned kNoLane = ~0U;

bool is_active(uint64_t lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

uint32_t scalar_value(const Wave& wave, const Step& step, unsigned slot) {
  return static_cast<uint32_t>(wave.read(step.scalar.src[slot]));
}

uint32_t source_value(const Wave& wave, const Step& step, unsigned slot, unsigned lane) {
  return step.instruction.src[slot].is_vector() ? wave.lane(step.src_row[slot], lane) : scalar_value(wave, step, slot);
}

// Every active lane gets `value_of(lane)`, and all are read before any is written.
template <typename ValueOf>
void assign_lanes(Wave& wave, unsigned row, ValueOf value_of) {
  LaneValues values;
  for_each_lane(wave.exec(), [&](unsigned lane) { values[lane] = value_of(lane); });
  for_each_lane(wave.exec(), [&](unsigned lane) { wave.lane(row, lane) = values[lane]; });
}

unsigned wave_dpp_source(unsigned control, unsigned lane) {
  switch (control) {
    case isa::kDppWaveShl1:
      return lane == 63 ? kNoLane : lane + 1;
    case isa::kDppWaveRol1:
      return (lane + 1) % 64;
    case isa::kDppWaveShr1:
      return lane == 0 ? kNoLane : lane - 1;
    case isa::kDppWaveRor1:
      return (lane + 63) % 64;
    case isa::kDppRowMirror:
      return lane ^ 15;
    case isa::kDppRowHalfMirror:
      return lane ^ 7;
    case isa::kDppRowBcast15:
      return lane < 16 ? kNoLane : (lane & ~15U) - 1;
    case isa::kDppRowBcast31:
      return lane < 32 ? kNoLane : 31;
    default:
      throw FaultError(FaultKind::IllegalInstruction, "the DPP control has no meaning");
  }
}

unsigned dpp_source(unsigned control, unsigned lane) {
  if (control < isa::kDppRowShl) return (lane & ~3U) | (control >> lane % 4 * 2 & 3);
  const unsigned amount = control & 15;
  const unsigned row = lane & ~15U;
  switch (control - amount) {
    case isa::kDppRowShl:
      return lane % 16 + amount < 16 ? lane + amount : kNoLane;
    case isa::kDppRowShr:
      return lane % 16 >= amount ? lane - amount : kNoLane;
    case isa::kDppRowRor:
      return row | (lane - amount) % 16;
    case isa::kDppRowShare:
      return row | amount;
    case isa::kDppRowXmask:
      return lane ^ amount;
    default:
      return wave_dpp_source(control, lane);
  }
}

void read_first_lane(Wave& wave, const Step& step) {
  const unsigned lane = wave.exec() == 0 ? 0 : static_cast<unsigned>(std::countr_zero(wave.exec()));
  wave.write(step.scalar.dst, source_value(wave, step, 0, lane));
}

void read_lane(Wave& wave, const Step& step) {
  wave.write(step.scalar.dst, source_value(wave, step, 0, scalar_value(wave, step, 1) % wave.lane_count()));
}

void write_lane(Wave& wave, const Step& step) {
  wave.lane(step.dst_row, scalar_value(wave, step, 1) % wave.lane_count()) = scalar_value(wave, step, 0);
}

void permute_in_rows(Wave& wave, const Step& step) {
  const uint64_t selectors = uint64_t{scalar_value(wave, step, 2)} << 32 | scalar_value(wave, step, 1);
  const unsigned other_row = step.instruction.op == Op::v_permlanex16_b32 ? 16 : 0;
  const bool fetches_inactive = (step.instruction.op_sel & 1) != 0;
  const bool reads_zero = (step.instruction.op_sel & 2) != 0;
  assign_lanes(wave, step.dst_row, [&](unsigned lane) {
    const unsigned source = ((lane & ~15U) ^ other_row) | static_cast<unsigned>(selectors >> lane % 16 * 4 & 15);
    if (fetches_inactive || is_active(wave.exec(), source)) return wave.lane(step.src_row[0], source);
    return reads_zero ? 0 : wave.lane(step.dst_row, lane);
  });
}

void count_lower_lanes(Wave& wave, const Step& step) {
  const unsigned shift = step.instruction.op == Op::v_mbcnt_hi_u32_b32 ? 32 : 0;
  assign_lanes(wave, step.dst_row, [&](unsigned lane) {
    const auto lower = static_cast<uint32_t>(((uint64_t{1} << lane) - 1) >> shift);
    return static_cast<uint32_t>(std::popcount(source_value(wave, step, 0, lane) & lower)) +
           source_value(wave, step, 1, lane);
  });
}

// A compiler may read through an index that it has not checked yet, so only a write beyond the registers is an error.
void move_relative(Wave& wave, const Step& step) {
  const Op op = step.instruction.op;
  const uint64_t from = step.src_row[0] + uint64_t{op == Op::v_movreld_b32 ? 0 : wave.sgpr[isa::kM0]};
  const uint64_t to = step.dst_row + uint64_t{op == Op::v_movrels_b32 ? 0 : wave.sgpr[isa::kM0]};
  const unsigned count = wave.launch->kernel->vgpr_count();
  if (to >= count && wave.exec() != 0)
    throw FaultError(FaultKind::IllegalInstruction, "the indexed register is beyond those that the kernel declared");
  assign_lanes(wave, static_cast<unsigned>(to), [&](unsigned lane) {
    if (op == Op::v_movreld_b32) return source_value(wave, step, 0, lane);
    return from < count ? wave.lane(static_cast<unsigned>(from), lane) : kPoison;
  });
}

unsigned addressed_lane(const Wave& wave, const Step& step, unsigned lane) {
  return (wave.lane(step.src_row[0], lane) + static_cast<uint32_t>(step.instruction.offset)) / 4 % wave.lane_count();
}

void pull_from_lanes(Wave& wave, const Step& step) {
  assign_lanes(wave, step.dst_row, [&](unsigned lane) {
    const unsigned source = addressed_lane(wave, step, lane);
    return is_active(wave.exec(), source) ? wave.lane(step.src_row[1], source) : 0;
  });
}

void push_to_lanes(Wave& wave, const Step& step) {
  LaneValues values = {};
  for_each_lane(wave.exec(),
                [&](unsigned lane) { values[addressed_lane(wave, step, lane)] = wave.lane(step.src_row[1], lane); });
  assign_lanes(wave, step.dst_row, [&](unsigned lane) { return values[lane]; });
}

unsigned swizzle_source(unsigned pattern, unsigned lane) {
  if (pattern >= 0xe000) throw FaultError(FaultKind::IllegalInstruction, "the emulator has no FFT swizzle");
  if (pattern >= 0xc000) {
    const unsigned fixed = pattern & 31;
    const unsigned amount = pattern >> 5 & 31;
    const unsigned rotated = (pattern & 0x400) != 0 ? lane - amount : lane + amount;
    return (lane & (fixed | 32)) | (rotated & ~fixed & 31);
  }
  if (pattern >= 0x8000) return dpp_source(pattern & 0xff, lane);
  return (lane & 32) | (((lane & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31));
}

void swizzle(Wave& wave, const Step& step) {
  assign_lanes(wave, step.dst_row, [&](unsigned lane) {
    const unsigned source = swizzle_source(static_cast<unsigned>(step.instruction.offset), lane);
    return is_active(wave.exec(), source) ? wave.lane(step.src_row[0], source) : 0;
  });
}

Handler handler_of(Op op) {
  switch (op) {
    case Op::v_readfirstlane_b32:
      return read_first_lane;
    case Op::v_readlane_b32:
      return read_lane;
    case Op::v_writelane_b32:
      return write_lane;
    case Op::v_permlane16_b32:
    case Op::v_permlanex16_b32:
      return permute_in_rows;
    case Op::v_mbcnt_lo_u32_b32:
    case Op::v_mbcnt_hi_u32_b32:
      return count_lower_lanes;
    case Op::v_movrels_b32:
    case Op::v_movreld_b32:
    case Op::v_movrelsd_b32:
      return move_relative;
    case Op::ds_bpermute_b32:
      return pull_from_lanes;
    case Op::ds_permute_b32:
      return push_to_lanes;
    case Op::ds_swizzle_b32:
      return swizzle;
    default:
      return nullptr;
  }
}

}  // namespace

uint64_t gather_dpp_source(const Wave& wave, const Step& step, std::array<std::array<Row, 2>, 2>& halves) {
  const isa::Dpp& dpp = step.instruction.dpp;
  const bool is_dpp8 = step.instruction.extension == isa::Extension::Dpp8;
  const unsigned rows = step.vector[0].src[0].is_wide ? 2 : 1;
  const uint64_t exec = wave.exec();
  uint64_t writing = exec;
  for (unsigned lane = 0; lane < wave.lane_count(); ++lane) {
    const unsigned source = is_dpp8 ? (lane & ~7U) | (dpp.control >> lane % 8 * 3 & 7) : dpp_source(dpp.control, lane);
    const bool is_valid = source < wave.lane_count() && (dpp.fetch_inactive || is_active(exec, source));
    for (unsigned row = 0; row < rows; ++row)
      halves[lane / kRowLanes][row].lane[lane % kRowLanes] = is_valid ? wave.lane(step.src_row[0] + row, source) : 0;
    const bool is_enabled = is_active(dpp.row_mask, lane / 16) && is_active(dpp.bank_mask, lane / 4 % 4);
    if (!is_dpp8 && !(is_enabled && (is_valid || dpp.bound_control))) writing &= ~(uint64_t{1} << lane);
  }
  return writing;
}

bool prepare_cross_lane(Step& step) {
  if (step.instruction.extension == isa::Extension::None) step.run = handler_of(step.instruction.op);
  return step.run != nullptr;
}

}  // namespace wavecc::emu
