// provides: __wavecc_arrive_in_grid __wavecc_is_cooperative __wavecc_wait_for_grid
// The barrier of a cooperative launch. The last block to arrive starts a new generation, for which the others wait.
__device__ inline bool __wavecc_is_cooperative() {
  return __wavecc_services != nullptr && __wavecc_services->is_cooperative != 0;
}

// Gives the block's first thread the generation whose end it must wait for.
__device__ inline unsigned __wavecc_arrive_in_grid() {
  if (!__wavecc_is_cooperative()) __trap();
  __threadfence();
  __syncthreads();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) != 0) return 0;
  unsigned *arrivals = __wavecc_services->grid_barrier, *generation = arrivals + 1;
  const unsigned last = gridDim.x * gridDim.y * gridDim.z - 1, current = __wavecc_atomic_load(generation);
  __threadfence();
  if (atomicAdd(arrivals, 1u) == last) {
    atomicExch(arrivals, 0u);
    __threadfence();
    atomicAdd(generation, 1u);
  }
  return current;
}

__device__ inline void __wavecc_wait_for_grid(unsigned generation) {
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0)
    while (__wavecc_atomic_load(__wavecc_services->grid_barrier + 1) == generation) __nanosleep(64);
  __syncthreads();
  __threadfence();
}
