// provides: __fma_rn fma fmaf fmax fmaxf fmin fminf
// The math functions that are one instruction.
__device__ float fmaf(float x, float y, float z) __WAVECC_OP("fma");
__device__ double fma(double x, double y, double z) __WAVECC_OP("fma");
__device__ float fma(float x, float y, float z) __WAVECC_OP("fma");
template <class X, class Y, class Z>
__device__ typename __wavecc_double_unless<__is_class(X) || __is_class(Y) || __is_class(Z)>::type fma(X x, Y y, Z z) {
  return fma((double)x, (double)y, (double)z);
}
// The same without overloads to choose from, for the library's many polynomials.
__device__ double __fma_rn(double x, double y, double z) __WAVECC_OP("fma");

__device__ float fminf(float x, float y) __WAVECC_OP("fmin");
__device__ float fmaxf(float x, float y) __WAVECC_OP("fmax");
__device__ double fmin(double x, double y) __WAVECC_OP("fmin");
__device__ double fmax(double x, double y) __WAVECC_OP("fmax");
__WAVECC_BINARY_OVERLOADS(fmin)
__WAVECC_BINARY_OVERLOADS(fmax)

namespace std {
using ::fma, ::fmaf, ::fmax, ::fmaxf, ::fmin, ::fminf;
}
