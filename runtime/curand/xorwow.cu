// XORWOW's ring.
#include "runtime/curand/ring.cuh"

namespace wavecc::random {

struct XorwowRing {
  using State = curandStateXORWOW;
  static constexpr unsigned kWidth = 4096;
  static constexpr unsigned kGroup = 1;
  static unsigned width(curandOrdering_t) { return kWidth; }
  __host__ __device__ static void next_subsequence(State* state) { skipahead_sequence(1, state); }
};

Engine xorwow_engine() { return RingEngine<XorwowRing>::engine(); }

}  // namespace wavecc::random
