// The symbols of the runtime API that our headers declare.
#include "runtime/faces/forwarders/forward.h"

#define ENTRY(symbol, suffix, ...) FORWARD_FORMS(symbol, suffix, symbol)
#define FORMER(...)
#define MISSING(...)
#include "runtime/faces/cudart.def"
