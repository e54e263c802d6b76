// Telling AMD's assembly language from PTX.
#pragma once

#include "sema/statement.h"

namespace wavecc::lower {

// By its first instruction, or by constraints that only AMD's registers have.
bool is_amdgpu_assembly(const sema::AsmStatement& statement);

}  // namespace wavecc::lower
