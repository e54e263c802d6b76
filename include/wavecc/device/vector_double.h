// provides: double1 double2 double3 double4 double4_16a double4_32a make_double1 make_double2 make_double3 make_double4
// provides: make_double4_16a make_double4_32a
// The vectors of doubles.
#include "../vector_family.h"

__WAVECC_WIDE_VECTOR_TYPES(double, double)
__WAVECC_WIDE_VECTOR_MAKERS(double, double)
