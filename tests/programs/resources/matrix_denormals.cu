// A product of matrices keeps denormal halves, in a wave of two warps too.
#include <mma.h>

#include "../show.h"

using namespace nvcuda;

__global__ void multiply(int first_tiny_warp) {
  __shared__ __align__(32) half left[2][256], right[2][256];
  __shared__ __align__(32) float result[2][256];
  int warp = threadIdx.x / 32;
  for (int i = threadIdx.x % 32; i < 256; i += 32) {
    left[warp][i] = __ushort_as_half(warp >= first_tiny_warp ? i % 7 + 1 : 0x0400);
    right[warp][i] = __float2half(i % 5 * 1024.0f);
  }
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, 0.0f);
  wmma::load_matrix_sync(a, left[warp], 16);
  wmma::load_matrix_sync(b, right[warp], 16);
  wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(result[warp], c, 16, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x % 32; i < 256; i += 32) out[warp * 256 + i] = result[warp][i] * 16384;
}

int main() {
  for (int first_tiny_warp = 0; first_tiny_warp <= 2; ++first_tiny_warp) {
    multiply<<<1, 64>>>(first_tiny_warp);
    show("product", 512);
  }
}
