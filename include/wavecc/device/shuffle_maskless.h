// provides: __shfl __shfl_down __shfl_up __shfl_xor
// The shuffles of CUDA 8 and earlier.
template <class T>
__device__ T __shfl(T value, int source, int width = 32) {
  return __shfl_sync(~0u, value, source, width);
}
template <class T>
__device__ T __shfl_up(T value, unsigned delta, int width = 32) {
  return __shfl_up_sync(~0u, value, delta, width);
}
template <class T>
__device__ T __shfl_down(T value, unsigned delta, int width = 32) {
  return __shfl_down_sync(~0u, value, delta, width);
}
template <class T>
__device__ T __shfl_xor(T value, int lane_mask, int width = 32) {
  return __shfl_xor_sync(~0u, value, lane_mask, width);
}
