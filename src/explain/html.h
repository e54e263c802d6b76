// One self-contained page that sets a source file, its IR and its machine code side by side.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"

namespace wavecc::explain {

struct IrLine {
  std::string text;
  uint32_t source_line = 0;  // in the page's source file; 0 if it has none there
};

// What the compiler made of the source for one target.
struct CompiledStages {
  std::vector<IrLine> ir;
  elf::CodeObject code_object;  // with a line table, in which the source file is named `path`
};

std::string html_page(std::string_view path, std::string_view source, std::span<const CompiledStages> targets);

}  // namespace wavecc::explain
