/* __half and __half2, which are CUDA's. */
#pragma once

#include "hip_common.h"
#include "hip_vector_types.h"
#ifdef __cplusplus
#include "../cuda_fp16.h"

#define HIPRT_ZERO_FP16 CUDART_ZERO_FP16
#define HIPRT_NEG_ZERO_FP16 CUDART_NEG_ZERO_FP16
#define HIPRT_MIN_DENORM_FP16 CUDART_MIN_DENORM_FP16
#define HIPRT_ONE_FP16 CUDART_ONE_FP16
#define HIPRT_MAX_NORMAL_FP16 CUDART_MAX_NORMAL_FP16
#define HIPRT_INF_FP16 CUDART_INF_FP16
#define HIPRT_NAN_FP16 CUDART_NAN_FP16
#endif
