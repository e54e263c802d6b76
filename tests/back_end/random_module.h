// Random legal IR: arbitrary reducible control flow over uniform and divergent values, with calls and local memory.
#pragma once

#include <cstdint>

#include "ir/ir.h"

namespace wavecc::testing {

inline constexpr unsigned kInputWords = 64;

// The last function is the kernel. Its arguments are a pointer to kInputWords floats near 1, and one to a word for each
// thread.
ir::Module random_module(uint32_t seed);

}  // namespace wavecc::testing
