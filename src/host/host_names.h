// The names that a host function declares, found from its tokens alone: only the host compiler knows what they mean.
#pragma once

#include <vector>

#include "lexer/token.h"
#include "skim/skimmer.h"

namespace wavecc::host {

struct Parameter {
  const Token* name_token = nullptr;  // where the name is or would be
  bool is_named = false;
  bool is_pack = false;
};

std::vector<Parameter> parameters_in(const Token* left_paren);
// Of a function's declaration.
const Token* parameter_list_of(const skim::Item& function);

struct LocalName {
  const Token* name_token = nullptr;
  const Token* scope_end = nullptr;
  const Token* declaration = nullptr;  // its first token; null for a parameter
  bool needs_capturing = true;         // false for a type, a constant or a static variable
  bool is_pack = false;
};

// The parameters and local declarations of one function, those of its lambdas included.
class LocalNames {
 public:
  // `parameters` is null for an initializer at namespace scope.
  LocalNames(const Token* parameters, const Token* first, const Token* end, skim::Skimmer& skimmer);

  // What the identifier `use` refers to; null if it is not local.
  const LocalName* find(const Token* use) const;
  const std::vector<LocalName>& all() const { return names_; }

 private:
  void add_parameters(const Token* left_paren, const Token* scope_end);
  void add_lambda(const Token* introducer);
  void add_declaration(const Token* first, const Token* scope_end);
  bool is_integer_constant(const skim::Item& item) const;

  skim::Skimmer& skimmer_;
  std::vector<LocalName> names_;
};

// The brace that opens the body, if a lambda starts at this token; otherwise null.
const Token* lambda_body(const Token* introducer);
// Whether this identifier is looked up in the enclosing scopes, rather than being a member or a qualifier.
bool is_unqualified_use(const Token* token);

}  // namespace wavecc::host
