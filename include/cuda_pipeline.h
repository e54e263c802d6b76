/* Only the primitives. The classes of nvcuda::experimental gave way to <cuda/pipeline>. */
#include "cuda_pipeline_primitives.h"
