// provides: _Float128 _Float32 _Float32x _Float64 _Float64x __bf16 __builtin_va_list __float128 __float80 __int128_t
// provides: __uint128_t __va_list_tag
// The types that the host compiler has built in. Device code cannot compute with most of them, but the host's headers
// name them in overloads and specializations, and a kernel's argument may hold them.
typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
typedef long double __float80;

struct __va_list_tag {
  unsigned __general_offset, __floating_offset;
  void *__overflow_area, *__saved_registers;
};
typedef __va_list_tag __builtin_va_list[1];

// It converts as a floating type does, so that overloads are chosen as on the host. Those conversions are the host's.
template <int kBytes, int kWhich>
class alignas(kBytes) __wavecc_host_float {
  unsigned char __bytes[kBytes];

 public:
  __wavecc_host_float() = default;
  __wavecc_host_float(long double) noexcept;
  operator long double() const noexcept;
};
#ifndef __HIP__
typedef __wavecc_host_float<2, 0> __bf16;
#endif
typedef __wavecc_host_float<4, 0> _Float32;
typedef __wavecc_host_float<8, 0> _Float64;
typedef __wavecc_host_float<8, 1> _Float32x;
typedef __wavecc_host_float<16, 0> __float128;
typedef __wavecc_host_float<16, 1> _Float64x;
typedef __wavecc_host_float<16, 2> _Float128;
