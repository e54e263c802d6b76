// A small and quick form of LZ77, for text that repeats long names.
#pragma once

#include <string>
#include <string_view>

namespace wavecc {

// The result is a series of steps: a count and that many bytes; then, unless they were the last, the length and the
// distance of a copy of earlier text. Numbers are in LEB128.
std::string compress(std::string_view text);
// Throws InputError if `packed` is damaged.
std::string decompress(std::string_view packed);

}  // namespace wavecc
