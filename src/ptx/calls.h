// How the parameters of PTX's functions travel. A scalar is an I32 or an I64, whatever its type. An array or a vector
// is a pointer to the caller's copy. A lone scalar result is the function's value; any others are pointers too, and
// come before the parameters. So a call through a pointer needs to know nothing but its own arguments.
#pragma once

#include "ptx/types.h"

namespace wavecc::ptx {

// Of a Variable or a Symbol.
template <typename Declared>
ir::Type passed_type(const Declared& parameter) {
  return parameter.is_array || parameter.vector_size > 1 ? ir::Type::Ptr : integer_type(parameter.type.bits);
}

}  // namespace wavecc::ptx
