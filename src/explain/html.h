// One self-contained page that sets a source file, its IR and its machine code side by side.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"

namespace wavecc::explain {

struct SourceLine {
  std::string path;
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

// Where code was written, after the inlined calls that lead there.
using Origin = std::vector<SourceLine>;

struct IrLine {
  std::string text;
  Origin origin = {};
};

struct AfterPass {
  std::string_view pass;
  std::string_view purpose;
  std::string text;
};

struct FunctionStages {
  std::vector<IrLine> optimised;
  std::vector<AfterPass> changes;  // empty if they would make the page too large
};

// What the compiler made of the source for one target.
struct CompiledStages {
  std::map<std::string, FunctionStages, std::less<>> functions;  // by symbol
  elf::CodeObject code_object;                                   // with a line table
};

// `recording` is what `waverun --record` wrote for the first target, if anything. The source files are read again.
std::string html_page(const std::string& path, std::span<const CompiledStages> targets, std::string_view recording);

}  // namespace wavecc::explain
