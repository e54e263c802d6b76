// provides: char1 char2 char3 char4 make_char1 make_char2 make_char3 make_char4 make_uchar1 make_uchar2 make_uchar3
// provides: make_uchar4 uchar1 uchar2 uchar3 uchar4
// The vectors of bytes.
#include "../vector_family.h"

__WAVECC_VECTOR_TYPES(char, signed char)
__WAVECC_VECTOR_MAKERS(char, signed char)
__WAVECC_VECTOR_TYPES(uchar, unsigned char)
__WAVECC_VECTOR_MAKERS(uchar, unsigned char)
