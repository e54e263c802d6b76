// The instructions that multiply blocks of 16 by 16. Lane l brings some quads of line l % 16 of each factor. It gets
// sums of its own line of `right` with several lines of `left`.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace wavecc::blas {

constexpr unsigned kBlock = 16;

// A lane brings the whole depth of its lines.
struct Wmma {
  static constexpr unsigned kLanes = 32;
  static constexpr unsigned kQuadsPerFactor = 4;

  __device__ static unsigned first_quad_of(unsigned) { return 0; }
  __device__ static unsigned left_line_of(unsigned lane, unsigned sum) { return 2 * sum + lane / kBlock; }
  __device__ static void accumulate(const __half* left, const __half* right, float* sums)
      __WAVECC_OP("v_wmma_f32_16x16x16_f16");
  __device__ static void accumulate(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
      __WAVECC_OP("v_wmma_f32_16x16x16_bf16");
};

// GFX12's. A lane brings half of it.
struct SplitWmma {
  static constexpr unsigned kLanes = 32;
  static constexpr unsigned kQuadsPerFactor = 2;

  __device__ static unsigned first_quad_of(unsigned lane) { return lane / kBlock * kQuadsPerFactor; }
  __device__ static unsigned left_line_of(unsigned lane, unsigned sum) { return lane / kBlock * 8 + sum; }
  __device__ static void accumulate(const __half* left, const __half* right, float* sums)
      __WAVECC_OP("v_wmma_f32_16x16x16_f16_gfx12");
  __device__ static void accumulate(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
      __WAVECC_OP("v_wmma_f32_16x16x16_bf16_gfx12");
};

// A lane brings a quarter of it.
struct Mfma {
  static constexpr unsigned kLanes = 64;
  static constexpr unsigned kQuadsPerFactor = 1;

  __device__ static unsigned first_quad_of(unsigned lane) { return lane / kBlock; }
  __device__ static unsigned left_line_of(unsigned lane, unsigned sum) { return lane / kBlock * 4 + sum; }
  __device__ static void accumulate(const __half* left, const __half* right, float* sums)
      __WAVECC_OP("v_mfma_f32_16x16x16_f16");
  __device__ static void accumulate(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums) {
    if (__wavecc_has_instruction("v_mfma_f32_16x16x16_bf16")) return accumulate_bf16(left, right, sums);
    accumulate_bf16_1k(left, right, sums);
  }

 private:
  __device__ static void accumulate_bf16(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
      __WAVECC_OP("v_mfma_f32_16x16x16_bf16");
  __device__ static void accumulate_bf16_1k(const __nv_bfloat16* left, const __nv_bfloat16* right, float* sums)
      __WAVECC_OP("v_mfma_f32_16x16x16bf16_1k");
};

}  // namespace wavecc::blas
