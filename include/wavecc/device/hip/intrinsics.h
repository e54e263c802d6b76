// provides: __bitextract_u32 __bitextract_u64 __bitinsert_u32 __bitinsert_u64 __clock __clock64 __lastbit_u32_u64 abort
// provides: wall_clock64
// HIP's own small functions.
__device__ long long wall_clock64() __WAVECC_OP("clock", 1);
__device__ long long __clock64() __WAVECC_OP("clock");
__device__ long long __clock() __WAVECC_OP("clock");
__device__ void abort() __WAVECC_OP("trap");

template <class T>
__device__ T __wavecc_field_mask(unsigned width) {
  return ((T)1 << width % (8 * sizeof(T))) - 1;
}
__device__ inline unsigned __bitextract_u32(unsigned bits, unsigned offset, unsigned width) {
  return bits >> offset % 32 & __wavecc_field_mask<unsigned>(width);
}
__device__ inline unsigned long __bitextract_u64(unsigned long bits, unsigned offset, unsigned width) {
  return bits >> offset % 64 & __wavecc_field_mask<unsigned long>(width);
}
__device__ inline unsigned __bitinsert_u32(unsigned bits, unsigned field, unsigned offset, unsigned width) {
  const unsigned mask = __wavecc_field_mask<unsigned>(width);
  return (bits & ~(mask << offset % 32)) | (field & mask) << offset % 32;
}
__device__ inline unsigned long __bitinsert_u64(unsigned long bits, unsigned long field, unsigned offset,
                                                unsigned width) {
  const unsigned long mask = __wavecc_field_mask<unsigned long>(width);
  return (bits & ~(mask << offset % 64)) | (field & mask) << offset % 64;
}
__device__ inline unsigned __lastbit_u32_u64(unsigned long bits) { return __ffsll(bits) - 1; }
