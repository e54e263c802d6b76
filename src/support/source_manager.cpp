#include "support/source_manager.h"

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace wavecc {

std::string_view SourceManager::keep(std::string text) { return kept_.emplace_back(std::move(text)); }

const SourceFile& SourceManager::add_file(std::string_view path, std::string_view text, SourceLocation included_at,
                                          FileOrigin origin) {
  if (text.size() >= kFirstExpansionOffset - next_file_offset_ - 1) {
    throw InputError("a source file and its headers are limited to 1 GiB in all", included_at);
  }
  SourceFile& file = files_.emplace_back().file;
  file = {keep(std::string(path)), text, {next_file_offset_}, included_at, origin};
  next_file_offset_ += text.size() + 1;
  return file;
}

SourceLocation SourceManager::add_expansion(std::string_view macro_name, SourceLocation definition, uint32_t bytes,
                                            SourceLocation used_at) {
  constexpr size_t kMaxExpansions = size_t{4} << 20;
  if (bytes >= kFirstCopyOffset - next_expansion_offset_ || expansions_.size() == kMaxExpansions) return {};
  const SourceLocation start{next_expansion_offset_};
  expansions_.push_back({start, definition, used_at, macro_name});
  next_expansion_offset_ += bytes + 1;
  return start;
}

void SourceManager::add_line_directive(SourceLocation line_start, uint32_t line, std::string_view path) {
  FileRecord& record = files_[file_index(line_start)];
  record.line_directives.push_back({line_start.offset - record.file.start.offset, line, path});
}

SourceLocation SourceManager::add_inlined_copy(SourceLocation original, SourceLocation call,
                                               std::string_view callee) const {
  const SourceLocation written = written_location(original);
  const std::lock_guard lock(copies_mutex_);
  if (copies_.size() == UINT32_MAX - kFirstCopyOffset) return call;
  auto name = callees_.find(callee);
  if (name == callees_.end()) name = callees_.emplace(callee).first;
  copies_.push_back({original, call, written, *name});
  return {static_cast<uint32_t>(kFirstCopyOffset + copies_.size() - 1)};
}

// A copy's chain is that of its call, then the call, then its original's.
std::vector<InlinedCall> SourceManager::inlined_calls(SourceLocation location) const {
  constexpr size_t kMaxCalls = 64;
  std::vector<InlinedCall> calls;
  std::vector<const InlinedCopy*> waiting;
  const std::lock_guard lock(copies_mutex_);
  while (calls.size() < kMaxCalls) {
    for (; location.offset >= kFirstCopyOffset; location = waiting.back()->call)
      waiting.push_back(&copies_[location.offset - kFirstCopyOffset]);
    if (waiting.empty()) break;
    calls.push_back({location, waiting.back()->callee});
    location = waiting.back()->original;
    waiting.pop_back();
  }
  return calls;
}

SourceLocation SourceManager::written_location(SourceLocation location) const {
  if (location.offset < kFirstCopyOffset) return location;
  const std::lock_guard lock(copies_mutex_);
  return copies_[location.offset - kFirstCopyOffset].written;
}

const MacroExpansion* SourceManager::expansion_of(SourceLocation location) const {
  location = written_location(location);
  if (location.offset < kFirstExpansionOffset) return nullptr;
  return &*(std::partition_point(expansions_.begin(), expansions_.end(),
                                 [&](const MacroExpansion& expansion) { return expansion.start <= location; }) -
            1);
}

SourceLocation SourceManager::expanded_location(SourceLocation location) const {
  location = written_location(location);
  while (const MacroExpansion* expansion = expansion_of(location)) location = expansion->used_at;
  return location;
}

SourceLocation SourceManager::spelled_location(SourceLocation location) const {
  location = written_location(location);
  const MacroExpansion* expansion = expansion_of(location);
  if (!expansion) return location;
  return {expansion->definition.offset + (location.offset - expansion->start.offset)};
}

size_t SourceManager::file_index(SourceLocation location) const {
  const auto after = std::partition_point(files_.begin(), files_.end(),
                                          [&](const FileRecord& record) { return record.file.start <= location; });
  WAVECC_ASSERT(after != files_.begin());
  return after - files_.begin() - 1;
}

const SourceFile* SourceManager::file_of(SourceLocation location) const {
  location = expanded_location(location);
  if (!location.is_valid() || location.offset >= next_file_offset_) return nullptr;
  return &files_[file_index(location)].file;
}

// Counted from 0.
uint32_t SourceManager::physical_line(const FileRecord& record, uint32_t byte) const {
  const std::lock_guard lock(line_starts_mutex_);
  std::vector<uint32_t>& starts = record.line_starts;
  if (starts.empty()) {
    const std::string_view text = record.file.text;
    starts.push_back(0);
    for (size_t end = text.find('\n'); end != text.npos; end = text.find('\n', end + 1)) starts.push_back(end + 1);
  }
  return std::upper_bound(starts.begin(), starts.end(), byte) - starts.begin() - 1;
}

SourcePosition SourceManager::position(SourceLocation location) const {
  location = expanded_location(location);
  if (!location.is_valid() || location.offset >= next_file_offset_) return {};
  const FileRecord& record = files_[file_index(location)];
  const uint32_t byte = location.offset - record.file.start.offset;
  const uint32_t line = physical_line(record, byte);
  const uint32_t line_start = record.line_starts[line];
  const size_t line_end =
      line + 1 < record.line_starts.size() ? record.line_starts[line + 1] - 1 : record.file.text.size();

  SourcePosition result{record.file.path, line + 1, byte - line_start + 1,
                        record.file.text.substr(line_start, line_end - line_start)};
  if (result.line_text.ends_with('\r')) result.line_text.remove_suffix(1);

  const auto after = std::partition_point(record.line_directives.begin(), record.line_directives.end(),
                                          [&](const LineDirective& directive) { return directive.byte <= byte; });
  if (after != record.line_directives.begin()) {
    const LineDirective& directive = after[-1];
    result.path = directive.path;
    result.line = directive.line + (line - physical_line(record, directive.byte));
  }
  return result;
}

}  // namespace wavecc
