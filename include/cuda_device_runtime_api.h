/* The runtime API of device code, which kernels have without it. */
#include "cuda_runtime_api.h"
