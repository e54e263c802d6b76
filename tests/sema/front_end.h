// Runs the front end, and the lowering that drives it, on a piece of text.
#pragma once

#include <string>

namespace wavecc::testing {

// The diagnostics as they are printed, for a file called t.cu; empty if it compiles.
std::string diagnose(const std::string& source, int standard = 17);

}  // namespace wavecc::testing
