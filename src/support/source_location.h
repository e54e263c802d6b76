#pragma once

#include <compare>
#include <cstdint>

namespace wavecc {

// A position in a compilation's sources, which the SourceManager turns into a file, line and column.
struct SourceLocation {
  uint32_t offset = 0;  // 0 is "nowhere"

  bool is_valid() const { return offset != 0; }
  auto operator<=>(const SourceLocation&) const = default;
};

}  // namespace wavecc
