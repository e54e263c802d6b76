// provides: __builtin_operator_delete __builtin_operator_new operator delete operator delete[] operator new
// provides: operator new[]
// The allocation functions behind new and delete.
__device__ inline void* operator new(unsigned long bytes) { return malloc(bytes); }
__device__ inline void* operator new[](unsigned long bytes) { return malloc(bytes); }
__device__ inline void operator delete(void* address) noexcept { free(address); }
__device__ inline void operator delete[](void* address) noexcept { free(address); }
__device__ inline void* operator new(unsigned long, void* place) noexcept { return place; }
__device__ inline void* operator new[](unsigned long, void* place) noexcept { return place; }
__device__ inline void* operator new(unsigned long bytes, const std::nothrow_t&) noexcept { return malloc(bytes); }
__device__ inline void* operator new[](unsigned long bytes, const std::nothrow_t&) noexcept { return malloc(bytes); }

#if __cplusplus >= 201703L
__device__ inline void* operator new(unsigned long bytes, std::align_val_t alignment) {
  return __wavecc_aligned_malloc(bytes, (unsigned long)alignment);
}
__device__ inline void* operator new[](unsigned long bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}
__device__ inline void* operator new(unsigned long bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return operator new(bytes, alignment);
}
__device__ inline void* operator new[](unsigned long bytes, std::align_val_t alignment,
                                       const std::nothrow_t&) noexcept {
  return operator new(bytes, alignment);
}
__device__ inline void operator delete(void* address, std::align_val_t) noexcept { free(address); }
__device__ inline void operator delete[](void* address, std::align_val_t) noexcept { free(address); }
#endif

template <class... Arguments>
constexpr void* __builtin_operator_new(Arguments... arguments) {
  return ::operator new(arguments...);
}
template <class... SizeAndAlignment>
constexpr void __builtin_operator_delete(void* address, SizeAndAlignment...) {
  ::operator delete(address);
}
