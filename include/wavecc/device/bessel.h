// provides: cyl_bessel_i0 cyl_bessel_i0f cyl_bessel_i1 cyl_bessel_i1f j0 j0f j1 j1f jn jnf y0 y0f y1 y1f yn ynf
// Bessel functions. Orders zero and one come from their power series, in wide arithmetic because it cancels, or from
// Hankel's asymptotic expansion; higher orders come from the recurrence.
struct __wavecc_bessel_pair {
  double first_kind, second_kind;
};

// `sign` is -1 for the ordinary functions, and 1 for the modified function of the first kind.
__device__ inline __wavecc_bessel_pair __wavecc_bessel_series(int order, double x, double sign) {
  const __wavecc_wide one = {1.0, 0.0}, ratio = __wavecc_exact_product(0.25 * sign * x, x);
  __wavecc_wide term = {order == 0 ? 1.0 : 0.5 * x, 0.0}, weight = {0.5 * order, 0.0};
  __wavecc_wide sum = term, weighted = term * weight;
  for (double index = 1.0; fabs(term.high) > 0x1p-80; index += 1.0) {
    const __wavecc_wide divisor = {index * (index + order), 0.0};
    term = term * ratio / divisor;
    weight = weight + __wavecc_wide{index + 0.5 * order, 0.0} / divisor;
    sum = sum + term;
    weighted = weighted + term * weight;
  }
  const __wavecc_wide euler_less_log_of_two = {-0.11593151565841245, -3.7780767526472694e-19};
  __wavecc_wide second = (__wavecc_wide_log(x) + euler_less_log_of_two) * sum - weighted;
  if (order == 1 && x < 0x1p-60) return {sum.high, -0.6366197723675814 / x};
  if (order == 1) second = second - one / __wavecc_wide{x, 0.0};
  return {sum.high, (second * __wavecc_wide{0.6366197723675814, -3.935735335036497e-17}).rounded()};
}

// The sums of the even and the odd terms of Hankel's expansion, each alternating if `sign` is -1.
__device__ inline void __wavecc_hankel_sums(int order, double x, double sign, double& even, double& odd) {
  double term = 1.0;
  even = odd = 0.0;
#pragma unroll 1
  for (double index = 1.0; index < 24.0; index += 2.0) {
    term *= (4 * order - (2.0 * index - 1.0) * (2.0 * index - 1.0)) / (8.0 * index * x);
    odd += term;
    term *= sign * (4 * order - (2.0 * index + 1.0) * (2.0 * index + 1.0)) / (8.0 * (index + 1.0) * x);
    even += term;
  }
  even += 1.0;
}

__device__ inline __wavecc_bessel_pair __wavecc_bessel(int order, double x) {
  if (x == 0.0) return {order == 0 ? 1.0 : 0.0, -__builtin_inf()};
  if (x == __builtin_inf()) return {0.0, 0.0};
  if (x < 25.0) return __wavecc_bessel_series(order, x, -1.0);
  double even, odd, sine, cosine;
  __wavecc_hankel_sums(order, x, -1.0, even, odd);
  sincos(x, &sine, &cosine);
  const double along = order == 0 ? sine + cosine : sine - cosine, across = order == 0 ? sine - cosine : -sine - cosine;
  const double amplitude = 0.5641895835477563 * rsqrt(x);
  return {amplitude * (even * along - odd * across), amplitude * (even * across + odd * along)};
}

__device__ inline double __wavecc_modified_bessel(int order, double x) {
  if (x < 25.0) return __wavecc_bessel_series(order, x, 1.0).first_kind;
  double even, odd;
  __wavecc_hankel_sums(order, x, 1.0, even, odd);
  return __wavecc_scaled_exp({x, 0.0}, 0.3989422804014327 * rsqrt(x) * (even - odd));
}

__device__ inline double j0(double x) { return __wavecc_bessel(0, fabs(x)).first_kind; }
__device__ inline double j1(double x) { return copysign(1.0, x) * __wavecc_bessel(1, fabs(x)).first_kind; }
__device__ inline double y0(double x) { return x < 0.0 ? __builtin_nan("") : __wavecc_bessel(0, x).second_kind; }
__device__ inline double y1(double x) { return x < 0.0 ? __builtin_nan("") : __wavecc_bessel(1, x).second_kind; }
__device__ inline double cyl_bessel_i0(double x) { return __wavecc_modified_bessel(0, fabs(x)); }
__device__ inline double cyl_bessel_i1(double x) { return copysign(__wavecc_modified_bessel(1, fabs(x)), x); }

__device__ inline double __wavecc_recur_upwards(int order, double x, double previous, double current) {
  if (order <= 0) return order == 0 ? previous : __builtin_nan("");
  for (int index = 1; index < order && !isinf(current); ++index) {
    const double next = 2.0 * index / x * current - previous;
    previous = current, current = next;
  }
  return current;
}

__device__ inline double yn(int order, double x) { return __wavecc_recur_upwards(order, x, y0(x), y1(x)); }

// Upwards is unstable once the order passes x. There the ratios of successive orders are found downwards instead.
__device__ inline double jn(int order, double x) {
  const double zeroth = j0(x), first = j1(x);
  if (order < 2 || !(fabs(x) < order)) return __wavecc_recur_upwards(order, x, zeroth, first);
  double ratio = 0.0, product = 1.0;
  for (double index = order + 20.0 + ceil(8.0 * sqrt(fabs(x))); index > 1.0; index -= 1.0) {
    ratio = x / (2.0 * index - x * ratio);
    if (index <= order) product *= ratio;
  }
  return product * (fabs(first) > fabs(zeroth) ? first : zeroth * x / (2.0 - x * ratio));
}

__device__ inline float j0f(float x) { return (float)j0((double)x); }
__device__ inline float j1f(float x) { return (float)j1((double)x); }
__device__ inline float y0f(float x) { return (float)y0((double)x); }
__device__ inline float y1f(float x) { return (float)y1((double)x); }
__device__ inline float jnf(int order, float x) { return (float)jn(order, (double)x); }
__device__ inline float ynf(int order, float x) { return (float)yn(order, (double)x); }
__device__ inline float cyl_bessel_i0f(float x) { return (float)cyl_bessel_i0((double)x); }
__device__ inline float cyl_bessel_i1f(float x) { return (float)cyl_bessel_i1((double)x); }

__WAVECC_FLOAT_OVERLOAD(j0)
__WAVECC_FLOAT_OVERLOAD(j1)
__WAVECC_FLOAT_OVERLOAD(y0)
__WAVECC_FLOAT_OVERLOAD(y1)
__WAVECC_FLOAT_OVERLOAD(cyl_bessel_i0)
__WAVECC_FLOAT_OVERLOAD(cyl_bessel_i1)
// clang-format off
template <class = void> __device__ float jn(int order, float x) { return jnf(order, x); }
template <class = void> __device__ float yn(int order, float x) { return ynf(order, x); }
// clang-format on
