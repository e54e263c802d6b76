// Which products nvcc fuses with their sums, as the last bits show.
#include <cstdio>
#include <cstring>

constexpr int kThreads = 64;
constexpr int kInputs = 6;

#define CASES(X)                                                                              \
  X(one_product, out[0] = a * b + c)                                                          \
  X(also_stored, const T ab = a * b; out[0] = 1 - ab; out[1] = ab)                            \
  X(also_multiplied, const T ab = a * b; out[0] = c + ab; out[1] = ab * d)                    \
  X(also_compared, const T ab = a * b; out[0] = ab > d ? ab + c : 0)                          \
  X(in_two_sums, const T ab = a * b; out[0] = c + ab; out[1] = ab - d)                        \
  X(negated_in_one, const T ab = a * b; out[0] = -ab - c; out[1] = ab + d)                    \
  X(two_products, out[0] = a * b + c * d; out[1] = e * f - a * c)                             \
  X(later_factors_first, out[0] = e * f + a * b)                                              \
  X(deeper_factors_first, out[0] = (a + b) * (c + d) * e + b * d)                             \
  X(butterfly, const T ab = a * b; const T cd = c * d; out[0] = ab + cd; out[1] = ab - cd)    \
  X(one_of_two_stored, const T ab = a * b; out[0] = ab + c * d; out[1] = ab)                  \
  X(chain, out[0] = a * b + c * d + e * f; out[1] = a * c - b * e - d * f)                    \
  X(outside_a_loop, const T ab = a * b; _Pragma("unroll 1") for (int i = 0; i < trips; ++i) out[i] = in[i + 2] + ab)

#define DEFINE(name, ...)                                                              \
  template <class T>                                                                   \
  __global__ void name(const T* in, T* out, int trips) {                               \
    in += threadIdx.x * kInputs, out += threadIdx.x * 2;                               \
    [[maybe_unused]] const T a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5]; \
    __VA_ARGS__;                                                                       \
  }
CASES(DEFINE)

template <class T>
unsigned hash_of_results(void (*kernel)(const T*, T*, int)) {
  T *in, *out;
  cudaMallocManaged(&in, sizeof(T) * kThreads * kInputs);
  cudaMallocManaged(&out, sizeof(T) * kThreads * 2);
  unsigned long long state = 1;
  for (int index = 0; index < kThreads * kInputs; ++index) {
    state = state * 6364136223846793005 + 1442695040888963407;
    in[index] = static_cast<T>(static_cast<long long>(state)) / 0x1p63f;
  }
  memset(out, 0, sizeof(T) * kThreads * 2);
  kernel<<<1, kThreads>>>(in, out, 2);
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (size_t byte = 0; byte < sizeof(T) * kThreads * 2; ++byte) hash = hash * 31 + reinterpret_cast<unsigned char*>(out)[byte];
  cudaFree(in);
  cudaFree(out);
  return hash;
}

int main() {
#define RUN(name, ...) printf(#name ": %08x %08x\n", hash_of_results(name<float>), hash_of_results(name<double>));
  CASES(RUN)
}
