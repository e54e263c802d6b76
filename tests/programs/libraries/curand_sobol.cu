// flags: -lcurand
// Sobol's sequences, through cuRAND's host API and in kernels.
#include <curand_kernel.h>

#include <cstdio>
#include <random>
#include <vector>

constexpr int kDimensions = 20000;
void* output;

template <typename Number>
unsigned long long hash_of(const Number* values, size_t count) {
  unsigned long long hash = 0;
  for (size_t index = 0; index < count; ++index) hash = (hash ^ hash >> 29) * 1000003 + values[index];
  return hash;
}

template <typename Number, typename... More>
void draw(curandStatus_t (*generate)(curandGenerator_t, Number*, size_t, More...), curandGenerator_t generator,
          size_t count, std::common_type_t<More>... more) {
  Number* const values = static_cast<Number*>(output);
  const int status = generate(generator, values, count, more...);
  cudaDeviceSynchronize();
  if (status != 0)
    printf(" status %d", status);
  else if constexpr (std::is_integral_v<Number>)
    printf(" %llu %llu", (unsigned long long)values[0], hash_of(values, count));
  else
    printf(" ~%.7f ~%.7f ~%.7f", values[0], values[count / 2], values[count - 1]);
}

void mix(curandRngType_t type, decltype(curandCreateGenerator) create) {
  curandGenerator_t generator;
  create(&generator, type);
  std::mt19937 random(type);
  unsigned dimensions = 1;
  for (int step = 0; step < 44; ++step) {
    const int choice = step % 11;
    const size_t count = dimensions * (random() % 20 + 1);
    printf("%d, %d, %zu:", type, choice, count);
    if (choice == 0) draw(curandGenerateUniform, generator, count);
    if (choice == 1) draw(curandGenerateUniformDouble, generator, count);
    if (choice == 2) draw(curandGenerateNormal, generator, count, 1, 2);
    if (choice == 3) draw(curandGenerateNormalDouble, generator, count, -1, 3);
    if (choice == 4) curandSetQuasiRandomGeneratorDimensions(generator, dimensions = random() % 40 + 1);
    if (choice == 5) draw(curandGenerateLogNormal, generator, count, 0.5f, 0.25f);
    if (choice == 6) draw(curandGenerateLogNormalDouble, generator, count, 0.5, 0.25);
    if (choice == 7) curandSetGeneratorOffset(generator, 1ull * random() << (step / 11 * 2) >> 3);
    if (choice == 8) draw(curandGenerateUniform, generator, count + 1);
    if (choice == 9 && step < 22) curandGenerateSeeds(generator);
    if (choice == 9 && step > 22) curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT);
    if (choice == 10) draw(curandGeneratePoisson, generator, count, step < 22 ? step : 1000.0 * step);
    draw(curandGenerate, generator, dimensions * 3);
    draw(curandGenerateLongLong, generator, dimensions * 3);
    puts("");
  }
  for (double mean : {0.25, 5.0, 7.0, 8.0, 9.99, 10.0, 999.0, 1999.0, 2000.0, 2000.5, 4000.0, 10000.0, 8000.0})
    draw(curandGeneratePoisson, generator, dimensions * 20, mean);
  printf("\n%d", curandSetPseudoRandomGeneratorSeed(generator, 1));
  printf(" %d", curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT));
  for (unsigned count : {0, kDimensions + 1, kDimensions})
    printf(" %d", curandSetQuasiRandomGeneratorDimensions(generator, count));
  draw(curandGenerateUniform, generator, kDimensions);
  puts("");
  curandDestroyGenerator(generator);
}

constexpr int kResults = 17;

template <typename State, typename Word>
__global__ void use_state(Word* vectors, double* out) {
  State state;
  out += threadIdx.x * kResults;
  curand_init(vectors, threadIdx.x * 1000003, &state);
  *out++ = curand_normal(&state), *out++ = curand(&state) % 9973;
  *out++ = curand_uniform(&state), *out++ = curand_uniform_double(&state);
  *out++ = curand_normal(&state), *out++ = curand_normal_double(&state);
  skipahead(12345, &state);
  *out++ = curand_log_normal(&state, 1, 0.5f), *out++ = curand_log_normal_double(&state, 1, 0.5);
  *out++ = curand_poisson(&state, 5), *out++ = curand_poisson(&state, 100), *out++ = curand_poisson(&state, 5000);
  *out++ = curand(&state) % 9973;
  for (double mean : {999, 1000, 2000}) {
    unsigned hash = 0;
    for (int index = 0; index < 30; ++index) hash = hash * 31 + curand_poisson(&state, mean);
    *out++ = hash % 997;
  }
  // The first point is 0, which shows what is added to keep a number above it.
  curand_init(vectors, 0, &state);
  *out++ = log2(curand_uniform_double(&state));
  curand_init(vectors, 0, &state);
  *out++ = curand_normal_double(&state);
}

template <typename State, typename Word, size_t kBits>
void use_vectors(curandStatus_t (*get)(Word (**)[kBits], curandDirectionVectorSet_t), curandDirectionVectorSet_t set,
                 curandDirectionVectorSet_t wrong_set) {
  constexpr int kThreads = 3;
  Word(*vectors)[kBits], *on_device;
  printf("%d", get(&vectors, wrong_set));
  printf(" %d", get(&vectors, set));
  printf(" %llu\n", hash_of(vectors[0], kDimensions * kBits));
  cudaMalloc(&on_device, sizeof *vectors);
  cudaMemcpy(on_device, vectors[77], sizeof *vectors, cudaMemcpyHostToDevice);
  use_state<State><<<1, kThreads>>>(on_device, static_cast<double*>(output));
  cudaDeviceSynchronize();
  for (int index = 0; index < kThreads * kResults; ++index)
    printf("~%.7f%c", static_cast<double*>(output)[index], (index + 1) % kResults ? ' ' : '\n');
}

int main() {
  cudaMallocManaged(&output, kDimensions * sizeof(double));
  for (curandRngType_t type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64})
    for (auto create : {curandCreateGenerator, curandCreateGeneratorHost}) mix(type, create);
  use_vectors<curandStateSobol32_t>(curandGetDirectionVectors32, CURAND_DIRECTION_VECTORS_32_JOEKUO6,
                                    CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  use_vectors<curandStateSobol64_t>(curandGetDirectionVectors64, CURAND_DIRECTION_VECTORS_64_JOEKUO6,
                                    CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  printf("%zu %zu\n", sizeof(curandStateSobol32_t), sizeof(curandStateSobol64_t));
}
