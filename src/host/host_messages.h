// Rearranges g++'s errors about templates in other files.
#pragma once

#include <string>
#include <string_view>

namespace wavecc::host {

// g++ gives the headers that lead to an error, then each instantiation from the inside out, and the user's line last.
// This puts that line first, and keeps of the rest only the innermost instantiation and those in the user's file.
// Text in any other form is left as it is.
std::string lead_with_users_line(std::string_view messages);

}  // namespace wavecc::host
