// The words of the text form, which the printer and the parser share. Each table follows its enumeration's order.
#pragma once

#include <string_view>

namespace wavecc::ir {

inline constexpr std::string_view kTypeNames[] = {"void",   "i1",     "i32",     "i64",     "f16",
                                                  "f32",    "f64",    "ptr",     "words2",  "words3",
                                                  "words4", "words8", "words16", "words32", "words64"};
inline constexpr std::string_view kSpaceNames[] = {"generic", "global", "constant", "shared", "private"};
inline constexpr std::string_view kWidthNames[] = {"whole", "u8", "s8", "u16", "s16"};
inline constexpr std::string_view kLinkageNames[] = {"internal", "shareable", "external"};
inline constexpr std::string_view kInliningNames[] = {"mayinline", "forceinline", "noinline"};
// Text that has the operations of whole waves or assembly has this version. Other text stays readable by earlier
// releases.
inline constexpr std::string_view kWaveVersion = "4";
inline constexpr std::string_view kCoherentVersion = "5";   // likewise, for coherent_loads and is_known
inline constexpr std::string_view kRegistersVersion = "6";  // and for min_blocks and max_registers
// By bit of InstructionFlag.
inline constexpr std::string_view kFlagNames[] = {"nsw",      "nuw",         "contract", "approx",
                                                  "volatile", "unclobbered", "acquire",  "release"};

// Whether a name with this character in it can go without quotes.
constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

}  // namespace wavecc::ir
