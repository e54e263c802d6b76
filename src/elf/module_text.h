// What -ptx and nvrtcGetPTX give: a bundle as text, which build scripts can embed and clients can treat as a C string.
// A first line gives the format's version, and the bundle follows in base 64 (RFC 4648). Blanks do not count.
#pragma once

#include <string>
#include <string_view>

namespace wavecc::elf {

std::string write_module_text(std::string_view bundle);
bool is_module_text(std::string_view text);
// Gives the bundle. Throws InputError.
std::string read_module_text(std::string_view text);

}  // namespace wavecc::elf
