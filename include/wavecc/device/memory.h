// provides: __builtin_memcpy __builtin_memset memcpy memset
// Copying and filling memory.
__device__ void* memcpy(void* to, const void* from, unsigned long bytes) __WAVECC_OP("memcpy");
__device__ void* memset(void* to, int byte, unsigned long bytes) __WAVECC_OP("memset");
__device__ void* __builtin_memcpy(void* to, const void* from, unsigned long bytes) __WAVECC_OP("memcpy");
__device__ void* __builtin_memset(void* to, int byte, unsigned long bytes) __WAVECC_OP("memset");

namespace std {
using ::memcpy, ::memset;
}
