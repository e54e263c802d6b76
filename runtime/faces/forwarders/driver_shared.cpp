// The symbols of the driver API that only the shared library has.
#include "runtime/faces/forwarders/forward.h"

using namespace wavecc;

#define ENTRY(...)
#define FORMER(symbol, suffix, function, ...) FORWARD_FORMS(symbol, suffix, function)
#define MISSING(symbol, suffix, ...) REFUSE_FORMS(CUresult, symbol, suffix)
#include "runtime/faces/driver.def"
