// Operand fetch, modifiers and float modes, around the lane functions that do the arithmetic.
#include "runtime/emu/alu/vector_execution.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "runtime/emu/kernel.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/numerics.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using Value = std::array<Row, 2>;
using Sources = std::array<const Row*, 3>;

uint32_t half_of(uint64_t mask, unsigned half) { return static_cast<uint32_t>(mask >> half * kRowLanes); }

[[gnu::always_inline]] inline void modify(const VectorSource& source, const Row* from, Value& to) {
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
  if (source.is_wide) to[0] = from[0];
  copy_lanes(to[top], row, ~0U);
}

[[gnu::always_inline]] inline const Row* fetch(const Wave& wave, const VectorSource& source, const Row* registers,
                                               Value& space) {
  if (source.kind == VectorSource::Kind::Register) return registers + source.row;
  if (source.kind == VectorSource::Kind::Constant) return source.constant;
  fill(space[0], wave.sgpr[source.scalar.low]);
  if (source.is_wide) fill(space[1], wave.sgpr[source.scalar.high]);
  return space.data();
}

template <bool kIsBare>
[[gnu::always_inline]] inline const Row* fetch_modified(const Wave& wave, const VectorSource& source,
                                                        const Row* registers, Value& space) {
  const Row* value = fetch(wave, source, registers, space);
  if (kIsBare || !source.is_modified) [[likely]]
    return value;
  modify(source, value, space);
  return space.data();
}

[[gnu::always_inline]] inline void write_mask(Wave& wave, const VectorOperation& operation, uint64_t mask) {
  wave.write(operation.mask_out, mask);
  if (!operation.writes_exec) return;
  for (unsigned half = 0; half < wave.halves; ++half) wave.sgpr[isa::kExec + half] = half_of(mask, half);
}

// The general path

struct FloatFormat {
  uint32_t sign;
  uint32_t exponent;  // in the upper row of a double
};

FloatFormat format_of(Precision precision) {
  if (precision == Precision::Half) return {0x8000, 0x7c00};
  return {0x80000000, precision == Precision::Single ? 0x7f800000U : 0x7ff00000U};
}

void flush_denormals(Value& value, Precision precision) {
  const FloatFormat format = format_of(precision);
  Row& top = value[precision == Precision::Double ? 1 : 0];
  for (unsigned i = 0; i < kRowLanes; ++i) {
    if ((top.lane[i] & format.exponent) != 0) continue;
    const uint32_t sign = top.lane[i] & format.sign;
    value[0].lane[i] = 0;
    top.lane[i] = sign;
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

void finish_floats(const Wave& wave, const isa::Instruction& instruction, Precision precision, Value& result) {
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
  if (flushes_result) flush_denormals(result, precision);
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

[[gnu::always_inline]] inline const Row* prepare_source(const Wave& wave, const VectorOperation& operation,
                                                        unsigned slot, const Row* value, Value& space) {
  const VectorSource& source = operation.src[slot];
  const bool flush = operation.uses_float_mode && flushes(wave, source.precision, kDenormalInputs);
  if (!source.is_modified && !flush) return value;
  modify(source, value, space);
  if (flush) flush_denormals(space, source.precision);
  return space.data();
}

[[gnu::always_inline]] inline void compute(const Wave& wave, const Step& step, const VectorOperation& operation,
                                           Result& result) {
  const bool is_dpp =
      step.instruction.extension == isa::Extension::Dpp16 || step.instruction.extension == isa::Extension::Dpp8;
  std::array<Value, 2> moved;
  if (is_dpp) result.lanes = gather_dpp_source(wave, step, moved);
  const Rounding rounding(wave, operation.precision);
  const uint64_t control = wave.read(operation.control);
  for (unsigned half = 0; half < wave.halves; ++half) {
    if (half_of(result.lanes, half) == 0) continue;
    std::array<Value, 3> space;
    Sources sources = {};
    for (unsigned slot = 0; slot < operation.source_count; ++slot) {
      const Row* value =
          is_dpp && slot == 0 ? moved[half].data() : fetch_indexed(wave, operation.src[slot], slot, half, space[slot]);
      sources[slot] = prepare_source(wave, operation, slot, value, space[slot]);
    }
    const uint32_t mask =
        operation.function(sources[0], sources[1], sources[2], result.halves[half].data(), ~0U, half_of(control, half));
    result.mask |= uint64_t{mask} << half * kRowLanes;
    if (operation.precision != Precision::NotFloat)
      finish_floats(wave, step.instruction, operation.precision, result.halves[half]);
  }
}

[[gnu::always_inline]] inline void place(const VectorOperation& operation, const Row& old, Row& value) {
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

[[gnu::always_inline]] inline void commit(Wave& wave, const VectorOperation& operation, Result& result) {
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
[[gnu::always_inline]] inline void run_general(Wave& wave, const Step& step) {
  std::array<Result, 2> results;
  for (unsigned index = 0; index < step.vector_count; ++index) {
    results[index].lanes = wave.exec();
    compute(wave, step, step.vector[index], results[index]);
  }
  for (unsigned index = 0; index < step.vector_count; ++index) commit(wave, step.vector[index], results[index]);
}

// The plain path: whole registers, and results straight from the lane function

// The template parameters only remove tests that the step's operations would never pass.
template <bool kIsBare>
[[gnu::always_inline]] inline uint32_t run_half(Wave& wave, const VectorOperation& operation, unsigned half) {
  const uint32_t lanes = wave.sgpr[isa::kExec + half];
  if (lanes == 0) return 0;
  Row* registers = wave.rows[half];
  std::array<Value, 3> space;
  // A source that is not there is register 0, which the function does not read.
  const Row* a = fetch_modified<kIsBare>(wave, operation.src[0], registers, space[0]);
  const Row* b = fetch_modified<kIsBare>(wave, operation.src[1], registers, space[1]);
  const Row* c = fetch_modified<kIsBare>(wave, operation.src[2], registers, space[2]);
  const uint32_t control = kIsBare ? 0 : half_of(wave.read(operation.control), half);
  return operation.function(a, b, c, registers + operation.dst_row, lanes, control);
}

template <unsigned kHalves, unsigned kOperations, bool kIsBare>
[[gnu::always_inline]] inline void run_plain(Wave& wave, const Step& step) {
  if (!wave.has_plain_mode()) [[unlikely]]
    return step.fallback(wave, step);
  for (unsigned index = 0; index < kOperations; ++index) {
    const VectorOperation& operation = step.vector[index];
    uint64_t mask = run_half<kIsBare>(wave, operation, 0);
    if (kHalves == 2) mask |= uint64_t{run_half<kIsBare>(wave, operation, 1)} << kRowLanes;
    if (!kIsBare) write_mask(wave, operation, mask);
  }
}

// It has no source modifier, and neither reads nor writes a lane mask.
bool is_bare(const VectorOperation& operation) {
  const auto is_modified = [](const VectorSource& source) { return source.is_modified; };
  return std::none_of(operation.src.begin(), operation.src.end(), is_modified) && !operation.writes_exec &&
         operation.mask_out.low == kDiscardSlot && operation.control.low == kZeroSlot &&
         operation.control.constant == 0;
}

template <unsigned kHalves, unsigned kOperations>
Handler plain_handler(const Step& step) {
  return is_bare(step.vector[0]) && is_bare(step.vector[1]) ? TwoBuilds<run_plain<kHalves, kOperations, true>>::best()
                                                            : TwoBuilds<run_plain<kHalves, kOperations, false>>::best();
}

bool reads_result_of(const VectorOperation& reader, const VectorOperation& writer) {
  return std::any_of(reader.src.begin(), reader.src.begin() + reader.source_count, [&](const VectorSource& source) {
    return source.kind == VectorSource::Kind::Register && source.row == writer.dst_row;
  });
}

bool is_plain(const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const VectorOperation& first = step.vector[0];
  if (instruction.extension == isa::Extension::Dpp16 || instruction.extension == isa::Extension::Dpp8) return false;
  if (instruction.omod != isa::OutputModifier::None || (instruction.clamp && first.precision != Precision::NotFloat))
    return false;
  return first.field.width == 32 && (step.vector_count == 1 || !reads_result_of(step.vector[1], first));
}

}  // namespace

void choose_vector_handler(Step& step, const isa::Target& target) {
  step.run = step.fallback = TwoBuilds<run_general>::best();
  if (!is_plain(step)) return;
  if (target.wave_size == kRowLanes) {
    step.run = step.vector_count == 1 ? plain_handler<1, 1>(step) : plain_handler<1, 2>(step);
  } else {
    step.run = step.vector_count == 1 ? plain_handler<2, 1>(step) : plain_handler<2, 2>(step);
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
