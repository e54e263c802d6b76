// Every option, with what it does to the Options.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/options.h"

namespace wavecc::driver {

enum class ValueKind : uint8_t {
  none,
  one,
  list,      // split at commas, and applied piece by piece
  optional,  // taken only after `=`, or joined to a single letter
};

struct OptionSpec {
  std::string_view short_name;  // either name may follow one dash or two
  std::string_view long_name;
  ValueKind value = ValueKind::none;
  void (*apply)(Options& options, const std::string& value) = nullptr;  // null: accepted, and means nothing here
  std::string_view value_name = {};
  std::string_view help = {};  // empty: not worth a line in --help
};

std::span<const OptionSpec> option_table();

// Followed by a flag for the host's compiler, which unlike -Xcompiler it does not split.
inline constexpr std::string_view kVerbatimHostFlag = "--host-flag=";

// Splits at any of `separators` that is not quoted or escaped, and removes the quotes and escapes.
std::vector<std::string> split_words(std::string_view text, std::string_view separators);

}  // namespace wavecc::driver
