// The two generators behind curand_kernel.h. They are seeded as cuRAND seeds them, so the sequences are the same.
#pragma once

#include "../vector_functions.h"
#include "qualifiers.h"

// Marsaglia's xorshift generator of 160 bits, plus a counter ("Xorshift RNGs", 2003).
struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

// Salmon, Moraes, Dror and Shaw's counter-based generator ("Parallel random numbers: as easy as 1, 2, 3", 2011).
struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // The next word of the output.
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};

namespace __wavecc_random {

// An xorshift state, or a polynomial over two elements in the step of the generator. A step is linear, so any number
// of them is such a polynomial, reduced by the step's characteristic one (Haramoto and others, 2008).
struct Bits {
  unsigned words[5];

  __WAVECC_SHARED void step() {
    const unsigned mixed = words[0] ^ words[0] >> 2;
    for (int index = 0; index < 4; ++index) words[index] = words[index + 1];
    words[4] ^= words[4] << 4 ^ mixed ^ mixed << 1;
  }

  __WAVECC_SHARED unsigned shift_up() {
    const unsigned top = words[4] >> 31;
    for (int index = 4; index > 0; --index) words[index] = words[index] << 1 | words[index - 1] >> 31;
    words[0] <<= 1;
    return top;
  }

  __WAVECC_SHARED void add_if(unsigned bit, const Bits& other) {
    for (int index = 0; index < 5; ++index) words[index] ^= other.words[index] & (0 - bit);
  }
};

// Horner's rule, on a state or on another polynomial.
template <bool kIsState>
__WAVECC_SHARED Bits apply(Bits polynomial, const Bits& operand) {
  const Bits characteristic = {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}};
  Bits sum = {};
  for (int degree = 0; degree < 160; ++degree) {
    kIsState ? sum.step() : sum.add_if(sum.shift_up(), characteristic);
    sum.add_if(polynomial.shift_up(), operand);
  }
  return sum;
}

__WAVECC_SHARED void jump(curandStateXORWOW* state, Bits stride, unsigned long long count) {
  Bits bits = __builtin_bit_cast(Bits, state->v);
  for (; count != 0; count /= 2) {
    if (count % 2 != 0) bits = apply<true>(stride, bits);
    if (count > 1) stride = apply<false>(stride, stride);
  }
  for (int index = 0; index < 5; ++index) state->v[index] = bits.words[index];
}

// Adds to the 128-bit counter, and computes the output for it.
__WAVECC_SHARED void advance(curandStatePhilox4_32_10* state, unsigned long long low, unsigned long long high) {
  const unsigned long long lower = (state->ctr.x | (unsigned long long)state->ctr.y << 32) + low;
  const unsigned long long upper = (state->ctr.z | (unsigned long long)state->ctr.w << 32) + high + (lower < low);
  uint4 words = state->ctr = make_uint4(lower, lower >> 32, upper, upper >> 32);
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ull * words.x, second = 0xcd9e8d57ull * words.z;
    words = make_uint4((unsigned)(second >> 32) ^ words.y ^ (state->key.x + round * 0x9e3779b9), second,
                       (unsigned)(first >> 32) ^ words.w ^ (state->key.y + round * 0xbb67ae85), first);
  }
  state->output = words;
}

}  // namespace __wavecc_random

__WAVECC_SHARED unsigned curand(curandStateXORWOW* state) {
  __wavecc_random::Bits bits = __builtin_bit_cast(__wavecc_random::Bits, state->v);
  bits.step();
  for (int index = 0; index < 5; ++index) state->v[index] = bits.words[index];
  state->d += 362437;
  return bits.words[4] + state->d;
}

__WAVECC_SHARED void skipahead(unsigned long long count, curandStateXORWOW* state) {
  __wavecc_random::jump(state, {{2}}, count);
  state->d += 362437 * (unsigned)count;
}

// A subsequence is 2^67 steps.
__WAVECC_SHARED void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  __wavecc_random::jump(state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
}

__WAVECC_SHARED void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStateXORWOW* state) {
  const unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573u;
  const unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
  *state = {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            0,
            0,
            0,
            0};
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
}

__WAVECC_SHARED unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 words = state->output;
  const unsigned place = state->STATE;
  state->STATE = (place + 1) % 4;
  if (place == 3) __wavecc_random::advance(state, 1, 0);
  return place == 0 ? words.x : place == 1 ? words.y : place == 2 ? words.z : words.w;
}

__WAVECC_SHARED void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned place = state->STATE + count % 4;
  state->STATE = place % 4;
  __wavecc_random::advance(state, count / 4 + place / 4, 0);
}

__WAVECC_SHARED void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  __wavecc_random::advance(state, 0, count);
}

__WAVECC_SHARED void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                 curandStatePhilox4_32_10* state) {
  *state = curandStatePhilox4_32_10();
  state->key = make_uint2(seed, seed >> 32);
  state->STATE = offset % 4;
  __wavecc_random::advance(state, offset / 4, subsequence);
}
