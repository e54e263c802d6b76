/* Complex numbers in both precisions, for C and C++, on the host and on the device. */
#pragma once

#include <math.h>

#include "vector_functions.h"
#include "wavecc/qualifiers.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* Division scales by the divisor's size first, so that its square cannot overflow. */
/* clang-format off */
#define __WAVECC_COMPLEX(Complex, Real, suffix)                                                                       \
  __WAVECC_SHARED Complex make_##Complex(Real real, Real imaginary) { return make_##Real##2(real, imaginary); }       \
  __WAVECC_SHARED Real cuCreal##suffix(Complex value) { return value.x; }                                             \
  __WAVECC_SHARED Real cuCimag##suffix(Complex value) { return value.y; }                                             \
  __WAVECC_SHARED Real cuCabs##suffix(Complex value) { return hypot##suffix(value.x, value.y); }                      \
  __WAVECC_SHARED Complex cuConj##suffix(Complex value) { return make_##Complex(value.x, -value.y); }                 \
  __WAVECC_SHARED Complex cuCadd##suffix(Complex left, Complex right) {                                               \
    return make_##Complex(left.x + right.x, left.y + right.y);                                                        \
  }                                                                                                                   \
  __WAVECC_SHARED Complex cuCsub##suffix(Complex left, Complex right) {                                               \
    return make_##Complex(left.x - right.x, left.y - right.y);                                                        \
  }                                                                                                                   \
  __WAVECC_SHARED Complex cuCmul##suffix(Complex left, Complex right) {                                               \
    return make_##Complex(left.x * right.x - left.y * right.y, left.x * right.y + left.y * right.x);                  \
  }                                                                                                                   \
  __WAVECC_SHARED Complex cuCfma##suffix(Complex left, Complex right, Complex addend) {                               \
    return make_##Complex(addend.x + left.x * right.x - left.y * right.y, addend.y + left.x * right.y + left.y * right.x); \
  }                                                                                                                   \
  __WAVECC_SHARED Complex cuCdiv##suffix(Complex left, Complex right) {                                               \
    const Real scale = 1 / (fabs##suffix(right.x) + fabs##suffix(right.y));                                           \
    const Complex conjugate = make_##Complex(right.x * scale, -right.y * scale);                                      \
    const Complex product = cuCmul##suffix(make_##Complex(left.x * scale, left.y * scale), conjugate);                \
    const Real inverse = 1 / (conjugate.x * conjugate.x + conjugate.y * conjugate.y);                                 \
    return make_##Complex(product.x * inverse, product.y * inverse);                                                  \
  }
/* clang-format on */
__WAVECC_COMPLEX(cuFloatComplex, float, f)
__WAVECC_COMPLEX(cuDoubleComplex, double, )
#undef __WAVECC_COMPLEX

__WAVECC_SHARED cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
__WAVECC_SHARED cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex value) { return make_double2(value.x, value.y); }
__WAVECC_SHARED cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex value) {
  return make_float2((float)value.x, (float)value.y);
}
