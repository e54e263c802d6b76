// provides: ceil ceilf floor floorf llrint llrintf llround llroundf lrint lrintf lround lroundf nearbyint nearbyintf
// provides: rint rintf round roundf trunc truncf
// Rounding to whole numbers.
#define __WAVECC_ROUNDING(name, op)                  \
  __device__ float name##f(float x) __WAVECC_OP(op); \
  __device__ double name(double x) __WAVECC_OP(op);  \
  __WAVECC_FLOAT_OVERLOAD(name)
__WAVECC_ROUNDING(floor, "floor")
__WAVECC_ROUNDING(ceil, "ceil")
__WAVECC_ROUNDING(trunc, "ftrunc")
__WAVECC_ROUNDING(rint, "rint")
__WAVECC_ROUNDING(nearbyint, "rint")

// Adding the number just below a half keeps 0.49999997 from rounding up.
__device__ inline float roundf(float x) { return truncf(__fadd_rn(x, copysignf(0x1.fffffep-2f, x))); }
__device__ inline double round(double x) { return trunc(__dadd_rn(x, copysign(0x1.fffffffffffffp-2, x))); }
__WAVECC_FLOAT_OVERLOAD(round)

#define __WAVECC_ROUNDING_TO_INTEGER(T, name, rounding)              \
  __device__ inline T name##f(float x) { return (T)rounding##f(x); } \
  __device__ inline T name(double x) { return (T)rounding(x); }      \
  template <class = void>                                            \
  __device__ T name(float x) {                                       \
    return name##f(x);                                               \
  }
__WAVECC_ROUNDING_TO_INTEGER(long, lrint, rint)
__WAVECC_ROUNDING_TO_INTEGER(long, lround, round)
__WAVECC_ROUNDING_TO_INTEGER(long long, llrint, rint)
__WAVECC_ROUNDING_TO_INTEGER(long long, llround, round)

namespace std {
using ::ceil, ::ceilf, ::floor, ::floorf, ::nearbyint, ::nearbyintf, ::rint, ::rintf, ::round, ::roundf, ::trunc;
using ::llrint, ::llrintf, ::llround, ::llroundf, ::lrint, ::lrintf, ::lround, ::lroundf, ::truncf;
}  // namespace std
