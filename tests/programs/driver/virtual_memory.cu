// A range that grows by mapping memory into it, memory under two addresses, and the misuses that are refused.
// flags: -lcuda -lnvrtc
#include "steps.h"

__global__ void number(int* cells, int first) { cells[threadIdx.x] = first + threadIdx.x; }

int main() {
  MUST(cudaSetDevice(0));
  int is_supported = 0;
  MUST(cuDeviceGetAttribute(&is_supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  printf("supported %d\n", is_supported);
  CUmemAllocationProp properties = {}, seen = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t unit;
  STEP(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  printf("unit %zu\n", unit);

  CUdeviceptr range, alias, aligned;
  CUmemGenericAllocationHandle first, second, found;
  STEP(cuMemAddressReserve(&range, 100, 0, 0, 0));
  STEP(cuMemAddressReserve(&range, 4 * unit, 0, 0, 0) | cuMemAddressReserve(&alias, unit, 0, 0, 0));
  STEP(cuMemAddressReserve(&aligned, unit, 32 * unit, 0, 0));
  STEP(aligned % (32 * unit) == 0 && range % unit == 0);
  STEP(cuMemCreate(&first, unit + 4096, &properties, 0));
  STEP(cuMemCreate(&first, unit, &properties, 0) | cuMemCreate(&second, 2 * unit, &properties, 0));
  STEP(cuMemMap(range + 4096, unit, 0, first, 0));
  STEP(cuMemMap(range, unit, 0, first, 0));
  STEP(cuMemMap(range, unit, 0, first, 0));
  STEP(cuMemsetD32(range, 0, 1));
  STEP(cuMemSetAccess(range, 2 * unit, &access, 1));
  STEP(cuMemMap(range + unit, 2 * unit, 0, second, 0) | cuMemRelease(second));
  STEP(cuMemSetAccess(range, 3 * unit, &access, 1));
  unsigned long long flags = 0;
  STEP(cuMemGetAccess(&flags, &properties.location, range + unit));
  printf("access %llu\n", flags);

  // Fills, kernels and copies all run across the seam.
  STEP(cuMemsetD32(range + unit - 256, 5, 128));
  number<<<1, 32>>>((int*)(range + unit - 64), 100);
  int host[64];
  STEP(cudaMemcpy(host, (void*)(range + unit - 128), sizeof host, cudaMemcpyDeviceToHost));
  printf("%d %d %d %d %d\n", host[15], host[16], host[31], host[32], host[48]);
  cudaPointerAttributes attributes;
  STEP(cudaPointerGetAttributes(&attributes, (void*)(range + 2 * unit)));
  printf("type %d, device %d\n", attributes.type, attributes.device);
  STEP(cuMemcpyDtoH(host, range + 3 * unit - 8, 16));
  STEP(cuMemFree(range));

  STEP(cuMemRetainAllocationHandle(&found, (void*)(range + 8)));
  STEP(found == first);
  STEP(cuMemGetAllocationPropertiesFromHandle(&seen, found) | cuMemRelease(found));
  printf("type %d, location %d %d\n", seen.type, seen.location.type, seen.location.id);
  STEP(cuMemMap(alias, unit, 0, first, 0) | cuMemSetAccess(alias, unit, &access, 1));
  printf("under the other address %d\n", read_at(alias + unit - 4));

  STEP(cuMemAddressFree(range, 4 * unit));
  STEP(cuMemUnmap(range + unit, unit));
  STEP(cuMemUnmap(range, 3 * unit));
  STEP(cuMemcpyDtoH(host, range, 4));
  printf("still there %d\n", read_at(alias + unit - 4));
  STEP(cuMemAddressFree(range, unit));
  STEP(cuMemAddressFree(range, 4 * unit));
  STEP(cuMemUnmap(alias, unit) | cuMemRelease(first) | cuMemAddressFree(alias, unit) | cuMemAddressFree(aligned, unit));
}
