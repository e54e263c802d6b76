// nvcc's front end rewrites host code before the host compiler sees it, and so lets some invalid C++ pass. Programs
// rely on that.
#pragma once

#include <span>

#include "host/declarations.h"
#include "host/host_text.h"

namespace wavecc::host {

// Mends what can be mended without knowing what any name means. Returns whether the rest needs -fpermissive.
bool follow_nvcc_leniency(HostText& text, std::span<const Declaration> declarations);

}  // namespace wavecc::host
