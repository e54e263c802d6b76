// provides: construct_at destroy_at
// <memory>'s ways to begin and end an object.
namespace std {
template <class T, class... Arguments>
__device__ T* construct_at(T* place, Arguments&&... arguments) {
  return ::new ((void*)place) T(static_cast<Arguments&&>(arguments)...);
}
template <class T>
__device__ void destroy_at(T* object) {
  object->~T();
}
}  // namespace std
