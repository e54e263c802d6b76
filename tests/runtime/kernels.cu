// Kernels for the runtime's tests. They speak the device ABI themselves, with no device library.
#include "wavecc/device_abi.h"

extern "C" {

__device__ __wavecc_services_block* __wavecc_services;
__device__ int table[4] = {1, 2, 3, 4};
__device__ int* managed;

__global__ void step(unsigned* value, unsigned factor) { value[threadIdx.x] = value[threadIdx.x] * factor + 1; }
__global__ void copy(unsigned* to, const unsigned* from) { *to = *from; }
__global__ void add_table(int* out) { *managed += *out = table[0] + table[3]; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void trap() { __builtin_trap(); }

__global__ void shape(unsigned* out) {
  if (blockIdx.z + 1 == gridDim.z && threadIdx.y + 1 == blockDim.y)
    *out = gridDim.x + 10 * gridDim.y + 100 * gridDim.z + 1000 * blockDim.x + 10000 * blockDim.y + 100000 * blockDim.z;
}

__global__ void reverse_in_shared(unsigned* values, unsigned last_word) {
  extern __shared__ unsigned staged[];
  staged[last_word - threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[last_word - (blockDim.x - 1 - threadIdx.x)];
}

struct Large {
  unsigned words[900];
};

__global__ void add_large(unsigned* sum, Large large) { *sum += large.words[0] + large.words[899]; }

__device__ __attribute__((noinline)) unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(unsigned* value) { *value = fibonacci(*value); }

// printf("n=%d\n", number), or a failed assertion with that message.
__global__ void say(int number, bool fails) {
  __wavecc_services_block& services = *__wavecc_services;
  const unsigned long long mask = services.message_capacity - 1;
  const unsigned long long start = atomicAdd(&services.message_reserved, 3ull);
  services.messages[(start + 1) & mask] = 0x0a64253d6e;
  services.messages[(start + 2) & mask] = number;
  services.assertion_failed = fails;
  __threadfence_system();
  const unsigned long long kind = fails ? WAVECC_MESSAGE_STDERR : WAVECC_MESSAGE_STDOUT;
  services.messages[start & mask] = 3 | kind << 32;
  __threadfence_system();
  if (fails) __builtin_trap();
}

__global__ void report_services(unsigned long long* out) {
  out[0] = __wavecc_services->is_cooperative;
  out[1] = __wavecc_services->heap_bytes;
  out[2] = __wavecc_services->heap[__wavecc_services->heap_bytes - 1] + __wavecc_services->grid_barrier[0]++;
}

__global__ void read_texel(unsigned* out, const __wavecc_texture* texture, unsigned x, unsigned y) {
  *out = *(const unsigned*)(texture->data + y * texture->row_pitch + x * texture->channel_count * texture->channel_bytes);
}
}
