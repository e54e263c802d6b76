// A code object as a listing that assembles back to the same code.
#pragma once

#include <string>

#include "elf/code_object_reader.h"

namespace wavecc::explain {

// Each instruction is followed by a comment with its address and its dwords.
std::string disassemble(const elf::CodeObject& object);

}  // namespace wavecc::explain
