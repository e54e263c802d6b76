// Symbols as C++ spells them.
#pragma once

#include <string>

namespace wavecc {

// Gives the symbol itself if it is not mangled.
std::string demangle(const std::string& symbol);
// For messages, and for symbols out of any file: a very long one, whose spelling could fill pages, stays as it is.
std::string readable_name(const std::string& symbol);

}  // namespace wavecc
