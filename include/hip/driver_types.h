/* Everything that this header has in HIP is in its runtime's. */
#include "hip_runtime.h"
