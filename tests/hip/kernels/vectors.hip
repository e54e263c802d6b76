// The attributes ext_vector_type and vector_size.
#include "frame.h"

typedef float Floats __attribute__((ext_vector_type(4)));
using Ints = __attribute__((__ext_vector_type__(4))) int;
typedef __attribute__((vector_size(4 * sizeof(int)))) int GnuInts;
typedef unsigned char Bytes __attribute__((vector_size(8)));

template <class T, int kCount>
__device__ T total(Vector<T, kCount> values) {
  T sum = 0;
  for (int index = 0; index < kCount; ++index) sum += values[index];
  return sum;
}

KERNEL(extended) {
  Floats x = t.smalls<Floats, 4>(0), filled = 2.0f, partly = {1, 5}, rows[2] = {0};
  t.put(x * filled + partly - 3), t.put(8 / filled), t.put(-x), t.put(x < partly), t.put(rows[1]), t.put(total(x));
  x.xy = x.yx, x.w += 10, x.hi.x = 7, x.even *= 2, x[t.b >> 30] = 9;
  t.put(x), t.put(x.wzyx), t.put(x.xxyyzzww.odd), t.put(x.s31), t.put(x.rgb.b), t.put((Floats)(1.5f));
  t.put((Ints)x), t.put(__builtin_convertvector(x, Ints)), t.put(__builtin_shufflevector(x, partly, 5, 0, 3));
  t.put(__builtin_elementwise_max(x, partly)), t.put(__builtin_elementwise_fma(x, x, partly));
  const Vector<_Float16, 2> halves = {(_Float16)t.small(5), 2};
  t.put(halves * halves + (_Float16)1 - halves.yx), t.put(sizeof(Vector<short, 3>) + 100 * alignof(Vector<double, 4>));
}

KERNEL(gnu) {
  GnuInts x = {(int)t.a, (int)t.b, -7}, y = {3, 5, 7, 9};
  x += y << 2, x ^= 1;
  t.put(x / y), t.put(x % 10), t.put(~x >> 3), t.put(x == y), t.put(__builtin_reduce_add(y));
  const Ints converted = x;
  t.put(converted.zw);
  const Bytes bytes = (Bytes)((unsigned long)t.a << 32 | t.b);
  t.put(bytes + bytes), t.put((long)(bytes * 3)), t.put(bytes > 100);
}
