// The expression of an #if or #elif.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lexer/token.h"

namespace wavecc {

class ConditionContext {
 public:
  virtual bool is_defined(const Identifier* name) const = 0;
  // `header` has its delimiters.
  virtual bool has_header(std::string_view header, bool searches_next) = 0;
  // Whether a header has resolved to nothing, so that a macro the host compiler knows may be unknown here.
  virtual bool has_skipped_headers() const = 0;

 protected:
  ~ConditionContext() = default;
};

// `tokens` have been expanded and end with end_of_file. Throws InputError if they are malformed.
bool evaluate_condition(std::span<const Token> tokens, SourceLocation directive, ConditionContext& context);

// Reads "name" or the tokens of <name>, and advances; empty if neither is there.
std::string read_header_name(const Token*& token);

}  // namespace wavecc
