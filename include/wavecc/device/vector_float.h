// provides: float1 float2 float3 float4 make_float1 make_float2 make_float3 make_float4
// The vectors of floats.
#include "../vector_family.h"

__WAVECC_VECTOR_TYPES(float, float)
__WAVECC_VECTOR_MAKERS(float, float)
