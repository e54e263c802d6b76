// The form of a texture or surface read that takes a pointer to the result, and so needs no template argument.
#ifndef __WAVECC_READ_INTO
#define __WAVECC_READ_INTO(name)                                               \
  template <class T, class... Place>                                           \
  __device__ void name(T* result, unsigned long long object, Place... place) { \
    *result = name<T>(object, place...);                                       \
  }
#endif
