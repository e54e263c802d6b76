// provides: __wavecc_atomic_load atomicAnd atomicCAS atomicDec atomicExch atomicInc atomicMax atomicMin atomicOr
// provides: atomicSub atomicXor
// The other atomics that order with the whole GPU.
#include "../atomic_family.h"

__WAVECC_ATOMIC_OTHERS(, 0)

__device__ unsigned __wavecc_atomic_load(const unsigned* address) __WAVECC_OP("atomic_load", 0);
__device__ unsigned long long __wavecc_atomic_load(const unsigned long long* address) __WAVECC_OP("atomic_load", 0);

// The hardware has no 16-bit atomics, so this one works on the word around its operand.
__device__ inline unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  const unsigned offset = (unsigned long)address & 2, shift = 8 * offset;
  unsigned* word = (unsigned*)((char*)address - offset);
  unsigned seen = __wavecc_atomic_load(word);
  while ((unsigned short)(seen >> shift) == expected) {
    const unsigned assumed = seen;
    seen = atomicCAS(word, assumed, assumed ^ (unsigned)(expected ^ value) << shift);
    if (seen == assumed) break;
  }
  return (unsigned short)(seen >> shift);
}
