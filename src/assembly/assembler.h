// Assembles and links a listing, ours or clang's, into a code object.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "isa/target.h"

namespace wavecc::assembly {

// `target` is for a listing with no .amdgcn_target; with one, it must agree or be null.
// Throws InputError with a message of the form "PATH:LINE: what is wrong".
std::vector<uint8_t> assemble(std::string_view listing, std::string_view path, const isa::Target* target);

}  // namespace wavecc::assembly
