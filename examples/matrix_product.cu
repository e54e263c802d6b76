// c = a * b for square matrices of any size. Each block computes a tile of c from tiles kept in shared memory.
#include "check.h"

constexpr int kTile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int size) {
  __shared__ float tile_a[kTile][kTile], tile_b[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < size; start += kTile) {
    tile_a[y][x] = row < size && start + x < size ? a[row * size + start + x] : 0;
    tile_b[y][x] = column < size && start + y < size ? b[(start + y) * size + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  if (row < size && column < size) c[row * size + column] = sum;
}

int main() {
  const int size = 100, count = size * size, tiles = (size + kTile - 1) / kTile;
  float* a;
  check(cudaMallocManaged(&a, 3 * count * sizeof(float)));
  float *b = a + count, *c = b + count;
  for (int index = 0; index < count; ++index) a[index] = index % 7 - 3, b[index] = index % 11 - 5;

  multiply<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(a, b, c, size);
  check(cudaDeviceSynchronize());

  int wrong = 0;
  for (int index = 0; index < count; ++index) {
    float sum = 0;
    for (int k = 0; k < size; ++k) sum += a[index / size * size + k] * b[k * size + index % size];
    wrong += c[index] != sum;
  }
  printf("%d x %d product: %d elements differ from the host's\n", size, size, wrong);
  check(cudaFree(a));
  return wrong != 0;
}
