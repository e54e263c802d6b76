// A kernel runs on one block of 128 threads. Each has three scrambled numbers, and room for 256 words of results.
#include <hip/hip_runtime.h>

struct Thread {
  __device__ Thread(unsigned* results) : id(__builtin_amdgcn_workitem_id_x()), next(results + 256 * id) {
    a = (id + 1) * 2654435761u, b = (a ^ a >> 13) * 40503u, c = (b ^ b >> 11) * 69069u;
  }
  template <class T>
  __device__ void put(T value) {
    unsigned words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (const unsigned word : words) *next++ = word;
  }
  // Sums of products of these are exact.
  __device__ int small(int index) const { return (int)((b + c * index) >> 20 & 7) - 3; }
  template <class Vector, int kCount>
  __device__ Vector smalls(int first) const {
    Vector made;
    for (int index = 0; index < kCount; ++index) made[index] = small(first + index);
    return made;
  }

  unsigned id, *next, a, b, c;
};

#define KERNEL(name)                                     \
  __device__ __forceinline__ void run_##name(Thread& t); \
  extern "C" __global__ void name(unsigned* results) {   \
    Thread t(results);                                   \
    run_##name(t);                                       \
  }                                                      \
  __device__ __forceinline__ void run_##name(Thread& t)

template <class T, int kCount>
using Vector = T __attribute__((ext_vector_type(kCount)));
