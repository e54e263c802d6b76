// What an assembler does before it reads instructions: macros, repetition, conditions and constant expressions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/target.h"

namespace wavecc::assembly {

struct Expansion {
  std::string text;             // without comments
  std::vector<unsigned> lines;  // for each of its lines, that of the source, from 1
  std::string error;            // if there is one, it is about the last of `lines`
};

// Takes .macro, .rept, .irp and the .if family. A symbol that has been set to a number is replaced by it, and each
// constant expression in an instruction by its value. Without a target, expressions cannot ask about one.
Expansion expand_macros(std::string_view source, const isa::Target* target);

}  // namespace wavecc::assembly
