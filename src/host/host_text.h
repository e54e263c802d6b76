// The host compiler's preprocessed text, as tokens that can be edited. Edits keep every line where it was, so that the
// host compiler's messages point into the user's files.
#pragma once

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

class HostText {
 public:
  HostText(std::string preprocessed, int standard);

  // Prepared for the skimmer's helpers. Empty if the brackets do not balance, which the host compiler will explain.
  std::span<const Token> tokens() const { return tokens_; }
  skim::Skimmer& skimmer() { return skimmer_; }
  const skim::SpecialNames& special_names() const { return special_names_; }
  size_t identifier_count() const { return identifiers_.size(); }
  SourcePosition position(const Token* token) const { return sources_.position(token->location); }
  bool is_in_system_header(const Token* token) const;

  // Ranges include both ends.
  void erase(const Token* first, const Token* last);
  void erase(const Token* token) { erase(token, token); }
  bool is_erased(const Token* token) const { return erased_[token - tokens_.data()]; }
  void insert_before(const Token* token, std::string text);
  void insert_after(const Token* token, std::string text);
  void replace(const Token* first, const Token* last, std::string text);
  // Stops the host compiler from warning about these tokens.
  void silence(const Token* first, const Token* last);

  std::string edited_text();

 private:
  struct Insertion {
    size_t offset = 0;
    std::string text;
  };
  struct Region {
    size_t offset = 0;
    bool is_system = false;
  };

  void read_directive(Lexer& lexer, const Token& hash);
  size_t offset_of(const Token* token) const;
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
  std::vector<Region> regions_;
  std::vector<Insertion> insertions_;
};

// The tokens from `first` up to `end`, on one line.
std::string spell(const Token* first, const Token* end);

}  // namespace wavecc::host
