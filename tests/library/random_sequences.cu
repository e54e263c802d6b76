// cuRAND's generators. The recorded output is what CUDA 13.0's own curand_kernel.h gives for draw(), on the host.
#include <curand_kernel.h>

#include <cstdio>

struct Draws {
  unsigned words[3];
  double reals[7];
};

template <class State>
__host__ __device__ Draws draw(unsigned long long index) {
  State state;
  Draws drawn;
  curand_init(1234 + (index << 31), index * index * index * 977, index * 5, &state);
  drawn.words[0] = curand(&state);
  skipahead(1000003 * index, &state);
  drawn.words[1] = curand(&state);
  drawn.reals[0] = curand_uniform(&state);
  drawn.reals[1] = curand_uniform_double(&state);
  for (int turn = 0; turn < 2; ++turn) drawn.reals[2 + turn] = curand_normal(&state);
  for (int turn = 0; turn < 2; ++turn) drawn.reals[4 + turn] = curand_normal_double(&state);
  drawn.reals[6] = curand_log_normal(&state, 1.0f, 0.5f);
  skipahead_sequence(index, &state);
  drawn.words[2] = curand(&state);
  return drawn;
}

__global__ void draw_all(Draws* draws) {
  draws[threadIdx.x] = draw<curandState>(threadIdx.x);
  draws[4 + threadIdx.x] = draw<curandStatePhilox4_32_10_t>(threadIdx.x);
}

int main() {
  Draws* draws;
  if (cudaMallocManaged(&draws, 8 * sizeof *draws) != cudaSuccess) return 1;
  draw_all<<<1, 4>>>(draws);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int index = 0; index < 8; ++index) {
    for (unsigned word : draws[index].words) printf("%08x ", word);
    for (double real : draws[index].reals) printf(" ~%.7g", real);
    putchar('\n');
  }
}
