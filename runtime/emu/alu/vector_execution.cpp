// Operand fetch, modifiers and float modes, around the lane functions that do the arithmetic.
#include "runtime/emu/alu/vector_execution.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <utility>

#include "runtime/emu/alu/lane_routing.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/numerics.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using Value = LaneValue;

void modify(const VectorSource& source, const Row* from, Value& to) {
  const unsigned top = source.is_wide ? 1 : 0;
  const unsigned up = 32 - source.field.width - source.field.shift;
  const unsigned down = 32 - source.field.width;
  const uint32_t kept = ~source.cleared & (source.field.is_signed ? ~0U : ~0U >> down);
  Row row;
  for (unsigned i = 0; i < kRowLanes; ++i)
    row.lane[i] =
        (static_cast<uint32_t>(static_cast<int32_t>(from[top].lane[i] << up) >> down) & kept) ^ source.flipped;
  if (source.widens_half)
    for (uint32_t& lane : row.lane) lane = bits_of(from_half(lane));
  if (source.is_wide && from != to.data()) copy_row(to[0], from[0]);
  copy_row(to[top], row);
}

struct FloatFormat {
  uint32_t sign;
  uint32_t exponent;  // in the upper row of a double
};

FloatFormat format_of(Precision precision) {
  if (precision == Precision::Half) return {0x8000, 0x7c00};
  return {0x80000000, precision == Precision::Single ? 0x7f800000U : 0x7ff00000U};
}

// `to` may be `from`.
void flush_denormals(const Row* from, Value& to, Precision precision) {
  const FloatFormat format = format_of(precision);
  const unsigned top = precision == Precision::Double ? 1 : 0;
  Row kept;
  for (unsigned i = 0; i < kRowLanes; ++i) kept.lane[i] = (from[top].lane[i] & format.exponent) != 0 ? ~0U : 0;
  for (unsigned row = 0; row <= top; ++row) {
    const uint32_t sign = row == top ? format.sign : 0;
    Row flushed;
    for (unsigned i = 0; i < kRowLanes; ++i) flushed.lane[i] = from[row].lane[i] & (kept.lane[i] | sign);
    copy_row(to[row], flushed);
  }
}

constexpr unsigned kDenormalInputs = 1;
constexpr unsigned kDenormalOutputs = 2;

bool flushes(const Wave& wave, Precision precision, unsigned which) {
  const unsigned field = precision == Precision::Single ? kModeDenormalsSingle : kModeDenormalsOthers;
  return precision != Precision::NotFloat && (wave.mode >> field & which) == 0;
}

// Makes the host round as the wave's mode says.
class Rounding {
 public:
  Rounding(const Wave& wave, Precision precision) {
    constexpr int kDirections[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const unsigned mode = wave.mode >> (precision == Precision::Single ? kModeRoundSingle : kModeRoundOthers) & 3;
    is_directed_ = precision != Precision::NotFloat && mode != 0;
    if (is_directed_) std::fesetround(kDirections[mode]);
  }
  ~Rounding() {
    if (is_directed_) std::fesetround(FE_TONEAREST);
  }
  Rounding(const Rounding&) = delete;
  Rounding& operator=(const Rounding&) = delete;

 private:
  bool is_directed_;
};

template <typename Change>
void change_floats(Value& value, Precision precision, Change change) {
  for (unsigned i = 0; i < kRowLanes; ++i) {
    uint32_t& low = value[0].lane[i];
    if (precision == Precision::Half) {
      low = to_half(change(from_half(low)));
    } else if (precision == Precision::Single) {
      low = bits_of(static_cast<float>(change(as_float(low))));
    } else {
      const uint64_t bits = bits_of(change(std::bit_cast<double>(uint64_t{value[1].lane[i]} << 32 | low)));
      low = static_cast<uint32_t>(bits);
      value[1].lane[i] = static_cast<uint32_t>(bits >> 32);
    }
  }
}

bool has_output_modifier(const isa::Instruction& instruction) {
  return instruction.omod != isa::OutputModifier::None || instruction.clamp;
}

[[gnu::noinline]] void apply_output_modifiers(const Wave& wave, const isa::Instruction& instruction,
                                              Precision precision, Value& result) {
  const bool flushes_result = flushes(wave, precision, kDenormalOutputs);
  // Hardware ignores an output modifier in IEEE mode, and where it keeps denormals.
  if (instruction.omod != isa::OutputModifier::None && flushes_result && (wave.mode & kModeIeee) == 0) {
    constexpr double kFactors[] = {1, 2, 4, 0.5};
    const double factor = kFactors[static_cast<unsigned>(instruction.omod)];
    change_floats(result, precision, [factor](double value) { return value * factor; });
  }
  if (instruction.clamp) {
    const bool keeps_nan = (wave.mode & kModeClampsNan) == 0;
    change_floats(result, precision, [keeps_nan](double value) {
      if (std::isnan(value) && keeps_nan) return value;
      return value > 0 ? std::min(value, 1.0) : 0.0;
    });
  }
}

// GFX9's s_set_gpr_idx_on adds the low byte of m0 to the register numbers that bits 12 to 15 select.
unsigned index_offset(const Wave& wave, unsigned operand) {
  const uint32_t m0 = wave.sgpr[isa::kM0];
  return (wave.mode & kModeIndexesRegisters) != 0 && (m0 >> (12 + operand) & 1) != 0 ? m0 & 0xff : 0;
}

const Row* fetch_indexed(const Wave& wave, const VectorSource& source, unsigned slot, unsigned half, Value& space) {
  const unsigned offset = index_offset(wave, slot);
  if (offset == 0 || source.kind != VectorSource::Kind::Register) return fetch(wave, source, wave.rows[half], space);
  if (source.row + offset + (source.is_wide ? 1 : 0) < wave.launch->kernel->vgpr_count())
    return wave.rows[half] + source.row + offset;
  for (Row& row : space) fill(row, kPoison);
  return space.data();
}

struct Result {
  std::array<Value, 2> halves;
  uint64_t lanes = 0;
  uint64_t mask = 0;
};

const Row* prepare_source(const Wave& wave, const VectorOperation& operation, unsigned slot, const Row* value,
                          Value& space) {
  const VectorSource& source = operation.src[slot];
  const bool flush = operation.uses_float_mode && flushes(wave, source.precision, kDenormalInputs);
  if (source.is_modified) modify(source, value, space);
  if (flush) flush_denormals(source.is_modified ? space.data() : value, space, source.precision);
  return source.is_modified || flush ? space.data() : value;
}

// Moves src[0] between lanes as DPP says. Returns the lanes of EXEC that may still write a result.
uint64_t gather_dpp_source(const Wave& wave, const Step& step, std::array<Value, 2>& halves) {
  const isa::Dpp& dpp = step.instruction.dpp;
  const LaneRouting& routing = *step.routing;
  const uint64_t readable = dpp.fetch_inactive ? ~uint64_t{0} : wave.exec();
  for (unsigned row = 0; row < (step.vector[0].src[0].is_wide ? 2U : 1U); ++row) {
    const LaneTable table(wave, step.src_row[0] + row, readable);
    for (unsigned half = 0; half < wave.halves; ++half) table.read(routing.sources[half], halves[half][row]);
  }
  if (step.instruction.extension == isa::Extension::Dpp8) return wave.exec();
  return wave.exec() & routing.enabled & (dpp.bound_control ? ~uint64_t{0} : lanes_that_read(wave, routing, readable));
}

void compute(const Wave& wave, const Step& step, const VectorOperation& operation, Result& result) {
  const bool is_dpp = step.routing != nullptr;
  std::array<Value, 2> moved;
  if (is_dpp) result.lanes = gather_dpp_source(wave, step, moved);
  const Rounding rounding(wave, operation.precision);
  const uint64_t control = wave.read(operation.control);
  for (unsigned half = 0; half < wave.halves; ++half) {
    if (half_of(result.lanes, half) == 0) continue;
    std::array<Value, 3> space;
    std::array<const Row*, 3> sources = {};
    for (unsigned slot = 0; slot < operation.source_count; ++slot) {
      const Row* value =
          is_dpp && slot == 0 ? moved[half].data() : fetch_indexed(wave, operation.src[slot], slot, half, space[slot]);
      sources[slot] = prepare_source(wave, operation, slot, value, space[slot]);
    }
    Value& value = result.halves[half];
    const uint32_t mask =
        operation.function(sources[0], sources[1], sources[2], value.data(), ~0U, half_of(control, half));
    result.mask |= uint64_t{mask} << half * kRowLanes;
    if (operation.precision == Precision::NotFloat) continue;
    if (has_output_modifier(step.instruction))
      apply_output_modifiers(wave, step.instruction, operation.precision, value);
    if (flushes(wave, operation.precision, kDenormalOutputs)) flush_denormals(value.data(), value, operation.precision);
  }
}

void place(const VectorOperation& operation, const Row& old, Row& value) {
  const BitField field = operation.field;
  const unsigned spare = 32 - field.width;
  const uint32_t own = ~0U >> spare << field.shift;
  const uint32_t written = field.is_signed ? ~0U << field.shift : own;
  const uint32_t kept = operation.keeps_other_bits ? ~own : 0;
  for (unsigned i = 0; i < kRowLanes; ++i) {
    const auto extended = static_cast<uint32_t>(static_cast<int32_t>(value.lane[i] << spare) >> spare);
    value.lane[i] = (extended << field.shift & written) | (old.lane[i] & kept);
  }
}

void commit(Wave& wave, const VectorOperation& operation, Result& result) {
  const unsigned offset = index_offset(wave, 3);
  const unsigned first = operation.dst_row + offset;
  if (offset != 0 && result.lanes != 0 && first + operation.dst_rows > wave.launch->kernel->vgpr_count())
    throw FaultError(FaultKind::IllegalInstruction, "the indexed register is beyond those that the kernel declared");
  for (unsigned half = 0; half < wave.halves; ++half) {
    const uint32_t lanes = half_of(result.lanes, half);
    if (lanes == 0) continue;
    Row* target = wave.rows[half] + first;
    if (operation.field.width != 32) place(operation, *target, result.halves[half][0]);
    for (unsigned row = 0; row < operation.dst_rows; ++row) copy_lanes(target[row], result.halves[half][row], lanes);
  }
  write_mask(wave, operation, result.mask & result.lanes);
}

// Neither of two operations sees the other's result.
void run_general(Wave& wave, const Step& step) {
  std::array<Result, 2> results;
  for (unsigned index = 0; index < step.vector_count; ++index) {
    results[index].lanes = wave.exec();
    compute(wave, step, step.vector[index], results[index]);
  }
  for (unsigned index = 0; index < step.vector_count; ++index) commit(wave, step.vector[index], results[index]);
}

void flush_singles(const Row& from, Row& to, uint32_t lanes) {
  Row numbers;
  for (unsigned i = 0; i < kRowLanes; ++i) numbers.lane[i] = bits_of(flushed(as_float(from.lane[i])));
  copy_lanes(to, numbers, lanes);
}

// Like run_unmodified, in the mode of fast math: floats flush, and all else is plain.
void run_flushing(Wave& wave, const Step& step) {
  constexpr uint32_t kFlushingMode = kPlainMode & ~(3U << kModeDenormalsSingle);
  if (((wave.mode ^ kFlushingMode) & step.mode_bits) != 0) return HostBuilds<run_general>::best()(wave, step);
  for (unsigned index = 0; index < step.vector_count; ++index) {
    const VectorOperation& operation = step.vector[index];
    const uint64_t control = wave.read(operation.control);
    uint64_t mask = 0;
    for (unsigned half = 0; half < wave.halves; ++half) {
      std::array<Value, 3> space;
      const auto source_in = [&](unsigned slot) {
        const Row* value = fetch(wave, operation.src[slot], wave.rows[half], space[slot]);
        if (operation.src[slot].precision != Precision::Single || !operation.uses_float_mode) return value;
        flush_singles(*value, space[slot][0], ~0U);
        return std::as_const(space[slot]).data();
      };
      const uint32_t lanes = wave.sgpr[isa::kExec + half];
      Row* result = wave.rows[half] + operation.dst_row;
      mask |=
          uint64_t{operation.function(source_in(0), source_in(1), source_in(2), result, lanes, half_of(control, half))}
          << half * kRowLanes;
      if (operation.precision == Precision::Single) flush_singles(*result, *result, lanes);
    }
    if (operation.uses_masks) write_mask(wave, operation, mask);
  }
}

bool reads_result_of(const VectorOperation& reader, const VectorOperation& writer) {
  return std::any_of(reader.src.begin(), reader.src.begin() + reader.source_count, [&](const VectorSource& source) {
    return source.kind == VectorSource::Kind::Register && source.row == writer.dst_row;
  });
}

bool is_unmodified(const Step& step) {
  const VectorOperation& first = step.vector[0];
  if (step.routing != nullptr || first.field.width != 32) return false;
  if (has_output_modifier(step.instruction) && first.precision != Precision::NotFloat) return false;
  if (step.vector_count == 2 && reads_result_of(step.vector[1], first)) return false;
  return std::ranges::none_of(step.vector, [](const VectorOperation& operation) {
    return std::ranges::any_of(operation.src, &VectorSource::is_modified);
  });
}

uint32_t mode_bits_of(Precision precision) {
  if (precision == Precision::NotFloat) return 0;
  return precision == Precision::Single ? 3U << kModeRoundSingle | 3U << kModeDenormalsSingle
                                        : 3U << kModeRoundOthers | 3U << kModeDenormalsOthers;
}

}  // namespace

void choose_vector_path(Step& step) {
  step.path = is_unmodified(step) ? Path::Vector : Path::Run;
  step.run = step.path == Path::Vector ? HostBuilds<run_flushing>::best() : HostBuilds<run_general>::best();
  step.mode_bits = kModeIndexesRegisters;
  for (VectorOperation& operation : step.vector) {
    operation.uses_masks = operation.writes_exec || operation.mask_out.low != kDiscardSlot ||
                           operation.control.low != kZeroSlot || operation.control.constant != 0;
    step.mode_bits |= mode_bits_of(operation.precision);
    for (const VectorSource& source : operation.src) step.mode_bits |= mode_bits_of(source.precision);
  }
}

void run_scalar_float(Wave& wave, const Step& step) {
  Result result;
  result.lanes = 1;
  compute(wave, step, step.vector[0], result);
  if (step.info->has(isa::kWritesScc)) {
    wave.scc = (result.mask & 1) != 0;
    return;
  }
  wave.write(step.scalar.dst, result.halves[0][0].lane[0] & ~0U >> (32 - step.vector[0].field.width));
}

}  // namespace wavecc::emu
