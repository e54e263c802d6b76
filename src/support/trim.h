// Text without the blanks round it.
#pragma once

#include <algorithm>
#include <string_view>

namespace wavecc {

inline constexpr std::string_view kBlanks = " \t\r\n";

constexpr std::string_view trim_front(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

constexpr std::string_view trim(std::string_view text) {
  text = trim_front(text);
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace wavecc
