// The conversions of a 16-bit floating-point type, and the moves within its pairs. Part of narrow_family.h.
// clang-format off
#define __WAVECC_OF_BITS(bits) One(__WAVECC_RAW_ONE{(unsigned short)(bits)})

__WAVECC_SHARED short __WAVECC_NAMED(__, _as_short)(One value) { return (short)value.__x; }
__WAVECC_SHARED unsigned short __WAVECC_NAMED(__, _as_ushort)(One value) { return value.__x; }
__WAVECC_SHARED One __WAVECC_NAMED(__short_as_, )(short bits) { return __WAVECC_OF_BITS(bits); }
__WAVECC_SHARED One __WAVECC_NAMED(__ushort_as_, )(unsigned short bits) { return __WAVECC_OF_BITS(bits); }

__WAVECC_SHARED One __WAVECC_NAMED(__float2, )(float value) { return value; }
__WAVECC_SHARED One __WAVECC_NAMED(__double2, )(double value) { return value; }
__WAVECC_SHARED float __WAVECC_NAMED(__, 2float)(One value) { return value; }

#define __WAVECC_IN_EACH_MODE(define, name, T) \
  define(name, T, _rn, kNearest) define(name, T, _rz, kTowardsZero) define(name, T, _ru, kUp) define(name, T, _rd, kDown)
#define __WAVECC_FROM(name, T, suffix, mode)                                                 \
  __WAVECC_SHARED One __WAVECC_NAMED(__##name##2, suffix)(T value) {                         \
    const float odd = __wavecc_narrow_float::to_odd(value);                                  \
    return __WAVECC_OF_BITS(__wavecc_narrow_float::encode<__WAVECC_FORMAT>(odd, __wavecc_narrow_float::mode)); \
  }
#define __WAVECC_TO(name, T, suffix, mode)                                      \
  __WAVECC_SHARED T __WAVECC_NAMED(__, 2##name##suffix)(One value) {            \
    return __wavecc_narrow_float::to_integer<T>(value, __wavecc_narrow_float::mode); \
  }
#define __WAVECC_BOTH_WAYS(name, T, suffix, mode) __WAVECC_FROM(name, T, suffix, mode) __WAVECC_TO(name, T, suffix, mode)
__WAVECC_IN_EACH_MODE(__WAVECC_FROM, float, float)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, short, short)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, ushort, unsigned short)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, int, int)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, uint, unsigned)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, ll, long long)
__WAVECC_IN_EACH_MODE(__WAVECC_BOTH_WAYS, ull, unsigned long long)
__WAVECC_TO(char, signed char, _rz, kTowardsZero)
__WAVECC_TO(uchar, unsigned char, _rz, kTowardsZero)
#undef __WAVECC_BOTH_WAYS
#undef __WAVECC_TO
#undef __WAVECC_FROM
#undef __WAVECC_IN_EACH_MODE

__WAVECC_SHARED Two __WAVECC_NAMED(make_, 2)(One low, One high) { return Two(low, high); }
__WAVECC_SHARED Two __WAVECC_NAMED(__halves2, 2)(One low, One high) { return Two(low, high); }
__WAVECC_SHARED Two __WAVECC_NAMED(__floats2, 2_rn)(float low, float high) { return Two(low, high); }
__WAVECC_SHARED Two __WAVECC_NAMED(__float2, 2_rn)(float value) { return Two(value, value); }
__WAVECC_SHARED Two __WAVECC_NAMED(__float22, 2_rn)(float2 pair) { return Two(pair.x, pair.y); }
__WAVECC_SHARED float2 __WAVECC_NAMED(__, 22float2)(Two pair) { return make_float2(pair.x, pair.y); }
__WAVECC_SHARED float __low2float(Two pair) { return pair.x; }
__WAVECC_SHARED float __high2float(Two pair) { return pair.y; }
__WAVECC_SHARED One __WAVECC_NAMED(__low2, )(Two pair) { return pair.x; }
__WAVECC_SHARED One __WAVECC_NAMED(__high2, )(Two pair) { return pair.y; }
__WAVECC_SHARED Two __WAVECC_NAMED(__low2, 2)(Two pair) { return Two(pair.x, pair.x); }
__WAVECC_SHARED Two __WAVECC_NAMED(__high2, 2)(Two pair) { return Two(pair.y, pair.y); }
__WAVECC_SHARED Two __WAVECC_NAMED(__lows2, 2)(Two first, Two second) { return Two(first.x, second.x); }
__WAVECC_SHARED Two __WAVECC_NAMED(__highs2, 2)(Two first, Two second) { return Two(first.y, second.y); }
__WAVECC_SHARED Two __lowhigh2highlow(Two pair) { return Two(pair.y, pair.x); }
