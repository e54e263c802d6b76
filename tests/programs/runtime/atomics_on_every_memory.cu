// Every kind of atomic, on each kind of memory, through a pointer that is an argument, is loaded, or differs by lane.
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>

struct Cells {
  int sub, min, max, bits_and, bits_or, bits_xor, system_max, ptx_or, ptx_min;
  unsigned umin, umax, inc, dec;
  float sum, system_sum, ptx_sum;
  long long wide_min;
  unsigned long long wide_max, wide_xor;
  double wide_sum;
  __half2 pair;
  __half half;
};
constexpr int kCopies = 4;

__device__ void update(Cells* c, int t) {
  atomicSub(&c->sub, t);
  atomicMin(&c->min, 40 - t);
  atomicMax(&c->max, t * 7 % 191);
  atomicAnd(&c->bits_and, ~(1 << t % 29));
  atomicOr(&c->bits_or, 1 << t % 27);
  atomicXor(&c->bits_xor, t * t * 2654435);
  atomicMax_system(&c->system_max, t * 5 % 173);
  asm volatile("red.or.b32 [%0], %1;" ::"l"(&c->ptx_or), "r"(1 << t % 13) : "memory");
  int old;
  asm volatile("atom.global.sys.min.s32 %0, [%1], %2;" : "=r"(old) : "l"(&c->ptx_min), "r"(-t) : "memory");
  atomicMin(&c->umin, 1000u - t);
  atomicMax(&c->umax, 0x80000000u + t);
  atomicInc(&c->inc, 17);
  atomicDec(&c->dec, 23);
  atomicAdd(&c->sum, 0.1f);
  atomicAdd_system(&c->system_sum, t * 0.5f);
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(&c->ptx_sum), "f"(t * 0.25f) : "memory");
  atomicMin(&c->wide_min, -(1ll << 33) * t);
  atomicMax(&c->wide_max, (unsigned long long)t << 56);
  atomicXor(&c->wide_xor, 0x9e3779b97f4a7c15ull * t);
  atomicAdd(&c->wide_sum, 0.1);
  atomicAdd(&c->pair, __floats2half2_rn(1, 2));
  atomicAdd(&c->half, __float2half(0.5f));
}

__device__ __noinline__ void update_in_call(Cells* c, int t) { update(c, t); }
__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void one_address(Cells* cells) { update(cells, rank()); }
__global__ void by_lane(Cells* cells) { update(cells + rank() % kCopies, rank()); }
__global__ void by_distance(Cells* device, long long bytes) { update((Cells*)((char*)device + bytes) + 1, rank()); }
__global__ void through_memory(Cells** kinds, int count) {
  for (int kind = 0; kind < count; ++kind) update(kinds[kind] + 2, rank());
  update_in_call(kinds[rank() % count] + 3, rank() / count);
}

__managed__ Cells managed_variable[kCopies];
__device__ Cells device_variable[kCopies];
alignas(4096) static Cells registered[4096 / sizeof(Cells) + 1];

int main() {
  constexpr int kKinds = 6;
  const char* names[kKinds] = {"device", "managed", "mapped", "registered", "__managed__", "__device__"};
  Cells *kinds[kKinds], *mapped, **table;
  cudaMalloc(&kinds[0], sizeof managed_variable);
  cudaMallocManaged(&kinds[1], sizeof managed_variable);
  cudaHostAlloc(&mapped, sizeof managed_variable, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&kinds[2], mapped, 0);
  cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&kinds[3], registered, 0);
  cudaGetSymbolAddress((void**)&kinds[4], managed_variable);
  cudaGetSymbolAddress((void**)&kinds[5], device_variable);
  cudaMalloc(&table, sizeof kinds);
  cudaMemcpy(table, kinds, sizeof kinds, cudaMemcpyHostToDevice);

  Cells host[kCopies];
  memset(host, 0, sizeof host);
  for (Cells& c : host) c.bits_and = c.umin = -1;
  for (Cells* cells : kinds) {
    cudaMemcpy(cells, host, sizeof host, cudaMemcpyDefault);
    one_address<<<2, 80>>>(cells);
    by_lane<<<2, 80>>>(cells);
    by_distance<<<1, 33>>>(kinds[0], (char*)cells - (char*)kinds[0]);
    cudaDeviceSynchronize();
  }
  through_memory<<<2, 48>>>(table, kKinds);
  printf("status %d\n", cudaDeviceSynchronize());
  for (int kind = 0; kind < kKinds; ++kind) {
    cudaMemcpy(host, kinds[kind], sizeof host, cudaMemcpyDefault);
    for (const Cells& c : host) {
      printf("%s: %d %d %d %x %x %x %d %x %d | %u %x %u %u | %a %g %g | %lld %llx %llx %a | %g %g %g\n", names[kind],
             c.sub, c.min, c.max, c.bits_and, c.bits_or, c.bits_xor, c.system_max, c.ptx_or, c.ptx_min, c.umin, c.umax,
             c.inc, c.dec, c.sum, c.system_sum, c.ptx_sum, c.wide_min, c.wide_max, c.wide_xor, c.wide_sum,
             __low2float(c.pair), __high2float(c.pair), __half2float(c.half));
    }
  }
}
