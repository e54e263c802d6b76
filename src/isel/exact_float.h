// Division and square root, correctly rounded, from the hardware's approximations.
#pragma once

#include "isel/emitter.h"

namespace wavecc::isel {

// The refinement steps need denormals, so a kernel that flushes them turns them on meanwhile.
Operand divide_f32(Emitter& out, Source numerator, Source denominator, bool flushes_denormals);
Operand divide_f64(Emitter& out, Source numerator, Source denominator);
Operand square_root_f32(Emitter& out, Operand value, bool flushes_denormals);
Operand square_root_f64(Emitter& out, Operand value);

}  // namespace wavecc::isel
