// The functions that MPFR lacks or defines otherwise than CUDA, written with those it has.
#pragma once

#include <mpfr.h>

#include <cmath>

enum Domain { kWhole, kPower, kOscillating, kLogGamma };

class Number {
 public:
  explicit Number(double value = 0) {
    mpfr_init2(value_, 192);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Number(const Number&) = delete;
  ~Number() { mpfr_clear(value_); }
  operator mpfr_ptr() { return value_; }

 private:
  mpfr_t value_;
};

constexpr mpfr_rnd_t kNear = MPFR_RNDN;

inline double approximately(mpfr_ptr x) { return mpfr_get_d(x, kNear); }
inline void invert(mpfr_ptr r) { mpfr_ui_div(r, 1, r, kNear); }
inline void reciprocal_root(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) { mpfr_sqrt(r, x, kNear), invert(r); }
inline void reciprocal_cube_root(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) { mpfr_cbrt(r, x, kNear), invert(r); }
inline void length(mpfr_ptr r, mpfr_ptr x, mpfr_ptr y, mpfr_ptr z) {
  mpfr_hypot(r, x, y, kNear);
  mpfr_hypot(r, r, z, kNear);
}

inline void log_gamma(mpfr_ptr r, mpfr_ptr x) {
  int sign;
  mpfr_lgamma(r, &sign, x, kNear);
}

inline void set_half_root_of_pi(mpfr_ptr r) {
  mpfr_const_pi(r, kNear);
  mpfr_sqrt(r, r, kNear);
  mpfr_div_ui(r, r, 2, kNear);
}

inline void scaled_erfc(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) {
  Number factor;
  if (approximately(x) > 1e4) {  // Here e^(x^2) would overflow, and the asymptotic series has converged.
    const double step = 0.5 / approximately(x) / approximately(x);
    set_half_root_of_pi(factor);
    mpfr_d_div(r, 0.5, x, kNear);
    mpfr_div(r, r, factor, kNear);
    mpfr_fma(r, r, Number(step * (3 * step - 1)), r, kNear);
    return;
  }
  mpfr_sqr(factor, x, kNear);
  mpfr_exp(factor, factor, kNear);
  mpfr_erfc(r, x, kNear);
  mpfr_mul(r, r, factor, kNear);
}

// One step of Newton's method: r += sign * (function(r) - target) / erf'(r).
inline void refine(mpfr_ptr r, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_ptr target, int sign) {
  Number step, factor;
  function(step, r, kNear);
  mpfr_sub(step, step, target, kNear);
  mpfr_sqr(factor, r, kNear);
  mpfr_exp(factor, factor, kNear);
  mpfr_mul(step, step, factor, kNear);
  set_half_root_of_pi(factor);
  mpfr_mul_si(factor, factor, sign, kNear);
  mpfr_fma(r, step, factor, r, kNear);
}

// The host library's long double version gives a start, which two steps make good to over a hundred bits.
inline void inverse_erf(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) {
  mpfr_set_d(r, mpfr_zero_p(x) ? approximately(x) : erfinv(approximately(x)), kNear);
  for (int step = 0; step < 2 && mpfr_regular_p(r); ++step) refine(r, mpfr_erf, x, -1);
}

inline void inverse_erfc(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) {
  mpfr_set_d(r, approximately(x) == 1 ? 0 : erfcinv(approximately(x)), kNear);
  for (int step = 0; step < 2 && mpfr_regular_p(r); ++step) refine(r, mpfr_erfc, x, 1);
}

inline void normal_distribution(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) {
  mpfr_sqrt_ui(r, 2, kNear);
  mpfr_div(r, x, r, kNear);
  mpfr_neg(r, r, kNear);
  mpfr_erfc(r, r, kNear);
  mpfr_div_ui(r, r, 2, kNear);
}

inline void inverse_normal_distribution(mpfr_ptr r, mpfr_ptr x, mpfr_rnd_t) {
  Number root;
  inverse_erfc(r, Number(2 * approximately(x)), kNear);
  mpfr_sqrt_ui(root, 2, kNear);
  mpfr_mul(r, r, root, kNear);
  mpfr_sub(r, Number(0), r, kNear);
}

// The power series, whose terms all have one sign.
inline void modified_bessel(mpfr_ptr r, mpfr_ptr x, int order) {
  const double size = std::fabs(approximately(x));
  mpfr_set_d(r, order == 0 ? INFINITY : std::copysign(INFINITY, approximately(x)), kNear);
  if (size > 800) return;
  Number term(1), ratio;
  if (order == 1) mpfr_div_ui(term, x, 2, kNear);
  mpfr_sqr(ratio, x, kNear);
  mpfr_mul_ui(r, term, 1, kNear);
  for (int index = 1; index < 40 + 2 * size || index == 1; ++index) {
    mpfr_mul(term, term, ratio, kNear);
    mpfr_div_ui(term, term, 4 * index * (index + order), kNear);
    mpfr_add(r, r, term, kNear);
  }
}
