// hipcc's command lines, which are clang's, in the words of our own option table.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc::driver {

// As the first argument, this says that the others are hipcc's. Running wavecc under that name implies it.
inline constexpr std::string_view kHipccMark = "--hipcc";

// Throws InputError for a flag that would change the code in a way that we cannot.
std::vector<std::string> translate_hipcc_flags(std::span<const std::string> arguments);

}  // namespace wavecc::driver
