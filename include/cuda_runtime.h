/* The CUDA runtime API with its C++ conveniences. wavecc includes it in every .cu file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "library_types.h"

#ifndef __WAVECC_BRIEF_HEADERS__

#if defined(__CUDACC__) || defined(__HIP__)
/* nvcc brings these in, and programs rely on it. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <limits>
#include <new>
#include <type_traits>
#include <utility>

#include "wavecc/host_declarations.h"
#endif

#include "channel_descriptor.h"
#include "vector_functions.h"
#include "wavecc/host_abi.h"

#ifdef __cplusplus
#include "wavecc/runtime_overloads.h"
#endif

#endif
#endif
