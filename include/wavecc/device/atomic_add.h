// provides: atomicAdd
// By far the commonest atomic, so it is read alone.
#include "../atomic_family.h"

__WAVECC_ATOMIC_ADD(, 0)
