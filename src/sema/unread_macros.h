// Under the brief headers, the macros of the host's are left as plain words. That does no harm in the body of a host
// function that is never parsed. Anywhere else, the file is read again with the host's headers.
#pragma once

#include "sema/context.h"

namespace wavecc::sema {

// Call it once the unit is indexed. Throws NeedsFullHeaders if such a word is outside those bodies.
void find_bodies_with_unread_macros(Context& context);
// Throws NeedsFullHeaders if this function's body is one of them.
void require_macros_of_body(const Context& context, const Item& function);

}  // namespace wavecc::sema
