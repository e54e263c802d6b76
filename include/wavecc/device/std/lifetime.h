// provides: align_val_t construct_at destroy_at nothrow nothrow_t
// The rest of <new>, and <memory>'s ways to begin and end an object.
namespace std {
struct nothrow_t {};
inline constexpr nothrow_t nothrow{};
enum class align_val_t : size_t {};

template <class T, class... Arguments>
__device__ T* construct_at(T* place, Arguments&&... arguments) {
  return ::new ((void*)place) T(static_cast<Arguments&&>(arguments)...);
}
template <class T>
__device__ void destroy_at(T* object) {
  object->~T();
}
}  // namespace std

__device__ inline void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes, const std::nothrow_t&) noexcept { return malloc(bytes); }
__device__ inline void* operator new(size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return operator new(bytes, alignment);
}
__device__ inline void* operator new[](size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return operator new(bytes, alignment);
}
