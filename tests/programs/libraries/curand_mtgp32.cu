// flags: -lcurand
// MTGP32, through the host API and in kernels.
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <curand_mtgp32dc_p_11213.h>

#include <cstdio>
#include <type_traits>

template <typename Number>
void show(const Number* values, size_t count) {
  cudaDeviceSynchronize();
  if constexpr (std::is_integral_v<Number>) {
    unsigned hash = 0;
    for (size_t index = 0; index < count; ++index) hash = hash * 31 + values[index];
    printf(" %u %u\n", values[0], hash);
  } else {
    printf(" ~%.7f ~%.7f\n", values[0], values[count - 1]);
  }
}

template <typename Number, typename... More>
void draw(curandStatus_t (*generate)(curandGenerator_t, Number*, size_t, More...), curandGenerator_t generator,
          void* output, size_t count, std::common_type_t<More>... more) {
  printf("%d:", generate(generator, static_cast<Number*>(output), count, more...));
  show(static_cast<Number*>(output), count);
}

void mix(curandStatus_t (*create)(curandGenerator_t*, curandRngType_t), curandOrdering_t ordering, void* output) {
  curandGenerator_t generator;
  create(&generator, CURAND_RNG_PSEUDO_MTGP32);
  curandSetGeneratorOrdering(generator, ordering);
  curandSetPseudoRandomGeneratorSeed(generator, 0x123456789);
  draw(curandGenerate, generator, output, 5);
  draw(curandGenerateUniform, generator, output, 300);
  draw(curandGenerateUniformDouble, generator, output, 3);
  draw(curandGenerateNormal, generator, output, 7, 1, 2);
  draw(curandGenerateNormalDouble, generator, output, 9, -1, 3);
  draw(curandGenerateLogNormal, generator, output, 4, 0.5f, 0.25f);
  draw(curandGenerateLogNormalDouble, generator, output, 1, 0.5, 0.25);
  for (double mean : {31.0, 32.0, 8000.0, 8001.0}) draw(curandGeneratePoisson, generator, output, 40, mean);
  // To the end of a round, over several whole ones, and into the middle of the next.
  for (size_t count : {49152 - 489, 2 * 49152, 50000, 3}) draw(curandGenerate, generator, output, count);
  curandSetPseudoRandomGeneratorSeed(generator, 8);
  for (size_t count : {3, 50000, 3}) draw(curandGenerate, generator, output, count);
  printf("%d %d", curandSetGeneratorOffset(generator, 0), curandGenerateLongLong(generator, nullptr, 1));
  for (int other = CURAND_ORDERING_PSEUDO_BEST; other <= CURAND_ORDERING_PSEUDO_DYNAMIC; ++other)
    printf(" %d", curandSetGeneratorOrdering(generator, curandOrdering_t(other)));
  printf(" %d\n", curandDestroyGenerator(generator));
}

template <typename Number, typename Draw>
__global__ void fill(curandStateMtgp32* states, Number* output, int rounds, Draw draw) {
  const int threads = blockDim.x * blockDim.y * blockDim.z;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  for (int round = 0; round < rounds; ++round)
    output[(blockIdx.x * rounds + round) * threads + thread] = draw(&states[blockIdx.x]);
}

#define IN_KERNEL(name, Number, expression)                                             \
  struct name {                                                                         \
    using Result = Number;                                                              \
    __device__ Number operator()(curandStateMtgp32* state) const { return expression; } \
  }
IN_KERNEL(Bits, unsigned, curand(state));
IN_KERNEL(Backwards, unsigned, curand_mtgp32_specific(state, blockDim.x - 1 - threadIdx.x, blockDim.x));
IN_KERNEL(Uniform, float, curand_uniform(state));
IN_KERNEL(UniformDouble, double, curand_uniform_double(state));
IN_KERNEL(Normal, float, curand_normal(state));
IN_KERNEL(NormalDouble, double, curand_normal_double(state));
IN_KERNEL(LogNormal, float, curand_log_normal(state, 0.5f, 0.25f));
IN_KERNEL(LogNormalDouble, double, curand_log_normal_double(state, 0.5, 0.25));
IN_KERNEL(Few, unsigned, curand_poisson(state, 3.5));
IN_KERNEL(Many, unsigned, curand_poisson(state, 5000));

template <typename Draw>
void launch(curandStateMtgp32* states, int blocks, dim3 block, int rounds, void* output) {
  auto* const values = static_cast<typename Draw::Result*>(output);
  fill<<<blocks, block>>>(states, values, rounds, Draw());
  show(values, blocks * block.x * block.y * block.z * rounds);
}

int main() {
  void* output;
  cudaMallocManaged(&output, 400000);
  for (auto create : {curandCreateGenerator, curandCreateGeneratorHost})
    for (auto ordering : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_LEGACY}) mix(create, ordering, output);

  curandStateMtgp32* states;
  mtgp32_kernel_params* constants;
  cudaMalloc(&states, CURAND_NUM_MTGP32_PARAMS * sizeof *states);
  cudaMalloc(&constants, sizeof *constants);
  printf("%zu %zu %d", sizeof *states, sizeof *constants, curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, constants));
  printf(" %d\n", curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, constants, 200, 0x987654321));
  launch<Bits>(states, 200, 256, 1, output);
  launch<Bits>(states, 3, dim3(10, 7), 20, output);
  launch<Bits>(states + 5, 1, dim3(2, 2, 4), 2, output);
  launch<Backwards>(states, 2, 100, 3, output);
  launch<Uniform>(states, 2, 64, 2, output);
  launch<UniformDouble>(states, 2, 64, 2, output);
  launch<Normal>(states, 2, 64, 2, output);
  launch<NormalDouble>(states, 2, 64, 2, output);
  launch<LogNormal>(states, 2, 64, 2, output);
  launch<LogNormalDouble>(states, 2, 64, 2, output);
  launch<Few>(states, 2, 64, 1, output);
  launch<Many>(states, 2, 64, 1, output);
  cudaFree(states), cudaFree(constants), cudaFree(output);
}
