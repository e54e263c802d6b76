// Reads a stack of files, obeys their directives, and passes the remaining tokens through the macro expander.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lexer/condition.h"
#include "lexer/header_search.h"
#include "lexer/lexer.h"
#include "lexer/macro_expander.h"
#include "support/diagnostics.h"

namespace wavecc {

// The name of the text that holds the directives for -D, -U and -include.
inline constexpr std::string_view kCommandLinePath = "<command line>";

class DirectiveReader final : TokenSource, ConditionContext {
 public:
  DirectiveReader(const PreprocessorOptions& options, HeaderSearch& headers, SourceManager& sources,
                  IdentifierTable& identifiers, Diagnostics& diagnostics);

  // Defines the macros that the compiler computes, and those in `text`, which has a line of NAME VALUE for each.
  void predefine(std::string text);
  // Appends the tokens of `file` and all that it includes, and returns the location of its end.
  SourceLocation read(LoadedFile& file, MacroScope scope, std::vector<Token>& out);
  // Whether a conditional has turned on a name that was not a macro.
  bool has_tested_unknown_name() const { return has_tested_unknown_name_; }
  // Those that the user's code or the command line defined before the last header that is not the user's.
  std::span<const Identifier* const> macros_before_system_header() const {
    return std::span(users_macros_).first(macros_before_system_header_);
  }

 private:
  struct Conditional {
    SourceLocation location;
    bool has_taken_branch = false;
    bool has_else = false;
    const Identifier* guard = nullptr;  // set while this may be an include guard around the whole file
  };
  struct OpenFile {
    FoundHeader header;
    Lexer lexer;
    SourceLocation first_token;
    std::vector<Conditional> conditionals = {};
  };

  Token next_token() override;
  bool next_is_left_paren() override;
  std::string dynamic_macro_text(Macro::Kind kind, SourceLocation location) override;
  bool test_macro(Identifier* name) override;
  bool has_header(std::string_view header, Inclusion inclusion) override;
  int64_t answer(std::string_view question, std::string_view operand) override;

  Lexer& lexer() { return files_.back().lexer; }
  void open(const FoundHeader& header, SourceLocation included_at);
  std::vector<Token> read_line();
  Identifier* read_macro_name();
  void bind(Identifier* name, Macro* macro);
  Macro* read_definition(Lexer& lexer);

  void obey_directive(SourceLocation hash);
  void obey_include(const Token& directive);
  void obey_line(std::span<const Token> operands, SourceLocation directive);
  void obey_if(const Token& directive, SourceLocation hash);
  bool evaluate(const Token& directive, const Identifier** tested_macro = nullptr);
  bool obey_alternative(const Token& directive);
  void skip_group();

  // These are in pragmas.cpp. The tokens returned are the ones that take the pragma's place.
  std::vector<Token> obey_pragma(std::span<const Token> operands, SourceLocation location);
  bool obey_expanded_pragma(const Token& hash);
  void obey_pragma_operator(SourceLocation location);
  void obey_pack(std::span<const Token> operands, SourceLocation location);
  void obey_macro_stack(std::span<const Token> operands);

  const PreprocessorOptions& options_;
  HeaderSearch& headers_;
  SourceManager& sources_;
  IdentifierTable& identifiers_;
  Diagnostics& diagnostics_;
  MacroExpander expander_;
  Arena arena_;
  const Identifier* const pragma_operator_;
  std::vector<OpenFile> files_;
  std::vector<Token> pragma_tokens_;  // to be read before the file, last first
  std::unordered_map<const Identifier*, std::vector<Macro*>> pushed_macros_;
  std::vector<uint8_t> pushed_packs_;
  std::vector<const Identifier*> users_macros_;  // in the order of their definitions
  size_t macros_before_system_header_ = 0;
  uint8_t pack_ = 0;
  unsigned counter_ = 0;
  unsigned inclusions_ = 0;
  bool has_tested_unknown_name_ = false;
};

}  // namespace wavecc
