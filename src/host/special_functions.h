// In C++17, libstdc++'s <cmath> brings in the special functions, and with them much of <algorithm> and <iterator>.
// Parsing those takes a third of the host compiler's time on a small file.
#pragma once

#include <string>

namespace wavecc::host {

// Cuts them out of a .cu file's preprocessed host half, if nothing after our own headers names their namespaces.
std::string without_unreachable_special_functions(std::string preprocessed);

}  // namespace wavecc::host
