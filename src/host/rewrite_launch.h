// Turns kernel<<<...>>>(...) into plain calls.
#pragma once

#include "host/host_text.h"

namespace wavecc::host {

// Whether this is the start of `<<<`.
bool starts_launch(const Token* token);
// A malformed launch is left for the host compiler to report.
// The kernel is first passed through the function `wrapper`, if one is named.
void rewrite_launch(HostText& text, const Token* chevrons, std::string_view wrapper);

}  // namespace wavecc::host
