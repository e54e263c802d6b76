// provides: int1 int2 int3 int4 make_int1 make_int2 make_int3 make_int4
// The vectors of ints.
#include "../vector_family.h"

__WAVECC_VECTOR_TYPES(int, int)
__WAVECC_VECTOR_MAKERS(int, int)
