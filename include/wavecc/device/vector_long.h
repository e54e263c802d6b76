// provides: long1 long2 long3 long4 long4_16a long4_32a longlong1 longlong2 longlong3 longlong4 longlong4_16a
// provides: longlong4_32a make_long1 make_long2 make_long3 make_long4 make_long4_16a make_long4_32a make_longlong1
// provides: make_longlong2 make_longlong3 make_longlong4 make_longlong4_16a make_longlong4_32a make_ulong1 make_ulong2
// provides: make_ulong3 make_ulong4 make_ulong4_16a make_ulong4_32a make_ulonglong1 make_ulonglong2 make_ulonglong3
// provides: make_ulonglong4 make_ulonglong4_16a make_ulonglong4_32a ulong1 ulong2 ulong3 ulong4 ulong4_16a ulong4_32a
// provides: ulonglong1 ulonglong2 ulonglong3 ulonglong4 ulonglong4_16a ulonglong4_32a
// The vectors of 64-bit integers.
#include "../vector_family.h"

__WAVECC_WIDE_VECTOR_TYPES(long, long)
__WAVECC_WIDE_VECTOR_MAKERS(long, long)
__WAVECC_WIDE_VECTOR_TYPES(ulong, unsigned long)
__WAVECC_WIDE_VECTOR_MAKERS(ulong, unsigned long)
__WAVECC_WIDE_VECTOR_TYPES(longlong, long long)
__WAVECC_WIDE_VECTOR_MAKERS(longlong, long long)
__WAVECC_WIDE_VECTOR_TYPES(ulonglong, unsigned long long)
__WAVECC_WIDE_VECTOR_MAKERS(ulonglong, unsigned long long)
