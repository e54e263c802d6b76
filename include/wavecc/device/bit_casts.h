// provides: __double2hiint __double2loint __double_as_longlong __float_as_int __float_as_uint __hiloint2double
// provides: __int_as_float __longlong_as_double __uint_as_float
// The bits of a value, seen as another type.
__device__ int __float_as_int(float x) __WAVECC_OP("bitcast");
__device__ unsigned __float_as_uint(float x) __WAVECC_OP("bitcast");
__device__ float __int_as_float(int x) __WAVECC_OP("bitcast");
__device__ float __uint_as_float(unsigned x) __WAVECC_OP("bitcast");
__device__ long long __double_as_longlong(double x) __WAVECC_OP("bitcast");
__device__ double __longlong_as_double(long long x) __WAVECC_OP("bitcast");

__device__ inline int __double2loint(double x) { return (int)__double_as_longlong(x); }
__device__ inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__device__ inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long)(unsigned)high << 32 | (unsigned)low);
}
