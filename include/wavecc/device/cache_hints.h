// provides: __ldca __ldcg __ldcs __ldcv __ldg __ldlu __stcg __stcs __stwb __stwt
// Loads and stores with cache hints. Most hints only tune NVIDIA's caches, and AMD's first-level cache writes through.
// But __ldcg and __ldcv promise to see what other blocks have written, and __stcg and __stwt to be seen by them, which
// on a GPU with several L2 caches takes more than a plain store.
template <class T>
struct __wavecc_not_deduced {
  typedef T type;
};

template <class Piece, class T>
__device__ T __wavecc_load_pieces(const T* address) {
  struct Pieces {
    Piece pieces[sizeof(T) / sizeof(Piece)];
  } loaded;
#pragma unroll
  for (unsigned index = 0; index < sizeof(T) / sizeof(Piece); ++index) {
    loaded.pieces[index] = ((const volatile Piece*)address)[index];
  }
  return __builtin_bit_cast(T, loaded);
}

template <class T>
__device__ T __ldcv(const T* address) {
  // In one access, as on NVIDIA's GPUs, so that a flag and its value arrive together.
  if constexpr (alignof(T) == 16 && sizeof(T) == 16) {
    unsigned long halves[2];
    asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(halves[0]), "=l"(halves[1]) : "l"(address));
    return __builtin_bit_cast(T, halves);
  } else if constexpr (alignof(T) >= 8) {
    return __wavecc_load_pieces<unsigned long>(address);
  } else if constexpr (alignof(T) == 4) {
    return __wavecc_load_pieces<unsigned>(address);
  } else if constexpr (alignof(T) == 2) {
    return __wavecc_load_pieces<unsigned short>(address);
  } else {
    return __wavecc_load_pieces<unsigned char>(address);
  }
}

template <class Piece, class T>
__device__ void __wavecc_store_pieces(T* address, const T& value) {
  Piece pieces[sizeof(T) / sizeof(Piece)];
  __builtin_memcpy(pieces, &value, sizeof(T));
#pragma unroll
  for (unsigned index = 0; index < sizeof(T) / sizeof(Piece); ++index)
    ((volatile Piece*)address)[index] = pieces[index];
}

template <class T>
__device__ void __stwt(T* address, typename __wavecc_not_deduced<T>::type value) {
  if constexpr (alignof(T) == 16 && sizeof(T) == 16) {
    unsigned long halves[2];
    __builtin_memcpy(halves, &value, sizeof(T));
    asm volatile("st.volatile.v2.u64 [%2], {%0, %1};" ::"l"(halves[0]), "l"(halves[1]), "l"(address));
  } else if constexpr (alignof(T) >= 8) {
    __wavecc_store_pieces<unsigned long>(address, value);
  } else if constexpr (alignof(T) == 4) {
    __wavecc_store_pieces<unsigned>(address, value);
  } else if constexpr (alignof(T) == 2) {
    __wavecc_store_pieces<unsigned short>(address, value);
  } else {
    __wavecc_store_pieces<unsigned char>(address, value);
  }
}

// clang-format off
template <class T> __device__ T __ldcg(const T* address) { return __ldcv(address); }
template <class T> __device__ T __ldg(const T* address) { return *address; }
template <class T> __device__ T __ldca(const T* address) { return *address; }
template <class T> __device__ T __ldcs(const T* address) { return *address; }
template <class T> __device__ T __ldlu(const T* address) { return *address; }

template <class T> __device__ void __stwb(T* address, typename __wavecc_not_deduced<T>::type value) { *address = value; }
template <class T> __device__ void __stcg(T* address, typename __wavecc_not_deduced<T>::type value) { __stwt(address, value); }
template <class T> __device__ void __stcs(T* address, typename __wavecc_not_deduced<T>::type value) { *address = value; }
// clang-format on
