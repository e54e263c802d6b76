// Works out what pure operations give for constant operands.
#pragma once

#include <optional>
#include <span>

#include "opt/passes.h"

namespace wavecc::opt {

// The result's bits, zero-extended. Nothing where the GPU's answer is not certain: division by zero, NaNs, flushed
// denormals, machine instructions.
std::optional<uint64_t> fold(const Module& module, const Function& function, const Instruction& instruction,
                             std::span<const uint64_t> operands);

double float_of_bits(Type type, uint64_t bits);
uint64_t bits_of_float(Type type, double number);

}  // namespace wavecc::opt
