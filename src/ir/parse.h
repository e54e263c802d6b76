// Reads the text form that ir/print.h writes.
#pragma once

#include <string_view>

#include "ir/ir.h"

namespace wavecc::ir {

// The result has been verified. Throws InputError, naming the line, for text that is not a well-formed module.
Module parse(std::string_view text);

}  // namespace wavecc::ir
