// Allocated functions to and from assembly, for tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/allocated_program.h"

namespace wavecc::testing {

// The lines that are not blank, without their indentation.
std::vector<std::string_view> statements_of(std::string_view text);
// Each label starts a block. A literal written as "refN" stands for the program's reference N.
machine::AllocatedFunction parse_function(std::string_view text, const isa::Target& target);
std::string function_text(const machine::AllocatedFunction& function, const isa::Target& target);

}  // namespace wavecc::testing
