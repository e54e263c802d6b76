// Contexts begin and end here, and what belongs to one ends with it.
#pragma once

#include "runtime/core/context.h"

namespace wavecc::core {

// It is not yet current.
Context& create_context(int device, unsigned flags);
// Throws unless the handle is that of a primary context, or of a created one that still exists.
Context& find_context(const void* handle);

// A context ends when its last holder lets go. A created one starts with its creator as the only holder.
void retain(Context& context);
void release(Context& context);
// The runtime API takes its hold on a primary context once, and keeps it until a reset.
void hold_for_runtime_api(Context& primary);

// Ends it whoever holds it. A primary context starts afresh when it is next retained, or used by the runtime API.
void end_context(Context& context);

void synchronize(Context& context);

}  // namespace wavecc::core
