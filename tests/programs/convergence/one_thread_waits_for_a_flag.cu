// The usual hand-over between blocks, where `threadIdx.x == 0` is one thread of a warp, and launches where it is several.
#include <cstdio>
#include <cstring>
#include <initializer_list>

// Each row waits for the one before it in the launch, though rows may share a warp.
__global__ void hand_over(int* turn, int* order) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (threadIdx.x == 0) {
    while (atomicAdd(turn, 0) != row) {
    }
    order[row] = row == 0 ? 1 : ((volatile int*)order)[row - 1] * 3 + row;
    __threadfence();
    atomicAdd(turn, 1);
  }
  __syncthreads();
  if (threadIdx.x == 1) order[row + 16] = order[row] + 1;
}

int main() {
  int* memory;
  cudaMallocManaged(&memory, 33 * sizeof(int));
  for (const dim3 block : {dim3(64, 1), dim3(32, 4), dim3(8, 4), dim3(48, 3)}) {
    memset(memory, 0, 33 * sizeof(int));
    hand_over<<<3, block>>>(memory + 32, memory);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    const int last = 3 * block.y - 1;
    printf("%u by %u: %d turns, %d %d\n", block.x, block.y, memory[32], memory[last], memory[last + 16]);
  }
}
