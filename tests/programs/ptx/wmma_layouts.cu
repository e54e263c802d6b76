// PTX leaves open which elements a register of wmma holds, but programs count on NVIDIA's order.
#include <cuda_fp16.h>

#include <cstdio>

__device__ __align__(32) __half halves[1024];
__device__ __align__(32) unsigned char bytes[1024];
__device__ __align__(32) float floats[1024];

#define EIGHT "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define REGISTERS(kind, r) kind(r[0]), kind(r[1]), kind(r[2]), kind(r[3]), kind(r[4]), kind(r[5]), kind(r[6]), kind(r[7])

// Each register of each lane counts differently.
__device__ void report(const char* name, const unsigned* registers, int count) {
  unsigned hash = 0;
  for (int index = 0; index < count; ++index) hash = (hash ^ hash >> 13) * 2654435761u + registers[index];
  hash = __reduce_add_sync(~0u, (hash ^ hash >> 15) * (2 * threadIdx.x + 1));
  if (threadIdx.x == 0) printf("%s: %08x\n", name, hash);
}

#define LOAD(form, list, count, source, r)                                                                    \
  asm volatile("wmma.load." form " " list ", [%8], 32;" : REGISTERS("=r", r) : "l"(source) : "memory"); \
  report(form, r, count)

#define SHAPE(shape, a_bytes, a_count, b_bytes, b_count)                                                      \
  {                                                                                                           \
    unsigned a[8], b[8], c[8];                                                                                \
    LOAD("a.sync.aligned.row." shape ".u8", a_bytes, a_count, bytes, a);                                      \
    LOAD("b.sync.aligned.row." shape ".u8", b_bytes, b_count, bytes, b);                                      \
    LOAD("a.sync.aligned.col." shape ".f16", EIGHT, 8, halves, a);                                            \
    LOAD("b.sync.aligned.row." shape ".f16", EIGHT, 8, halves, b);                                            \
    LOAD("c.sync.aligned.col." shape ".f32", EIGHT, 8, floats, c);                                            \
    LOAD("a.sync.aligned.row." shape ".f16", EIGHT, 8, halves, a);                                            \
    LOAD("b.sync.aligned.col." shape ".f16", EIGHT, 8, halves, b);                                            \
    LOAD("c.sync.aligned.row." shape ".f32", EIGHT, 8, floats, c);                                            \
    asm volatile("wmma.mma.sync.aligned.row.col." shape ".f32.f32 " EIGHT                                     \
                 ", {%8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19, %20, %21, %22, %23}, " EIGHT \
                 ";"                                                                                          \
                 : REGISTERS("+r", c)                                                                         \
                 : REGISTERS("r", a), REGISTERS("r", b));                                                     \
    report("product", c, 8);                                                                                  \
  }

__global__ void fill() {
  halves[threadIdx.x] = __int2half_rn(threadIdx.x * 7 % 61);
  bytes[threadIdx.x] = threadIdx.x * 7 % 251;
  floats[threadIdx.x] = threadIdx.x;
}

__global__ void show() {
  SHAPE("m16n16k16", "{%0, %1}", 2, "{%0, %1}", 2)
  SHAPE("m32n8k16", "{%0, %1, %2, %3}", 4, "{%0}", 1)
  SHAPE("m8n32k16", "{%0}", 1, "{%0, %1, %2, %3}", 4)
}

int main() {
  fill<<<1, 1024>>>();
  show<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
