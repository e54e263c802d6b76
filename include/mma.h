// nvcuda::wmma, on PTX's mma.sync. CUDA leaves a fragment's layout open, but real programs count on that of compute
// capability 8.0, so this has it too.
//
// A factor is cut into tiles of eight lines (rows of A, columns of B) by four words of depth, and lane 4 * line + word
// holds that word of each. mma.sync multiplies 16 lines of a tall factor by 8 of the other. The tall one is A, except
// in the shape 8x32, whose product is made transposed.
#pragma once

#include "cuda_bf16.h"
#if defined(__CUDACC__) || defined(__HIP__)

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

enum layout_t { mem_row_major, mem_col_major };

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// How an element is kept in a fragment and in memory, and in what its products are summed.
template <class Named, class Kept, class InMemory, class Summed, int Bits>
struct __kept_as {
  typedef Named Name;
  typedef Kept Stored;
  typedef InMemory Source;
  typedef Summed Sum;
  static constexpr int kBits = Bits, kInStored = 8 * sizeof(Kept) / Bits;
};
// clang-format off
template <class Element> struct __element : __kept_as<Element, Element, Element, float, 8 * sizeof(Element)> {};
template <> struct __element<precision::tf32> : __kept_as<float, float, float, float, 32> {};
template <> struct __element<double> : __kept_as<double, double, double, double, 64> {};
template <> struct __element<int> : __kept_as<int, int, int, int, 32> {};
template <> struct __element<experimental::precision::u4> : __kept_as<experimental::precision::u4, unsigned, void, int, 4> {};
template <> struct __element<experimental::precision::s4> : __kept_as<experimental::precision::s4, int, void, int, 4> {};
template <> struct __element<experimental::precision::b1> : __kept_as<experimental::precision::b1, unsigned, void, int, 1> {};
template <class Element> struct __word { typedef unsigned type; };
template <> struct __word<double> { typedef double type; };
// clang-format on

template <class Element, int Count>
struct __storage {
  typedef typename __element<Element>::Name element_type;
  typedef typename __element<Element>::Stored storage_element_type;
  enum { num_elements = Count, num_storage_elements = Count / __element<Element>::kInStored };
  alignas(8) storage_element_type x[num_storage_elements];
};

// Which tile each word of a factor's fragment belongs to.
template <class Use, int Rows, int Columns, int Depth, class Element>
struct __factor {
  typedef typename __word<Element>::type Word;
  static constexpr int kLines = __is_same(Use, matrix_a) ? Rows : Columns;
  static constexpr bool kIsTall = __is_same(Use, matrix_a) == (Rows >= Columns);
  static constexpr int kInWord = 8 * sizeof(Word) / __element<Element>::kBits;
  static constexpr int kDepthTiles = Depth / kInWord / 4;
  static constexpr int kWords = kLines / 8 * kDepthTiles;
  // A fragment of halves always has 16 elements, and repeats its tiles to fill them.
  static constexpr int kElements = __is_same(Element, __half) ? 16 : kWords * kInWord;

  __device__ static constexpr int line_tile(int word) {
    return kIsTall ? word / (2 * kDepthTiles) * 2 + word % 2 : word / kDepthTiles;
  }
  __device__ static constexpr int depth_tile(int word) { return (kIsTall ? word / 2 : word) % kDepthTiles; }
};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment : __storage<Element, __factor<Use, Rows, Columns, Depth, Element>::kElements> {};
template <int Rows, int Columns, int Depth, class Element>
struct fragment<accumulator, Rows, Columns, Depth, Element> : __storage<Element, Rows * Columns / 32> {};

__device__ inline float __float_to_tf32(float value) {
  return isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000) & 0xffffe000) : value;
}

template <class Element, int Count>
__device__ void fill_fragment(__storage<Element, Count>& tile, const typename __element<Element>::Stored& value) {
  if constexpr (__element<Element>::kInStored > 1) {
    constexpr unsigned kOne = (1u << __element<Element>::kBits) - 1;
    tile.x[0] = (value & kOne) * (~0u / kOne);
  } else {
#pragma unroll
    for (int index = 0; index < Count; ++index) tile.x[index] = value;
  }
}

// This lane's word of the tile that starts there. From shared memory, ldmatrix lets the compiler read the tile again in
// the order that the GPU's matrix instructions want.
template <class Word>
__device__ Word __load_word(const char* tile, size_t pitch) {
  const unsigned lane = __wavecc_lane();
  if constexpr (sizeof(Word) == 4) {
    if (__isShared(tile)) {
      Word word;
      asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];"
                   : "=r"(word)
                   : "l"(tile + lane % 8 * pitch)
                   : "memory");
      return word;
    }
  }
  return ((const Word*)(tile + lane / 4 * pitch))[lane % 4];
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
__device__ void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& tile,
                                 const typename __element<Element>::Source* source, unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator takes a layout");
  typedef __factor<Use, Rows, Columns, Depth, Element> Factor;
  typedef typename Factor::Word Word;
  constexpr bool kIsByLines = __is_same(Use, matrix_a) == __is_same(Layout, row_major);
  static_assert(kIsByLines || __element<Element>::kBits >= 8, "packed elements need an A in rows and a B in columns");
  Word words[Factor::kWords];
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (int word = 0; word < Factor::kWords; ++word) {
    const unsigned first_line = 8 * Factor::line_tile(word), first_word = 4 * Factor::depth_tile(word);
    if constexpr (kIsByLines) {
      const size_t pitch = (size_t)stride * __element<Element>::kBits / 8;
      words[word] = __load_word<Word>((const char*)source + first_line * pitch + first_word * sizeof(Word), pitch);
    } else {
      const size_t line = first_line + __wavecc_lane() / 4,
                   depth = (first_word + __wavecc_lane() % 4) * Factor::kInWord;
      typename __element<Element>::Stored parts[Factor::kInWord];
#pragma unroll
      for (int part = 0; part < Factor::kInWord; ++part) parts[part] = source[(depth + part) * stride + line];
      memcpy(words + word, parts, sizeof(Word));
    }
  }
  __wavecc_aligned_sync(~0u);
  Word repeated[sizeof tile.x / sizeof(Word)];
#pragma unroll
  for (size_t word = 0; word < sizeof tile.x / sizeof(Word); ++word) repeated[word] = words[word % Factor::kWords];
  memcpy(tile.x, repeated, sizeof tile.x);
}

// Of the sums, lane 4 * line + n has elements 2n and 2n + 1 of that line of the tall factor, in each tile of 8 by 8.
template <int Rows, int Columns>
__device__ size_t __place_of(int index, unsigned stride, layout_t layout) {
  constexpr int kTallTiles = (Rows >= Columns ? Rows : Columns) / 8;
  const size_t tall = 8 * (index / 2 % kTallTiles) + __wavecc_lane() / 4;
  const size_t other = 8 * (index / 2 / kTallTiles) + 2 * (__wavecc_lane() % 4) + index % 2;
  return (layout == mem_row_major) == (Rows >= Columns) ? tall * stride + other : other * stride + tall;
}

template <int Rows, int Columns, int Depth, class Element>
__device__ void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, Element>& tile, const Element* source,
                                 unsigned stride, layout_t layout) {
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index)
    tile.x[index] = source[__place_of<Rows, Columns>(index, stride, layout)];
  __wavecc_aligned_sync(~0u);
}

template <int Rows, int Columns, int Depth, class Element>
__device__ void store_matrix_sync(Element* destination,
                                  const fragment<accumulator, Rows, Columns, Depth, Element>& tile, unsigned stride,
                                  layout_t layout) {
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index)
    destination[__place_of<Rows, Columns>(index, stride, layout)] = tile.x[index];
  __wavecc_aligned_sync(~0u);
}

// Each adds one product to `sums`. The last parameter only names the type of the factors.
// clang-format off
#define __WAVECC_PRODUCT(Element, Sum, form, ...)                                                                      \
  __device__ inline void __multiply(Sum* sums, const __word<Element>::type* tall, const __word<Element>::type* other,  \
                                    Element*) {                                                                        \
    asm volatile("mma.sync.aligned." form __VA_ARGS__);                                                                \
  }
#define __WAVECC_OF_FLOATS " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                          \
  : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                                         \
  : "r"(tall[0]), "r"(tall[1]), "r"(tall[2]), "r"(tall[3]), "r"(other[0]), "r"(other[1])
#define __WAVECC_OF_BYTES " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"                                       \
  : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) : "r"(tall[0]), "r"(tall[1]), "r"(other[0])
#define __WAVECC_OF_ONE_TILE(sum, word) " {%0, %1}, {%2}, {%3}, {%0, %1};"                                             \
  : sum(sums[0]), sum(sums[1]) : word(tall[0]), word(other[0])
struct __and_of_bits;
__WAVECC_PRODUCT(__half, float, "m16n8k16.row.col.f32.f16.f16.f32", __WAVECC_OF_FLOATS)
__WAVECC_PRODUCT(__nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32", __WAVECC_OF_FLOATS)
__WAVECC_PRODUCT(precision::tf32, float, "m16n8k8.row.col.f32.tf32.tf32.f32", __WAVECC_OF_FLOATS)
__WAVECC_PRODUCT(signed char, int, "m16n8k16.row.col.s32.s8.s8.s32", __WAVECC_OF_BYTES)
__WAVECC_PRODUCT(unsigned char, int, "m16n8k16.row.col.s32.u8.u8.s32", __WAVECC_OF_BYTES)
__WAVECC_PRODUCT(double, double, "m8n8k4.row.col.f64.f64.f64.f64", __WAVECC_OF_ONE_TILE("+d", "d"))
__WAVECC_PRODUCT(experimental::precision::s4, int, "m8n8k32.row.col.s32.s4.s4.s32", __WAVECC_OF_ONE_TILE("+r", "r"))
__WAVECC_PRODUCT(experimental::precision::u4, int, "m8n8k32.row.col.s32.u4.u4.s32", __WAVECC_OF_ONE_TILE("+r", "r"))
__WAVECC_PRODUCT(experimental::precision::b1, int, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", __WAVECC_OF_ONE_TILE("+r", "r"))
__WAVECC_PRODUCT(__and_of_bits, int, "m8n8k128.row.col.s32.b1.b1.s32.and.popc", __WAVECC_OF_ONE_TILE("+r", "r"))
#undef __WAVECC_OF_ONE_TILE
#undef __WAVECC_OF_BYTES
#undef __WAVECC_OF_FLOATS
#undef __WAVECC_PRODUCT

// clang-format on

template <int Rows, int Columns, int Depth, class Result, class Addend, class Element, class LayoutA, class LayoutB>
__device__ void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result>& result,
                         const fragment<matrix_a, Rows, Columns, Depth, Element, LayoutA>& left,
                         const fragment<matrix_b, Rows, Columns, Depth, Element, LayoutB>& right,
                         const fragment<accumulator, Rows, Columns, Depth, Addend>& addend) {
  typedef __factor<matrix_a, Rows, Columns, Depth, Element> A;
  typedef __factor<matrix_b, Rows, Columns, Depth, Element> B;
  typedef typename __element<Result>::Sum Sum;
  constexpr int kSums = Rows * Columns / 32, kTallLines = A::kIsTall ? Rows : Columns;
  constexpr int kGroups = (kTallLines + 15) / 16, kSumsOfProduct = kTallLines == 8 ? 2 : 4;
  typename A::Word a[A::kWords], b[B::kWords];
  memcpy(a, left.x, sizeof a);
  memcpy(b, right.x, sizeof b);
  Sum sums[kSums];
#pragma unroll
  for (int index = 0; index < kSums; ++index) sums[index] = (Sum)addend.x[index];
#pragma unroll
  for (int product = 0; product < kSums / kSumsOfProduct; ++product) {
    __multiply(sums + product * kSumsOfProduct, (A::kIsTall ? a : b) + product % kGroups * 2 * A::kDepthTiles,
               (A::kIsTall ? b : a) + product / kGroups * A::kDepthTiles, (Element*)nullptr);
  }
#pragma unroll
  for (int index = 0; index < kSums; ++index) result.x[index] = sums[index];
}

// Since CUDA 11, only sums of integers can saturate.
template <int Rows, int Columns, int Depth, class Element, class LayoutA, class LayoutB>
__device__ void mma_sync(fragment<accumulator, Rows, Columns, Depth, int>& result,
                         const fragment<matrix_a, Rows, Columns, Depth, Element, LayoutA>& left,
                         const fragment<matrix_b, Rows, Columns, Depth, Element, LayoutB>& right,
                         const fragment<accumulator, Rows, Columns, Depth, int>& addend, bool saturates) {
  if (!saturates) return mma_sync(result, left, right, addend);
  fragment<accumulator, Rows, Columns, Depth, int> product;
  fill_fragment(product, 0);
  mma_sync(product, left, right, product);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index)
    result.x[index] = (int)min(max((long)addend.x[index] + product.x[index], -0x80000000l), 0x7fffffffl);
}

__device__ inline void bmma_sync(fragment<accumulator, 8, 8, 128, int>& result,
                                 const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& left,
                                 const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& right,
                                 const fragment<accumulator, 8, 8, 128, int>& addend,
                                 experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                 experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR) return mma_sync(result, left, right, addend);
  result = addend;
  __multiply(result.x, left.x, right.x, (__and_of_bits*)nullptr);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
