#include "host/launch_origins.h"

#include <deque>
#include <iomanip>
#include <set>
#include <sstream>
#include <utility>

#include "support/file.h"
#include "support/instantiation_chain.h"

namespace wavecc::host {
namespace {

using FirstTokens = std::map<uint32_t, SourceLocation>;  // by line

// By canonical path, since the passes may spell one differently.
std::map<std::string, FirstTokens> lines_of_user(std::span<const Token> tokens, const SourceManager& sources) {
  std::map<std::string, FirstTokens> files;
  const SourceFile* current = nullptr;
  FirstTokens* lines = nullptr;
  for (const Token& token : tokens) {
    const SourceLocation location = sources.expanded_location(token.location);
    if (const SourceFile* file = sources.file_of(location); std::exchange(current, file) != file) {
      lines = !file || is_in_library(sources, location) ? nullptr : &files[canonical_path(std::string(file->path))];
    }
    if (lines) lines->emplace(sources.position(location).line, location);
  }
  return files;
}

// From `.file 1 "path"` or `.file 1 "folder" "name"`.
std::string path_in_directive(std::istream& operands) {
  std::string first;
  std::string second;
  operands >> std::quoted(first) >> std::ws;
  if (operands.peek() == '"') operands >> std::quoted(second);
  return canonical_path(second.empty() ? first : join_path(first, second));
}

std::string_view mangled_name_in(std::string_view text) {
  const size_t start = text.find("_Z");
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_first_of(" \t,@(+:", start) - start);
}

}  // namespace

LaunchOrigins::LaunchOrigins(std::string_view assembly, std::span<const Token> device_tokens,
                             const SourceManager& sources) {
  std::map<std::string, FirstTokens> user_lines = lines_of_user(device_tokens, sources);
  std::map<unsigned, FirstTokens> lines_by_file;
  Reference here;
  std::istringstream text{std::string(assembly)};
  for (std::string line; std::getline(text, line);) {
    std::istringstream operands(line);
    std::string word;
    unsigned file = 0;
    uint32_t number = 0;
    operands >> word;
    if (word == ".file" && operands >> file) {
      lines_by_file[file] = user_lines[path_in_directive(operands)];
    } else if (word == ".loc" && operands >> file >> number) {
      // What a library inlines into the user's function is put down to the user's latest line.
      if (const SourceLocation start = lines_by_file[file][number]; start.is_valid()) here.line = start;
    } else if (word == ".set") {  // one constructor is an alias of the other
      const std::string_view target = mangled_name_in(std::string_view(line).substr(line.find(',') + 1));
      references_[std::string(target)].push_back({std::string(mangled_name_in(line)), {}});
    } else if (word.ends_with(':') && !word.starts_with('.')) {
      here = {word.substr(0, word.size() - 1), {}};
    } else if (!word.starts_with('.') && !word.starts_with('#') && !mangled_name_in(line).empty()) {
      references_[std::string(mangled_name_in(line))].push_back(here);
    }
  }
}

SourceLocation LaunchOrigins::nearest_to(const std::string& stub_symbol) const {
  std::set<std::string_view> seen = {stub_symbol};
  for (std::deque<std::string_view> work = {stub_symbol}; !work.empty(); work.pop_front()) {
    const auto found = references_.find(work.front());
    if (found == references_.end()) continue;
    for (const Reference& reference : found->second) {
      if (reference.line.is_valid()) return reference.line;
      if (seen.insert(reference.from).second) work.emplace_back(reference.from);
    }
  }
  return {};
}

}  // namespace wavecc::host
