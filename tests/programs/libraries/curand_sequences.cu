// flags: -lcurand
// cuRAND's host API: seeded runs of mixed requests, on the device and on the host.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <random>
#include <vector>

constexpr size_t kMax = 9000;
void* on_device;

template <typename Number, typename Generate>
std::vector<Number> numbers(bool is_host, size_t count, Generate generate) {
  std::vector<Number> result(count);
  if (const int status = generate(is_host ? result.data() : static_cast<Number*>(on_device))) {
    printf(" status %d", status);
    return {};
  }
  if (!is_host) cudaMemcpy(result.data(), on_device, count * sizeof(Number), cudaMemcpyDeviceToHost);
  return result;
}

template <typename Number>
void show(const std::vector<Number>& values) {
  double sum = 0;
  for (size_t index = 0; index < values.size(); ++index) sum += values[index] * values[index] * (index % 7 + 1);
  if (!values.empty()) printf(" ~%.6f ~%.6f ~%.6g", double(values.front()), double(values.back()), sum);
}

void show(const std::vector<unsigned>& values) {
  unsigned hash = 0;
  for (unsigned value : values) hash = hash * 31 + value;
  printf(" %u", hash);
}

void mix(curandRngType_t type, bool is_host) {
  curandGenerator_t generator;
  (is_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
  std::mt19937 random(type);
  for (int step = 0; step < (is_host && type != CURAND_RNG_PSEUDO_MRG32K3A ? 80 : 24); ++step) {
    const size_t count = random() % 3 ? random() % 9 + 1 : random() % kMax + 1;
    const size_t even = count + count % 2;
    const int choice = random() % 12;
    printf("%d %s %d, %zu:", type, is_host ? "host" : "device", choice, count);
#define DRAW(Number, function, count, ...) \
  show(numbers<Number>(is_host, count, [&](Number* out) { return function(generator, out, count, ##__VA_ARGS__); }))
    if (choice == 0) DRAW(float, curandGenerateUniform, count);
    if (choice == 1) DRAW(double, curandGenerateUniformDouble, count);
    if (choice == 2) DRAW(float, curandGenerateNormal, count, 1, 2);
    if (choice == 3) DRAW(double, curandGenerateNormalDouble, even, -1, 3);
    if (choice == 4) DRAW(float, curandGenerateLogNormal, even, 0.5f, 0.25f);
    if (choice == 5) DRAW(double, curandGenerateLogNormalDouble, even, 0.5, 0.25);
    if (choice == 6) curandSetPseudoRandomGeneratorSeed(generator, 0x123456789ull * (random() % 3));
    if (choice == 7) curandSetGeneratorOffset(generator, 1ull * random() << random() % 12);
    if (choice == 8 && is_host) curandGenerateSeeds(generator);
    if (choice == 9 && is_host)
      curandSetGeneratorOrdering(generator, random() % 2 ? CURAND_ORDERING_PSEUDO_LEGACY : CURAND_ORDERING_PSEUDO_BEST);
    DRAW(unsigned, curandGenerate, count);
    puts("");
  }
  curandDestroyGenerator(generator);
}

// More than one round of the widest ring.
void go_round(curandRngType_t type) {
  curandGenerator_t generator;
  curandCreateGeneratorHost(&generator, type);
  const bool is_host = true;
  for (int round = 0; round < 2; ++round) {
    DRAW(double, curandGenerateNormalDouble, 200002, 0, 1);
    DRAW(unsigned, curandGenerate, 300001);
  }
  puts("");
  curandDestroyGenerator(generator);
}

// Small means have a table, and large ones are normal. Those agree with NVIDIA's to rounding, as its host's and its
// device's do, so only the first few are hashed.
void mix_poisson(curandRngType_t type, bool is_host) {
  curandGenerator_t generator;
  (is_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
  std::mt19937 random(type);
  for (int step = 0; step < (is_host ? 100 : 8); ++step) {
    const size_t count = random() % 3 ? random() % 9 + 1 : random() % (is_host ? 100000 : 300) + 1;
    const double scale = std::pow(10, int(random() % 9) - 5), mean = (random() % 400 + 1) * scale;
    const int choice = random() % 8;
    printf("%d %s %d, %zu of %g:", type, is_host ? "host" : "device", choice, count, mean);
    std::vector<unsigned> values = numbers<unsigned>(
        is_host, count, [&](unsigned* out) { return curandGeneratePoisson(generator, out, count, mean); });
    if (mean >= 2000) values.resize(std::min<size_t>(count, 9));
    show(values);
    if (choice == 0) DRAW(float, curandGenerateNormal, 4, 0, 1);
    if (choice == 1) DRAW(unsigned, curandGenerate, count);
    if (choice == 2 && is_host && step % 4 == 0) curandSetGeneratorOffset(generator, random());
    puts("");
  }
  curandDestroyGenerator(generator);
}

__global__ void use_device_api(double* out) {
  curandStateMRG32k3a state;
  curand_init(77, 5, 1000, &state);
  skipahead_sequence(3, &state);
  *out++ = curand(&state) % 1000, *out++ = curand_uniform(&state), *out++ = curand_normal(&state);
  *out++ = curand_normal_double(&state);
  curandState other;
  curand_init(1, 0, 0, &other);
  *out++ = curand_poisson(&other, 7.5), *out++ = curand_poisson(&other, 40), *out++ = curand_poisson(&other, 5000);
}

int main() {
  cudaMalloc(&on_device, (kMax + 1) * sizeof(double));
  for (curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    mix(type, true);
    go_round(type);
    mix_poisson(type, true);
  }
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10})
    mix(type, false);
  mix_poisson(CURAND_RNG_PSEUDO_XORWOW, false);
  mix_poisson(CURAND_RNG_PSEUDO_PHILOX4_32_10, false);

  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  curandSetStream(generator, stream);
  curandGenerateSeeds(generator);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  curandGenerate(generator, static_cast<unsigned*>(on_device), 100);
  printf("capture %d:", cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&executable, graph, 0);
  for (int launch = 0; launch < 2; ++launch)
    show(numbers<unsigned>(false, 100, [&](unsigned*) { return cudaGraphLaunch(executable, stream); }));
  puts("");
  printf("%d %d %d %d %d\n", curandGenerateLongLong(generator, nullptr, 2), curandGenerate(nullptr, nullptr, 2),
         curandGeneratePoisson(generator, static_cast<unsigned*>(on_device), 2, 0),
         curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT),
         curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DYNAMIC));
  use_device_api<<<1, 1>>>(static_cast<double*>(on_device));
  for (double value : numbers<double>(false, 7, [](double*) { return 0; })) printf(" ~%.6f", value);
  puts("");
}
