// Sobol's generators. Their state is the direction vectors, and the offset is the number of the next point.
#include <climits>

#include "runtime/curand/direction_vectors.h"
#include "runtime/curand/inversion.cuh"

namespace wavecc::random {

// The output has all the points' first coordinates, then all their second ones, and so on.
template <typename Word>
struct Coordinates {
  const Word* vectors;
  Word first_point;
  size_t points;
  Request request;

  __host__ __device__ void operator()(long long index) const {
    const size_t dimension = index / points;
    const Word point = first_point + (index - dimension * points);
    store_number(request, index, __wavecc_random::sobol_point(vectors + dimension * sizeof(Word) * CHAR_BIT, point));
  }
};

template <typename Word>
void draw_points(curandGenerator_st& generator, const Request& request) {
  const size_t points = request.count / generator.dimensions;
  constexpr PoissonLimits kLimits =
      sizeof(Word) == sizeof(unsigned) ? PoissonLimits{10, kAbove8000} : PoissonLimits{0, kLeastNormalMean};
  prepare_and_draw(generator, request, kLimits, [&](const Request& prepared) {
    for_each(generator, request.count,
             Coordinates<Word>{generator.states<Word>(), static_cast<Word>(generator.offset), points, prepared});
  });
  generator.offset += points;
}

template <typename Word>
Engine engine_for() {
  return {.state_bytes = kSobolDimensions * sizeof(Word) * CHAR_BIT * sizeof(Word),
          .generate = draw_points<Word>,
          .prepare = [](curandGenerator_st& generator) { generator.set_states(direction_vectors<Word>()); }};
}

Engine sobol32_engine() { return engine_for<unsigned>(); }
Engine sobol64_engine() { return engine_for<unsigned long long>(); }

}  // namespace wavecc::random
