// What differs from CUDA in a HIP file. It is built for a wave of 32 lanes, and must also run on one of 64.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_ext.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_runtime.h>

#include "check.h"

#if !defined(__HIPCC__) || !defined(__HIP_PLATFORM_AMD__) || defined(__CUDACC__) || defined(__CUDA_ARCH__) || \
    defined(__NVCC__) || defined(CUDA_VERSION) || HIP_VERSION_MAJOR != 6
#error "these are not HIP's macros"
#endif

namespace cg = cooperative_groups;

typedef float Floats __attribute__((ext_vector_type(4)));
typedef int GnuInts __attribute__((vector_size(16)));
template <class T, int kCount>
using Vector = __attribute__((ext_vector_type(kCount))) T;

struct Results {
  int lanes, passes, tile_sum, rank, odd_rank_sum;
  unsigned long long ballot, tile_ballot;
  unsigned long count;
  float least;
  double greatest;
  float4 vector;
  int2 pair;
  float narrow;
};

__host__ __device__ int pass() {
#ifdef __HIP_DEVICE_COMPILE__
  return 2;
#else
  return 1;
#endif
}

struct Side {
  static __host__ int number() { return 3; }
  static __device__ constexpr int number() { return 1; }
};
__device__ int side() { return 1; }
__host__ int side() { return 4; }

// A program's own operator wins.
__host__ __device__ int2 operator*(int2 left, int2 right) { return {left.x * right.x - left.y * right.y, 0}; }

__host__ __device__ float4 mixed(float4 a) {
  float4 zero = {0}, b(1, 2, 3, 4);
  b *= 2, b[3] += 1;
  return -(a + b) / 2 + float4(1.0f) * a - zero;
}

template <class T, int kScale>
__global__ void warps(Results* results, T offset) {
  HIP_DYNAMIC_SHARED(int, dynamic)
  dynamic[16383 - hipThreadIdx_x] = kScale;
  const unsigned long long ballot = __ballot(threadIdx.x % 2);
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int tile_sum = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
  const unsigned long long tile_ballot = tile.ballot(tile.thread_rank() < 3);
  atomicAdd(&results->count, 1ul), atomicMin(&results->least, 5.0f - threadIdx.x),
      atomicMax(&results->greatest, 0.5 * threadIdx.x);
  if (threadIdx.x % 2 == 0) return;
  const cg::coalesced_group odd = cg::coalesced_threads();
  const int odd_rank_sum = cg::reduce(odd, (int)odd.thread_rank(), cg::plus<int>());
  if (threadIdx.x != 63) return;
  Results& r = *results;
  r.lanes = warpSize, r.passes = Side::number() * side() * pass() * dynamic[16383 - 63] + offset, r.ballot = ballot,
  r.tile_sum = tile_sum;
  r.tile_ballot = tile_ballot, r.rank = odd.thread_rank(), r.odd_rank_sum = odd_rank_sum;
  r.vector = mixed(r.vector), r.pair = r.pair * make_int2(2, 3) + (r.pair << 1);
  r.narrow = (float)(_Float16)__half((_Float16)1.5f) + (float)(hip_bfloat16(2.0f) * hip_bfloat16(3.0f)) +
             __bfloat162float(__hip_bfloat16(4.0f)) + hipCabsf(make_hipFloatComplex(3, 4)) + (float)(__bf16)8.0f;
}

__global__ void scale(Floats* values, GnuInts by) { *values = values->wzyx * __builtin_convertvector(by, Floats); }
template <class V>
__global__ void twice(V* values) {
  *values += *values;
}
template <class F>
__global__ void apply(F function) {
  function();
}

__constant__ int table[2];

int main() {
  hipDeviceProp_t device;
  CALL(hipGetDeviceProperties(&device, 0));
  int lanes = 0;
  CALL(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  CHECK(lanes == device.warpSize && device.sharedMemPerBlock == 65536);
  printf("%s %d.%d %d\n", device.gcnArchName, device.major, device.minor, lanes);

  Results* r;
  CALL(hipHostMalloc(&r, sizeof *r, hipHostMallocCoherent));
  *r = {};
  r->vector = make_float4(2, 4, 6, 8), r->pair = {5, 1};
  hipLaunchKernelGGL(HIP_KERNEL_NAME(warps<int, 10>), 1, 64, 65536, 0, r, 1);
  CALL(hipGetLastError());
  CALL(hipDeviceSynchronize());
  CHECK(r->lanes == lanes && r->passes == 21 && pass() + Side::number() + side() == 8);
  CHECK(r->ballot == (lanes == 64 ? 0xaaaaaaaaaaaaaaaa : 0xaaaaaaaa));
  CHECK(r->tile_sum == 888 && r->tile_ballot == 7);
  CHECK(r->rank == lanes / 2 - 1 && r->odd_rank_sum == (lanes == 64 ? 496 : 120));
  CHECK(r->count == 64 && r->least == -58 && r->greatest == 31.5);
  CHECK(r->vector == make_float4(0, 0, 0, -0.5f) && r->vector == mixed({2, 4, 6, 8}) && r->pair == int2(17, 2));
  CHECK(r->narrow == 24.5f);
  CHECK(__hip_fp8_e4m3_fnuz(1e9).__x == 0x7f && __hip_fp8_e4m3_fnuz(1e9) == 240 && __hip_fp8_e4m3(1e9) == 448 &&
        __hip_fp8_e5m2_fnuz(-0x1p-17f).__x == 0x81 && __hip_fp8_e5m2_fnuz(0x3p-17f) == 0x3p-17f &&
        __hip_fp8_e4m3_fnuz(-0.0f).__x == 0);
  CHECK(__hip_cvt_float_to_fp8(1e9, __hip_fp8_e5m2::__default_saturation, __hip_fp8_e5m2::__default_interpret) == 0x7b);
  CHECK(__half2_raw(half2(0)).x == 0 && __half2_raw(half2(0)).y == 0);

  Floats* values;
  CALL(hipMallocManaged(&values, 3 * sizeof *values));
  values[0] = Floats{1, 2, 3, 4} + 1, values[0].x = 7;
  hipEvent_t start, stop;
  CALL(hipEventCreate(&start)), CALL(hipEventCreate(&stop));
  hipExtLaunchKernelGGL(scale, 1, 1, 0, 0, start, stop, 0, values, GnuInts{1, 2, 3, 4});
  twice<<<1, 1>>>((Vector<float, 4>*)values);
  CALL(hipMemsetD32(values + 1, 21, 4));
  twice<<<1, 1>>>((GnuInts*)values + 1);
  const int given[2] = {3, 4};
  CALL(hipMemcpyToSymbol(HIP_SYMBOL(table), given, sizeof given));
  apply<<<1, 1>>>([=]() __device__ { values[2].y = table[1]; });
  CALL(hipDeviceSynchronize());
  CHECK(values[0].x == 10 && values[0][3] == 56 && ((int*)values)[7] == 42 && values[2].y == 4);

  void* huge;
  CHECK(hipMalloc(&huge, size_t{1} << 50) == hipErrorOutOfMemory);
  printf("%s\n", hipGetErrorName(hipGetLastError()));
  return FINISH();
}
