// provides: clock_t int16_t int32_t int64_t int8_t intmax_t intptr_t off_t ptrdiff_t size_t ssize_t time_t u_char u_int
// provides: u_int16_t u_int32_t u_int64_t u_int8_t uint uint16_t uint32_t uint64_t uint8_t uintmax_t uintptr_t ulong
// provides: ushort
// The C library's integer types. The host's headers leak them into every .cu file, and programs rely on it.
typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t, u_int64_t, ulong;
typedef long ptrdiff_t, ssize_t, intptr_t, int64_t, intmax_t, clock_t, time_t, off_t;
typedef unsigned uint32_t, u_int32_t, u_int, uint;
typedef int int32_t;
typedef unsigned short uint16_t, u_int16_t, ushort;
typedef short int16_t;
typedef unsigned char uint8_t, u_int8_t, u_char;
typedef signed char int8_t;

namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
using ::intmax_t, ::intptr_t, ::ptrdiff_t, ::size_t, ::uintmax_t, ::uintptr_t;
}  // namespace std
