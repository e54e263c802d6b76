// provides: atomicAdd_block atomicAnd_block atomicCAS_block atomicDec_block atomicExch_block atomicInc_block
// provides: atomicMax_block atomicMin_block atomicOr_block atomicSub_block atomicXor_block
// Atomics among the threads of one block.
#include "../atomic_family.h"

__WAVECC_ATOMIC_ADD(_block, 1)
__WAVECC_ATOMIC_OTHERS(_block, 1)
