// The distributions of the generators that turn each word into one number, by inverting the cumulative function.
#pragma once

#include "curand_kernel.h"
#include "runtime/curand/drawing.cuh"

namespace wavecc::random {

template <typename Word>
__host__ __device__ void store_number(const Request& request, size_t index, Word word) {
  using namespace __wavecc_random;
  const auto store = [&](auto number) { static_cast<decltype(number)*>(request.output)[index] = number; };
  const bool is_logarithm = request.distribution >= Distribution::LogNormal;
  const auto store_scaled = [&](auto normal) {
    using Real = decltype(normal);
    const Real scaled = normal * static_cast<Real>(request.deviation) + static_cast<Real>(request.mean);
    store(is_logarithm ? std::exp(scaled) : scaled);
  };
  switch (request.distribution) {
    case Distribution::Bits:
      return store(word);
    case Distribution::Uniform:
      return store(unit_float(word));
    case Distribution::UniformDouble:
      return store(unit_double(word));
    case Distribution::Normal:
    case Distribution::LogNormal:
      return store_scaled(normal_by_inversion<float>(word));
    case Distribution::NormalDouble:
    case Distribution::LogNormalDouble:
      return store_scaled(normal_by_inversion<double>(word));
    case Distribution::Poisson:
      if (request.method == PoissonMethod::Table) return store(poisson_from_table(request, unit_double(word)));
      if (request.method == PoissonMethod::Inversion)
        return store(poisson_by_inversion(request.mean, unit_double(word)));
      return store(poisson_of_normal(request.mean, normal_by_inversion<double>(word)));
  }
}

// The means at which NVIDIA's library changes its method, which differ from one generator to the next.
struct PoissonLimits {
  double least_inverted;
  double least_normal;
};

// Where 32 bits are inverted, a mean of exactly 8000 still is.
constexpr double kAbove8000 = 8000 + 0x1p-40;

// Calls draw(request), once the request has the method and the table that it needs.
template <typename Draw>
void prepare_and_draw(const curandGenerator_st& generator, Request request, PoissonLimits limits, const Draw& draw) {
  if (request.distribution == Distribution::Poisson && request.mean < limits.least_inverted)
    return with_poisson_table(generator, request, draw);
  request.method = request.mean < limits.least_normal ? PoissonMethod::Inversion : PoissonMethod::Normal;
  draw(request);
}

}  // namespace wavecc::random
