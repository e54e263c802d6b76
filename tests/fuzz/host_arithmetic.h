// CUDA's arithmetic intrinsics and 16-bit floats for the host compiler, written from their definitions in the CUDA Math
// API.
#pragma once

// Integers.
template <class T>
T min(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T max(T a, T b) {
  return a < b ? b : a;
}
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long bits) { return __builtin_popcountl(bits); }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(unsigned long bits) { return bits ? __builtin_clzl(bits) : 64; }
inline int __ffs(unsigned bits) { return __builtin_ffs(static_cast<int>(bits)); }
inline int __ffsll(unsigned long bits) { return __builtin_ffsl(static_cast<long>(bits)); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mul24(int a, int b) { return static_cast<int>(long{a << 8 >> 8} * (b << 8 >> 8)); }
inline unsigned __umulhi(unsigned long a, unsigned b) { return a * b >> 32; }
inline int __mulhi(int a, int b) { return static_cast<int>(long{a} * b >> 32); }
inline unsigned long __umul64hi(unsigned long a, unsigned long b) { return __uint128_t{a} * b >> 64; }
inline long __mul64hi(long a, long b) { return static_cast<long>(__int128_t{a} * b >> 64); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
inline unsigned long joined(unsigned low, unsigned long high) { return high << 32 | low; }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return joined(low, high) >> n % 32; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return joined(low, high) << n % 32 >> 32; }
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) { return joined(low, high) >> min(n, 32U); }

inline unsigned __brev(unsigned bits) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | (bits >> bit & 1);
  return reversed;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= (joined(low, high) >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  return result;
}

inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  for (int bit = 0; bit < 32; bit += 8) sum += (a >> bit & 0xff) * (b >> bit & 0xff);
  return sum;
}

// Floats and doubles. In a minimum or a maximum a NaN loses, and -0 is below +0.
#define FUZZ_REAL(T, f)                                                                              \
  inline T fabs##f(T x) { return __builtin_fabs##f(x); }                                             \
  inline T floor##f(T x) { return __builtin_floor##f(x); }                                           \
  inline T ceil##f(T x) { return __builtin_ceil##f(x); }                                             \
  inline T trunc##f(T x) { return __builtin_trunc##f(x); }                                           \
  inline T rint##f(T x) { return __builtin_rint##f(x); }                                             \
  inline T round##f(T x) { return __builtin_round##f(x); }                                           \
  inline T sqrt##f(T x) { return __builtin_sqrt##f(x); }                                             \
  inline T fmod##f(T x, T y) { return __builtin_fmod##f(x, y); }                                     \
  inline T ldexp##f(T x, int n) { return __builtin_ldexp##f(x, n); }                                 \
  inline T copysign##f(T x, T y) { return __builtin_copysign##f(x, y); }                             \
  inline T fma##f(T x, T y, T z) { return __builtin_fma##f(x, y, z); }                               \
  inline T fmin##f(T x, T y) { return y != y || x < y || (x == y && __builtin_signbit(x)) ? x : y; } \
  inline T fmax##f(T x, T y) { return y != y || x > y || (x == y && __builtin_signbit(y)) ? x : y; }
FUZZ_REAL(float, f)
FUZZ_REAL(double, )

inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
inline long __double_as_longlong(double a) { return __builtin_bit_cast(long, a); }
inline double __longlong_as_double(long bits) { return __builtin_bit_cast(double, bits); }
inline float __saturatef(float x) { return x > 0 ? min(x, 1.0f) : 0; }
inline int __float2int_rz(float x) { return x == x ? static_cast<int>(max(min<double>(x, 0x1p31 - 1), -0x1p31)) : 0; }
inline int __float2int_rn(float x) { return __float2int_rz(rintf(x)); }
inline int __float2int_rd(float x) { return __float2int_rz(floorf(x)); }
inline unsigned __float2uint_rz(float x) { return x > 0 ? static_cast<unsigned>(min<double>(x, 0x1p32 - 1)) : 0; }

// Halves. Rounding a sum or a product to a float first changes nothing, and a quadruple holds a multiply-add exactly.
struct __half {
  _Float16 number;
};
struct __half2 {
  __half x, y;
};
inline float __half2float(__half a) { return a.number; }
inline __half __float2half(float a) { return {static_cast<_Float16>(a)}; }
inline __half __double2half(double a) { return {static_cast<_Float16>(a)}; }
inline __half __int2half_rn(int a) { return __double2half(a); }
inline __half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(__half, bits); }
inline unsigned short __half_as_ushort(__half a) { return __builtin_bit_cast(unsigned short, a); }
inline __half __hneg(__half a) { return __float2half(-__half2float(a)); }
inline __half __habs(__half a) { return __float2half(fabsf(a.number)); }
inline __half __hadd(__half a, __half b) { return __float2half(__half2float(a) + __half2float(b)); }
inline __half __hsub(__half a, __half b) { return __hadd(a, __hneg(b)); }
inline __half __hmul(__half a, __half b) { return __float2half(__half2float(a) * __half2float(b)); }
inline __half __hmin(__half a, __half b) { return __float2half(fminf(a.number, b.number)); }
inline __half __hmax(__half a, __half b) { return __float2half(fmaxf(a.number, b.number)); }
inline __half __hadd_sat(__half a, __half b) { return __float2half(__saturatef(__hadd(a, b).number)); }
inline __half __hfma(__half a, __half b, __half c) {
  return {static_cast<_Float16>(static_cast<__float128>(__half2float(a) * __half2float(b)) + __half2float(c))};
}
inline bool __hlt(__half a, __half b) { return a.number < b.number; }
inline bool __heq(__half a, __half b) { return a.number == b.number; }
inline bool __hgeu(__half a, __half b) { return !__hlt(a, b); }

inline __half __low2half(__half2 a) { return a.x; }
inline __half __high2half(__half2 a) { return a.y; }
inline float __low2float(__half2 a) { return a.x.number; }
inline float __high2float(__half2 a) { return a.y.number; }
inline __half2 __halves2half2(__half low, __half high) { return {low, high}; }
inline __half2 __half2half2(__half a) { return {a, a}; }
inline __half2 __lowhigh2highlow(__half2 a) { return {a.y, a.x}; }
inline __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
inline __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }
inline __half2 __floats2half2_rn(float low, float high) { return {__float2half(low), __float2half(high)}; }
inline __half2 __hneg2(__half2 a) { return {__hneg(a.x), __hneg(a.y)}; }
inline __half2 __habs2(__half2 a) { return {__habs(a.x), __habs(a.y)}; }
#define FUZZ_PAIRED(name) \
  inline __half2 name##2(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
FUZZ_PAIRED(__hadd)
FUZZ_PAIRED(__hsub)
FUZZ_PAIRED(__hmul)
FUZZ_PAIRED(__hmin)
FUZZ_PAIRED(__hmax)
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
