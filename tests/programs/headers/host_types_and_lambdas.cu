// Host types as template arguments, fields and captures, and system macros in device code.
// flags: --extended-lambda --expt-relaxed-constexpr -std=c++20
#include <endian.h>
#include <sys/param.h>
#include <array>
#include <chrono>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>
struct Options {
  std::array<short, 3> sizes;
  std::chrono::milliseconds timeout;
  std::string_view name;
  std::map<int, int>::iterator unused;
  int last;
};
struct Shape { int rows, columns; };
template <class T> struct Kind { static constexpr int number = 0; };
template <> struct Kind<std::string> { static constexpr int number = 1; };
template <class T> struct Kind<std::vector<T>> { static constexpr int number = 2 + Kind<T>::number; };
template <class T, Shape S> __global__ void show(Options options, std::span<const int> numbers) {
  printf("%d %d %d\n", Kind<T>::number, (int)sizeof(T), S.rows * S.columns);
  printf("%d %d %d %d\n", options.sizes[2], (int)(options.timeout * 2).count(), (int)options.name.size(), options.last);
  printf("%d %d\n", numbers.subspan(1).front(), MAX(numbers.back(), 3) + (__BYTE_ORDER == __LITTLE_ENDIAN));
}
template <class F> __global__ void call(F f) { printf("%d\n", (int)f(3)); }
int main() {
  using namespace std::chrono_literals;
  int* numbers;
  cudaMallocManaged(&numbers, 3 * sizeof(int));
  for (int i = 0; i < 3; ++i) numbers[i] = i * 5;
  const Options options{{1, 2, 3}, 2s, "hello", {}, 77};
  show<std::vector<std::string>, Shape{2, 4}><<<1, 1>>>(options, {numbers, 3});
  const std::pair<int, std::chrono::seconds> both{4, 9s};
  call<<<1, 1>>>([=] __device__(int x) { return x * both.first + (both.second + 1min).count() + options.last; });
  return cudaDeviceSynchronize();
}
