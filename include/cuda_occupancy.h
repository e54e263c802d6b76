/* Libraries include this beside the runtime API, whose cudaOccupancy* calls answer for the real card. The calculator
   that works from a table of NVIDIA's chips (cudaOccMaxActiveBlocksPerMultiprocessor and its kin) is left out. */
#include "cuda_runtime.h"
