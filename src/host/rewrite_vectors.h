// g++ does not know clang's ext_vector_type. Such a type becomes the class that it is in the device pass too.
#pragma once

#include <string>
#include <string_view>

#include "host/host_text.h"

namespace wavecc::host {

// Text that has this word needs wavecc/vector_extension.h before it.
inline constexpr std::string_view kVectorAttribute = "ext_vector_type";

// Returns the errors, as they are shown.
std::string rewrite_extended_vectors(HostText& text);

}  // namespace wavecc::host
