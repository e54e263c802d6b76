/* __pipeline_memcpy_async and its kin need no header under wavecc. */
#include "cuda_awbarrier_primitives.h"
