// The text of `waveisa explain` for a code object.
#pragma once

#include <string>

#include "elf/code_object_reader.h"

namespace wavecc::explain {

// The ELF structure, and for each kernel its descriptor, arguments, starting registers and occupancy.
std::string explain_code_object(const elf::CodeObject& object);

}  // namespace wavecc::explain
