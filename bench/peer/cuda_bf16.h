// CUDA's bfloat16 for clang-cuda, on __bf16.
#pragma once
#include "cuda_fp16.h"

#define COC_NATIVE __bf16
#define COC_ONE __nv_bfloat16
#define COC_TWO __nv_bfloat162
#define COC_NAME(before, after) before##bfloat16##after
#include "narrow_float.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
COC_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }
