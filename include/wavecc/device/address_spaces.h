// provides: __cvta_constant_to_generic __cvta_generic_to_constant __cvta_generic_to_global
// provides: __cvta_generic_to_grid_constant __cvta_generic_to_local __cvta_generic_to_shared __cvta_global_to_generic
// provides: __cvta_grid_constant_to_generic __cvta_local_to_generic __cvta_shared_to_generic __isConstant __isGlobal
// provides: __isGridConstant __isLocal __isShared
// Asking where a pointer leads, and its address there. Constants and arguments lie in global memory on AMD's GPUs.
__device__ bool __wavecc_is_shared(const void* address) __WAVECC_OP("is_in_space", 3);
__device__ bool __wavecc_is_private(const void* address) __WAVECC_OP("is_in_space", 4);
__device__ bool __wavecc_is_constant(const void* address) __WAVECC_OP("is_in_constant");
__device__ bool __wavecc_is_argument(const void* address) __WAVECC_OP("is_in_arguments");
__device__ unsigned __wavecc_segment_offset(const void* address) __WAVECC_OP("segment_offset");
__device__ unsigned __wavecc_shared_aperture() __WAVECC_OP("aperture", 3);
__device__ unsigned __wavecc_private_aperture() __WAVECC_OP("aperture", 4);

__device__ inline unsigned __isShared(const void* address) { return __wavecc_is_shared(address); }
__device__ inline unsigned __isLocal(const void* address) { return __wavecc_is_private(address); }
__device__ inline unsigned __isConstant(const void* address) { return __wavecc_is_constant(address); }
__device__ inline unsigned __isGridConstant(const void* address) { return __wavecc_is_argument(address); }
__device__ inline unsigned __isGlobal(const void* address) {
  return !__isShared(address) && !__isLocal(address) && !__isConstant(address);
}

__device__ inline unsigned long __cvta_generic_to_global(const void* address) { return (unsigned long)address; }
__device__ inline unsigned long __cvta_generic_to_constant(const void* address) { return (unsigned long)address; }
__device__ inline unsigned long __cvta_generic_to_grid_constant(const void* address) { return (unsigned long)address; }
__device__ inline unsigned long __cvta_generic_to_shared(const void* address) {
  return __wavecc_segment_offset(address);
}
__device__ inline unsigned long __cvta_generic_to_local(const void* address) {
  return __wavecc_segment_offset(address);
}

__device__ inline void* __cvta_global_to_generic(unsigned long address) { return (void*)address; }
__device__ inline void* __cvta_constant_to_generic(unsigned long address) { return (void*)address; }
__device__ inline void* __cvta_grid_constant_to_generic(unsigned long address) { return (void*)address; }
__device__ inline void* __cvta_shared_to_generic(unsigned long address) {
  return (void*)((unsigned long)__wavecc_shared_aperture() << 32 | (unsigned)address);
}
__device__ inline void* __cvta_local_to_generic(unsigned long address) {
  return (void*)((unsigned long)__wavecc_private_aperture() << 32 | (unsigned)address);
}
