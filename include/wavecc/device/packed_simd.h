// provides: __vabs2 __vabs4 __vabsdiffs2 __vabsdiffs4 __vabsdiffu2 __vabsdiffu4 __vabsss2 __vabsss4 __vadd2 __vadd4
// provides: __vaddss2 __vaddss4 __vaddus2 __vaddus4 __vavgs2 __vavgs4 __vavgu2 __vavgu4 __vcmpeq2 __vcmpeq4 __vcmpges2
// provides: __vcmpges4 __vcmpgeu2 __vcmpgeu4 __vcmpgts2 __vcmpgts4 __vcmpgtu2 __vcmpgtu4 __vcmples2 __vcmples4
// provides: __vcmpleu2 __vcmpleu4 __vcmplts2 __vcmplts4 __vcmpltu2 __vcmpltu4 __vcmpne2 __vcmpne4 __vhaddu2 __vhaddu4
// provides: __vmaxs2 __vmaxs4 __vmaxu2 __vmaxu4 __vmins2 __vmins4 __vminu2 __vminu4 __vneg2 __vneg4 __vnegss2 __vnegss4
// provides: __vsads2 __vsads4 __vsadu2 __vsadu4 __vseteq2 __vseteq4 __vsetges2 __vsetges4 __vsetgeu2 __vsetgeu4
// provides: __vsetgts2 __vsetgts4 __vsetgtu2 __vsetgtu4 __vsetles2 __vsetles4 __vsetleu2 __vsetleu4 __vsetlts2
// provides: __vsetlts4 __vsetltu2 __vsetltu4 __vsetne2 __vsetne4 __vsub2 __vsub4 __vsubss2 __vsubss4 __vsubus2
// provides: __vsubus4
// Arithmetic on the four bytes or two halves of a word. Each is a formula of one lane: `a` and `b` are its operands,
// extended to int, and `least` and `most` the limits of its type.
#define __WAVECC_EACH_LANE(Lane, accumulation)                                    \
  const int bits = 8 * sizeof(Lane), ones = (1 << bits) - 1;                      \
  const int least = (Lane)ones < 0 ? -(1 << (bits - 1)) : 0, most = least + ones; \
  unsigned result = 0;                                                            \
  _Pragma("unroll") for (int shift = 0; shift < 32; shift += bits) {              \
    const int a = (Lane)(left >> shift), b = (Lane)(right >> shift);              \
    accumulation;                                                                 \
  }                                                                               \
  return result;

#define __WAVECC_LANEWISE(name, sign, accumulation)                                                  \
  __device__ inline unsigned name##2(unsigned left, unsigned right){__WAVECC_EACH_LANE(              \
      sign short, accumulation)} __device__ inline unsigned name##4(unsigned left, unsigned right) { \
    __WAVECC_EACH_LANE(sign char, accumulation)                                                      \
  }

// clang-format off
#define __WAVECC_PACKED(name, sign, formula) __WAVECC_LANEWISE(name, sign, result |= (unsigned)((formula) & ones) << shift)
#define __WAVECC_BOTH_SIGNS(name, formula) __WAVECC_PACKED(name##s, signed, formula) __WAVECC_PACKED(name##u, unsigned, formula)
#define __WAVECC_FROM_BINARY(name, binary)                            \
  __device__ inline unsigned name##2(unsigned x) { return binary##2(0, x); } \
  __device__ inline unsigned name##4(unsigned x) { return binary##4(0, x); }

__WAVECC_PACKED(__vadd, unsigned, a + b)
__WAVECC_PACKED(__vsub, unsigned, a - b)
__WAVECC_PACKED(__vaddss, signed, min(max(a + b, least), most))
__WAVECC_PACKED(__vsubss, signed, min(max(a - b, least), most))
__WAVECC_PACKED(__vaddus, unsigned, min(a + b, most))
__WAVECC_PACKED(__vsubus, unsigned, max(a - b, least))
__WAVECC_PACKED(__vhaddu, unsigned, (a + b) >> 1)
__WAVECC_PACKED(__vavgu, unsigned, (a + b + 1) >> 1)
__WAVECC_PACKED(__vavgs, signed, (a + b + (a + b >= 0)) >> 1)
__WAVECC_PACKED(__wavecc_saturated_distance, signed, min(abs(a - b), most))
__WAVECC_BOTH_SIGNS(__vabsdiff, abs(a - b))
__WAVECC_BOTH_SIGNS(__vmin, min(a, b))
__WAVECC_BOTH_SIGNS(__vmax, max(a, b))
__WAVECC_LANEWISE(__vsads, signed, result += abs(a - b))
__WAVECC_LANEWISE(__vsadu, unsigned, result += abs(a - b))
__WAVECC_FROM_BINARY(__vneg, __vsub)
__WAVECC_FROM_BINARY(__vnegss, __vsubss)
__WAVECC_FROM_BINARY(__vabs, __vabsdiffs)
__WAVECC_FROM_BINARY(__vabsss, __wavecc_saturated_distance)

__WAVECC_PACKED(__vcmpeq, unsigned, -(a == b))
__WAVECC_PACKED(__vcmpne, unsigned, -(a != b))
__WAVECC_PACKED(__vseteq, unsigned, a == b)
__WAVECC_PACKED(__vsetne, unsigned, a != b)
__WAVECC_BOTH_SIGNS(__vcmplt, -(a < b))
__WAVECC_BOTH_SIGNS(__vcmple, -(a <= b))
__WAVECC_BOTH_SIGNS(__vcmpgt, -(a > b))
__WAVECC_BOTH_SIGNS(__vcmpge, -(a >= b))
__WAVECC_BOTH_SIGNS(__vsetlt, a < b)
__WAVECC_BOTH_SIGNS(__vsetle, a <= b)
__WAVECC_BOTH_SIGNS(__vsetgt, a > b)
__WAVECC_BOTH_SIGNS(__vsetge, a >= b)
// clang-format on
