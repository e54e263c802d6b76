// A function for both sides may name one of the host's in an arm that a macro turns off, as Thrust 1.17 does.
#include "../show.h"

#ifdef __CUDA_ARCH__
#define ON_HOST 0
#else
#define ON_HOST 1
#endif

template <class T>
T on_host(T value) { return value + 100; }

#pragma nv_exec_check_disable
template <class T>
__host__ __device__ T on_either(T value) {
  if (ON_HOST) return on_host(value);
  else value *= 2;
  // An arm that a jump enters is not dead.
  switch (value % 4) {
    case 0:
      if (ON_HOST) {
        case 2:
          value += 1000;
      }
  }
  return value;
}

__global__ void call() { out[threadIdx.x] = on_either<int>(threadIdx.x); }

int main() {
  call<<<1, 4>>>();
  show("device", 4);
  printf("host: %d\n", on_either(1));
}
