// Whether two patterns are the same, as those of a template's declarations must be ([temp.over.link]). The names of
// parameters do not matter, nor does what a dependent call's name had been declared as by then.
#pragma once

#include "sema/term.h"
#include "sema/type.h"

namespace wavecc::sema {

bool are_equivalent(const Type* a, const Type* b);
bool are_equivalent(const Term* a, const Term* b);
bool are_equivalent(const TemplateArgument& a, const TemplateArgument& b);
bool are_equivalent(TemplateArguments a, TemplateArguments b);

}  // namespace wavecc::sema
