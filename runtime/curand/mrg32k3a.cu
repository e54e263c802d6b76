// MRG32k3a's ring.
#include "runtime/curand/ring.cuh"

namespace wavecc::random {

struct MrgRing {
  using State = curandStateMRG32k3a;
  static constexpr unsigned kWidth = 81920;
  static constexpr unsigned kGroup = 1;
  static constexpr unsigned kLegacyWidth = 4096;
  static unsigned width(curandOrdering_t order) {
    return order == CURAND_ORDERING_PSEUDO_LEGACY ? kLegacyWidth : kWidth;
  }
  __host__ __device__ static void next_subsequence(State* state) { skipahead_subsequence(1, state); }
};

Engine mrg32k3a_engine() { return RingEngine<MrgRing>::engine(); }

}  // namespace wavecc::random
