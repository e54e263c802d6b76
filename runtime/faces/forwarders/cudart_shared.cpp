// The symbols of the runtime API that only the shared library has.
#include "runtime/faces/forwarders/forward.h"

using namespace wavecc;

// Objects with portable code name this (host/embedding.h). What they ask for is in libwavecc.so.1.
extern "C" {
char __wavecc_needs_finisher = 0;
}

#define ENTRY(...)
#define FORMER(symbol, suffix, function, ...) FORWARD_FORMS(symbol, suffix, function)
#define MISSING(symbol, suffix, ...) REFUSE_FORMS(cudaError_t, symbol, suffix)
#include "runtime/faces/cudart.def"
