// provides: abs fabs fabsf labs llabs
// Absolute values.
__device__ float fabsf(float x) __WAVECC_OP("fabs");
__device__ double fabs(double x) __WAVECC_OP("fabs");
__WAVECC_FLOAT_OVERLOAD(fabs)

__device__ float abs(float x) __WAVECC_OP("fabs");
__device__ double abs(double x) __WAVECC_OP("fabs");
__device__ int __wavecc_larger(int x, int y) __WAVECC_OP("smax");
__device__ inline int abs(int x) { return __wavecc_larger(x, 0u - x); }
__device__ inline long labs(long x) { return x < 0 ? 0ul - x : x; }
__device__ inline long long llabs(long long x) { return labs(x); }
__device__ inline long abs(long x) { return labs(x); }
__device__ inline long long abs(long long x) { return labs(x); }

namespace std {
using ::abs, ::fabs, ::fabsf, ::labs, ::llabs;
}
