// MTGP32 in kernels. Up to 256 threads of a block share a state, and all the block's threads draw together.
#pragma once

#include "curand.h"
#include "curand_mtgp32.h"
#include "wavecc/qualifiers.h"

namespace __wavecc_random {

// Adds word number `index` after the state's end to the ring, and gives it tempered. None of the first 256 depends on
// another.
__WAVECC_SHARED unsigned mtgp_word(curandStateMtgp32* state, unsigned index) {
  const mtgp32_kernel_params& sets = *state->k;
  const int set = state->pIdx;
  const unsigned first = state->offset + index, middle = first + sets.pos_tbl[set];
  unsigned* const ring = state->s;
  unsigned word = (ring[first & MTGP32_STATE_MASK] & sets.mask[0]) ^ ring[(first + 1) & MTGP32_STATE_MASK];
  word ^= word << sets.sh1_tbl[set];
  word ^= ring[middle & MTGP32_STATE_MASK] >> sets.sh2_tbl[set];
  word ^= sets.param_tbl[set][word & 15];
  ring[(first + MTGPDC_N) & MTGP32_STATE_MASK] = word;

  unsigned choice = ring[(middle - 1) & MTGP32_STATE_MASK];
  choice ^= choice >> 16;
  choice = (choice ^ choice >> 8) & 15;
  return word ^ sets.temper_tbl[set][choice];
}

__WAVECC_SHARED void seed_mtgp_ring(unsigned* ring, const unsigned* table, unsigned seed) {
  const unsigned hidden_seed = table[4] ^ table[8] << 16;
  unsigned filling = hidden_seed + (hidden_seed >> 16);
  filling = ((filling + (filling >> 8)) & 255) * 0x01010101;
  ring[0] = seed;
  for (unsigned index = 1; index < MTGPDC_N; ++index)
    ring[index] =
        (index == 1 ? hidden_seed : filling) ^ (1812433253 * (ring[index - 1] ^ ring[index - 1] >> 30) + index);
}

__WAVECC_SHARED unsigned mtgp_seed_of_set(unsigned long long seed, int set) {
  return (unsigned)(seed ^ seed >> 32) + set + 1;
}

// The host is a block of one thread. In a block of three dimensions, the places are NVIDIA's, odd as they are.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
__device__ inline void wait_for_block() { __syncthreads(); }
__device__ inline unsigned place_in_block() {
  return blockDim.z * blockDim.y * threadIdx.z + blockDim.x * threadIdx.y + threadIdx.x;
}
__device__ inline unsigned size_of_block() { return blockDim.x * blockDim.y * blockDim.z; }
#else
inline void wait_for_block() {}
inline unsigned place_in_block() { return 0; }
inline unsigned size_of_block() { return 1; }
#endif

__WAVECC_SHARED unsigned draw_mtgp(curandStateMtgp32* state, unsigned index, unsigned count) {
  const unsigned word = mtgp_word(state, index);
  const int next_offset = (state->offset + count) & MTGP32_STATE_MASK;
  wait_for_block();
  if (index == 0) state->offset = next_offset;
  wait_for_block();
  return word;
}

}  // namespace __wavecc_random

__WAVECC_SHARED unsigned curand(curandStateMtgp32* state) {
  using namespace __wavecc_random;
  return draw_mtgp(state, place_in_block(), size_of_block());
}

__WAVECC_SHARED unsigned curand_mtgp32_specific(curandStateMtgp32* state, unsigned char index, unsigned char count) {
  return __wavecc_random::draw_mtgp(state, index, count);
}
