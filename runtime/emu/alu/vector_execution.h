// Runs a step's VectorOperations.
#pragma once

#include <array>

#include "runtime/emu/step.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {

// A value of 32 or 64 bits in 32 lanes.
using LaneValue = std::array<Row, 2>;

// A source that is not there is register 0, which the operation does not read.
inline const Row* fetch(const Wave& wave, const VectorSource& source, const Row* registers, LaneValue& space) {
  if (source.kind != VectorSource::Kind::Scalar) [[likely]]
    return (source.constant != nullptr ? source.constant : registers) + source.row;
  fill(space[0], wave.sgpr[source.scalar.low]);
  if (source.is_wide) fill(space[1], wave.sgpr[source.scalar.high]);
  return space.data();
}

inline void write_mask(Wave& wave, const VectorOperation& operation, uint64_t mask) {
  wave.write(operation.mask_out, mask);
  if (!operation.writes_exec) return;
  for (unsigned half = 0; half < wave.halves; ++half) wave.sgpr[isa::kExec + half] = half_of(mask, half);
}

// For whole registers with no modifiers, whose result comes straight from the lane function.
template <unsigned kHalves>
inline void run_unmodified(Wave& wave, const VectorOperation& operation) {
  const uint64_t control = operation.uses_masks ? wave.read(operation.control) : 0;
  uint64_t mask = 0;
  for (unsigned half = 0; half < kHalves; ++half) {
    const uint32_t lanes = wave.sgpr[isa::kExec + half];
    if (lanes == 0) continue;
    Row* registers = wave.rows[half];
    std::array<LaneValue, 3> space;
    const Row* a = fetch(wave, operation.src[0], registers, space[0]);
    const Row* b = fetch(wave, operation.src[1], registers, space[1]);
    const Row* c = fetch(wave, operation.src[2], registers, space[2]);
    mask |= uint64_t{operation.function(a, b, c, registers + operation.dst_row, lanes, half_of(control, half))}
            << half * kRowLanes;
  }
  if (operation.uses_masks) write_mask(wave, operation, mask);
}

// Gives the step its handler, and Path::Vector if its operations need no more than the above.
void choose_vector_path(Step& step);

// gfx115x: runs the operation on one lane, and puts the result in `step.scalar.dst` or in SCC.
void run_scalar_float(Wave& wave, const Step& step);

}  // namespace wavecc::emu
