// The declarations at namespace scope from which the analysis starts.
#pragma once

#include "sema/context.h"

namespace wavecc::sema {

// Null if it declares nothing by itself.
Declaration* resolve_root(Context& context, const Root& root);
// An explicit specialization is none.
bool is_template(const Item& item);

}  // namespace wavecc::sema
