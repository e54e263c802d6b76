// CUDA's half precision for clang-cuda, on _Float16.
#pragma once

#define COC_NATIVE _Float16
#define COC_ONE __half
#define COC_TWO __half2
#define COC_NAME(before, after) before##half##after
#include "narrow_float.h"

typedef __half half;
typedef __half2 half2;
COC_BOTH __half2 __half2half2(__half a) { return {a, a}; }
