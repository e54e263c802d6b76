// Macro replacement. The tokens of an expansion are pushed, last first, on a stack that is read before the source;
// beneath them lies a marker that ends the expansion, and until it is popped the macro cannot expand again.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lexer/macro.h"
#include "lexer/token.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"

namespace wavecc {

// Sets Identifier::is_examined for the words among them.
void mark_as_examined(std::span<const Token> tokens);

// Where the expander reads from once its stack is empty.
class TokenSource {
 public:
  virtual Token next_token() = 0;
  virtual bool next_is_left_paren() = 0;
  // The spelling of __FILE__, __LINE__ and their like at `location`.
  virtual std::string dynamic_macro_text(Macro::Kind kind, SourceLocation location) = 0;

 protected:
  ~TokenSource() = default;
};

class MacroExpander {
 public:
  MacroExpander(TokenSource& source, SourceManager& sources, IdentifierTable& identifiers, Diagnostics& diagnostics,
                size_t most_tokens);

  void set_scope(MacroScope scope) { scope_ = scope; }
  MacroScope scope() const { return scope_; }
  Macro* macro_named(const Identifier* name) const { return name->macros[static_cast<size_t>(scope_)]; }

  // The next token that is not to be replaced.
  Token next();
  // Makes `tokens` the next to be read.
  void push(std::span<const Token> tokens);
  // Expands `tokens` on their own, as a directive's operands are.
  std::vector<Token> expand_alone(std::span<const Token> tokens);
  // Likewise, but leaves the operands of `defined` and `__has_include` as they are.
  std::vector<Token> expand_condition(std::span<const Token> tokens);

 private:
  // A range of Buffers::tokens.
  struct Range {
    size_t begin = 0;
    size_t end = 0;
  };
  struct Argument {
    Range written;
    std::optional<Range> expanded = {};
  };
  // They are kept from one use of a macro for the next, since the system's headers have tens of thousands.
  struct Buffers {
    std::vector<Token> tokens;  // the arguments as they are written, and then as they are expanded
    std::vector<Argument> arguments;
    std::vector<Token> replacement;
  };
  // One use of a macro.
  struct Invocation {
    std::span<const Token> tokens_in(Range range) const;

    Macro& macro;
    Token name;
    Buffers& buffers;
    SourceLocation body_start = {};  // stands for the first token of the body in this expansion
  };

  Token next_unexpanded();
  bool next_is_left_paren();
  void end_expansion();
  bool try_expand(Token& name, Macro& macro);
  void replace(Invocation& invocation);
  void expand_into(std::span<const Token> tokens, std::vector<Token>& out);
  bool read_arguments(Invocation& invocation);
  bool check_argument_count(Invocation& invocation);
  std::span<const Token> expanded_argument(Invocation& invocation, int parameter);
  void substitute(Invocation& invocation, std::span<const BodyToken> body, std::vector<Token>& out);
  size_t substitute_operand(Invocation& invocation, std::span<const BodyToken> rest, bool is_pasted,
                            std::vector<Token>& out);
  SourceLocation locate(const Invocation& invocation, const Token& body_token) const;
  void paste(std::vector<Token>& tokens, size_t right, SourceLocation location);
  Token stringize(std::span<const Token> tokens, SourceLocation location);
  void spend(size_t tokens, SourceLocation location);

  TokenSource& source_;
  SourceManager& sources_;
  IdentifierTable& identifiers_;
  Diagnostics& diagnostics_;
  Arena arena_;
  MacroScope scope_ = MacroScope::user;
  std::vector<Token> stack_;
  std::vector<Macro*> expanding_;  // one for each marker on the stack
  uint8_t inherited_flags_ = 0;    // the spacing of a macro's name passes to the token that takes its place
  std::deque<Buffers> buffers_;    // one for each use of a macro that is being replaced, innermost last
  size_t buffers_in_use_ = 0;
  size_t most_tokens_;
  size_t tokens_spent_ = 0;
};

}  // namespace wavecc
