// cuRAND's device API: the XORWOW, Philox, MRG32k3a, MTGP32 and Sobol generators, and their distributions.
#pragma once
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "curand_mtgp32_kernel.h"
#include "wavecc/random_generators.h"
#include "wavecc/random_inversion.h"
#include "wavecc/random_mrg32k3a.h"
#include "wavecc/random_poisson.h"
#include "wavecc/random_sobol.h"

typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStateSobol32 curandStateSobol32_t;
typedef curandStateSobol64 curandStateSobol64_t;

namespace __wavecc_random {

// Above zero and up to one.
__WAVECC_SHARED double unit_double(unsigned low, unsigned high) {
  return (double)(low ^ (unsigned long long)high << 21) * 1.1102230246251565e-16 + 5.551115123125783e-17;
}

// Box and Muller's transform.
__WAVECC_SHARED float2 normal_floats(unsigned first, unsigned second) {
  const float radius = sqrtf(-2.0f * logf(unit_float(first))), angle = second * 1.46291807e-09f + 7.31459035e-10f;
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}
__WAVECC_SHARED double2 normal_doubles(uint4 words) {
  const double radius = sqrt(-2.0 * log(unit_double(words.x, words.y)));
  const double angle = 6.283185307179586 * unit_double(words.z, words.w);
  return make_double2(radius * sin(angle), radius * cos(angle));
}

template <class State>
__WAVECC_SHARED uint4 four_words(State* state) {
  const unsigned first = curand(state), second = curand(state), third = curand(state);
  return make_uint4(first, second, third, curand(state));
}

// Normal numbers come in pairs, and the second waits in the state.
template <class Real, class Draw>
__WAVECC_SHARED Real one_of_pair(int& has_spare, Real& spare, Draw draw) {
  has_spare = !has_spare;
  if (!has_spare) return spare;
  const auto pair = draw();
  spare = pair.y;
  return pair.x;
}

}  // namespace __wavecc_random

__WAVECC_SHARED uint4 curand4(curandStatePhilox4_32_10* state) { return __wavecc_random::four_words(state); }

template <class State>
__WAVECC_SHARED float curand_uniform(State* state) {
  return __wavecc_random::unit_float(curand(state));
}
__WAVECC_SHARED double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned low = curand(state);
  return __wavecc_random::unit_double(low, curand(state));
}
__WAVECC_SHARED double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return __wavecc_random::unit_double(curand(state));
}
__WAVECC_SHARED double curand_uniform_double(curandStateMRG32k3a* state) {
  return __wavecc_random::mrg_step(state) * 2.3283065498378288e-10;
}
__WAVECC_SHARED float curand_uniform(curandStateMRG32k3a* state) { return (float)curand_uniform_double(state); }
__WAVECC_SHARED float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  const float first = curand_uniform(state), second = curand_uniform(state), third = curand_uniform(state);
  return make_float4(first, second, third, curand_uniform(state));
}
__WAVECC_SHARED double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 words = curand4(state);
  return make_double2(__wavecc_random::unit_double(words.x, words.y), __wavecc_random::unit_double(words.z, words.w));
}

template <class State>
__WAVECC_SHARED float2 curand_normal2(State* state) {
  const unsigned first = curand(state);
  return __wavecc_random::normal_floats(first, curand(state));
}
template <class State>
__WAVECC_SHARED double2 curand_normal2_double(State* state) {
  return __wavecc_random::normal_doubles(__wavecc_random::four_words(state));
}
__WAVECC_SHARED float2 curand_normal2(curandStateMRG32k3a* state) {
  const float radius = sqrtf(-2.0f * logf(curand_uniform(state))), angle = 6.2831855f * curand_uniform(state);
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}
__WAVECC_SHARED double2 curand_normal2_double(curandStateMRG32k3a* state) {
  const double radius = sqrt(-2.0 * log(curand_uniform_double(state)));
  const double angle = 6.283185307179586 * curand_uniform_double(state);
  return make_double2(radius * sin(angle), radius * cos(angle));
}
__WAVECC_SHARED float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return make_float4(first.x, first.y, second.x, second.y);
}
template <class State>
__WAVECC_SHARED float curand_normal(State* state) {
  return __wavecc_random::one_of_pair(state->boxmuller_flag, state->boxmuller_extra,
                                      [state] { return curand_normal2(state); });
}
template <class State>
__WAVECC_SHARED double curand_normal_double(State* state) {
  return __wavecc_random::one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                                      [state] { return curand_normal2_double(state); });
}

#define __WAVECC_INVERTED_DISTRIBUTIONS(State)                                                                       \
  __WAVECC_SHARED double curand_uniform_double(State* state) { return __wavecc_random::unit_double(curand(state)); } \
  __WAVECC_SHARED float curand_normal(State* state) {                                                                \
    return __wavecc_random::normal_by_inversion<float>(curand(state));                                               \
  }                                                                                                                  \
  __WAVECC_SHARED double curand_normal_double(State* state) {                                                        \
    return __wavecc_random::normal_by_inversion<double>(curand(state));                                              \
  }                                                                                                                  \
  float2 curand_normal2(State*) = delete;                                                                            \
  double2 curand_normal2_double(State*) = delete;
__WAVECC_INVERTED_DISTRIBUTIONS(curandStateMtgp32)
__WAVECC_INVERTED_DISTRIBUTIONS(curandStateSobol32)
__WAVECC_INVERTED_DISTRIBUTIONS(curandStateSobol64)
#undef __WAVECC_INVERTED_DISTRIBUTIONS

template <class State>
__WAVECC_SHARED float curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
template <class State>
__WAVECC_SHARED double curand_log_normal_double(State* state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}
template <class State>
__WAVECC_SHARED float2 curand_log_normal2(State* state, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return make_float2(expf(mean + deviation * pair.x), expf(mean + deviation * pair.y));
}
template <class State>
__WAVECC_SHARED double2 curand_log_normal2_double(State* state, double mean, double deviation) {
  const double2 pair = curand_normal2_double(state);
  return make_double2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));
}
__WAVECC_SHARED float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float deviation) {
  const float2 first = curand_log_normal2(state, mean, deviation), second = curand_log_normal2(state, mean, deviation);
  return make_float4(first.x, first.y, second.x, second.y);
}

__WAVECC_SHARED double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}
__WAVECC_SHARED double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return make_double4(first.x, first.y, second.x, second.y);
}

template <class State>
__WAVECC_SHARED unsigned curand_poisson(State* state, double lambda) {
  using namespace __wavecc_random;
  const auto uniform = [state] { return curand_uniform(state); };
  if (lambda < kLeastRejectedMean) return poisson_by_products((float)lambda, uniform);
  if (lambda <= kGreatestRejectedMean) return poisson_by_rejection((float)lambda, uniform);
  return poisson_of_normal(lambda, curand_normal_double(state));
}
#define __WAVECC_INVERTED_POISSON(State)                                                           \
  __WAVECC_SHARED unsigned curand_poisson(State* state, double lambda) {                           \
    using namespace __wavecc_random;                                                               \
    return lambda < kInvertedMeansEnd ? poisson_by_inversion(lambda, curand_uniform_double(state)) \
                                      : poisson_of_normal(lambda, curand_normal_double(state));    \
  }
__WAVECC_INVERTED_POISSON(curandStateMtgp32)
__WAVECC_INVERTED_POISSON(curandStateSobol32)
__WAVECC_INVERTED_POISSON(curandStateSobol64)
#undef __WAVECC_INVERTED_POISSON

__WAVECC_SHARED uint4 curand_poisson4(curandStatePhilox4_32_10* state, double lambda) {
  using namespace __wavecc_random;
  if (lambda > kGreatestRejectedMean) {
    const double4 normals = curand_normal4_double(state);
    return make_uint4(poisson_of_normal(lambda, normals.x), poisson_of_normal(lambda, normals.y),
                      poisson_of_normal(lambda, normals.z), poisson_of_normal(lambda, normals.w));
  }
  unsigned counts[4];
  for (unsigned& count : counts) count = curand_poisson(state, lambda);
  return make_uint4(counts[0], counts[1], counts[2], counts[3]);
}
