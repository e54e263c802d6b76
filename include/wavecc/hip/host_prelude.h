// What the host half of a HIP file needs beyond wavecc/host_launch.h. It must stay within C++11.
#pragma once

#include "../device/hip/narrow_types.h"
#include "host_abi.h"

// clang's attributes for kernels mean nothing to the host's compiler.
#pragma GCC diagnostic ignored "-Wattributes"
#pragma GCC diagnostic ignored "-Wunknown-pragmas"

__attribute__((constructor(101))) static void __wavecc_start_hip() { __wavecc_allow_hip_limits(); }

#ifdef __WAVECC_WAVE_SIZE__
constexpr int warpSize = __WAVECC_WAVE_SIZE__;
#else
// The targets differ in it. hipcc's host pass has the larger size then, which suits a constant that only kernels use.
#define __AMDGCN_WAVEFRONT_SIZE__ 64
#define __AMDGCN_WAVEFRONT_SIZE 64
__attribute__((deprecated("the targets' warps differ in size; ask hipGetDeviceProperties"))) constexpr int warpSize =
    64;
#endif

// As in wavecc/host_declarations.h.
// clang-format off
#define __WAVECC_ABSENT __attribute__((weak, warning("host code cannot call a __device__ function")))
__WAVECC_ABSENT unsigned __lane_id(...), __bitextract_u32(...), __bitinsert_u32(...), __builtin_amdgcn_readfirstlane(...);
__WAVECC_ABSENT unsigned long long __lanemask_lt(...), __lanemask_gt(...), __lanemask_eq(...), __ballot64(...), __match_any(...);
__WAVECC_ABSENT long long wall_clock64(...);
template <class T> __WAVECC_ABSENT T unsafeAtomicAdd(T*, ...);
template <class T> __WAVECC_ABSENT T safeAtomicAdd(T*, ...);
#undef __WAVECC_ABSENT
template <class T> T __builtin_nontemporal_load(const T* address) { return *address; }
template <class U, class T> void __builtin_nontemporal_store(U value, T* address) { *address = value; }
// clang-format on
