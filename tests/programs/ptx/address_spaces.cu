// Which state space a generic pointer leads to, asked in PTX and through CUDA's functions.
#include <cstdio>

struct Table {
  int entries[8];
};

__constant__ int constants[16] = {1, 2, 3};
__constant__ double other_constant = 2;
__device__ int global_words[4];
__device__ const int fixed_words[4] = {5, 6, 7, 8};

#define IS_IN(space, pointer)                                                                               \
  ({                                                                                                        \
    int answer;                                                                                             \
    asm("{ .reg .pred p; isspacep." #space " p, %1; selp.s32 %0, 1, 0, p; }" : "=r"(answer) : "l"(pointer)); \
    answer;                                                                                                 \
  })

__device__ __forceinline__ void report(const char* what, const void* p) {
  printf("%-16s global %d shared %d local %d const %d param %d;", what, IS_IN(global, p), IS_IN(shared, p),
         IS_IN(local, p), IS_IN(const, p), IS_IN(param, p));
  printf(" %u %u %u %u %u\n", __isGlobal(p), __isShared(p), __isLocal(p), __isConstant(p), __isGridConstant(p));
}

__device__ __noinline__ void report_from_afar(const char* what, const void* p) { report(what, p); }

__global__ void ask(const __grid_constant__ Table table, const int* allocated, const int* symbol, int one) {
  __shared__ int shared[4];
  int local[4] = {one};
  report("allocated", allocated);
  report("constant", constants);
  report("argument", &table.entries[one]);
  const void* const pointers[] = {allocated,  &global_words[one], &fixed_words[one], &constants[15 * one], &other_constant,
                                  &shared[one], &local[one],      &table.entries[7 * one]};
  const char* const names[] = {"allocated", "global", "const global", "constant", "other constant",
                               "shared",    "local",  "argument"};
  for (int i = 0; i < 8 * one; ++i) report(names[i], pointers[i]);
  for (int i = 0; i < 8 * one; ++i) report_from_afar(names[i], pointers[i]);
  printf("symbol %d %d\n", IS_IN(global, symbol), IS_IN(const, symbol));
  report("null", (const void*)(size_t)(one - 1));
  report("literal", names[one]);
  const int* back = (const int*)__cvta_constant_to_generic(__cvta_generic_to_constant(&constants[one]));
  const int* own = (const int*)__cvta_local_to_generic(__cvta_generic_to_local(&local[one - 1]));
  const int* argument = (const int*)__cvta_grid_constant_to_generic(__cvta_generic_to_grid_constant(&table.entries[one]));
  printf("%d %d %d\n", *back, *own, *argument);
}

int main() {
  int *allocated, *symbol;
  cudaMalloc(&allocated, 16);
  cudaGetSymbolAddress((void**)&symbol, constants);
  ask<<<1, 1>>>(Table{{10, 11}}, allocated, symbol, 1);
  return cudaDeviceSynchronize() != cudaSuccess;
}
