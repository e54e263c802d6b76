// flags: -lcufft -lfftw3
// cuFFT against FFTW, over awkward sizes and seeded layouts. With arguments FIRST LAST STEP
// it tries those lengths instead, in each dimension.
#include <cufftXt.h>
#include <fftw3.h>

#include <complex>
#include <cstdio>
#include <random>
#include <vector>

using Complex = std::complex<double>;
std::mt19937 generator(1);
int below(int limit) { return generator() % limit; }
double noise() { return below(2001) / 1000.0 - 1; }

enum Mode { kOutOfPlace, kInPlace, kEmbedded, kInterleaved };

struct Side {
  bool is_real;
  std::vector<int> lengths, extents;
  int stride = 1, distance = 1;

  int count() const { return product(lengths); }
  static int product(const std::vector<int>& all) {
    return all.empty() ? 1 : all[0] * product({all.begin() + 1, all.end()});
  }
  // In reals.
  size_t at(int batch, int element) const {
    size_t index = 0, pitch = stride;
    for (int axis = lengths.size() - 1; axis >= 0; element /= lengths[axis], pitch *= extents[axis--])
      index += element % lengths[axis] * pitch;
    return (index + size_t(batch) * distance) * (is_real ? 1 : 2);
  }
};

void transform_axes(std::vector<Complex>& data, const std::vector<int>& lengths, int sign) {
  auto* const numbers = reinterpret_cast<fftw_complex*>(data.data());
  const fftw_plan plan = fftw_plan_dft(lengths.size(), lengths.data(), numbers, numbers, sign, FFTW_ESTIMATE);
  fftw_execute(plan), fftw_destroy_plan(plan);
}

template <typename Real>
void check(cufftType type, std::vector<int> n, int batches, Mode mode) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z, to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  const int sign = from_real ? -1 : to_real ? 1 : below(2) * 2 - 1, width = n.back();
  Side in = {from_real, n}, out = {to_real, n};
  for (Side* side : {&in, &out}) {
    if ((from_real || to_real) && !side->is_real) side->lengths.back() = width / 2 + 1;
    side->extents = side->lengths;
    if (mode == kInPlace && side->is_real) side->extents.back() = 2 * (width / 2 + 1);
    if (mode == kEmbedded)
      for (int& extent : side->extents) extent += below(3);
    side->stride = mode == kEmbedded ? 1 + below(3) : mode == kInterleaved ? batches : 1;
    side->distance =
        mode == kInterleaved ? 1 : Side::product(side->extents) * side->stride + (mode == kEmbedded) * below(4);
  }
  const auto size_of = [&](const Side& side) { return side.at(batches - 1, side.count() - 1) + 2; };
  const Real untouched = 77;
  std::vector<Real> input(std::max(size_of(in), mode == kInPlace ? size_of(out) : 0), untouched);
  std::vector<double> wanted(size_of(out), untouched);
  for (int batch = 0; batch < batches; ++batch) {
    std::vector<Complex> before(Side::product(n));
    for (Complex& value : before) value = {noise(), from_real || to_real ? 0 : noise()};
    std::vector<Complex> after = before;
    transform_axes(after, n, to_real ? -1 : sign);
    if (to_real) {
      std::swap(before, after);
      for (Complex& value : before) value /= double(before.size());
    }
    const auto place = [&](const Side& side, const std::vector<Complex>& values, auto& memory) {
      for (int element = 0, row = side.lengths.back(); element < side.count(); ++element) {
        const Complex value = values[element / row * width + element % row];
        memory[side.at(batch, element)] = value.real();
        if (!side.is_real) memory[side.at(batch, element) + 1] = value.imag();
      }
    };
    place(in, before, input), place(out, after, wanted);
  }

  std::vector<Real> output(wanted.size(), untouched);
  Real *source, *destination;
  cudaMalloc(&source, input.size() * sizeof(Real)), cudaMalloc(&destination, output.size() * sizeof(Real));
  cudaMemcpy(source, input.data(), input.size() * sizeof(Real), cudaMemcpyDefault);
  cudaMemcpy(destination, output.data(), output.size() * sizeof(Real), cudaMemcpyDefault);
  cufftHandle plan;
  const bool is_advanced = mode >= kEmbedded;
  const int planned =
      cufftPlanMany(&plan, n.size(), n.data(), is_advanced ? in.extents.data() : nullptr, in.stride, in.distance,
                    is_advanced ? out.extents.data() : nullptr, out.stride, out.distance, type, batches);
  Real* result = mode == kInPlace ? source : destination;
  const int ran = cufftXtExec(plan, source, result, sign);
  cudaMemcpy(output.data(), result, output.size() * sizeof(Real), cudaMemcpyDefault);
  double error = 0, size = 0;
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (wanted[index] != untouched) size += wanted[index] * wanted[index];
    if (wanted[index] != untouched || mode != kInPlace) error += std::norm(wanted[index] - output[index]);
  }
  printf("%x", type);
  for (int length : n) printf(" %d", length);
  printf(", %d times, mode %d: %d %d %s\n", batches, mode, planned, ran,
         sqrt(error) <= sqrt(size) * (sizeof(Real) == 4 ? 2e-6 : 1e-12) ? "right" : "WRONG");
  cufftDestroy(plan), cudaFree(source), cudaFree(destination);
}

void check_kinds(const std::vector<int>& n, int batches) {
  const int doubled = below(3);
  const cufftType types[][2] = {{CUFFT_C2C, CUFFT_Z2Z}, {CUFFT_R2C, CUFFT_D2Z}, {CUFFT_C2R, CUFFT_Z2D}};
  for (int kind = 0; kind < 3; ++kind)
    (kind == doubled ? check<double> : check<float>)(types[kind][kind == doubled], n, batches, Mode(below(4)));
}

void capture_and_refuse() {
  cufftHandle plan, empty, other;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  float values[8] = {1, 2, 3, 5, 8, 13, 21, 34}, *real;
  cufftComplex* spectrum;
  size_t size;
  cudaMalloc(&real, sizeof values), cudaMalloc(&spectrum, 2 * sizeof values);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cufftCreate(&plan), cufftMakePlan1d(plan, 8, CUFFT_R2C, 1, &size), cufftSetStream(plan, stream);
  cufftPlan1d(&other, 8, CUFFT_C2R, 1), cufftSetStream(other, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cufftExecR2C(plan, real, spectrum), cufftExecC2R(other, spectrum, real);
  printf("capture %d", cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&executable, graph, 0);
  cudaMemcpyAsync(real, values, sizeof values, cudaMemcpyDefault, stream);
  cudaGraphLaunch(executable, stream), cudaGraphLaunch(executable, stream), cudaStreamSynchronize(stream);
  cudaMemcpy(values, real, sizeof values, cudaMemcpyDefault);
  printf(" ~%.2f ~%.2f\n", values[0], values[7]);

  int n[] = {4, 4, 4, 4};
  cufftCreate(&empty);
#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, __VA_ARGS__)
  STATUS(cufftPlan1d(&other, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&other, 1, n, n, 1, 4, nullptr, 1, 4, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&other, 8, CUFFT_C2C, 0));
  STATUS(cufftPlan1d(&other, 8, cufftType(3), 1));
  STATUS(cufftPlan1d(nullptr, 8, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&other, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&other, 1, n, n, 0, 4, n, 1, 4, CUFFT_C2C, 1));
  STATUS(cufftMakePlan1d(plan, 8, CUFFT_R2C, 1, &size));
  STATUS(cufftExecC2C(empty, spectrum, spectrum, CUFFT_FORWARD));
  STATUS(cufftExecZ2D(plan, (cufftDoubleComplex*)spectrum, (double*)spectrum));
  STATUS(cufftPlan1d(&other, 4, CUFFT_C2C, 1));
  STATUS(cufftExecC2C(other, spectrum, spectrum, 0));
  STATUS(cufftDestroy(plan));
  STATUS(cufftDestroy(plan));
  STATUS(cufftSetStream(12345, stream));
}

int main(int count, char** arguments) {
  if (count == 4) {
    for (int n = atoi(arguments[1]); n <= atoi(arguments[2]); n += atoi(arguments[3])) {
      check_kinds({n}, 1 + below(5));
      check_kinds(below(2) ? std::vector<int>{n, 1 + below(9)} : std::vector<int>{1 + below(9), n}, 1 + below(2));
    }
    return 0;
  }
  for (const std::vector<int>& n : {std::vector<int>{1}, {2}, {17}, {60}, {5, 1}, {6, 19}, {3, 1, 8}, {4, 7, 5}})
    check_kinds(n, 1 + below(3));
  check<float>(CUFFT_C2C, {16384}, 1, kOutOfPlace);
  check<double>(CUFFT_Z2D, {5625}, 1, kInPlace);       // Too long for one pass, and odd.
  check<double>(CUFFT_D2Z, {803, 2}, 1, kOutOfPlace);  // VkFFT's first plan for this is wrong.
  capture_and_refuse();
}
