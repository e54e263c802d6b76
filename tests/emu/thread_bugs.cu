// `thread_bugs NAME 1` runs a kernel with a race or a divergent barrier, and `thread_bugs NAME 0` its mended twin. The
// idioms after those are correct either way. checks_test.py finds a line by its comment.
#include <cooperative_groups.h>

#include <cstdlib>
#include <cstring>

constexpr int kBlocks = 6;
constexpr int kThreads = 128;
constexpr int kCount = kBlocks * kThreads;

// `data` starts as 1, 2, 3..., and `out` as zeros. Each has room for twice the threads.
#define KERNEL(name) __global__ void name(int* data, int* out, int buggy)

__device__ int global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL(lost_update) {
  if (buggy) {
    out[threadIdx.x] += 1;  // lost_update
  } else {
    atomicAdd(&out[threadIdx.x], 1);
  }
}

KERNEL(same_output) {
  out[buggy ? threadIdx.x : global_id()] = blockIdx.x;  // same_output
}

// Only the last thread of a block reads what another block writes, and it reads first.
KERNEL(shift_in_place) {
  const int next = data[global_id() + 1];  // shift_in_place
  __syncthreads();
  (buggy ? data : out)[global_id()] = next;
}

KERNEL(zero_then_add) {
  if (buggy && global_id() == 0) *out = 0;  // zero_then_add
  atomicAdd(out, data[global_id()]);
}

KERNEL(reverse_in_block) {
  int* own = out + blockIdx.x * kThreads;
  own[threadIdx.x] = data[global_id()];  // reverse_in_block
  if (!buggy) __syncthreads();
  data[global_id()] = own[kThreads - 1 - threadIdx.x];
}

KERNEL(neighbouring_bytes) {
  char* bytes = reinterpret_cast<char*>(out);
  if (threadIdx.x < 1 + buggy) bytes[blockIdx.x + threadIdx.x] = 1 + blockIdx.x;  // neighbouring_bytes
}

KERNEL(barrier_in_branch) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = data[global_id()];
  if (threadIdx.x < kThreads - 48 * buggy) __syncthreads();  // barrier_in_branch
  out[global_id()] = tile[kThreads - 1 - threadIdx.x];
}

// Those who leave the loop early take the last barrier for one of the loop's, and run ahead. In the general form
// all the barriers are one instruction, which has the kernel's line.
KERNEL(barrier_in_uneven_loop) {  // barrier_in_uneven_loop
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = data[global_id()];
  __syncthreads();
  for (int half = kThreads / 2; half > 0 && (!buggy || threadIdx.x < half); half /= 2) {
    if (threadIdx.x < half) tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  __syncthreads();
  out[global_id()] = tile[0];
}

KERNEL(barrier_behind_wait) {
  __shared__ volatile int is_ready;
  if (threadIdx.x == 0) is_ready = 0;
  __syncthreads();
  if (!buggy && threadIdx.x == 0) is_ready = 1;
  while (threadIdx.x >= 64 && !is_ready) {
  }
  __syncthreads();  // barrier_behind_wait
  is_ready = 1;
}

KERNEL(early_return) {
  __shared__ int tile[kThreads];
  if (threadIdx.x >= kThreads - 48 * buggy) return;
  tile[threadIdx.x] = data[global_id()];
  __syncthreads();  // early_return
  out[global_id()] = tile[threadIdx.x / 2];
}

KERNEL(same_value) {
  out[0] = 1;
  reinterpret_cast<bool*>(out + 1)[threadIdx.x % 3] = true;
  out[8 + threadIdx.x] = 3 * threadIdx.x;
  __syncthreads();
  data[global_id()] = out[8 + kThreads - 1 - threadIdx.x];
}

KERNEL(peek_then_raise) {
  const int value = data[global_id()];
  if (value > out[threadIdx.x % 2]) atomicMax(&out[threadIdx.x % 2], value);
  atomicAdd(reinterpret_cast<float*>(out + 2), 1.0f);
}

KERNEL(volatile_and_atomic_stores) {
  *static_cast<volatile int*>(out) = global_id();
  asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(out + 1), "r"(global_id()) : "memory");
}

KERNEL(chain_of_flags) {
  volatile int* flags = out + kCount;
  if (threadIdx.x == 0 && blockIdx.x != 0) {
    while (!flags[blockIdx.x - 1]) {
    }
    __threadfence();
  }
  __syncthreads();
  out[threadIdx.x] += data[global_id()];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) flags[blockIdx.x] = 1;
}

KERNEL(last_block_sums) {
  __shared__ bool is_last;
  unsigned* retired = reinterpret_cast<unsigned*>(out + kCount);
  out[global_id()] = data[global_id()];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicInc(retired, kBlocks) == kBlocks - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  for (int block = 1; block < kBlocks; ++block) out[threadIdx.x] += out[block * kThreads + threadIdx.x];
  if (threadIdx.x == 0) *retired = 0;
}

KERNEL(lock) {
  if (threadIdx.x % 64 != 0) return;
  while (atomicCAS(out, 0, 1) != 0) {
  }
  __threadfence();
  out[1] += data[global_id()];
  __threadfence();
  *out = 0;
}

KERNEL(flag_in_shared_memory) {
  __shared__ volatile int is_ready;
  if (threadIdx.x == 0) is_ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    out[blockIdx.x] = 7;
    __threadfence_block();
    is_ready = 1;
  } else if (threadIdx.x == 64) {
    while (!is_ready) {
    }
    __threadfence_block();
    out[blockIdx.x] += 1;
  }
}

KERNEL(grid_barrier) {
  out[global_id()] = data[kCount - 1 - global_id()];
  cooperative_groups::this_grid().sync();
  data[global_id()] = out[kCount - 1 - global_id()];
}

#define ROW(name) {#name, name}

const struct {
  const char* name;
  void (*kernel)(int*, int*, int);
} kKernels[] = {
    ROW(lost_update), ROW(same_output), ROW(shift_in_place), ROW(zero_then_add), ROW(reverse_in_block),
    ROW(neighbouring_bytes), ROW(barrier_in_branch), ROW(barrier_in_uneven_loop), ROW(barrier_behind_wait),
    ROW(early_return), ROW(same_value), ROW(peek_then_raise), ROW(volatile_and_atomic_stores), ROW(chain_of_flags),
    ROW(last_block_sums), ROW(lock), ROW(flag_in_shared_memory), ROW(grid_barrier),
};

int main(int, char** words) {
  for (const auto& [name, kernel] : kKernels) {
    if (std::strcmp(name, words[1]) != 0) continue;
    int* data;
    int* out;
    int buggy = std::atoi(words[2]);
    cudaMallocManaged(&data, 2 * kCount * sizeof(int));
    cudaMalloc(&out, 2 * kCount * sizeof(int));
    void* arguments[] = {&data, &out, &buggy};
    // The second launch touches the same memory as the first, which is no race.
    for (int launch = 0; launch < 2; ++launch) {
      for (int index = 0; index < 2 * kCount; ++index) data[index] = index + 1;
      cudaMemset(out, 0, 2 * kCount * sizeof(int));
      if (cudaLaunchCooperativeKernel((void*)kernel, kBlocks, kThreads, arguments) != cudaSuccess) return 2;
      if (cudaDeviceSynchronize() != cudaSuccess) return 0;  // The checker is to set the status.
    }
    cudaFree(data);
    cudaFree(out);
    return 0;
  }
  return 2;
}
