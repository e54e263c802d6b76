// The signature of a function template: parsed once into patterns, and substituted into for each specialization.
#pragma once

#include "sema/context.h"
#include "sema/declarations/declarations.h"

namespace wavecc::sema {

struct Signature {
  Declarator declarator;
  TemplateArguments obligations;  // see Pattern; each of the declarator's parameters says where its own are
  const Token* end = nullptr;     // after the declarator
  Scope* scope = nullptr;         // of the template's parameters
};

// Sets the signature and the pattern of a function template or deduction guide that has just been made.
void parse_signature(Context& context, Template& pattern);
// Whether they are declarations of one template ([temp.over.link]).
bool have_same_signature(Context& context, const Template& a, const Template& b);

// Null if substitution fails.
Function* try_specialize_function(Context& context, Template& pattern, TemplateArguments arguments,
                                  SubstitutionFailure& failure);
Function* specialize_function(Context& context, Template& pattern, TemplateArguments arguments);

}  // namespace wavecc::sema
