// Reading terms, checking them, and telling whether two patterns are the same.
#pragma once

#include "sema/context.h"
#include "sema/term.h"

namespace wavecc::sema {

// term_grammar.cpp: for a dependent scope.

const Term* parse_term(Context& context);
// A conditional-expression, such as a template argument or an array's bound.
const Term* parse_constant_term(Context& context);
// The tokens as a pattern, in a dependent scope at the cursor. Nothing if they are invalid for all arguments, which is
// an error only once they are instantiated.
std::optional<Pattern> try_parse_term(Context& context, const Token* first, const Token* end);
// A lone template parameter stands for itself, so that it can be deduced.
TemplateArgument as_argument(const Term* term);

// unparsed_terms.cpp

// The tokens, with the parameters that they name in the scope at the cursor, which may be any scope.
const Term* make_unparsed(Context& context, const Token* first, const Token* end);
const Expression* parse_unparsed(Context& context, const Term& term);
// A use of a function's parameter, or of each element of a pack of them.
TemplateArgument parameter_term(Context& context, const Declaration& parameter, const Token* where);
// Where the terms that are written at the cursor are checked.
Scope* scope_for_terms(Context& context);

// term_checking.cpp

// The class or alias template that a term names without arguments, as `T::template X` does.
Declaration* template_named_by(const Term& term);

enum class Evaluation : uint8_t { Constant, Unevaluated };

// Of a term that is not dependent. Null if it names a member that is missing, or has a call or an operator that its
// operands do not suit. What else may be wrong with an expression is thrown.
const Expression* check_term(Context& context, const Term& term, Evaluation evaluation, SubstitutionFailure& failure);
const Expression* check_term(Context& context, const Term& term, Evaluation evaluation);

}  // namespace wavecc::sema
