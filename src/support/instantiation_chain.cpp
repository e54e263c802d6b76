#include "support/instantiation_chain.h"

namespace wavecc {
namespace {

std::string without_arguments_below(std::string_view text, unsigned deepest) {
  std::string kept;
  unsigned depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view before = text.substr(0, i);
    const bool is_operator = before.substr(0, before.find_last_not_of("<>=-") + 1).ends_with("operator");
    if (text[i] == '>' && !is_operator && depth != 0) --depth;
    if (depth <= deepest) kept += text[i];
    if (text[i] == '<' && !is_operator && depth++ == deepest) kept += "...";
  }
  return depth == 0 ? kept : std::string(text);
}

}  // namespace

bool is_in_library(const SourceManager& sources, SourceLocation location) {
  for (const SourceFile* file = sources.file_of(location); file; file = sources.file_of(file->included_at)) {
    if (file->origin != FileOrigin::user) return true;
    const SourcePosition name = sources.position(file->included_at);
    if (name.line != 0 && name.line_text.substr(name.column - 1).starts_with('<')) return true;
  }
  return false;
}

std::string with_short_arguments(std::string_view text) {
  constexpr size_t kReadableLength = 240;
  constexpr unsigned kMaxLevels = 3;
  std::string shortened(text);
  for (unsigned levels = kMaxLevels + 1; levels-- > 0 && shortened.size() > kReadableLength;)
    shortened = without_arguments_below(text, levels);
  return shortened;
}

}  // namespace wavecc
