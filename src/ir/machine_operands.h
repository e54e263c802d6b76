// The operands of Machine and Matrix, which a front end makes before there is a target.
#pragma once

#include "isa/opcode.h"
#include "support/error.h"

namespace wavecc::ir {

// Only a lane mask's width depends on the target.
inline unsigned word_count(isa::Type type) {
  WAVECC_ASSERT(type != isa::Type::Mask);
  return isa::dwords_of(type, isa::all_targets().front());
}

}  // namespace wavecc::ir
