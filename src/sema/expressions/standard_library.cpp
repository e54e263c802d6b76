#include "sema/expressions/standard_library.h"

#include <algorithm>

#include "lexer/preprocessor.h"

namespace wavecc::sema {

namespace {

// The function or class at namespace scope that holds the declaration.
const Declaration& outermost(const Declaration& declaration) {
  const Declaration* outer = &declaration;
  while (!outer->parent->as<Namespace>()) outer = outer->parent;
  return *outer;
}

bool is_standard(const Context& context, const Declaration& declaration) {
  const Declaration* space = &declaration;
  while (space->parent != context.global) space = space->parent;
  const bool is_implementation = space == context.standard || (space->as<Namespace>() && space->name == "__gnu_cxx");
  return is_implementation && context.origin_of(declaration.location) == FileOrigin::system;
}

bool has_stand_in(const Context& context, const Declaration& declaration) {
  return is_standard(context, declaration) &&
         context.preprocessor.has_stand_in(context.names.intern(outermost(declaration).name));
}

}  // namespace

bool is_in_standard_library(const Context& context) { return context.user && is_standard(context, *context.user); }

bool may_run_on_device(const Context& context, const Function& function) {
  if (!function.is_inline || !is_standard(context, function)) return false;
  if (is_in_standard_library(context) || has_stand_in(context, function)) return true;
  return std::ranges::any_of(function.type->parameters, [&](const Type* parameter) {
    const Class* record = parameter->without_reference()->record;
    return record && has_stand_in(context, *record);
  });
}

}  // namespace wavecc::sema
