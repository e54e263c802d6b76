// provides: __brkpt __builtin_trap __nanosleep __trap __wavecc_keep_step clock clock64
// Clocks, sleeping and stopping.
__device__ long long clock64() __WAVECC_OP("clock");
__device__ void __trap() __WAVECC_OP("trap");
__device__ void __brkpt() __WAVECC_OP("trap");
__device__ void __builtin_trap() __WAVECC_OP("trap");
__device__ void __wavecc_sleep() __WAVECC_OP("sleep");
// Promises that the loops of this function, which must not be inlined, wait only for other waves.
__device__ void __wavecc_keep_step() __WAVECC_OP("keeps_step");

__device__ inline long clock() { return clock64(); }

// CUDA allows any duration from nothing to twice the one asked for.
__device__ inline void __nanosleep(unsigned) { __wavecc_sleep(); }

namespace std {
using ::clock;
}
