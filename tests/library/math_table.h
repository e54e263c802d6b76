// The functions that math_sweep.cu tries. A row gives the float and double names, the arguments, CUDA's bound for each
// precision, the span of the denser samples, the rounding mode, the domain, and MPFR's way to put the result in r.
// clang-format off
#define NEAREST(row, name, call, float_bound, double_bound, span, domain, formula) \
  row(name##f, name, call, float_bound, double_bound, span, MPFR_RNDN, domain, formula)
#define UNARY(row, name, float_bound, double_bound, span, reference) \
  NEAREST(row, name, (x), float_bound, double_bound, span, kWhole, reference(r, x, m))
#define BINARY(row, name, float_bound, double_bound, span, reference) \
  NEAREST(row, name, (x, y), float_bound, double_bound, span, kWhole, reference(r, x, y, m))
#define ROUNDED(row, of_float, of_double, call, formula)                    \
  row(of_float##_rn, of_double##_rn, call, 0, 0, 8, MPFR_RNDN, kWhole, formula) \
  row(of_float##_rz, of_double##_rz, call, 0, 0, 8, MPFR_RNDZ, kWhole, formula) \
  row(of_float##_ru, of_double##_ru, call, 0, 0, 8, MPFR_RNDU, kWhole, formula) \
  row(of_float##_rd, of_double##_rd, call, 0, 0, 8, MPFR_RNDD, kWhole, formula)

#define EACH_FUNCTION(row)                                                                      \
  UNARY(row, exp, 2, 1, 750, mpfr_exp)                                                          \
  UNARY(row, exp2, 2, 1, 1080, mpfr_exp2)                                                       \
  UNARY(row, exp10, 2, 1, 330, mpfr_exp10)                                                      \
  UNARY(row, expm1, 1, 1, 45, mpfr_expm1)                                                       \
  UNARY(row, log, 1, 1, 4, mpfr_log)                                                            \
  UNARY(row, log2, 1, 1, 4, mpfr_log2)                                                          \
  UNARY(row, log10, 2, 1, 4, mpfr_log10)                                                        \
  UNARY(row, log1p, 1, 1, 1, mpfr_log1p)                                                        \
  NEAREST(row, pow, (x, y), 4, 2, 30, kPower, mpfr_pow(r, x, y, m))                              \
  UNARY(row, sqrt, 0, 0, 4, mpfr_sqrt)                                                          \
  UNARY(row, rsqrt, 2, 1, 4, reciprocal_root)                                                   \
  UNARY(row, cbrt, 1, 1, 8, mpfr_cbrt)                                                          \
  UNARY(row, rcbrt, 1, 1, 8, reciprocal_cube_root)                                              \
  BINARY(row, hypot, 3, 2, 4, mpfr_hypot)                                                       \
  NEAREST(row, rhypot, (x, y), 2, 1, 4, kWhole, (mpfr_hypot(r, x, y, m), invert(r)))            \
  NEAREST(row, norm3d, (x, y, z), 3, 2, 4, kWhole, length(r, x, y, z))                          \
  NEAREST(row, rnorm3d, (x, y, z), 2, 1, 4, kWhole, (length(r, x, y, z), invert(r)))            \
  UNARY(row, sin, 2, 2, 100, mpfr_sin)                                                          \
  UNARY(row, cos, 2, 2, 100, mpfr_cos)                                                          \
  UNARY(row, tan, 4, 2, 100, mpfr_tan)                                                          \
  UNARY(row, sinpi, 1, 2, 4, mpfr_sinpi)                                                        \
  UNARY(row, cospi, 1, 2, 4, mpfr_cospi)                                                        \
  UNARY(row, asin, 2, 2, 1, mpfr_asin)                                                          \
  UNARY(row, acos, 2, 2, 1, mpfr_acos)                                                          \
  UNARY(row, atan, 2, 2, 4, mpfr_atan)                                                          \
  BINARY(row, atan2, 3, 2, 4, mpfr_atan2)                                                       \
  UNARY(row, sinh, 3, 2, 25, mpfr_sinh)                                                         \
  UNARY(row, cosh, 2, 1, 25, mpfr_cosh)                                                         \
  UNARY(row, tanh, 2, 1, 4, mpfr_tanh)                                                          \
  UNARY(row, asinh, 3, 3, 4, mpfr_asinh)                                                        \
  UNARY(row, acosh, 4, 3, 4, mpfr_acosh)                                                        \
  UNARY(row, atanh, 3, 2, 1, mpfr_atanh)                                                        \
  UNARY(row, erf, 2, 2, 6, mpfr_erf)                                                            \
  UNARY(row, erfc, 4, 5, 28, mpfr_erfc)                                                         \
  UNARY(row, erfcx, 4, 4, 28, scaled_erfc)                                                      \
  UNARY(row, erfinv, 2, 5, 1, inverse_erf)                                                      \
  UNARY(row, erfcinv, 4, 6, 2, inverse_erfc)                                                    \
  UNARY(row, normcdf, 5, 5, 39, normal_distribution)                                            \
  UNARY(row, normcdfinv, 5, 8, 1, inverse_normal_distribution)                                  \
  NEAREST(row, lgamma, (x), 6, 4, 40, kLogGamma, log_gamma(r, x))                               \
  UNARY(row, tgamma, 5, 10, 180, mpfr_gamma)                                                    \
  NEAREST(row, j0, (x), 9, 7, 40, kOscillating, mpfr_j0(r, x, m))                               \
  NEAREST(row, j1, (x), 9, 7, 40, kOscillating, mpfr_j1(r, x, m))                               \
  NEAREST(row, y0, (x), 9, 7, 40, kOscillating, mpfr_y0(r, x, m))                               \
  NEAREST(row, y1, (x), 9, 7, 40, kOscillating, mpfr_y1(r, x, m))                               \
  NEAREST(row, cyl_bessel_i0, (x), 6, 6, 60, kWhole, modified_bessel(r, x, 0))               \
  NEAREST(row, cyl_bessel_i1, (x), 6, 6, 60, kWhole, modified_bessel(r, x, 1))               \
  BINARY(row, fmod, 0, 0, 100, mpfr_fmod)                                                       \
  BINARY(row, remainder, 0, 0, 100, mpfr_remainder)                                             \
  BINARY(row, fdim, 0, 0, 4, mpfr_dim)                                                          \
  UNARY(row, round, 0, 0, 100, mpfr_rint_round)                                                 \
  ROUNDED(row, __fadd, __dadd, (x, y), mpfr_add(r, x, y, m))                                    \
  ROUNDED(row, __fsub, __dsub, (x, y), mpfr_sub(r, x, y, m))                                    \
  ROUNDED(row, __fmul, __dmul, (x, y), mpfr_mul(r, x, y, m))                                    \
  ROUNDED(row, __fdiv, __ddiv, (x, y), mpfr_div(r, x, y, m))                                    \
  ROUNDED(row, __frcp, __drcp, (x), mpfr_ui_div(r, 1, x, m))                                    \
  ROUNDED(row, __fsqrt, __dsqrt, (x), mpfr_sqrt(r, x, m))                                       \
  ROUNDED(row, __fmaf, __fma, (x, y, z), mpfr_fma(r, x, y, z, m))
// clang-format on
