// The threads of each warp take a lock in turn, and then multiply matrices together.
#include <mma.h>

#include "../show.h"

using namespace nvcuda;

__device__ int lock;

__global__ void multiply(int trips) {
  __shared__ __align__(32) half factor[256];
  __shared__ __align__(32) float result[2][256];
  int warp = threadIdx.x / 32;
  for (int i = threadIdx.x; i < 256; i += 64) factor[i] = __int2half_rn(i % 7);
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(c, warp);
  wmma::load_matrix_sync(a, factor, 16);
  wmma::load_matrix_sync(b, factor, 16);
  for (int trip = 0; trip < trips; ++trip) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence();
    *(volatile int *)(out + 512) += trip;
    __threadfence();
    atomicExch(&lock, 0);
    __syncwarp();
    wmma::mma_sync(c, a, b, c);
  }
  wmma::store_matrix_sync(result[warp], c, 16, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x % 32; i < 256; i += 32) out[warp * 256 + i] = result[warp][i];
}

int main() {
  multiply<<<1, 64>>>(3);
  show("product", 513);
}
