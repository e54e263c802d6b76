// Philox's ring.
#include "runtime/curand/ring.cuh"

namespace wavecc::random {

struct PhiloxRing {
  using State = curandStatePhilox4_32_10;
  static constexpr unsigned kWidth = 65536;
  static constexpr unsigned kGroup = 4;
  static unsigned width(curandOrdering_t) { return kWidth; }
  __host__ __device__ static void next_subsequence(State* state) { skipahead_sequence(1, state); }
};

Engine philox_engine() { return RingEngine<PhiloxRing>::engine(); }

}  // namespace wavecc::random
