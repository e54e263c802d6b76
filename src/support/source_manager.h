// Owns the text of a compilation and gives meaning to its SourceLocations.
//
// Each inclusion of a file, and each expansion of a macro, takes its own stretch of the 32-bit location space. So a
// location also says how its token was reached, and comparing two locations says nothing about the order of tokens.
// With line information, so does each inlined copy of a place in a function.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/source_location.h"

namespace wavecc {

// From the start of one token to the end of the token at `last`.
struct SourceRange {
  SourceRange() = default;
  SourceRange(SourceLocation token) : first(token), last(token) {}
  SourceRange(SourceLocation first_token, SourceLocation last_token) : first(first_token), last(last_token) {}

  SourceLocation first;
  SourceLocation last;
};

enum class FileOrigin : uint8_t {
  user,
  system,    // found in one of the host compiler's system folders
  built_in,  // one of our own headers
};

// One inclusion of a file.
struct SourceFile {
  std::string_view path;
  std::string_view text;  // followed by a zero byte
  SourceLocation start;
  SourceLocation included_at;
  FileOrigin origin = FileOrigin::user;
};

// A location as people count it, after #line. An invalid location has line 0.
struct SourcePosition {
  std::string_view path;
  uint32_t line = 0;
  uint32_t column = 0;         // from 1, in bytes
  std::string_view line_text;  // without its line ending
};

struct MacroExpansion {
  SourceLocation start;       // the first location of this expansion's stretch
  SourceLocation definition;  // the first token of the macro's body
  SourceLocation used_at;     // the macro's name where it was used; may itself lie in an expansion
  std::string_view macro_name;
};

struct InlinedCall {
  SourceLocation place;
  std::string_view callee;  // its symbol
};

// The const members may be called from several threads at once.
class SourceManager {
 public:
  // Keeps `text` alive, and in place, for as long as this object.
  std::string_view keep(std::string text);

  // `text` must outlive this object and be followed by a zero byte; keep() sees to both.
  const SourceFile& add_file(std::string_view path, std::string_view text, SourceLocation included_at = {},
                             FileOrigin origin = FileOrigin::user);
  // Returns the location that stands for `definition` in this expansion; the following `bytes` belong to it too.
  // Returns an invalid location once the space is used up.
  SourceLocation add_expansion(std::string_view macro_name, SourceLocation definition, uint32_t bytes,
                               SourceLocation used_at);
  // The line that starts at `line_start` is line number `line` of `path`, which must outlive this object.
  void add_line_directive(SourceLocation line_start, uint32_t line, std::string_view path);

  // The location of a copy of what is at `original`, made by inlining a call of `callee`. Adding one changes the
  // meaning of no other. Gives `call` once the space is used up.
  SourceLocation add_inlined_copy(SourceLocation original, SourceLocation call, std::string_view callee) const;
  // The calls through which code at this location was inlined, outermost first. Only the first few of a long chain.
  std::vector<InlinedCall> inlined_calls(SourceLocation location) const;

  // The rest take a copy's location for that of its original.
  // Null unless the token came out of a macro's body. The tokens of macro arguments keep their own locations.
  const MacroExpansion* expansion_of(SourceLocation location) const;
  // Where the outermost macro was used: the place that the user thinks of.
  SourceLocation expanded_location(SourceLocation location) const;
  // Where the token's characters are.
  SourceLocation spelled_location(SourceLocation location) const;

  // These two describe expanded_location(location). The file is null for an invalid location.
  const SourceFile* file_of(SourceLocation location) const;
  SourcePosition position(SourceLocation location) const;

 private:
  struct LineDirective {
    uint32_t byte = 0;
    uint32_t line = 0;
    std::string_view path;
  };
  struct FileRecord {
    SourceFile file;
    std::vector<LineDirective> line_directives;
    mutable std::vector<uint32_t> line_starts;  // filled on first use
  };

  struct InlinedCopy {
    SourceLocation original;  // both of these may be copies too
    SourceLocation call;
    SourceLocation written;  // where the original's text is
    std::string_view callee;
  };

  static constexpr uint32_t kFirstExpansionOffset = 1u << 30;
  static constexpr uint32_t kFirstCopyOffset = 15u << 28;

  SourceLocation written_location(SourceLocation location) const;
  size_t file_index(SourceLocation location) const;
  uint32_t physical_line(const FileRecord& record, uint32_t byte) const;

  std::deque<std::string> kept_;
  std::deque<FileRecord> files_;
  std::deque<MacroExpansion> expansions_;
  uint32_t next_file_offset_ = 1;
  uint32_t next_expansion_offset_ = kFirstExpansionOffset;
  mutable std::mutex line_starts_mutex_;
  mutable std::deque<InlinedCopy> copies_;
  mutable std::set<std::string, std::less<>> callees_;
  mutable std::mutex copies_mutex_;
};

}  // namespace wavecc
