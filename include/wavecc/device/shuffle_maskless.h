// provides: __shfl __shfl_down __shfl_up __shfl_xor
// The shuffles of CUDA 8 and earlier, among the lanes that happen to be together.
#ifndef __HIP__
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl(T value, int source, int width = 32) {
  return __shfl_sync(__activemask(), value, source, width);
}
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_up(T value, unsigned delta, int width = 32) {
  return __shfl_up_sync(__activemask(), value, delta, width);
}
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_down(T value, unsigned delta, int width = 32) {
  return __shfl_down_sync(__activemask(), value, delta, width);
}
template <class T, class Result = typename __wavecc_shuffled<T>::type>
__device__ Result __shfl_xor(T value, int lane_mask, int width = 32) {
  return __shfl_xor_sync(__activemask(), value, lane_mask, width);
}
#endif
