// Products of halves through ldmatrix and mma, in the arrangements that a compiler might treat differently: sums carried
// round loops, partners for some products and not others, transposed tiles, warps that take different paths, a result
// that feeds the next product, and denormals.
#include <cuda_fp16.h>

#include <cstdio>

constexpr int kSide = 64, kPitch = kSide + 8, kWarps = 3;

template <bool kTransposed>
__device__ void load_tiles(unsigned (&tiles)[4], const half* row) {
  const unsigned address = __cvta_generic_to_shared(row);
  if (kTransposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(tiles[0]), "=r"(tiles[1]), "=r"(tiles[2]), "=r"(tiles[3]) : "r"(address));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(tiles[0]), "=r"(tiles[1]), "=r"(tiles[2]), "=r"(tiles[3]) : "r"(address));
  }
}

__device__ void multiply(float (&sums)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

enum Twist { kPlain, kTransposed, kUnevenTrips, kRescaled, kOverwritten, kFedBack, kSkipsTrips, kDenormal };

template <int kRows, int kColumns, Twist kTwist>
__global__ void product(float* out, int trips) {
  __shared__ __align__(16) half left[kSide][kPitch], right[kSide][kPitch];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int index = threadIdx.x; index < kSide * kPitch; index += blockDim.x) {
    left[index / kPitch][index % kPitch] = __float2half((index * 7 % 11 - 5) * (kTwist == kDenormal ? 0x1p-24f : 1));
    right[index / kPitch][index % kPitch] = __int2half_rn(index * 5 % 7 - 3);
  }
  __syncthreads();
  float sums[kRows][kColumns][4];
#pragma unroll
  for (int index = 0; index < kRows * kColumns * 4; ++index)
    sums[index / 4 / kColumns][index / 4 % kColumns][index % 4] = kTwist == kPlain || kTwist == kDenormal ? 0 : lane + index;
  if (kTwist == kUnevenTrips) trips = warp * 2;
#pragma unroll 1
  for (int trip = 0; trip < trips; ++trip) {
    if (kTwist == kSkipsTrips && (trip + warp) % 2 == 0) continue;
    unsigned a[kRows][4], b[kColumns][4];
#pragma unroll
    for (int row = 0; row < kRows; ++row) load_tiles<false>(a[row], &left[(row + warp) * 16 + lane % 16][trip * 16 + lane / 16 * 8]);
#pragma unroll
    for (int column = 0; column < kColumns; ++column)
      load_tiles<kTwist == kTransposed>(b[column], &right[column * 8 + lane % 8][lane / 8 * 8 + trip * 8]);
    if (kTwist == kOverwritten) {
      __syncthreads();
      if (threadIdx.x < kSide) left[threadIdx.x][trip * 16] = right[threadIdx.x][trip * 8] = __int2half_rn(trip);
      __syncthreads();
    }
#pragma unroll
    for (int index = 0; index < 2 * kRows * kColumns; ++index) {
      const int step = index / (kRows * kColumns), row = index / kColumns % kRows, column = index % kColumns;
      float(&own)[4] = sums[row][column];
      if (kTwist == kRescaled) own[index % 4] *= 2;
      if (kTwist == kFedBack) a[row][1] = __half_as_ushort(__int2half_rn((int)own[2] % 4));
      multiply(own, a[row], b[column][2 * step], b[column][2 * step + 1]);
    }
  }
  if (lane % 5 == 0) return;
  float total = 0;
#pragma unroll
  for (int index = 0; index < kRows * kColumns * 4; ++index) total += sums[index / 4 / kColumns][index / 4 % kColumns][index % 4] * (index + 1);
  out[threadIdx.x] = kTwist == kDenormal ? total * 0x1p24f : total;
}

template <int kRows, int kColumns, Twist kTwist>
void run(const char* title) {
  float *out, host[32 * kWarps];
  cudaMalloc(&out, sizeof host);
  cudaMemset(out, 0, sizeof host);
  product<kRows, kColumns, kTwist><<<1, 32 * kWarps>>>(out, 3);
  const int status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  double digest = 0;
  for (int index = 0; index < 32 * kWarps; ++index) digest += (double)host[index] * (index + 1);
  printf("%s, %d by %d: status %d, %.0f\n", title, kRows, kColumns, status, digest);
}

int main() {
  run<1, 1, kPlain>("plain");
  run<2, 2, kPlain>("plain");
  run<1, 3, kTransposed>("transposed");
  run<2, 2, kUnevenTrips>("uneven trips");
  run<2, 2, kRescaled>("rescaled");
  run<2, 1, kOverwritten>("overwritten");
  run<1, 2, kFedBack>("fed back");
  run<2, 2, kSkipsTrips>("skips trips");
  run<1, 2, kDenormal>("denormal");
}
