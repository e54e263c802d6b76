// Runs one workload on the device and then on the host. Prints the device's elapsed and CPU seconds, and the host's.
#include <cstdio>
#include <cstring>
#include <ctime>

constexpr int kSide = 384, kCount = kSide * kSide;

struct MatrixProduct {
  const unsigned* input;

  __host__ __device__ unsigned operator()(int index) const {
    const float* matrix = reinterpret_cast<const float*>(input);
    const int row = index / kSide, column = index % kSide;
    float sum = 0;
    for (int k = 0; k < kSide; ++k) sum += matrix[row * kSide + k] * matrix[k * kSide + column];
    return static_cast<unsigned>(sum);
  }
};

struct AluLoop {
  const unsigned* input;

  __host__ __device__ unsigned operator()(int index) const {
    unsigned state = input[index] + index;
    for (int round = 0; round < 500; ++round) state = (state ^ state >> 7) * 2654435761u + round;
    return state;
  }
};

template <class Workload>
__global__ void apply(Workload workload, unsigned* results) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  results[index] = workload(index);
}

static double seconds_on(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

template <class Workload>
static int measure(Workload workload, unsigned* results) {
  const double start = seconds_on(CLOCK_MONOTONIC), cpu_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  apply<<<kCount / 256, 256>>>(workload, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  const double elapsed = seconds_on(CLOCK_MONOTONIC) - start, cpu_middle = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  int mismatches = 0;
  for (int index = 0; index < kCount; ++index) mismatches += results[index] != workload(index);
  printf("%.6f %.6f %.6f\n", elapsed, cpu_middle - cpu_start, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_middle);
  return mismatches != 0;
}

int main(int count, char** arguments) {
  unsigned *input, *results;
  if (count != 2 || cudaMallocManaged(&input, 4 * kCount) || cudaMallocManaged(&results, 4 * kCount)) return 2;
  for (int index = 0; index < kCount; ++index) {
    const float value = index % 7;  // Small whole numbers, so that sums are exact however they are fused.
    memcpy(input + index, &value, sizeof value);
  }
  return strcmp(arguments[1], "alu_loop") == 0 ? measure(AluLoop{input}, results)
                                               : measure(MatrixProduct{input}, results);
}
