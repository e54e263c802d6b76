// provides: __dadd_rn __ddiv_rn __dmul_rn __drcp_rn __dsqrt_rn __dsub_rn __fadd_rn __fdiv_rn __fmaf_ieee_rn __fmaf_rn
// provides: __fmul_rn __frcp_rn __frsqrt_rn __fsqrt_rn __fsub_rn
// Arithmetic that rounds to nearest whatever the compiler's options, and is never fused.
__device__ float __fadd_rn(float x, float y) __WAVECC_OP("fadd");
__device__ float __fsub_rn(float x, float y) __WAVECC_OP("fsub");
__device__ float __fmul_rn(float x, float y) __WAVECC_OP("fmul");
__device__ float __fdiv_rn(float x, float y) __WAVECC_OP("fdiv");
__device__ float __fsqrt_rn(float x) __WAVECC_OP("sqrt");
__device__ float __fmaf_rn(float x, float y, float z) __WAVECC_OP("fma");
__device__ float __fmaf_ieee_rn(float x, float y, float z) __WAVECC_OP("fma");
__device__ double __dadd_rn(double x, double y) __WAVECC_OP("fadd");
__device__ double __dsub_rn(double x, double y) __WAVECC_OP("fsub");
__device__ double __dmul_rn(double x, double y) __WAVECC_OP("fmul");
__device__ double __ddiv_rn(double x, double y) __WAVECC_OP("fdiv");
__device__ double __dsqrt_rn(double x) __WAVECC_OP("sqrt");

__device__ inline float __frcp_rn(float x) { return __fdiv_rn(1.0f, x); }
__device__ inline double __drcp_rn(double x) { return __ddiv_rn(1.0, x); }
__device__ inline float __frsqrt_rn(float x) { return (float)rsqrt((double)x); }
