// provides: make_short1 make_short2 make_short3 make_short4 make_ushort1 make_ushort2 make_ushort3 make_ushort4 short1
// provides: short2 short3 short4 ushort1 ushort2 ushort3 ushort4
// The vectors of 16-bit integers.
#include "../vector_family.h"

__WAVECC_VECTOR_TYPES(short, short)
__WAVECC_VECTOR_MAKERS(short, short)
__WAVECC_VECTOR_TYPES(ushort, unsigned short)
__WAVECC_VECTOR_MAKERS(ushort, unsigned short)
