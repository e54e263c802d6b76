// wmma in each shape and element type, against a plain loop. Small whole numbers make every sum exact.
#include <mma.h>

#include "self_check.h"

namespace wmma = nvcuda::wmma;

template <int kRows, int kColumns, int kDepth, class Element, class Stored, class Sum>
__global__ void multiply() {
  __shared__ __align__(32) Stored left[kRows][32], right[kColumns][32];
  __shared__ __align__(32) Sum product[kRows][kColumns];
  for (int row = 0; row < kRows; ++row) left[row][threadIdx.x] = static_cast<int>(row * 3 + threadIdx.x) % 7 - 3;
  for (int column = 0; column < kColumns; ++column) right[column][threadIdx.x] = (column + threadIdx.x * 2) % 5;
  __syncwarp();

  wmma::fragment<wmma::matrix_a, kRows, kColumns, kDepth, Element, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, kRows, kColumns, kDepth, Element, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, kRows, kColumns, kDepth, Sum> sum;
  wmma::fill_fragment(sum, 1);
  wmma::load_matrix_sync(a, left[0], 32);
  wmma::load_matrix_sync(b, right[0], 32);
  wmma::mma_sync(sum, a, b, sum);
  wmma::store_matrix_sync(product[0], sum, kColumns, wmma::mem_row_major);
  __syncwarp();

  for (int index = threadIdx.x; index < kRows * kColumns; index += 32) {
    const int row = index / kColumns, column = index % kColumns;
    float wanted = 1;
    for (int step = 0; step < kDepth; ++step) wanted += (float)left[row][step] * (float)right[column][step];
    EXPECT((float)product[row][column] == wanted);
  }
}

int main() {
  multiply<16, 16, 16, half, half, half><<<1, 32>>>();
  multiply<32, 8, 16, nv_bfloat16, nv_bfloat16, float><<<1, 32>>>();
  multiply<8, 32, 16, signed char, signed char, int><<<1, 32>>>();
  multiply<16, 16, 8, wmma::precision::tf32, float, float><<<1, 32>>>();
  multiply<8, 8, 4, double, double, double><<<1, 32>>>();
  return verdict();
}
