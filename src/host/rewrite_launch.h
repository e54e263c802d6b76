// Turns kernel<<<...>>>(...) into plain calls.
#pragma once

#include "host/host_text.h"

namespace wavecc::host {

// Whether this is the start of `<<<`.
bool starts_launch(const Token* token);
// A malformed launch is left for the host compiler to report.
void rewrite_launch(HostText& text, const Token* chevrons);

}  // namespace wavecc::host
