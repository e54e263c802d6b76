#include "host/sites.h"

#include <algorithm>
#include <set>

#include "support/file.h"

namespace wavecc::host {
namespace {

struct Candidate {
  size_t index = 0;  // in the list that was given
  uint32_t line = 0;
};
using Candidates = std::vector<Candidate>;

bool have_same_lines(const Candidates& left, const Candidates& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](const Candidate& a, const Candidate& b) { return a.line == b.line; });
}

void keep_lines(Candidates& candidates, uint32_t first, uint32_t last) {
  std::erase_if(candidates, [&](const Candidate& each) { return each.line < first || each.line > last; });
}

// Keeps those that no line of code common to both passes parts from `line`.
void keep_neighbours(Candidates& on_host, Candidates& on_device, uint32_t line, std::span<const uint32_t> common) {
  std::set<uint32_t> lines;
  for (const Candidates* candidates : {&on_host, &on_device}) {
    for (const Candidate& each : *candidates) lines.insert(each.line);
  }
  auto are_parted = [&](uint32_t earlier, uint32_t later) {
    const auto between = std::upper_bound(common.begin(), common.end(), earlier);
    return between != common.end() && *between < later;
  };
  auto first = lines.find(line);
  auto last = first;
  while (first != lines.begin() && !are_parted(*std::prev(first), *first)) --first;
  while (std::next(last) != lines.end() && !are_parted(*last, *std::next(last))) ++last;
  keep_lines(on_host, *first, *last);
  keep_lines(on_device, *first, *last);
}

// Whether pairing in order would give some site a counterpart on another's line.
bool is_shifted(const Candidates& on_host, const Candidates& on_device) {
  for (size_t index = 0; index < on_host.size(); ++index) {
    const uint32_t line = on_device[index].line;
    auto is_there = [&](const Candidate& other) { return other.line == line; };
    if (line != on_host[index].line && std::any_of(on_host.begin(), on_host.end(), is_there)) return true;
  }
  return false;
}

}  // namespace

const std::string& SitePairing::file_at(std::string_view path) {
  const auto known = files_.find(path);
  return (known != files_.end() ? known : files_.emplace(path, canonical_path(std::string(path))).first)->second;
}

const std::vector<uint32_t>& SitePairing::lines_in_both(const std::string& file) {
  const auto [entry, is_new] = lines_in_both_.try_emplace(file);
  if (!is_new) return entry->second;
  std::set<uint32_t> on_host;
  for (const auto& [path, lines] : host_lines_) {
    if (file_at(path) == file) on_host.insert(lines.begin(), lines.end());
  }
  std::set<uint32_t> common;
  for (const Token& token : device_tokens_) {
    const SourcePosition position = sources_.position(token.location);
    if (on_host.contains(position.line) && file_at(position.path) == file) common.insert(position.line);
  }
  return entry->second = {common.begin(), common.end()};
}

// Counterparts are on different lines for two reasons. The host compiler puts all of a macro's arguments on the line of
// its name, and an #if may give each pass its own version. Either way, no line between the two is seen by both passes.
std::optional<size_t> SitePairing::find(const Site& wanted, std::span<const Site* const> on_host,
                                        std::span<const SourceLocation> on_device) {
  const std::string& file = file_at(wanted.path);
  Candidates ours;
  for (size_t index = 0; index < on_host.size(); ++index) {
    if (file_at(on_host[index]->path) == file) ours.push_back({index, on_host[index]->line});
  }
  Candidates theirs;
  for (size_t index = 0; index < on_device.size(); ++index) {
    const SourcePosition position = sources_.position(on_device[index]);
    if (file_at(position.path) == file) theirs.push_back({index, position.line});
  }
  if (!have_same_lines(ours, theirs)) keep_neighbours(ours, theirs, wanted.line, lines_in_both(file));
  if (ours.size() != theirs.size()) {
    keep_lines(ours, wanted.line, wanted.line);
    keep_lines(theirs, wanted.line, wanted.line);
  }
  if (ours.size() != theirs.size() || is_shifted(ours, theirs)) return std::nullopt;
  const auto place =
      std::find_if(ours.begin(), ours.end(), [&](const Candidate& each) { return on_host[each.index] == &wanted; });
  return theirs[place - ours.begin()].index;
}

}  // namespace wavecc::host
