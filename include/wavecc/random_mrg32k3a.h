// L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive random number generators",
// 1999): the difference of two recurrences of order 3. It is seeded as cuRAND seeds it.
#pragma once

#include "qualifiers.h"

struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

namespace __wavecc_random {

// x[n] = kFirst x[n - 3] + kSecond x[n - 2] + kThird x[n - 1], modulo kModulus. Each factor is small.
template <unsigned kModulus, int kFirst, int kSecond, int kThird>
struct Recurrence {
  // A polynomial in the step, reduced by the characteristic one. It stands for any number of steps.
  struct Jump {
    unsigned terms[3];
  };

  // 2^32 is a small number modulo kModulus, so the upper word folds into the lower. It takes any value below 2^64.
  __WAVECC_SHARED static unsigned reduce(unsigned long long value) {
    for (int fold = 0; fold < 2; ++fold) value = (value >> 32) * (0u - kModulus) + (unsigned)value;
    return value >= kModulus ? value - kModulus : value;
  }

  __WAVECC_SHARED static unsigned long long times(int factor, unsigned value) {
    return factor >= 0 ? (unsigned long long)factor * value : (unsigned long long)-factor * (kModulus - value);
  }

  __WAVECC_SHARED static unsigned step(unsigned (&state)[3]) {
    const unsigned next = reduce(times(kFirst, state[0]) + times(kSecond, state[1]) + times(kThird, state[2]));
    state[0] = state[1], state[1] = state[2], state[2] = next;
    return next;
  }

  // Horner's rule.
  __WAVECC_SHARED static Jump multiply(const Jump& left, const Jump& right) {
    Jump sum = {};
    for (int degree = 2; degree >= 0; --degree) {
      const unsigned top = sum.terms[2];
      const unsigned long long shifted[3] = {times(kFirst, top), times(kSecond, top) + sum.terms[0],
                                             times(kThird, top) + sum.terms[1]};
      for (int term = 0; term < 3; ++term)
        sum.terms[term] = reduce(reduce(shifted[term]) + (unsigned long long)left.terms[degree] * right.terms[term]);
    }
    return sum;
  }

  __WAVECC_SHARED static void jump(unsigned (&state)[3], Jump stride, unsigned long long count) {
    Jump total = {{1, 0, 0}};
    for (; count != 0; count /= 2) {
      if (count % 2 != 0) total = multiply(total, stride);
      if (count > 1) stride = multiply(stride, stride);
    }
    unsigned sum[3] = {};
    for (int degree = 0; degree < 3; ++degree, step(state))
      for (int word = 0; word < 3; ++word)
        sum[word] = reduce(sum[word] + (unsigned long long)total.terms[degree] * state[word]);
    for (int word = 0; word < 3; ++word) state[word] = sum[word];
  }
};

constexpr unsigned kMrgModulus = 4294967087u;
typedef Recurrence<kMrgModulus, -810728, 1403580, 0> FirstRecurrence;
typedef Recurrence<4294944443u, -1370589, 0, 527612> SecondRecurrence;

// From 1 to the modulus.
__WAVECC_SHARED unsigned mrg_step(curandStateMRG32k3a* state) {
  const unsigned first = FirstRecurrence::step(state->s1), second = SecondRecurrence::step(state->s2);
  return first > second ? first - second : first - second + kMrgModulus;
}

}  // namespace __wavecc_random

// The factor stretches the range to all 32 bits.
__WAVECC_SHARED unsigned curand(curandStateMRG32k3a* state) {
  return (unsigned)(__wavecc_random::mrg_step(state) * 1.000000048662);
}

__WAVECC_SHARED void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
  __wavecc_random::FirstRecurrence::jump(state->s1, {{0, 1, 0}}, count);
  __wavecc_random::SecondRecurrence::jump(state->s2, {{0, 1, 0}}, count);
}

// A subsequence is 2^76 steps, and a sequence 2^127.
__WAVECC_SHARED void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  __wavecc_random::FirstRecurrence::jump(state->s1, {{82758667u, 1871391091u, 4127413238u}}, count);
  __wavecc_random::SecondRecurrence::jump(state->s2, {{1511326704u, 3759209742u, 1610795712u}}, count);
}

__WAVECC_SHARED void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  __wavecc_random::FirstRecurrence::jump(state->s1, {{2427906178u, 3580155704u, 949770784u}}, count);
  __wavecc_random::SecondRecurrence::jump(state->s2, {{1464411153u, 277697599u, 1610723613u}}, count);
}

__WAVECC_SHARED void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStateMRG32k3a* state) {
  const unsigned long long start = 12345;
  const unsigned low = seed == 0 ? 1 : (unsigned)seed ^ 0x55555555;
  const unsigned high = seed == 0 ? 1 : (unsigned)(seed >> 32) ^ 0xaaaaaaaa;
  *state = curandStateMRG32k3a();
  for (int word = 0; word < 3; ++word) {
    state->s1[word] = __wavecc_random::FirstRecurrence::reduce(start * (word == 1 ? high : low));
    state->s2[word] = __wavecc_random::SecondRecurrence::reduce(start * (word == 1 ? low : high));
  }
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}
