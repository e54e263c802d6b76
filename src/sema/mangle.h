// Symbol names as the Itanium C++ ABI mangles them. They equal clang's, except that the tree keeps too little of a
// closure's signature, and of expressions in a template's signature, to spell them its way. Those are still distinct.
#pragma once

#include <string>

#include "sema/declaration.h"
#include "sema/type.h"

namespace wavecc::sema {

// A constructor or destructor is named as the complete object's.
std::string mangled_name(const Function& function);
std::string mangled_name(const Variable& variable);
// Without the leading _Z, for building the names of a class's tables.
std::string mangled_name(const Type* type);

}  // namespace wavecc::sema
