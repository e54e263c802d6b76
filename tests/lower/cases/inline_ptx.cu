// Inline PTX on the device, against C++ for the same meaning on the host.
#include <cmath>

#include "agree.cuh"

#ifdef __CUDA_ARCH__
#define CHECK(Result, constraint, text, meaning, ...) \
  {                                                   \
    Result result;                                    \
    asm(text : constraint(result) : __VA_ARGS__);     \
    log.bytes(result);                                \
  }
#else
#define CHECK(Result, constraint, text, meaning, ...) log.bytes(static_cast<Result>(meaning));
#endif
#define WORD(text, meaning) CHECK(unsigned, "=r", text, meaning, "r"(a), "r"(b), "r"(n))
#define LONG(text, meaning) CHECK(unsigned long long, "=l", text, meaning, "l"(x), "l"(y), "r"(n))
#define REAL(text, meaning) CHECK(float, "=f", text, meaning, "f"(f), "f"(g))
#define TO_WORD(text, meaning) CHECK(int, "=r", text, meaning, "f"(f), "f"(g))

BOTH long long limit(long long value, long long low, long long high) { return value < low ? low : value > high ? high : value; }

CASE(integers) {
  for (int round = 0; round < 8; ++round) {
    const unsigned long long x = bits(seed, round), y = bits(seed, round + 8) | 1;
    const unsigned a = x >> 7, b = y, n = (seed * 8 + round) * 9 / 8;
    const long long sa = int(a), sb = int(b);
    WORD("add.sat.s32 %0, %1, %2;", limit(sa + sb, -0x80000000LL, 0x7fffffff))
    WORD("mul.hi.s32 %0, %1, %2;", sa * sb >> 32)
    WORD("mul24.hi.u32 %0, %1, %2;", (a & 0xffffffULL) * (b & 0xffffff) >> 16)
    WORD("rem.u32 %0, %1, %2;", a % b)
    WORD("sad.s32 %0, %1, %2, %3;", (sa < sb ? sb - sa : sa - sb) + n)
    WORD("shr.s32 %0, %1, %3;", sa >> limit(n, 0, 31))
    WORD("shr.u32 %0, %1, %3;", n < 32 ? a >> n : 0)
    WORD("shf.l.clamp.b32 %0, %1, %2, %3;", ((unsigned long long)b << 32 | a) << limit(n, 0, 32) >> 32)
    WORD("bfe.s32 %0, %1, 4, %3;", n == 0 ? 0 : n >= 28 ? sa >> 4 : int(a << (28 - n)) >> (32 - n))
    WORD("lop3.b32 %0, %1, %2, %3, 0xe8;", (a & b) | (a & n) | (b & n))
    WORD("dp2a.hi.s32.u32 %0, %1, %2, %3;", short(a) * (b >> 16 & 255) + (sa >> 16) * (b >> 24) + n)
    WORD("vshr.u32.u32.u32.clamp.add %0, %1.b1, 3, %2;", (a >> 11 & 31) + b)
    WORD("cvt.sat.u8.s32 %0, %1;", limit(sa, 0, 255))
    WORD("{ .reg .pred p, q; setp.lo.u32 p, %1, %2; setp.ge.xor.s32 p|q, %1, %3, p; selp.u32 %0, 5, -1, !q; }", ((sa < n) != (a < b)) ? -1 : 5)
    WORD("{ .reg .b16 h<2>; mov.b32 {h0, h1}, %1; add.s16 h0, h0, h1; mov.b32 %0, {h1, h0}; }", a >> 16 | (a + (a >> 16)) << 16)
    LONG("{ .reg .u64 t; add.cc.u64 t, %1, %2; addc.u64 %0, t, 0; }", x + y + (x + y < x))
    LONG("mad.hi.u64 %0, %1, %2, 7;", ((unsigned __int128)x * y >> 64) + 7)
    LONG("bfi.b64 %0, %1, %2, 20, %3;", n >= 44 ? x << 20 | (y & 0xfffff) : y ^ ((x << 20 ^ y) & ((1ULL << n) - 1) << 20))
    LONG("{ .reg .u32 t; popc.b64 t, %1; cvt.u64.u32 %0, t; }", __builtin_popcountll(x))
    LONG("{ .reg .s32 t; bfind.u64 t, %2; neg.s32 t, t; cvt.s64.s32 %0, t; }", __builtin_clzll(y) - 63)
  }
}

CASE(reals) {
  for (int round = 0; round < 8; ++round) {
    const float f = int(bits(seed, round) % 4001) / 4.0f - 500, g = round == 3 ? NAN : round * 0.375f - 1;
    REAL("fma.rn.f32 %0, %1, %1, 0fBF800000;", fmaf(f, f, -1))
    REAL("add.sat.f32 %0, %2, 0.25;", fminf(fmaxf(g + 0.25f, 0), 1))
    REAL("rcp.rn.f32 %0, %1;", 1 / f)
    REAL("cvt.rmi.f32.f32 %0, %1;", floorf(f))
    REAL("copysign.f32 %0, %1, 2.0;", copysignf(2, f))
    REAL("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; add.f16 h, h, h; cvt.f32.f16 %0, h; }", 2 * f)
    TO_WORD("cvt.rni.s8.f32 %0, %1;", limit(rintf(f), -128, 127))
    TO_WORD("set.leu.s32.f32 %0, %1, %2;", -!(f > g))
    TO_WORD("set.ne.s32.f32 %0, %1, %2;", -(f < g || f > g))
  }
}

CASE(amdgpu) {
  const unsigned a = bits(seed, 0), b = bits(seed, 1);
  const float f = seed * 1.5f;
  CHECK(unsigned, "=v", "v_xor_b32_e32 %0, %1, %2 ; mix\n s_waitcnt vmcnt(0)\n v_bfe_u32 %0, %0, %3, 0x9", (a ^ b) >> 4 & 511, "v"(a), "v"(b), "s"(4))
  CHECK(float, "=v", "v_fma_f32 %0, %1, -0.5, %1", f / 2, "v"(f))
}

CASE(memory) {
  unsigned long long* cell = reinterpret_cast<unsigned long long*>(&log.values[log.count]);
  log(0);
#ifdef __CUDA_ARCH__
  int old;
  asm volatile("st.global.v2.u32 [%0], {%1, 0x80};" ::"l"(cell), "r"(seed) : "memory");
  asm volatile("atom.acq_rel.gpu.max.s32 %0, [%1], 4;" : "=r"(old) : "l"(cell) : "memory");
  log(old);
  asm volatile("ld.volatile.s8 %[out], [%[at] + -4];" : [out] "=r"(old) : [at] "l"(cell + 1) : "memory");
  log(old);
  asm("sub.u32 %0, %1, %2;" : "=r"(old) : "r"(seed) "r"(3));  // nvcc lets the comma go missing
  log(old);
  unsigned long long before, after;
  asm volatile("mov.u64 %0, %%globaltimer; mov.u64 %1, %globaltimer;" : "=l"(before), "=l"(after));
  log(before <= after);
#else
  *cell = 0x80ULL << 32 | limit(seed, 4, seed + 4);
  log(seed);
  log(-128);
  log(seed - 3);
  log(true);
#endif
}
