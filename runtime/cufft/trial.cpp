#include "runtime/cufft/trial.h"

#include <complex>
#include <numbers>
#include <vector>

#include "runtime/numerics/memory.h"

namespace wavecc::fft {
namespace {

using Number = std::complex<double>;

// Along each axis the signal is the real sequence cos(j angle), whose transform is two geometric series. No element of
// either is zero, since the angle is no multiple of a root of unity's.
struct Axis {
  std::vector<Number> signal;
  std::vector<Number> spectrum;

  explicit Axis(long long length) {
    const auto count = static_cast<double>(length);
    const double root = 2 * std::numbers::pi / count;
    const double angle = root * (std::floor(count / 3) + 1 / std::numbers::e);
    const auto turned = [](double by) { return std::polar(1.0, by); };
    const Number whole = turned(angle * count);
    for (long long index = 0; index < length; ++index) {
      const auto place = static_cast<double>(index);
      signal.emplace_back(std::cos(angle * place));
      spectrum.push_back(((1.0 - whole) / (1.0 - turned(angle - root * place)) +
                          (1.0 - conj(whole)) / (1.0 - turned(-angle - root * place))) /
                         2.0);
    }
  }
};

// One member of the batch as VkFFT stores it. A real row's padding is NaN, which no comparison counts.
template <typename Real>
std::vector<Real> lay_out(const std::array<Axis, kMaxDimensions>& axes, std::vector<Number> Axis::* side, Domain domain,
                          double scale) {
  const std::vector<Number>& row = axes[0].*side;
  const bool is_real = domain != Domain::Complex && side == &Axis::signal;
  const size_t pairs = domain == Domain::Complex ? row.size() : row.size() / 2 + 1;
  std::vector<Real> result;
  for (const Number z : axes[2].*side) {
    for (const Number y : axes[1].*side) {
      for (size_t index = 0; index < 2 * pairs; ++index) {
        const size_t x = is_real ? index : index / 2;
        const Number value = x < row.size() ? scale * z * y * row[x] : Number(NAN);
        result.push_back(static_cast<Real>(is_real || index % 2 == 0 ? value.real() : value.imag()));
      }
    }
  }
  return result;
}

template <typename Real>
bool try_direction(Vkfft& plan, const Problem& problem, Direction direction) {
  constexpr double kTolerance =
      sizeof(Real) == sizeof(float) ? 1e-4 : 1e-6;  // The closed form loses digits at its peaks.
  const auto [width, height, depth] = problem.lengths;
  const std::array axes = {Axis(width), Axis(height), Axis(depth)};
  const bool is_forward = direction == Direction::Forward;
  std::vector<Real> data = lay_out<Real>(axes, is_forward ? &Axis::signal : &Axis::spectrum, problem.domain, 1);
  const std::vector<Real> wanted = lay_out<Real>(axes, is_forward ? &Axis::spectrum : &Axis::signal, problem.domain,
                                                 is_forward ? 1 : static_cast<double>(width * height * depth));
  const size_t bytes = data.size() * sizeof(Real);
  const numerics::DeviceMemory memory = numerics::allocate(bytes * problem.batch);
  void* const last = static_cast<char*>(memory.get()) + bytes * (problem.batch - 1);
  numerics::check(cudaMemsetAsync(memory.get(), 0, bytes * problem.batch, cudaStreamPerThread));
  numerics::copy_and_wait(last, data.data(), bytes, cudaStreamPerThread);
  plan.run(memory.get(), memory.get(), direction, cudaStreamPerThread);
  numerics::copy_and_wait(data.data(), last, bytes, cudaStreamPerThread);
  double error = 0;
  double size = 0;
  for (size_t index = 0; index < data.size(); ++index) {
    if (std::isnan(wanted[index])) continue;
    error += std::norm<double>(data[index] - wanted[index]);
    size += std::norm<double>(wanted[index]);
  }
  return error <= kTolerance * kTolerance * size;
}

}  // namespace

bool gives_right_results(Vkfft& plan, const Problem& problem) {
  const auto attempt = problem.precision == Precision::Double ? try_direction<double> : try_direction<float>;
  return (problem.domain == Domain::ComplexToReal || attempt(plan, problem, Direction::Forward)) &&
         (problem.domain == Domain::RealToComplex || attempt(plan, problem, Direction::Inverse));
}

}  // namespace wavecc::fft
