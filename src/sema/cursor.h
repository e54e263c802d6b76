// Where the grammar functions are reading, and what they read there becomes part of.
#pragma once

#include <string_view>
#include <vector>

#include "lexer/token.h"
#include "sema/sources.h"

namespace wavecc::sema {

struct BodyState;
struct Name;

// All that a detour to another declaration saves and restores.
struct Cursor {
  bool at(TokenKind kind) const { return token->is(kind); }
  bool at_word(std::string_view word) const { return at(TokenKind::identifier) && token->text() == word; }
  SourceLocation here() const { return token->location; }
  bool accept(TokenKind kind) { return at(kind) && (++token, true); }
  const Token* expect(TokenKind kind);

  // Whether an expression is only being tried for validity. Rules that we let other code break must hold here, since
  // the answer chooses among overloads.
  bool is_substituting() const { return is_unevaluated && !user; }

  // How far the unit would have been read by a compiler that goes from top to bottom ([temp.point]); null at its end.
  const Token* point() const;

  const Token* token = nullptr;
  Scope* scope = nullptr;
  Function* user = nullptr;  // the function whose code this becomes part of
  BodyState* body = nullptr;
  Expansion* expansion = nullptr;
  std::vector<TemplateArgument>* obligations = nullptr;  // of the pattern that is being parsed; see Pattern
  // In a default argument: the outermost call that it is being read for, and the scope of that call.
  SourceLocation call_site = {};
  const Scope* calling_scope = nullptr;
  // In an instantiation: the token outside all templates that has led to it, or null for the end of the unit.
  const Token* point_of_instantiation = nullptr;
  bool tests_validity = false;  // in a signature's expression or a requires-expression
  bool is_unevaluated = false;
  bool in_template_arguments = false;  // so that `>` ends an expression
  unsigned nesting = 0;
  const Name* peeked = nullptr;  // the name that starts at peeked->first, already parsed
};

}  // namespace wavecc::sema
