// Function bodies and the grammar of statements.
#pragma once

#include <map>
#include <vector>

#include "sema/context.h"
#include "sema/declarations/declarations.h"
#include "sema/statement.h"

namespace wavecc::sema {

struct SwitchState {
  const Type* type = nullptr;
  Statements labels;
  std::map<uint64_t, const Statement*> values;  // by the highest that each label takes
  const Statement* default_label = nullptr;
};

struct LabelState {
  Statement* statement = nullptr;
  SourceLocation first_use;
  bool is_defined = false;
};

// Of the function whose body is being parsed.
struct BodyState {
  bool has_errors() const { return !function->source->errors.empty(); }

  Function* function = nullptr;
  std::map<std::string_view, LabelState> labels;
  SwitchState* innermost_switch = nullptr;
  unsigned chained_ifs = 0;
  bool may_break = false;
  bool may_continue = false;
  bool has_returned = false;
};

// bodies.cpp

// Checks the body, keeping its errors in its source. False if it has some, or if the function is not defined.
bool define_function(Context& context, Function& function);
void add_body_error(Context& context, const Rejection& rejection);
// Records that the function being checked needs something that only the host has.
void add_host_use(Context& context, const Rejection& rejection);
// With notes on the instantiations that led to the function.
Rejection in_function(const Function& innermost, Rejection rejection);
const Statement* check_return(Context& context, const Expression* value, SourceLocation where);

// statements.cpp

Statement* make_statement(Context& context, StatementKind kind, SourceLocation location,
                          const Expression* expression = nullptr);
const Statement* make_compound(Context& context, const Statements& statements, SourceLocation location);
const Statement* parse_compound(Context& context);
// From the `{` of `({`.
const Expression* parse_statement_expression(Context& context);

// assembly.cpp

const Statement* parse_asm(Context& context);

}  // namespace wavecc::sema
