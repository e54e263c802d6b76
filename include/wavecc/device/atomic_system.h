// provides: atomicAdd_system atomicAnd_system atomicCAS_system atomicDec_system atomicExch_system atomicInc_system
// provides: atomicMax_system atomicMin_system atomicOr_system atomicSub_system atomicXor_system
// Atomics that order with the host and other GPUs too.
#include "../atomic_family.h"

__WAVECC_ATOMIC_ADD(_system, 2)
__WAVECC_ATOMIC_OTHERS(_system, 2)
