// More values than there are registers, loaded at the top and used after branches and in a loop. Those from `table` may
// be loaded again; those from `state` may not, since the kernel overwrites them meanwhile.
#include <cstdio>
using u64 = unsigned long long;
constexpr int kThreads = 64, kFields = 72, kStates = 8;

__global__ void crowded(const u64* __restrict__ table, u64* __restrict__ state, u64* __restrict__ out, int n, int trips) {
  const int i = threadIdx.x;
  u64 fields[kFields], states[kStates], mixed[kStates];
#pragma unroll
  for (int k = 0; k < kFields; ++k) fields[k] = table[k * n + i];
  u64 sum = 0;
#pragma unroll
  for (int k = 0; k < kStates; ++k) {
    states[k] = state[k * n + i];
    mixed[k] = states[k] ^ states[k] >> 7;
    sum += mixed[k];
  }
#pragma unroll
  for (int k = 0; k < kFields; ++k) {
    sum = sum * 5 + fields[k];
    if (sum % 8 == k % 8) state[k % kStates * n + i] = sum;
  }
  for (int trip = 0; trip < trips; ++trip) {
#pragma unroll
    for (int k = 0; k < kFields; ++k) {
      sum += fields[k] >> trip;
      if (sum % 16 == k % 16) state[k % kStates * n + i] += 1;
    }
  }
#pragma unroll
  for (int k = 0; k < kStates; ++k) out[k * n + i] = sum + states[k] * mixed[k] + fields[k];
}

int main() {
  u64 *table, *state, *out;
  cudaMallocManaged(&table, kFields * kThreads * sizeof(u64));
  cudaMallocManaged(&state, kStates * kThreads * sizeof(u64));
  cudaMallocManaged(&out, kStates * kThreads * sizeof(u64));
  for (u64 index = 0; index < kFields * kThreads; ++index) table[index] = (index * index + 1) * 0x9e3779b97f4a7c15 >> 3;
  for (u64 index = 0; index < kStates * kThreads; ++index) state[index] = index * 0xc2b2ae3d27d4eb4f;
  for (int trips = 0; trips < 3; ++trips) {
    crowded<<<1, kThreads>>>(table, state, out, kThreads, trips);
    cudaDeviceSynchronize();
    u64 hash = 0;
    for (int index = 0; index < kStates * kThreads; ++index) hash = (hash ^ out[index] ^ state[index] * 3) * 0x100000001b3;
    printf("%016llx\n", hash);
  }
  cudaFree(table);
  cudaFree(state);
  cudaFree(out);
}
