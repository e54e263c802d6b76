// The expression of an #if or #elif.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "lexer/header_search.h"
#include "lexer/token.h"

namespace wavecc {

class ConditionContext {
 public:
  // Whether it is defined.
  virtual bool test_macro(Identifier* name) = 0;
  // `header` has its delimiters.
  virtual bool has_header(std::string_view header, Inclusion inclusion) = 0;
  // The value of __has_builtin(operand) and its like.
  virtual int64_t answer(std::string_view question, std::string_view operand) = 0;

 protected:
  ~ConditionContext() = default;
};

// `tokens` have been expanded and end with end_of_file. Throws InputError if they are malformed.
bool evaluate_condition(std::span<const Token> tokens, SourceLocation directive, ConditionContext& context);

// Reads "name" or the tokens of <name>, and advances; empty if neither is there.
std::string read_header_name(const Token*& token);

}  // namespace wavecc
