// wmma on integers of four bits and of one.
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;
using experimental::precision::b1, experimental::precision::s4, experimental::precision::u4;

constexpr int kWordsInLine = 8;  // twice what a product reads
constexpr int kWords = 2 * 8 * kWordsInLine;
constexpr int kResults = 7;

template <class Element, int Depth, class Multiply>
__device__ void product(const unsigned* words, int start, int* out, Multiply multiply) {
  fragment<matrix_a, 8, 8, Depth, Element, row_major> left;
  fragment<matrix_b, 8, 8, Depth, Element, col_major> right;
  fragment<accumulator, 8, 8, Depth, int> sums;
  static_assert(left.num_elements == Depth / 4 && left.num_storage_elements == 1 && sizeof right == 8);
  load_matrix_sync(left, words, Depth / 4 * kWordsInLine);
  load_matrix_sync(right, words + kWords / 2, Depth / 4 * kWordsInLine);
  fill_fragment(sums, start);
  multiply(sums, left, right);
  store_matrix_sync(out, sums, 8, mem_row_major);
}

__global__ void products(const unsigned* words, int* out) {
  const auto plain = [](auto& sums, auto& left, auto& right) { mma_sync(sums, left, right, sums); };
  product<u4, 32>(words, 5, out, plain);
  product<s4, 32>(words, -5, out + 64, plain);
  product<u4, 32>(words, 0x7ffff900, out + 128, plain);
  product<u4, 32>(words, 0x7ffff900, out + 192, [](auto& sums, auto& left, auto& right) { mma_sync(sums, left, right, sums, true); });
  product<s4, 32>(words, 0, out + 256, [](auto& sums, auto& left, auto& right) {
    fill_fragment(left, -3);
    mma_sync(sums, left, right, sums);
  });
  product<b1, 128>(words, 1, out + 320, [](auto& sums, auto& left, auto& right) { bmma_sync(sums, left, right, sums); });
  product<b1, 128>(words, 1, out + 384, [](auto& sums, auto& left, auto& right) {
    bmma_sync(sums, left, right, sums, experimental::bmmaBitOpAND);
  });
}

int main() {
  unsigned* words;
  int* out;
  cudaMallocManaged(&words, sizeof(unsigned) * kWords);
  cudaMallocManaged(&out, sizeof(int) * 64 * kResults);
  for (unsigned index = 0; index < kWords; ++index) words[index] = (index + 1) * (index + 77) * 0x9e3779b9u;
  products<<<1, 32>>>(words, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int index = 0; index < 64 * kResults; ++index) printf("%d%c", out[index], index % 16 == 15 ? '\n' : ' ');
  cudaFree(words);
  cudaFree(out);
}
