/* threadIdx and its kin need no header under wavecc. */
#include "vector_types.h"
