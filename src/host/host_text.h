// The host compiler's preprocessed text, as tokens that can be edited. Edits keep every line where it was, so that the
// host compiler's messages point into the user's files.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/lexer.h"
#include "lexer/token.h"
#include "skim/skimmer.h"
#include "support/arena.h"
#include "support/identifier.h"
#include "support/source_manager.h"

namespace wavecc::host {

struct IncludedFile {
  std::string path;
  bool is_system = false;
};

// The files that the line markers of preprocessed text name, each once, in order.
std::vector<IncludedFile> files_named_in(std::string_view preprocessed);

// By path: the lines that hold any token, in order.
using LinesByFile = std::map<std::string, std::vector<uint32_t>, std::less<>>;

class HostText {
 public:
  HostText(std::string preprocessed, int standard);

  // Prepared for the skimmer's helpers. Empty if the brackets do not balance, which the host compiler will explain.
  std::span<const Token> tokens() const { return tokens_; }
  const SourceManager& sources() const { return sources_; }
  Arena& arena() { return arena_; }
  skim::Skimmer& skimmer() { return skimmer_; }
  const skim::SpecialNames& special_names() const { return special_names_; }
  size_t identifier_count() const { return identifiers_.size(); }
  SourcePosition position(const Token* token) const { return sources_.position(token->location); }
  bool is_in_system_header(const Token* token) const;
  // Whether there is a pragma that lets some __host__ __device__ function call what it likes.
  bool disables_space_checks() const { return disables_space_checks_; }
  LinesByFile lines_of(const std::set<std::string_view>& paths) const;

  // Ranges include both ends.
  void erase(const Token* first, const Token* last);
  void erase(const Token* token) { erase(token, token); }
  // All that the bracket holds, pragmas included.
  void erase_inside(const Token* bracket);
  bool is_erased(const Token* token) const { return erased_[token - tokens_.data()]; }
  void insert_before(const Token* token, std::string text);
  void insert_after(const Token* token, std::string text);
  void replace(const Token* first, const Token* last, std::string text);
  // `lines` are directives, without a last line break.
  void insert_lines_before(const Token* token, std::string_view lines);
  void insert_lines_after(const Token* token, std::string_view lines);
  // Stops the host compiler from warning about these tokens.
  void silence(const Token* first, const Token* last);

  std::string edited_text();

 private:
  struct Insertion {
    size_t offset = 0;
    bool precedes_token = false;  // where two tokens touch, what follows the first comes before these
    std::string text;
  };
  struct Region {
    size_t offset = 0;
    bool is_system = false;
    std::string_view path = {};
  };

  void read_directive(Lexer& lexer, const Token& hash);
  size_t offset_of(const Token* token) const;
  const Region& region_of(const Token* token) const;
  std::string return_to(const Token* token, size_t bytes_on, bool is_system) const;
  void blank(size_t begin, size_t end);

  SourceManager sources_;
  IdentifierTable identifiers_;
  Arena arena_;
  skim::SpecialNames special_names_;
  skim::Skimmer skimmer_;
  SourceLocation start_;
  std::string text_;  // with the erased parts overwritten by spaces
  std::span<const Token> tokens_;
  std::vector<bool> erased_;
  std::vector<bool> silenced_;
  std::vector<Region> regions_;
  std::vector<Insertion> insertions_;
  bool disables_space_checks_ = false;
};

// The tokens from `first` up to `end`, on one line.
std::string spell(const Token* first, const Token* end);

}  // namespace wavecc::host
