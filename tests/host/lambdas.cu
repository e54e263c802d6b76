// Extended lambdas that nvcc refuses and wavecc takes. The program checks itself.
#include <cstdio>

__managed__ long result;
int failures = 0;

template <class F>
__global__ void run(F f) {
  result = f();
}

template <class F>
void expect(long wanted, F f, int line = __builtin_LINE()) {
  run<<<1, 1>>>(f);
  if (cudaDeviceSynchronize() == cudaSuccess && result == wanted) return;
  printf("line %d: %ld in place of %ld\n", line, result, wanted);
  ++failures;
}

template <class... Values>
void packs(Values... values) {
  expect(sizeof...(values), [] __device__ { return sizeof...(values); });
  expect((0 + ... + values), [=] __device__ { return (0 + ... + values); });
  expect((0 + ... + values), [values...] __host__ __device__ { return (0 + ... + values); });
}

// Each table needs a symbol of its own.
template <int kFirst>
void indexed_table(int index) {
  static constexpr int table[] = {kFirst, kFirst + 1};
  expect(kFirst + index, [=] __device__ { return table[index]; });
}

template <class HostOnly>
void unneeded_argument(HostOnly get) {
  const int value = get();
  expect(value, [=] __device__ { return value; });
}

__device__ int parameter = -1;
void parenthesized(int(parameter)) {
  expect(parameter, [=] __device__ { return parameter; });
}

auto at_namespace_scope = [base = 4] __device__ { return base + 1; };

int main(int count, char**) {
  packs();
  packs(char{1}, 2.0, 3L);
  indexed_table<10>(count);
  indexed_table<20>(count);
  unneeded_argument([=] { return count + 6; });
  parenthesized(count);
  expect(5, at_namespace_scope);

  int calls = 0;
  auto once = [count, number = ++calls] __host__ __device__ { return number + count; };
  expect(calls * once(), once);
  expect(3, [inner = [=] __device__ { return count + 1; }] __device__ { return inner() + 1; });
  const auto [low, high] = int2{count, 9};
  [&](auto generic) { expect(8, [=] __device__ { return sizeof(generic); }); }(1.0);
#ifndef __clang__  // which allows it only from C++20
  expect(10, [=] __device__ { return low + high; });
#endif
  expect(1, [] __device__ {
#pragma GCC diagnostic ignored "-Wshadow"
    return 1;
  });
  return failures + (low + high != 10);
}
