// provides: __wavecc_reduce_huge_angle __wavecc_reduce_huge_double_angle
// Payne and Hanek's reduction of huge angles: of x * 2/pi only the fraction and the last two whole bits matter, and
// they come from a short window of the bits of 2/pi, which x's exponent places.

// 32 bits of 2/pi. Position 32 starts just after the binary point.
__device__ inline unsigned long __wavecc_bits_of_two_over_pi(unsigned position) {
  static const unsigned words[] = {0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
                                   0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c,
                                   0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4,
                                   0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf,
                                   0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea,
                                   0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
  const unsigned* word = words + position / 32;
  return __funnelshift_l(word[1], word[0], position);
}

// Both take a positive angle, and give it less `quadrant` right angles. An infinite one gives NaN.
__device__ inline float __wavecc_reduce_huge_angle(float x, int& quadrant) {
  const unsigned bits = __float_as_uint(x), position = (bits >> 23) - 150 + 30;
  const unsigned long mantissa = (bits & 0x7fffff) | 0x800000;
  const unsigned long product = (mantissa * __wavecc_bits_of_two_over_pi(position) << 32) +
                                mantissa * __wavecc_bits_of_two_over_pi(position + 32) +
                                (mantissa * __wavecc_bits_of_two_over_pi(position + 64) >> 32);
  quadrant = (int)((product + (1ul << 61)) >> 62);
  return (float)((double)(long)(product << 2) * (1.5707963267948966 * 0x1p-64)) + (x - x);
}

__device__ inline unsigned long __wavecc_window_of_two_over_pi(unsigned position) {
  return __wavecc_bits_of_two_over_pi(position) << 32 | __wavecc_bits_of_two_over_pi(position + 32);
}

__device__ inline __wavecc_wide __wavecc_reduce_huge_double_angle(double x, int& quadrant) {
  const unsigned long bits = __double_as_longlong(x), mantissa = (bits & 0xfffffffffffff) | 1ul << 52;
  const unsigned position = (unsigned)(bits >> 52) - 1075 + 30;
  const unsigned long middle = __wavecc_window_of_two_over_pi(position + 64);
  const unsigned long carried = __umul64hi(mantissa, __wavecc_window_of_two_over_pi(position + 128));
  const unsigned long low = mantissa * middle + carried;
  const unsigned long high =
      mantissa * __wavecc_window_of_two_over_pi(position) + __umul64hi(mantissa, middle) + (low < carried);
  quadrant = (int)((high + (1ul << 61)) >> 62);
  const __wavecc_wide upper = __wavecc_exact_sum((int)(high >> 30) * 0x1p-32, (int)(high & 0x3fffffff) * 0x1p-62);
  const __wavecc_wide lower = __wavecc_exact_sum((unsigned)(low >> 32) * 0x1p-94, (unsigned)low * 0x1p-126 + (x - x));
  return (upper + lower) * __wavecc_wide{1.5707963267948966, 6.123233995736766e-17};
}
