// cuRAND's generators. The output was recorded on an NVIDIA GPU.
#include <curand_kernel.h>

#include <cstdio>

struct Draws {
  unsigned words[3];
  double reals[10];
};

template <class State>
__device__ Draws draw(unsigned long long index) {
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
  drawn.reals[7] = curand_log_normal2(&state, 1.0f, 0.5f).y;
  drawn.reals[8] = curand_log_normal2_double(&state, 1.0, 0.5).x;
  drawn.reals[9] = curand_normal2(&state).x;
  skipahead_sequence(index, &state);
  drawn.words[2] = curand(&state);
  return drawn;
}

__global__ void draw_all(Draws* draws) {
  draws[threadIdx.x] = draw<curandState>(threadIdx.x);
  draws[4 + threadIdx.x] = draw<curandStatePhilox4_32_10_t>(threadIdx.x);
}

__global__ void draw_fours(double* reals) {
  curandStatePhilox4_32_10_t state;
  curand_init(99, threadIdx.x, threadIdx.x, &state);
  reals += 6 * threadIdx.x;
  reals[0] = curand4(&state).z;
  reals[1] = curand_uniform4(&state).w;
  reals[2] = curand_normal4(&state).z;
  reals[3] = curand_log_normal4(&state, 1.0f, 0.5f).w;
  reals[4] = curand_uniform4_double(&state).z;
  reals[5] = curand_normal4_double(&state).w;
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
  double* reals;
  if (cudaMallocManaged(&reals, 24 * sizeof *reals) != cudaSuccess) return 1;
  draw_fours<<<1, 4>>>(reals);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int index = 0; index < 24; ++index) printf("~%.7g%c", reals[index], index % 6 == 5 ? '\n' : ' ');
}
