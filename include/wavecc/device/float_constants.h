// provides: __builtin_huge_val __builtin_huge_valf __builtin_huge_vall __builtin_inf __builtin_inff __builtin_infl
// provides: __builtin_nan __builtin_nanf __builtin_nanl __builtin_nans __builtin_nansf __builtin_nansl nan nanf
// Infinities and NaNs, usable in constant expressions.
__host__ __device__ constexpr float __builtin_inff() { return __builtin_bit_cast(float, 0x7f800000u); }
__host__ __device__ constexpr double __builtin_inf() { return __builtin_bit_cast(double, 0x7ff0000000000000ul); }
__host__ __device__ constexpr float __builtin_huge_valf() { return __builtin_inff(); }
__host__ __device__ constexpr double __builtin_huge_val() { return __builtin_inf(); }
__host__ __device__ constexpr float __builtin_nanf(const char*) { return __builtin_bit_cast(float, 0x7fc00000u); }
__host__ __device__ constexpr float __builtin_nansf(const char*) { return __builtin_bit_cast(float, 0x7fa00000u); }
__host__ __device__ constexpr double __builtin_nan(const char*) {
  return __builtin_bit_cast(double, 0x7ff8000000000000ul);
}
__host__ __device__ constexpr double __builtin_nans(const char*) {
  return __builtin_bit_cast(double, 0x7ff4000000000000ul);
}
__host__ __device__ constexpr long double __builtin_infl() { return __builtin_inf(); }
__host__ __device__ constexpr long double __builtin_huge_vall() { return __builtin_inf(); }
__host__ __device__ constexpr long double __builtin_nansl(const char*) { return __builtin_nans(""); }
__host__ __device__ constexpr long double __builtin_nanl(const char*) { return __builtin_nan(""); }
__device__ inline float nanf(const char*) { return __builtin_bit_cast(float, 0x7fc00000u); }
__device__ inline double nan(const char*) { return __builtin_bit_cast(double, 0x7ff8000000000000ul); }

namespace std {
using ::nan, ::nanf;
}
