// provides: __cosf __exp10f __expf __fdividef __log10f __log2f __logf __powf __saturatef __sincosf __sinf __tanf
// provides: __tanhf fdivide fdividef
// The fast intrinsics: the hardware's approximations, with no more care than CUDA promises.
__device__ float __wavecc_sine_of_turns(float x) __WAVECC_OP("v_sin_f32");
__device__ float __wavecc_cosine_of_turns(float x) __WAVECC_OP("v_cos_f32");

#ifdef __USE_FAST_MATH__
__device__ float __log2f(float x) __WAVECC_OP("v_log_f32");
__device__ inline float fdividef(float x, float y) { return __fdividef(x, y); }
#else
__device__ inline float __log2f(float x) { return log2f(x); }
__device__ inline float fdividef(float x, float y) { return x / y; }
#endif

__device__ inline double fdivide(double x, double y) { return x / y; }
__device__ inline float __expf(float x) { return exp2f(x * 1.44269502f); }
__device__ inline float __exp10f(float x) { return exp2f(x * 3.32192802f); }
__device__ inline float __logf(float x) { return __log2f(x) * 0.693147182f; }
__device__ inline float __log10f(float x) { return __log2f(x) * 0.30103001f; }
__device__ inline float __powf(float x, float y) { return exp2f(y * __log2f(x)); }
__device__ inline float __sinf(float x) { return __wavecc_sine_of_turns(x * 0.159154937f); }
__device__ inline float __cosf(float x) { return __wavecc_cosine_of_turns(x * 0.159154937f); }
__device__ inline void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__device__ inline float __fdividef(float x, float y) { return x * __wavecc_reciprocal(y); }
__device__ inline float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__device__ inline float __tanhf(float x) { return tanhf(x); }
__device__ inline float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
