/* Where ROCm had this header before its release 6. */
#include "hipblas/hipblas.h"
