// The part of mma.h for integers of four bits and of one. A line of A or B is four words, and lane l holds word l % 4
// of line l / 4.
#pragma once

namespace nvcuda {
namespace wmma {
namespace experimental {

namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };

}  // namespace experimental

template <class Element, class Word, int Bits>
struct __packed_storage {
  typedef Element element_type;
  typedef Word storage_element_type;
  enum { num_elements = 32 / Bits, num_storage_elements = 1 };
  alignas(8) Word x[1];
};

// clang-format off
template <class Use, class Layout> struct fragment<Use, 8, 8, 32, experimental::precision::u4, Layout> : __packed_storage<experimental::precision::u4, unsigned, 4> {};
template <class Use, class Layout> struct fragment<Use, 8, 8, 32, experimental::precision::s4, Layout> : __packed_storage<experimental::precision::s4, int, 4> {};
template <class Use, class Layout> struct fragment<Use, 8, 8, 128, experimental::precision::b1, Layout> : __packed_storage<experimental::precision::b1, unsigned, 1> {};
// clang-format on

template <class Element, class Word, int Bits>
__device__ void fill_fragment(__packed_storage<Element, Word, Bits>& tile,
                              const typename __packed_storage<Element, Word, Bits>::storage_element_type& value) {
  constexpr unsigned kOne = (1u << Bits) - 1;
  tile.x[0] = (value & kOne) * (~0u / kOne);
}

// The stride counts elements. Products take only an A in rows and a B in columns.
template <class Element, class Word, int Bits>
__device__ void load_matrix_sync(__packed_storage<Element, Word, Bits>& tile, const void* source, unsigned stride) {
  __wavecc_aligned_sync(~0u);
  tile.x[0] = ((const Word*)source)[(size_t)(__wavecc_lane() / 4) * (stride / (32 / Bits)) + __wavecc_lane() % 4];
  __wavecc_aligned_sync(~0u);
}

// For this lane's element `index` of the result, the sum of `combine` over the words of its row and its column.
template <class Combine>
__device__ int __sum_over_words(int index, unsigned left, unsigned right, Combine combine) {
  const unsigned row = (32 * index + __wavecc_lane()) / 8, column = __wavecc_lane() % 8;
  int sum = 0;
#pragma unroll
  for (int word = 0; word < 4; ++word) {
    sum += combine(__wavecc_read_lane<true>(~0u, left, 4 * row + word),
                   __wavecc_read_lane<true>(~0u, right, 4 * column + word));
  }
  return sum;
}

template <class Element>
__device__ void mma_sync(fragment<accumulator, 8, 8, 32, int>& result,
                         const fragment<matrix_a, 8, 8, 32, Element, row_major>& left,
                         const fragment<matrix_b, 8, 8, 32, Element, col_major>& right,
                         const fragment<accumulator, 8, 8, 32, int>& addend, bool saturates = false) {
  typedef typename fragment<matrix_a, 8, 8, 32, Element, row_major>::storage_element_type Word;
  const auto dot_product = [](unsigned row, unsigned column) {
    int sum = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += 4) sum += ((Word)(row << shift) >> 28) * ((Word)(column << shift) >> 28);
    return sum;
  };
#pragma unroll
  for (int index = 0; index < 2; ++index) {
    const int sum = __sum_over_words(index, left.x[0], right.x[0], dot_product);
    result.x[index] = saturates ? __add_saturating(addend.x[index], sum) : (unsigned)addend.x[index] + sum;
  }
}

__device__ inline void bmma_sync(fragment<accumulator, 8, 8, 128, int>& result,
                                 const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& left,
                                 const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& right,
                                 const fragment<accumulator, 8, 8, 128, int>& addend,
                                 experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                 experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  const auto count = [operation](unsigned row, unsigned column) {
    return __popc(operation == experimental::bmmaBitOpXOR ? row ^ column : row & column);
  };
#pragma unroll
  for (int index = 0; index < 2; ++index)
    result.x[index] = (unsigned)addend.x[index] + __sum_over_words(index, left.x[0], right.x[0], count);
}

}  // namespace wmma
}  // namespace nvcuda
