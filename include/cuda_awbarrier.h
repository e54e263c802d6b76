/* Only the primitives. The classes of nvcuda::experimental gave way to <cuda/barrier>. */
#include "cuda_awbarrier_primitives.h"
