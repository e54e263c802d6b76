// flags: -lmpfr -lgmp
// Compares every math function with MPFR on special values and seeded random ones, and holds it to CUDA's bound.
// Given a number of samples, it prints the table in docs/math.md instead.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <vector>

#include "math_table.h"

#define DEFINE_KERNEL(T, name, call)                                                              \
  __global__ void sweep_##name(const T* arguments, T* results) {                                  \
    const int index = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    const T x = arguments[3 * index], y = arguments[3 * index + 1], z = arguments[3 * index + 2]; \
    (void)y, (void)z;                                                                             \
    results[index] = name call;                                                                   \
  }
#define DEFINE_KERNELS(of_float, of_double, call, ...) \
  DEFINE_KERNEL(float, of_float, call) DEFINE_KERNEL(double, of_double, call)
EACH_FUNCTION(DEFINE_KERNELS)

#ifndef __CUDA_ARCH__
#include "math_references.h"

struct Function {
  const char* name;
  int bound;    // In units in the last place, from the correctly rounded result.
  double span;  // Half of the samples lie within this of zero.
  mpfr_rnd_t mode;
  Domain domain;
  void (*reference)(mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_rnd_t);
};

template <class T>
static T random_argument(std::mt19937_64& random, double span) {
  using Limits = std::numeric_limits<T>;
  const double unit = std::ldexp(random() >> 11, -52) - 1;
  const int exponents = Limits::max_exponent - Limits::min_exponent + Limits::digits;
  switch (random() % 8) {
    case 0:
      return std::ldexp(unit, Limits::max_exponent - static_cast<int>(random() % exponents));
    case 1:
      return std::ldexp(unit, 36 - static_cast<int>(random() % 72));
    case 2:
      return static_cast<int>(random() % 9) * 0.5 - 2 + std::ldexp(unit, -static_cast<int>(random() % Limits::digits));
    case 3:
      return 2 * unit;
    default:
      return span * unit;
  }
}

// Triples: first every pair of special values, then random ones.
template <class T>
static void fill(T* arguments, int count, const Function& function) {
  using Limits = std::numeric_limits<T>;
  const double span = sizeof(T) == 4 ? std::fmin(function.span, 110) : function.span;
  std::vector<T> special = {Limits::quiet_NaN()};
  for (T size : {T(0), T(0.5), T(1), T(2), T(3), Limits::denorm_min(), Limits::max(), Limits::infinity()}) {
    special.insert(special.end(), {size, -size});
  }
  const int kinds = special.size();
  std::mt19937_64 random(1);
  for (int index = 0; index < count; ++index) {
    T* triple = arguments + 3 * index;
    for (int place = 0; place < 3; ++place) triple[place] = random_argument<T>(random, span);
    if (index % 4 == 0) triple[2] = -triple[0] * triple[1];
    if (index % 2 == 0 && function.domain == kPower) {  // The hardest powers nearly overflow or vanish.
      triple[0] = std::abs(triple[0]);
      triple[1] = random_argument<T>(random, Limits::max_exponent) / std::log2(triple[0]);
    }
    if (index < kinds * kinds) triple[0] = special[index % kinds], triple[1] = special[index / kinds];
  }
}

template <class T>
static double units_apart(T got, T wanted) {
  if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) == std::isnan(wanted) ? 0 : INFINITY;
  if (std::signbit(got) != std::signbit(wanted)) return INFINITY;
  long long first = 0, second = 0;
  memcpy(&first, &got, sizeof(T));
  memcpy(&second, &wanted, sizeof(T));
  return std::abs(first - second);
}

template <class T>
static double error_of(const Function& function, const T* triple, T got) {
  Number exact, x(triple[0]), y(triple[1]), z(triple[2]);
  function.reference(exact, x, y, z, function.mode);
  const T wanted = sizeof(T) == 4 ? mpfr_get_flt(exact, function.mode) : mpfr_get_d(exact, function.mode);
  // Near the zeros of these functions CUDA bounds only the absolute error.
  const bool is_absolute = (function.domain == kOscillating && std::abs(triple[0]) > 8) ||
                           (function.domain == kLogGamma && triple[0] > -23 && triple[0] < -2.26);
  if (is_absolute && std::abs(wanted) < 1) {
    return std::isnan(got) ? INFINITY : std::round(std::abs(got - wanted) / std::numeric_limits<T>::epsilon());
  }
  return units_apart(got, wanted);
}

template <class T>
static double sweep(const Function& function, void (*kernel)(const T*, T*), int count) {
  T* arguments;
  if (cudaMallocManaged(&arguments, 4 * count * sizeof(T)) != cudaSuccess) exit(1);
  T* results = arguments + 3 * count;
  fill(arguments, count, function);
  kernel<<<count / 256, 256>>>(arguments, results);
  if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
  double worst = 0;
  int where = 0;
  for (int index = 0; index < count; ++index) {
    const double error = error_of(function, arguments + 3 * index, results[index]);
    if (error > worst) worst = error, where = index;
  }
  if (worst > function.bound) {
    const T* triple = arguments + 3 * where;
    printf("%s(%a, %a, %a) = %a is off by %g\n", function.name, triple[0], triple[1], triple[2], results[where], worst);
  }
  cudaFree(arguments);
  return worst;
}

int main(int argument_count, char** arguments) {
  const bool prints_table = argument_count > 1;
  const int count = prints_table ? (atoi(arguments[1]) + 255) / 256 * 256 : 768;
  if (prints_table) printf("| Function | float | CUDA's bound | double | CUDA's bound |\n|---|---|---|---|---|\n");
  int within = 0, beyond = 0;
#define SWEEP(of_float, of_double, call, float_bound, double_bound, span, mode, domain, formula)                     \
  {                                                                                                                  \
    const auto reference = [](mpfr_ptr r, mpfr_ptr x, mpfr_ptr y, mpfr_ptr z, mpfr_rnd_t m) { formula; };            \
    const double narrow = sweep({#of_float, float_bound, span, mode, domain, reference}, sweep_##of_float, count);   \
    const double wide = sweep({#of_double, double_bound, span, mode, domain, reference}, sweep_##of_double, count);  \
    ++(narrow <= float_bound && wide <= double_bound ? within : beyond);                                             \
    if (prints_table) printf("| `%s` | %g | %d | %g | %d |\n", #of_double, narrow, float_bound, wide, double_bound); \
  }
  EACH_FUNCTION(SWEEP)
  if (!prints_table) printf("%d functions within their bounds, %d beyond\n", within, beyond);
  return beyond != 0;
}
#endif
