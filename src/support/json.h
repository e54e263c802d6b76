// Writing JSON.
#pragma once

#include <string>
#include <string_view>

#include "support/format.h"

namespace wavecc {

// With its quotes. '<' is escaped too, so that no text can end an HTML script element that holds it.
inline std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\' || letter == '<') {
      append_formatted(json, "\\u{:04x}", static_cast<unsigned>(letter));
    } else {
      json += letter;
    }
  }
  return json + '"';
}

template <typename Items, typename ToJson>
std::string json_list(const Items& items, ToJson to_json) {
  std::string json = "[";
  for (const auto& item : items) append_formatted(json, "{}{}", json.size() == 1 ? "" : ",", to_json(item));
  return json + ']';
}

template <typename Numbers>
std::string json_list(const Numbers& numbers) {
  return json_list(numbers, [](auto number) { return number; });
}

}  // namespace wavecc
