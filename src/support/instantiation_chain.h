// Helps to word an error that lies deep in a library's templates, where the user needs their own line first.
#pragma once

#include <string>
#include <string_view>

#include "support/source_manager.h"

namespace wavecc {

// Whether the place is in a system header, or in one that was reached through an #include <...>. A library that -I
// names is included that way, and a program's own headers mostly are not.
bool is_in_library(const SourceManager& sources, SourceLocation location);

// `text` with its innermost template arguments left out, as many levels of them as it takes to make it readable.
std::string with_short_arguments(std::string_view text);

}  // namespace wavecc
