// Instructions that move data between lanes, or between registers chosen at run time.
#include <bit>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/alu/lane_routing.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using isa::Op;
using LaneValues = std::array<uint32_t, kMaxLanes>;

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

// Each active lane gets `row` from lane `source_of(half, i)`, or 0 if that is not readable.
template <typename SourceOf>
void read_lanes(Wave& wave, const Step& step, unsigned row, uint64_t readable, SourceOf source_of) {
  const LaneTable table(wave, row, readable);
  for (unsigned half = 0; half < wave.halves; ++half) {
    Row sources;
    Row values;
    for (unsigned i = 0; i < kRowLanes; ++i) sources.lane[i] = source_of(half, i);
    table.read(sources, values);
    copy_lanes(wave.rows[half][step.dst_row], values, wave.sgpr[isa::kExec + half]);
  }
}

void pull_from_lanes(Wave& wave, const Step& step) {
  const auto offset = static_cast<uint32_t>(step.instruction.offset);
  const unsigned last_lane = wave.lane_count() - 1;
  read_lanes(wave, step, step.src_row[1], wave.exec(), [&](unsigned half, unsigned i) {
    return (wave.rows[half][step.src_row[0]].lane[i] + offset) / 4 & last_lane;
  });
}

void swizzle(Wave& wave, const Step& step) {
  read_lanes(wave, step, step.src_row[0], wave.exec(),
             [&](unsigned half, unsigned i) { return step.routing->sources[half].lane[i]; });
}

void permute_in_rows(Wave& wave, const Step& step) {
  const uint64_t selectors = uint64_t{scalar_value(wave, step, 2)} << 32 | scalar_value(wave, step, 1);
  const unsigned other_row = step.instruction.op == Op::v_permlanex16_b32 ? 16 : 0;
  const uint64_t readable = (step.instruction.op_sel & 1) != 0 ? ~uint64_t{0} : wave.exec();
  const auto source_of = [&](unsigned half, unsigned i) {
    return (((half * kRowLanes + i) & ~15U) ^ other_row) | static_cast<unsigned>(selectors >> i % 16 * 4 & 15);
  };
  const bool reads_zero = (step.instruction.op_sel & 2) != 0;
  if (reads_zero || wave.are_all(readable)) return read_lanes(wave, step, step.src_row[0], readable, source_of);
  assign_lanes(wave, step.dst_row, [&](unsigned lane) {
    const unsigned source = source_of(0, lane);
    return is_active(readable, source) ? wave.lane(step.src_row[0], source) : wave.lane(step.dst_row, lane);
  });
}

void count_lower_lanes(Wave& wave, const Step& step) {
  const unsigned counted_half = step.instruction.op == Op::v_mbcnt_hi_u32_b32 ? 1 : 0;
  for (unsigned half = 0; half < wave.halves; ++half) {
    std::array<Row, 2> sources;
    for (unsigned slot = 0; slot < sources.size(); ++slot) {
      const bool is_vector = step.instruction.src[slot].is_vector();
      is_vector ? copy_row(sources[slot], wave.rows[half][step.src_row[slot]])
                : fill(sources[slot], scalar_value(wave, step, slot));
    }
    Row counts;
    for (unsigned i = 0; i < kRowLanes; ++i) {
      const uint32_t lower = half == counted_half ? kLaneBits.lane[i] - 1 : half > counted_half ? ~0U : 0;
      counts.lane[i] = count_ones(sources[0].lane[i] & lower) + sources[1].lane[i];
    }
    copy_lanes(wave.rows[half][step.dst_row], counts, wave.sgpr[isa::kExec + half]);
  }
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

void push_to_lanes(Wave& wave, const Step& step) {
  LaneValues values = {};
  for_each_lane(wave.exec(),
                [&](unsigned lane) { values[addressed_lane(wave, step, lane)] = wave.lane(step.src_row[1], lane); });
  assign_lanes(wave, step.dst_row, [&](unsigned lane) { return values[lane]; });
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
      return HostBuilds<permute_in_rows>::best();
    case Op::v_mbcnt_lo_u32_b32:
    case Op::v_mbcnt_hi_u32_b32:
      return HostBuilds<count_lower_lanes>::best();
    case Op::v_movrels_b32:
    case Op::v_movreld_b32:
    case Op::v_movrelsd_b32:
      return move_relative;
    case Op::ds_bpermute_b32:
      return HostBuilds<pull_from_lanes>::best();
    case Op::ds_permute_b32:
      return push_to_lanes;
    case Op::ds_swizzle_b32:
      return HostBuilds<swizzle>::best();
    default:
      return nullptr;
  }
}

}  // namespace

bool prepare_cross_lane(Step& step, const isa::Target& target) {
  if (step.instruction.op == Op::ds_swizzle_b32 && !route_swizzle(step, target)) {
    step.run = [](Wave&, const Step&) {
      throw FaultError(FaultKind::IllegalInstruction, "the emulator has no FFT swizzle");
    };
    return true;
  }
  if (step.instruction.extension == isa::Extension::None) step.run = handler_of(step.instruction.op);
  return step.run != nullptr;
}

}  // namespace wavecc::emu
