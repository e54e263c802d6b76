// provides: __wavecc_exp2 __wavecc_exponent __wavecc_is_class __wavecc_log2 __wavecc_mantissa __wavecc_median
// provides: __wavecc_nonzero_finite __wavecc_normal __wavecc_positive_finite __wavecc_reciprocal
// provides: __wavecc_reciprocal_seed __wavecc_round_to_even __wavecc_scale __wavecc_select_bits
// The hardware's own arithmetic, on which the math functions are built. The float approximations are good to one unit
// in the last place and take denormals for zero; the double ones are good to 23 bits only.
__device__ float __wavecc_exp2(float x) __WAVECC_OP("v_exp_f32");
__device__ float __wavecc_log2(float x) __WAVECC_OP("v_log_f32");
__device__ float __wavecc_reciprocal(float x) __WAVECC_OP("v_rcp_f32");
__device__ double __wavecc_reciprocal_seed(double x) __WAVECC_OP("v_rcp_f64");
__device__ float __wavecc_median(float x, float y, float z) __WAVECC_OP("v_med3_f32");
__device__ float __wavecc_round_to_even(float x) __WAVECC_OP("rint");

// x = mantissa * 2^exponent with a mantissa from 1/2 up to 1. Zero, infinity and NaN are their own mantissas.
__device__ float __wavecc_mantissa(float x) __WAVECC_OP("v_frexp_mant_f32");
__device__ double __wavecc_mantissa(double x) __WAVECC_OP("v_frexp_mant_f64");
__device__ int __wavecc_exponent(float x) __WAVECC_OP("v_frexp_exp_i32_f32");
__device__ int __wavecc_exponent(double x) __WAVECC_OP("v_frexp_exp_i32_f64");
__device__ float __wavecc_scale(float x, int exponent) __WAVECC_OP("v_ldexp_f32");
__device__ double __wavecc_scale(double x, int exponent) __WAVECC_OP("v_ldexp_f64");

__device__ bool __wavecc_is_class(float x, int classes) __WAVECC_OP("v_cmp_class_f32");
__device__ bool __wavecc_is_class(double x, int classes) __WAVECC_OP("v_cmp_class_f64");
constexpr int __wavecc_positive_finite = 0x180, __wavecc_nonzero_finite = 0x198, __wavecc_normal = 0x108;

__device__ float __wavecc_select_bits(unsigned mask, float ones, float zeros) __WAVECC_OP("v_bfi_b32");
