// provides: __ldca __ldcg __ldcs __ldcv __ldg __ldlu __nv_associate_access_property __stcg __stcs __stwb __stwt
// Loads and stores with cache hints. Most hints only tune NVIDIA's caches, and AMD's first-level cache writes through.
// But __ldcg and __ldcv promise to see what other blocks have written, and __stcg and __stwt to be seen by them, which
// on a GPU with several L2 caches takes more than a plain store.
template <class T>
struct __wavecc_not_deduced {
  typedef T type;
};

// The widest scalar that an object of this alignment can be moved in.
// clang-format off
template <unsigned long Alignment> struct __wavecc_piece { typedef unsigned long type; };
template <> struct __wavecc_piece<4> { typedef unsigned type; };
template <> struct __wavecc_piece<2> { typedef unsigned short type; };
template <> struct __wavecc_piece<1> { typedef unsigned char type; };
// clang-format on

template <class T>
struct __wavecc_pieces {
  typedef typename __wavecc_piece<alignof(T)>::type Piece;
  static constexpr unsigned count = sizeof(T) / sizeof(Piece);
  // These two go in one access, as on NVIDIA's GPUs, so that a flag and its value arrive together.
  static constexpr bool is_pair = alignof(T) == 16 && sizeof(T) == 16;

  Piece at[count];
};

template <class T>
__device__ T __ldcv(const T* address) {
  typedef __wavecc_pieces<T> Pieces;
  Pieces pieces;
  if constexpr (Pieces::is_pair) {
    asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(pieces.at[0]), "=l"(pieces.at[1]) : "l"(address));
  } else {
#pragma unroll
    for (unsigned index = 0; index < Pieces::count; ++index)
      pieces.at[index] = ((const volatile typename Pieces::Piece*)address)[index];
  }
  return __builtin_bit_cast(T, pieces);
}

template <class T>
__device__ void __stwt(T* address, typename __wavecc_not_deduced<T>::type value) {
  typedef __wavecc_pieces<T> Pieces;
  Pieces pieces;
  __builtin_memcpy(&pieces, &value, sizeof(T));
  if constexpr (Pieces::is_pair) {
    asm volatile("st.volatile.v2.u64 [%2], {%0, %1};" ::"l"(pieces.at[0]), "l"(pieces.at[1]), "l"(address));
  } else {
#pragma unroll
    for (unsigned index = 0; index < Pieces::count; ++index)
      ((volatile typename Pieces::Piece*)address)[index] = pieces.at[index];
  }
}

__device__ inline void* __nv_associate_access_property(const void* address, unsigned long long) {
  return (void*)address;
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
