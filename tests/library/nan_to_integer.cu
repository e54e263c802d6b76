// What the conversion intrinsics make of a NaN, which differs between their types.
#include <cmath>
#include <cstdio>

__global__ void convert(float single, double wide) {
  printf("%x %x %llx %llx\n", __float2int_rn(single), __float2uint_rz(single), __float2ll_ru(single),
         __float2ull_rd(single));
  printf("%x %x %llx %llx\n", __double2int_rn(wide), __double2uint_rz(wide), __double2ll_ru(wide),
         __double2ull_rd(wide));
}

int main() {
  convert<<<1, 1>>>(NAN, NAN);
  return cudaDeviceSynchronize();
}
