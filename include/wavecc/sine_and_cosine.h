// Defines a sine and a cosine from the function that gives both. The half that goes unused is removed as dead code.
#ifndef __WAVECC_SINE_AND_COSINE
#define __WAVECC_SINE_AND_COSINE(T, sine_name, cosine_name, both) \
  __device__ inline T sine_name(T x) {                            \
    T sine, cosine;                                               \
    both(x, &sine, &cosine);                                      \
    return sine;                                                  \
  }                                                               \
  __device__ inline T cosine_name(T x) {                          \
    T sine, cosine;                                               \
    both(x, &sine, &cosine);                                      \
    return cosine;                                                \
  }
#endif
