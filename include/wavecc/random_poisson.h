// Poisson's distribution, from any source of uniform numbers above zero and up to one.
#pragma once

#include <math.h>

#include "qualifiers.h"

namespace __wavecc_random {

// Multiplies uniform numbers until they fall to exp(-lambda) (Knuth, volume 2, section 3.4.1). For a small lambda.
template <class Uniform>
__WAVECC_SHARED unsigned poisson_by_products(float lambda, Uniform uniform) {
  unsigned count = 0;
  for (float product = expf(lambda) * uniform(); product > 1; product *= uniform()) ++count;
  return count;
}

// Hoermann's PTRS, with his constants ("The transformed rejection method for generating Poisson random variables",
// 1993). For a lambda of 10 or more.
template <class Uniform>
__WAVECC_SHARED unsigned poisson_by_rejection(double lambda, Uniform uniform) {
  const double b = 0.931 + 2.53 * sqrt(lambda), a = -0.059 + 0.02483 * b;
  const double inverse_alpha = 1.1239 + 1.1328 / (b - 3.4), squeeze = 0.9277 - 3.6224 / (b - 2);
  for (;;) {
    const double u = uniform() - 0.5, v = uniform(), edge = 0.5 - fabs(u);
    if (edge < 0.013 && v > edge) continue;
    const double count = floor((2 * a / edge + b) * u + lambda + 0.43);
    if (edge >= 0.07 && v <= squeeze) return (unsigned)count;
    if (count >= 0 &&
        log(v * inverse_alpha / (a / (edge * edge) + b)) <= count * log(lambda) - lambda - lgamma(count + 1))
      return (unsigned)count;
  }
}

}  // namespace __wavecc_random
