// Launches from kernels, and the rest of the runtime API that device code may call. Each becomes a call of the device
// library (include/wavecc/device/device_runtime.h).
#pragma once

#include "sema/context.h"

namespace wavecc::sema {

// Whether the cursor is at <<<.
bool at_launch(const Context& context);
// Whether the token starts the >>> that ends a launch's configuration. No expression has three such tokens in a row.
bool ends_launch_configuration(const Token* token);
// From the <<< through the arguments.
const Expression* parse_launch(Context& context, const Expression* kernel);

// The device library's form of a call of one of the runtime's functions, or null if it has none.
const Expression* call_device_runtime(Context& context, const Function& function, Expressions arguments,
                                      SourceLocation where);

}  // namespace wavecc::sema
