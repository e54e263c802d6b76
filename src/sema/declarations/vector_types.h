// The vectors of the attributes vector_size and ext_vector_type. They are classes of the device library
// (wavecc/vector_extension.h), and this is what a class cannot do for itself.
#pragma once

#include "sema/context.h"

namespace wavecc::sema {

// Whether it is the name of either, which its parenthesis follows.
bool names_vector_attribute(const Token* word);
const Type* vector_of(Context& context, const Type* element, const Token* attribute);

// With the cursor after `object.`, takes names such as x, wzyx, s07 and lo. Null if there is none, or no such vector.
const Expression* parse_swizzle(Context& context, const Expression* object);

// The operands of __builtin_convertvector.
const Expression* parse_vector_conversion(Context& context, SourceLocation where);

}  // namespace wavecc::sema
