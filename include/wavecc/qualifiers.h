/* Qualifiers for the headers that both passes read. The host's compiler needs no execution space, and may be C's. */
#ifndef __WAVECC_SHARED

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __WAVECC_SHARED __host__ __device__ inline
#elif defined(__cplusplus)
#define __WAVECC_SHARED inline
#else
#define __WAVECC_SHARED static __inline__
#endif

#endif
