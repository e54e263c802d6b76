// provides: make_uint1 make_uint2 make_uint3 make_uint4 uint1 uint2 uint3 uint4
// The vectors of unsigned ints.
#include "../vector_family.h"

__WAVECC_VECTOR_TYPES(uint, unsigned)
__WAVECC_VECTOR_MAKERS(uint, unsigned)
