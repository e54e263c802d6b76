// The text of `waveisa explain` for instructions.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "isa/target.h"

namespace wavecc::explain {

struct Explanation {
  std::string text;
  bool is_legal = true;  // on every target
};

// `input` is one instruction in assembly, or any number of them as dwords or bytes in hexadecimal. With several targets
// they stand side by side, and bits are read as the first target's. Throws InputError if the input cannot be read.
Explanation explain_instruction(std::string_view input, std::span<const isa::Target* const> targets, bool uses_colour);

}  // namespace wavecc::explain
