// What every device compilation reads first. The library proper is in device/: each part there is read when
// one of the names on its `provides` lines is first looked up.

// nvcc includes cuda_runtime.h in every .cu file. A file of kernels needs only its handles.
#ifdef __WAVECC_BRIEF_HEADERS__
#include "handle_types.h"
#else
#include "../cuda_runtime.h"
#endif

// Makes a function without a body stand for one IR operation, or for one vector ALU instruction if named "v_...".
#define __WAVECC_OP(...) __attribute__((wavecc_op(__VA_ARGS__)))

// C++'s overload of a math function for float. It is a template so that an integer argument, which converts to float
// and to double equally well, picks the double one.
#define __WAVECC_FLOAT_OVERLOAD(name) \
  template <class = void>             \
  __device__ float name(float x) {    \
    return name##f(x);                \
  }

// The same for two arguments, where any mixture of types is computed in double.
#define __WAVECC_BINARY_OVERLOADS(name)                                                             \
  __device__ inline float name(float x, float y) { return name##f(x, y); }                          \
  template <class X, class Y>                                                                       \
  __device__ typename __wavecc_double_unless<__is_class(X) || __is_class(Y)>::type name(X x, Y y) { \
    return name((double)x, (double)y);                                                              \
  }
