// nvcuda::wmma, on matrix instructions where they serve and on multiply-adds elsewhere. CUDA leaves a fragment's layout
// open. Here it is WMMA's on every target: lane l holds row l % M of A, column l % N of B, and elements l, l + 32, ...
// of the accumulator, counted row by row.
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

// How an element is kept, and in what its products are summed.
// clang-format off
template <class Element> struct __element { typedef Element Stored; typedef float Sum; };
template <> struct __element<precision::tf32> { typedef float Stored, Sum; };
template <> struct __element<double> { typedef double Stored, Sum; };
template <> struct __element<int> { typedef int Stored, Sum; };
// clang-format on

template <class Element, int Count>
struct __storage {
  typedef typename __element<Element>::Stored element_type, storage_element_type;
  enum { num_elements = Count, num_storage_elements = Count };
  alignas(8) element_type x[Count];
};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment : __storage<Element, __is_same(Use, accumulator) ? Rows * Columns / 32 : Depth> {};

__device__ inline float __float_to_tf32(float value) {
  return isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000) & 0xffffe000) : value;
}

template <class Element, int Count>
__device__ void fill_fragment(__storage<Element, Count>& tile, const typename __element<Element>::Stored& value) {
#pragma unroll
  for (int index = 0; index < Count; ++index) tile.x[index] = value;
}

// An element that has no size is packed, and has its own overloads.
template <class Use, int Rows, int Columns, int Depth, class Element, class Layout,
          int = sizeof(typename __element<Element>::Stored)>
__device__ void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& tile,
                                 const typename __element<Element>::Stored* source, unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator takes a layout");
  const bool is_a = __is_same(Use, matrix_a), is_contiguous = is_a == __is_same(Layout, row_major);
  const unsigned line = __wavecc_lane() % (is_a ? Rows : Columns);
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (unsigned index = 0; index < Depth; ++index) {
    tile.x[index] = is_contiguous ? source[(size_t)line * stride + index] : source[(size_t)index * stride + line];
  }
  __wavecc_aligned_sync(~0u);
}

template <int Columns>
__device__ size_t __place_of(int index, unsigned stride, layout_t layout) {
  const size_t row = (32 * index + __wavecc_lane()) / Columns, column = __wavecc_lane() % Columns;
  return layout == mem_row_major ? row * stride + column : column * stride + row;
}

template <int Rows, int Columns, int Depth, class Element>
__device__ void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, Element>& tile, const Element* source,
                                 unsigned stride, layout_t layout) {
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index) {
    tile.x[index] = source[__place_of<Columns>(index, stride, layout)];
  }
  __wavecc_aligned_sync(~0u);
}

template <int Rows, int Columns, int Depth, class Element>
__device__ void store_matrix_sync(Element* destination,
                                  const fragment<accumulator, Rows, Columns, Depth, Element>& tile, unsigned stride,
                                  layout_t layout) {
  __wavecc_aligned_sync(~0u);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index) {
    destination[__place_of<Columns>(index, stride, layout)] = tile.x[index];
  }
  __wavecc_aligned_sync(~0u);
}

// clang-format off
template <class Sum> __device__ Sum __add_saturating(Sum left, Sum right) {
  const Sum sum = left + right, most = 3.402823466e38f;
  return sizeof(Sum) == 8 ? sum : sum != sum ? 0 : min(max(sum, -most), most);
}
// clang-format on
__device__ inline int __add_saturating(int left, int right) {
  const long sum = (long)left + right;
  return (int)min(max(sum, -0x80000000l), 0x7fffffffl);
}

// Each of these adds left * right to `sums`.
template <int Columns, class Sum, int Count, class Element, int Depth>
__device__ void __multiply_plainly(Sum (&sums)[Count], const __storage<Element, Depth>& left,
                                   const __storage<Element, Depth>& right) {
#pragma unroll
  for (int index = 0; index < Count; ++index) {
    const __storage<Element, Depth> row = __wavecc_read_lane<true>(~0u, left, (32 * index + __wavecc_lane()) / Columns);
#pragma unroll
    for (int step = 0; step < Depth; ++step) sums[index] += (Sum)row.x[step] * (Sum)right.x[step];
  }
}

__device__ void __wmma(const __half* left, const __half* right, float* sums) __WAVECC_OP("v_wmma_f32_16x16x16_f16");
__device__ void __wmma(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
    __WAVECC_OP("v_wmma_f32_16x16x16_bf16");
__device__ void __mfma(const __half* left, const __half* right, float* sums) __WAVECC_OP("v_mfma_f32_4x4x4_16b_f16");
__device__ bool __is_whole_wave() __WAVECC_OP("is_whole_wave");

// The 16-bit MFMA instructions of gfx90a take every denormal for zero, and NVIDIA's do not.
__device__ inline bool __would_flush(const float (&sums)[8], const __storage<__half, 16>& left,
                                     const __storage<__half, 16>& right) {
  // Adding these to magnitudes carries into the sign's place from those that are not zero, and from the normal ones.
  constexpr unsigned kHalfMagnitudes = 0x7fff7fff, kNormalHalves = 0x7c007c00;
  constexpr unsigned kFloatMagnitude = 0x7fffffff, kNormalFloat = 0x7f800000;
  unsigned words[16], halves = 0, floats = 0;
  memcpy(words, left.x, sizeof left.x);
  memcpy(words + 8, right.x, sizeof right.x);
#pragma unroll
  for (unsigned word : words)
    halves |= ((word & kHalfMagnitudes) + kHalfMagnitudes) & ~((word & kHalfMagnitudes) + kNormalHalves);
#pragma unroll
  for (float sum : sums) {
    const unsigned magnitude = __float_as_uint(sum) & kFloatMagnitude;
    floats |= (magnitude + kFloatMagnitude) & ~(magnitude + kNormalFloat);
  }
  return __wavecc_ballot(((halves & ~kHalfMagnitudes) | (floats & ~kFloatMagnitude)) != 0) != 0;
}

// A wave holds two warps. This form of MFMA works in separate groups of four lanes, so it keeps their matrices apart:
// each lane brings a row and its own column, and gets that column's products with the four rows of its group.
template <int Columns>
__device__ void __multiply_by_mfma(float (&sums)[8], const __storage<__half, 16>& left,
                                   const __storage<__half, 16>& right) {
  if ((__wavecc_mfma_flushes_denormals() && __would_flush(sums, left, right)) || !__is_whole_wave())
    return __multiply_plainly<Columns>(sums, left, right);
  const unsigned lane = __wavecc_lane();
#pragma unroll
  for (int first = 0; first < 8; first += 4) {
    const __storage<__half, 16> row = __wavecc_read_lane<true>(~0u, left, (32 * (first + lane % 4) + lane) / Columns);
#pragma unroll
    for (int step = 0; step < 16; step += 4) __mfma(row.x + step, right.x + step, sums + first);
  }
}

__device__ void __split_wmma(const __half* left, const __half* right, float* sums)
    __WAVECC_OP("v_wmma_f32_16x16x16_f16_gfx12");
__device__ void __split_wmma(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
    __WAVECC_OP("v_wmma_f32_16x16x16_bf16_gfx12");

// The half of a line's depth that this half of the warp brings to GFX12's WMMA.
template <class Element>
__device__ __storage<Element, 8> __own_half(const __storage<Element, 16>& line) {
  unsigned words[8];
  memcpy(words, line.x, sizeof words);
#pragma unroll
  for (int word = 0; word < 4; ++word) words[word] = __wavecc_lane() < 16 ? words[word] : words[word + 4];
  __storage<Element, 8> half;
  memcpy(half.x, words, sizeof half.x);
  return half;
}

// That instruction gives each half of the warp eight rows together, where a fragment has every other one.
template <class Element>
__device__ void __multiply_by_halves(float (&sums)[8], const __storage<Element, 16>& left,
                                     const __storage<Element, 16>& right) {
  const unsigned lane = __wavecc_lane();
  const unsigned holder = (lane & 16) | (lane % 8 * 2) | (lane / 8 % 2);
  const __storage<Element, 8> rows = __wavecc_read_lane<true>(~0u, __own_half(left), holder);
  const __storage<Element, 8> columns = __own_half(right);
  __split_wmma(rows.x, columns.x, sums);
}

// These choose the way. With WMMA, the shapes with 8 and 32 columns would waste half of an instruction, and need their
// results shuffled back.
template <int Columns, class Sum, int Count, class Element, int Depth>
__device__ void __multiply(Sum (&sums)[Count], const __storage<Element, Depth>& left,
                           const __storage<Element, Depth>& right) {
  __multiply_plainly<Columns>(sums, left, right);
}

template <int Columns>
__device__ void __multiply(float (&sums)[8], const __storage<__half, 16>& left, const __storage<__half, 16>& right) {
  if (Columns == 16 && __wavecc_has_instruction("v_wmma_f32_16x16x16_f16")) return __wmma(left.x, right.x, sums);
  if (Columns == 16 && __wavecc_has_instruction("v_wmma_f32_16x16x16_f16_gfx12"))
    return __multiply_by_halves(sums, left, right);
  if (__wavecc_has_mfma()) return __multiply_by_mfma<Columns>(sums, left, right);
  __multiply_plainly<Columns>(sums, left, right);
}

template <int Columns>
__device__ void __multiply(float (&sums)[8], const __storage<__nv_bfloat16, 16>& left,
                           const __storage<__nv_bfloat16, 16>& right) {
  if (Columns == 16 && __wavecc_has_instruction("v_wmma_f32_16x16x16_bf16")) return __wmma(left.x, right.x, sums);
  if (Columns == 16 && __wavecc_has_instruction("v_wmma_f32_16x16x16_bf16_gfx12"))
    return __multiply_by_halves(sums, left, right);
  __multiply_plainly<Columns>(sums, left, right);
}

template <int Rows, int Columns, int Depth, class Result, class Addend, class Element, class LayoutA, class LayoutB,
          int = sizeof(typename __element<Element>::Stored)>
__device__ void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result>& result,
                         const fragment<matrix_a, Rows, Columns, Depth, Element, LayoutA>& left,
                         const fragment<matrix_b, Rows, Columns, Depth, Element, LayoutB>& right,
                         const fragment<accumulator, Rows, Columns, Depth, Addend>& addend, bool saturates = false) {
  typedef typename __element<Result>::Sum Sum;
  Sum sums[Rows * Columns / 32];
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index) sums[index] = saturates ? 0 : (Sum)addend.x[index];
  __multiply<Columns>(sums, left, right);
#pragma unroll
  for (int index = 0; index < Rows * Columns / 32; ++index) {
    result.x[index] = saturates ? __add_saturating((Sum)addend.x[index], sums[index]) : sums[index];
  }
}

}  // namespace wmma
}  // namespace nvcuda

#include "wavecc/sub_byte_wmma.h"

#endif
