// Types and names as g++ words them in __PRETTY_FUNCTION__. For diagnostics, see to_string and qualified_name.
#pragma once

#include <functional>
#include <string>

#include "sema/declaration.h"

namespace wavecc::sema {

// How many of a specialization's arguments, with packs flattened, are left once trailing defaults are dropped.
using ShownArguments = std::function<size_t(const Declaration& specialization)>;

std::string gnu_spelling(const TemplateArgument& argument, const ShownArguments& shown);
std::string gnu_spelling(const Declaration& declaration, const ShownArguments& shown);

}  // namespace wavecc::sema
