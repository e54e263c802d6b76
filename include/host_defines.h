/* CUDA's qualifiers, for the host's compiler. wavecc defines them itself wherever they mean something. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __grid_constant__
#define __grid_constant__
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#endif

/* What NVIDIA's own headers are written with, and so the headers that imitate them. The empty ones are hints. */
#ifndef __builtin_align__
#define __builtin_align__(bytes) __align__(bytes)
#endif
#define __annotate__(attribute) __attribute__((attribute))
#define __location__(space) __##space##__
#define __no_return__ __attribute__((noreturn))
#ifdef __CUDA_ARCH__
#define __maxnreg__(count) __attribute__((maxnreg(count)))
#else
#define __maxnreg__(count)
#endif
#define __cudart_builtin__
#define __device_builtin__
#define __device_builtin_surface_type__
#define __device_builtin_texture_type__
#define __export__
#define __import__
#define __inline_hint__
#define __nv_pure__
#ifndef __cdecl
#define __cdecl
#endif
#define CUDARTAPI_CDECL

#endif
