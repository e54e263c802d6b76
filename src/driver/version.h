// wavecc's own release number. make/install.mk reads it from here.
#pragma once

#include <string_view>

namespace wavecc::driver {

inline constexpr std::string_view kVersion = "0.1.0";

}  // namespace wavecc::driver
