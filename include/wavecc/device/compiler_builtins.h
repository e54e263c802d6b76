// provides: __builtin_assume __builtin_assume_aligned __builtin_bswap16 __builtin_bswap32 __builtin_bswap64
// provides: __builtin_clz __builtin_clzl __builtin_clzll __builtin_ctz __builtin_ctzl __builtin_ctzll __builtin_expect
// provides: __builtin_ffs __builtin_ffsl __builtin_ffsll __builtin_parity __builtin_parityl __builtin_parityll
// provides: __builtin_popcount __builtin_popcountl __builtin_popcountll __builtin_prefetch __builtin_unreachable
// The hints and bit counts that GCC, clang and nvcc know as builtins.
__host__ __device__ constexpr long __builtin_expect(long value, long) { return value; }
__host__ __device__ constexpr void __builtin_assume(bool) {}
__device__ inline void __builtin_unreachable() {}
__device__ inline void __builtin_prefetch(const void*, int = 0, int = 0) {}
__device__ inline void* __builtin_assume_aligned(const void* address, unsigned long, long = 0) {
  return (void*)address;
}

__device__ int __builtin_popcount(unsigned x) __WAVECC_OP("popcount");
__device__ int __builtin_clz(unsigned x) __WAVECC_OP("clz");
__device__ int __builtin_ctz(unsigned x) __WAVECC_OP("ctz");
constexpr int __builtin_ffs(int x) { return x == 0 ? 0 : __builtin_ctz(x) + 1; }
constexpr int __builtin_parity(unsigned x) { return __builtin_popcount(x) & 1; }

#define __WAVECC_WIDE_BIT_BUILTINS(suffix)                                                          \
  constexpr int __builtin_popcount##suffix(unsigned long x) {                                       \
    return __builtin_popcount(x) + __builtin_popcount(x >> 32);                                     \
  }                                                                                                 \
  constexpr int __builtin_clz##suffix(unsigned long x) {                                            \
    return x >> 32 ? __builtin_clz(x >> 32) : __builtin_clz(x) + 32;                                \
  }                                                                                                 \
  constexpr int __builtin_ctz##suffix(unsigned long x) {                                            \
    return (unsigned)x ? __builtin_ctz(x) : __builtin_ctz(x >> 32) + 32;                            \
  }                                                                                                 \
  constexpr int __builtin_ffs##suffix(long x) { return x == 0 ? 0 : __builtin_ctz##suffix(x) + 1; } \
  constexpr int __builtin_parity##suffix(unsigned long x) { return __builtin_popcount##suffix(x) & 1; }
__WAVECC_WIDE_BIT_BUILTINS(l)
__WAVECC_WIDE_BIT_BUILTINS(ll)

constexpr unsigned short __builtin_bswap16(unsigned short x) { return (unsigned short)(x << 8 | x >> 8); }
constexpr unsigned __builtin_bswap32(unsigned x) {
  if (!__builtin_is_constant_evaluated()) return __byte_perm(x, 0, 0x0123);
  return (unsigned)__builtin_bswap16(x) << 16 | __builtin_bswap16(x >> 16);
}
constexpr unsigned long __builtin_bswap64(unsigned long x) {
  return (unsigned long)__builtin_bswap32((unsigned)x) << 32 | __builtin_bswap32((unsigned)(x >> 32));
}
