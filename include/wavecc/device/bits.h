// provides: __brev __brevll __byte_perm __clz __clzll __ffs __ffsll __fns __funnelshift_l __funnelshift_lc
// provides: __funnelshift_r __funnelshift_rc __popc __popcll
// Counting, reversing, permuting and shifting bits.
__device__ int __popc(unsigned x) __WAVECC_OP("popcount");
__device__ int __clz(int x) __WAVECC_OP("clz");
__device__ unsigned __brev(unsigned x) __WAVECC_OP("bitreverse");
__device__ unsigned __wavecc_trailing_zeros(unsigned x) __WAVECC_OP("ctz");
__device__ unsigned __wavecc_funnel_shift(unsigned high, unsigned low, unsigned amount) __WAVECC_OP("fshr");
__device__ unsigned __wavecc_permute(unsigned high, unsigned low, unsigned selectors) __WAVECC_OP("v_perm_b32");

__device__ inline int __ffs(int x) { return x == 0 ? 0 : __wavecc_trailing_zeros(x) + 1; }
__device__ inline int __popcll(unsigned long long x) { return __popc((unsigned)x) + __popc((unsigned)(x >> 32)); }
__device__ inline int __clzll(long long x) {
  const int high = (int)(x >> 32);
  return high != 0 ? __clz(high) : 32 + __clz((int)x);
}
__device__ inline int __ffsll(long long x) {
  if (x == 0) return 0;
  return (int)x != 0 ? __wavecc_trailing_zeros((unsigned)x) + 1 : __wavecc_trailing_zeros((unsigned)(x >> 32)) + 33;
}
__device__ inline unsigned long long __brevll(unsigned long long x) {
  return (unsigned long long)__brev((unsigned)x) << 32 | __brev((unsigned)(x >> 32));
}

// CUDA has a selector in each nibble, and the hardware one in each byte.
__device__ inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const unsigned pairs = (selectors & 0x77) | (selectors & 0x7700) << 8;
  return __wavecc_permute(high, low, (pairs | pairs << 4) & 0x07070707);
}

__device__ inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned amount) {
  return __wavecc_funnel_shift(high, low, amount);
}
__device__ inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned amount) {
  return (amount & 31) == 0 ? high : __wavecc_funnel_shift(high, low, 0 - amount);
}
__device__ inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned amount) {
  return amount >= 32 ? high : __funnelshift_r(low, high, amount);
}
__device__ inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned amount) {
  return amount >= 32 ? low : __funnelshift_l(low, high, amount);
}

// The place of the offset-th set bit from `base`, upwards or downwards; all ones if there is none.
__device__ inline unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base % 32 & 1 ? base : ~0u;
  unsigned rest = offset > 0 ? mask >> base % 32 : __brev(mask) >> (31 - base) % 32;
  for (int skipped = abs(offset); skipped > 1 && rest != 0; --skipped) rest &= rest - 1;
  if (rest == 0) return ~0u;
  return offset > 0 ? base + __wavecc_trailing_zeros(rest) : base - __wavecc_trailing_zeros(rest);
}
