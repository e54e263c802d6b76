/* The types of barriers in shared memory. __mbarrier_init and its kin need no header under wavecc. */
#pragma once

#include "cuda_runtime.h"

typedef unsigned long __mbarrier_t;
typedef unsigned long __mbarrier_token_t;

static inline __host__ __device__ unsigned __mbarrier_maximum_count(void) { return (1u << 14) - 1; }
