// provides: __make_integer_seq __type_pack_element
// The templates that newer host compilers have built in.
template <unsigned long kIndex, class T>
struct __wavecc_indexed {
  using __type = T;
};
template <unsigned long kIndex, class T>
__device__ __wavecc_indexed<kIndex, T> __wavecc_with_index(const __wavecc_indexed<kIndex, T>*);

template <class... T>
struct __wavecc_pack {
  template <unsigned long... kIndices>
  struct __indexed : __wavecc_indexed<kIndices, T>... {};
  using __all = __indexed<__integer_pack(sizeof...(T))...>;
};

template <unsigned long kIndex, class... T>
using __type_pack_element =
    typename decltype(__wavecc_with_index<kIndex>((typename __wavecc_pack<T...>::__all*)nullptr))::__type;

template <template <class U, U...> class Sequence, class T, T kCount>
using __make_integer_seq = Sequence<T, __integer_pack(kCount)...>;
