// The math library on constants, which the compiler works out, beside the same calls at run time.
#include <cstdio>

__device__ volatile double hidden;
__device__ double at_run_time(double value) { return hidden = value, hidden; }

template <class T>
__device__ void report(const char* call, T folded, T computed) {
  const bool is_same = folded == computed || (folded != folded && computed != computed) ||
                       fabs(folded - computed) <= fabs(computed) * (sizeof(T) == 4 ? 0x1p-22 : 0x1p-51);
  printf("%s = ~%.9g%s\n", call, folded != folded ? 12345.0 : (double)folded, is_same ? "" : " DIFFERENT");
}

#define ONE(name, x)                                               \
  report(#name "(" #x ")", name((double)(x)), name(at_run_time(x)));     \
  report(#name "f(" #x ")", name##f((float)(x)), name##f((float)at_run_time(x)));
#define TWO(name, x, y)                                                                            \
  report(#name "(" #x ", " #y ")", name((double)(x), (double)(y)), name(at_run_time(x), at_run_time(y))); \
  report(#name "f(" #x ", " #y ")", name##f((float)(x), (float)(y)), name##f((float)at_run_time(x), (float)at_run_time(y)));
#define EACH(name) ONE(name, 0) ONE(name, 1) ONE(name, -0.3) ONE(name, 2.5) ONE(name, 1e-41) ONE(name, 80)

__global__ void exponentials() { EACH(exp) EACH(exp2) EACH(log) EACH(log2) EACH(log10) }
__global__ void roots() { EACH(rsqrt) EACH(cbrt) EACH(tanh) EACH(atan) EACH(erf) }
__global__ void powers() {
  TWO(pow, 0.5, 23) TWO(pow, 2, 46) TWO(pow, -3, 3) TWO(pow, -3, 0.5) TWO(pow, 0, -1) TWO(pow, 10, -44)
  TWO(hypot, 3, 4) TWO(atan2, -1, -2) TWO(fmod, 7.5, 2)
  printf("exact: %d %d\n", pow(0.5, 23.0) == 0x1p-23, pow(2.0, 46.0) == 0x1p46);
}

int main() {
  exponentials<<<1, 1>>>();
  roots<<<1, 1>>>();
  powers<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
