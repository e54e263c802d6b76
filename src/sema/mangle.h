// Symbol names as the Itanium C++ ABI mangles them.
#pragma once

#include <string>

#include "sema/declaration.h"

namespace wavecc::sema {

std::string mangled_name(const Function& function);
std::string mangled_name(const Variable& variable);

}  // namespace wavecc::sema
