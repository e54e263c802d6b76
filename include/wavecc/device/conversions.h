// provides: __double2float_rn __double2int_rd __double2int_rn __double2int_ru __double2int_rz __double2ll_rd
// provides: __double2ll_rn __double2ll_ru __double2ll_rz __double2uint_rd __double2uint_rn __double2uint_ru
// provides: __double2uint_rz __double2ull_rd __double2ull_rn __double2ull_ru __double2ull_rz __float2int_rd
// provides: __float2int_rn __float2int_ru __float2int_rz __float2ll_rd __float2ll_rn __float2ll_ru __float2ll_rz
// provides: __float2uint_rd __float2uint_rn __float2uint_ru __float2uint_rz __float2ull_rd __float2ull_rn
// provides: __float2ull_ru __float2ull_rz __int2double_rn __int2float_rn __ll2double_rn __ll2float_rn __uint2double_rn
// provides: __uint2float_rn __ull2double_rn __ull2float_rn
// Conversions to integers, which saturate, and from them, rounding to nearest.
// As on NVIDIA's GPUs, a NaN gives 0 from float to a 32-bit integer, and otherwise the top bit alone.
template <class I, class F>
__device__ I __wavecc_to_integer(F x) {
  return sizeof(F) == 8 && sizeof(I) == 4 && x != x ? (I)0x80000000 : (I)x;
}

#define __WAVECC_CONVERSIONS(F, suffix, name, I)                                                    \
  __device__ inline I __##F##2##name##_rn(F x) { return __wavecc_to_integer<I>(rint##suffix(x)); }  \
  __device__ inline I __##F##2##name##_rz(F x) { return __wavecc_to_integer<I>(x); }                \
  __device__ inline I __##F##2##name##_ru(F x) { return __wavecc_to_integer<I>(ceil##suffix(x)); }  \
  __device__ inline I __##F##2##name##_rd(F x) { return __wavecc_to_integer<I>(floor##suffix(x)); } \
  __device__ inline F __##name##2##F##_rn(I x) { return (F)x; }
__WAVECC_CONVERSIONS(float, f, int, int)
__WAVECC_CONVERSIONS(float, f, uint, unsigned)
__WAVECC_CONVERSIONS(float, f, ll, long long)
__WAVECC_CONVERSIONS(float, f, ull, unsigned long long)
__WAVECC_CONVERSIONS(double, , int, int)
__WAVECC_CONVERSIONS(double, , uint, unsigned)
__WAVECC_CONVERSIONS(double, , ll, long long)
__WAVECC_CONVERSIONS(double, , ull, unsigned long long)

__device__ inline float __double2float_rn(double x) { return (float)x; }
