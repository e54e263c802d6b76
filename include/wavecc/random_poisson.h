// Poisson's distribution, from any source of uniform numbers above zero and up to one.
#pragma once

#include <math.h>

#include "qualifiers.h"

namespace __wavecc_random {

// The means at which cuRAND changes its method.
constexpr double kLeastRejectedMean = 64, kGreatestRejectedMean = 4000, kInvertedMeansEnd = 1000;

// Multiplies uniform numbers until they fall to exp(-lambda) (Knuth, volume 2, section 3.4.1). For a small lambda.
template <class Uniform>
__WAVECC_SHARED unsigned poisson_by_products(float lambda, Uniform uniform) {
  unsigned count = 0;
  for (float product = expf(lambda) * uniform(); product > 1; product *= uniform()) ++count;
  return count;
}

// A squared logistic curve that lies close to Poisson's cumulative one, the incomplete gamma function, and can be
// inverted. Its numbers are fitted to the words at which an H200's results change.
struct PoissonEnvelope {
  float mean, slope, shift;

  __WAVECC_SHARED explicit PoissonEnvelope(float lambda)
      : mean(lambda),
        slope(fmaf(1.4324804f, 1 / sqrtf(lambda - 0.124f), 0.00025361f)),
        shift(fmaf(0.210967f, 1 / sqrtf(lambda - 1.9742f), 0.94201736f)) {}

  __WAVECC_SHARED float share_below(float count) const {
    const float root = 1 + expf(fmaf(slope, mean - count, -shift));
    return 1 / (root * root);
  }
  __WAVECC_SHARED float count_above(float share) const {
    return floorf(fmaf(logf(1 / sqrtf(share) - 1) + shift, -1 / slope, mean));
  }
};

// The logarithm as NVIDIA's GPUs take it: in base 2, a little high, and then cut short. Its last bit is multiplied by
// the count, so it decides up to one draw in 250.
__WAVECC_SHARED float nvidia_logarithm(float value) {
  const double excess = 5.96e-8;
  const unsigned long long spare_bits = (1ull << 29) - 1;
  const unsigned long long bits = __builtin_bit_cast(unsigned long long, log2((double)value) + excess);
  return (float)__builtin_bit_cast(double, bits & ~spare_bits) * 0.69314718f;
}

// Von Neumann's rejection: one number picks a count from the envelope, and a second accepts it or not.
template <class Uniform>
__WAVECC_SHARED unsigned poisson_by_rejection(float lambda, Uniform uniform) {
  // So enlarged, the envelope's share of a count is above its probability. A tiny share is only rounding.
  const float enlargement = 1.3f, least_share = 1e-20f;
  const PoissonEnvelope envelope(lambda);
  const float logarithm = nvidia_logarithm(lambda);
  for (;;) {
    const float count = envelope.count_above(uniform()), height = uniform();
    const float share = (envelope.share_below(count + 1) - envelope.share_below(count)) * enlargement;
    if (count < 0 || !(share >= least_share)) continue;
    if (height * share < expf(fmaf(count, logarithm, -lambda) - (float)lgamma(count + 1.0))) return (unsigned)count;
  }
}

// The least count whose cumulative probability reaches `share`. Counts far below the mean add nothing that shows.
__WAVECC_SHARED unsigned poisson_by_inversion(double lambda, double share) {
  const double deviations = 12;
  double count = fmax(floor(lambda - deviations * sqrt(lambda)), 0.0);
  double probability = exp((count > 0 ? count * log(lambda) : 0) - lambda - lgamma(count + 1));
  for (double sum = probability; sum < share && sum + probability > sum; sum += probability)
    probability *= lambda / ++count;
  return (unsigned)count;
}

__WAVECC_SHARED unsigned poisson_of_normal(double lambda, double normal) {
  return (unsigned)(sqrt(lambda) * normal + lambda + 0.5);
}

}  // namespace __wavecc_random
