// A product of half matrices as it is written for sm_80, with cp.async, ldmatrix and mma.sync, and then the same by
// cuBLAS. Run it with WAVECC_STATS=1 to compare their cycles. It fails if their results differ.
// flags: -lcublas
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kTile = 128, kDepth = 32, kPitch = kDepth + 8, kThreads = 256;
constexpr int kWarpRows = 4, kWarpColumns = 4;  // in products of 16 by 8

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void fetch(half (&slab)[kTile][kPitch], const half* source, int stride) {
#pragma unroll
  for (int first = 0; first < kTile * kDepth / 8; first += kThreads) {
    const unsigned chunk = first + threadIdx.x;
    const int row = chunk / (kDepth / 8), column = chunk % (kDepth / 8) * 8;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(&slab[row][column])),
                 "l"(source + row * stride + column));
  }
}

__device__ void load_tiles(unsigned (&tiles)[4], const half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(tiles[0]), "=r"(tiles[1]), "=r"(tiles[2]), "=r"(tiles[3])
               : "r"(shared_address(row)));
}

// c = a * transpose(b), all by rows.
__global__ void __launch_bounds__(kThreads) half_gemm(const half* a, const half* b, float* c, int side) {
  __shared__ __align__(16) half left[2][kTile][kPitch], right[2][kTile][kPitch];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int first_row = warp / 4 * 16 * kWarpRows, first_column = warp % 4 * 8 * kWarpColumns;
  a += blockIdx.y * kTile * side;
  b += blockIdx.x * kTile * side;
  float sums[kWarpRows][kWarpColumns][4] = {};
  fetch(left[0], a, side);
  fetch(right[0], b, side);
  for (int depth = 0, stage = 0; depth < side; depth += kDepth, stage ^= 1) {
    asm volatile("cp.async.commit_group; cp.async.wait_group 0;");
    __syncthreads();
    if (depth + kDepth < side) {
      fetch(left[stage ^ 1], a + depth + kDepth, side);
      fetch(right[stage ^ 1], b + depth + kDepth, side);
    }
#pragma unroll
    for (int step = 0; step < kDepth; step += 16) {
      unsigned x[kWarpRows][4], y[kWarpColumns / 2][4];
#pragma unroll
      for (int row = 0; row < kWarpRows; ++row)
        load_tiles(x[row], &left[stage][first_row + 16 * row + lane % 16][step + lane / 16 * 8]);
#pragma unroll
      for (int pair = 0; pair < kWarpColumns / 2; ++pair)
        load_tiles(y[pair], &right[stage][first_column + 16 * pair + lane / 16 * 8 + lane % 8][step + (lane & 8)]);
#pragma unroll
      for (int index = 0; index < kWarpRows * kWarpColumns; ++index) {
        const int row = index / kWarpColumns, column = index % kWarpColumns;
        float(&own)[4] = sums[row][column];
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(own[0]), "+f"(own[1]), "+f"(own[2]), "+f"(own[3])
            : "r"(x[row][0]), "r"(x[row][1]), "r"(x[row][2]), "r"(x[row][3]), "r"(y[column / 2][column % 2 * 2]),
              "r"(y[column / 2][column % 2 * 2 + 1]));
      }
    }
  }
  c += (blockIdx.y * kTile + first_row + lane / 4) * side + blockIdx.x * kTile + first_column + lane % 4 * 2;
#pragma unroll
  for (int index = 0; index < 2 * kWarpRows * kWarpColumns; ++index) {
    const int row = index / kWarpColumns, column = index % kWarpColumns;
    const float* pair = &sums[row / 2][column][row % 2 * 2];
    *(float2*)&c[8 * row * side + 8 * column] = {pair[0], pair[1]};
  }
}

int main(int count, char** arguments) {
  const int side = count > 1 ? atoi(arguments[1]) : 1024, elements = side * side;
  std::vector<half> factors(2 * elements);
  for (int index = 0; index < 2 * elements; ++index) factors[index] = __int2half_rn(index % 13 * 7 % 13 - 6);
  half* a;
  float* c;
  cudaMalloc(&a, 2 * elements * sizeof(half));
  cudaMalloc(&c, 2 * elements * sizeof(float));
  cudaMemcpy(a, factors.data(), 2 * elements * sizeof(half), cudaMemcpyHostToDevice);
  half_gemm<<<dim3(side / kTile, side / kTile), kThreads>>>(a, a + elements, c, side);
  cublasHandle_t handle;
  const float one = 1, zero = 0;
  cublasCreate(&handle);
  cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &one, a + elements, CUDA_R_16F, side, a, CUDA_R_16F,
               side, &zero, c + elements, CUDA_R_32F, side, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  std::vector<float> ours(elements), theirs(elements);
  const bool has_failed = cudaMemcpy(ours.data(), c, elements * sizeof(float), cudaMemcpyDeviceToHost) != cudaSuccess;
  cudaMemcpy(theirs.data(), c + elements, elements * sizeof(float), cudaMemcpyDeviceToHost);
  puts(has_failed ? "failed" : ours == theirs ? "the results agree" : "the results differ");
  return has_failed || ours != theirs;
}
