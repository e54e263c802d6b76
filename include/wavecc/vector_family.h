/* One family of CUDA's vector types, such as int1 to int4, with CUDA's alignments, and its make_ functions. */
#ifndef __WAVECC_VECTOR_TYPES

#include "qualifiers.h"

/* clang-format off */
#ifdef __cplusplus
#define __WAVECC_STRUCT(name, alignment, fields) struct __attribute__((aligned(alignment))) name { fields; };
#else
#define __WAVECC_STRUCT(name, alignment, fields) typedef struct __attribute__((aligned(alignment))) name { fields; } name;
#endif

#ifdef __HIP__
#include "hip/vector_members.h"
#define __WAVECC_VECTOR_TYPES(name, T)                                                         \
  __WAVECC_STRUCT(name##1, sizeof(T), __WAVECC_MEMBERS_1(name##1, T) T x)                      \
  __WAVECC_STRUCT(name##2, 2 * sizeof(T), __WAVECC_MEMBERS_2(name##2, T) T x; T y)             \
  __WAVECC_STRUCT(name##3, sizeof(T), __WAVECC_MEMBERS_3(name##3, T) T x; T y; T z)            \
  __WAVECC_STRUCT(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, __WAVECC_MEMBERS_4(name##4, T) T x; T y; T z; T w)
#else
#define __WAVECC_VECTOR_TYPES(name, T)          \
  __WAVECC_STRUCT(name##1, sizeof(T), T x)      \
  __WAVECC_STRUCT(name##2, 2 * sizeof(T), T x; T y) \
  __WAVECC_STRUCT(name##3, sizeof(T), T x; T y; T z) \
  __WAVECC_STRUCT(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x; T y; T z; T w)
#endif

#define __WAVECC_MAKE_FOUR(name, T) \
  __WAVECC_SHARED name make_##name(T x, T y, T z, T w) { name made = {x, y, z, w}; return made; }

#define __WAVECC_VECTOR_MAKERS(name, T)                                                              \
  __WAVECC_SHARED name##1 make_##name##1(T x) { name##1 made = {x}; return made; }                   \
  __WAVECC_SHARED name##2 make_##name##2(T x, T y) { name##2 made = {x, y}; return made; }           \
  __WAVECC_SHARED name##3 make_##name##3(T x, T y, T z) { name##3 made = {x, y, z}; return made; }   \
  __WAVECC_MAKE_FOUR(name##4, T)

/* CUDA 13 names the alignment of the vectors of four 64-bit elements. */
#define __WAVECC_WIDE_VECTOR_TYPES(name, T)            \
  __WAVECC_VECTOR_TYPES(name, T)                       \
  __WAVECC_STRUCT(name##4_16a, 16, T x; T y; T z; T w) \
  __WAVECC_STRUCT(name##4_32a, 32, T x; T y; T z; T w)

#define __WAVECC_WIDE_VECTOR_MAKERS(name, T) \
  __WAVECC_VECTOR_MAKERS(name, T) __WAVECC_MAKE_FOUR(name##4_16a, T) __WAVECC_MAKE_FOUR(name##4_32a, T)
/* clang-format on */

#endif
