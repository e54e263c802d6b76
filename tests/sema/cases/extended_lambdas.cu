// What a __device__ lambda sees of the host function, class and template around it.
// flags: --extended-lambda
#include <cstdio>
#include <string>

__managed__ int result;
int failures = 0;

template <class F> __global__ void run(F f) { result = f(); }

template <class F> void expect(int wanted, F f) {
  run<<<1, 1>>>(f);
  cudaDeviceSynchronize();
  if (result != wanted) std::printf("got %d, not %d\n", result, wanted);
  failures += result != wanted;
}

namespace outer {
constexpr int kScale = 1;
struct Solver {
  using Real = short;
  static constexpr int kScale = 7;
  std::string name;
  __device__ static int offset() { return 100; }
  void inside(int n) { expect(107 + n, [=] __device__ { return offset() + kScale + n + kLater; }); }
  void outside(int n);
  static constexpr int kLater = 0;
};
template <class T, int N> struct Grid {
  static constexpr int kBytes = N * sizeof(T);
  void inside() { expect(kBytes, [] __device__ { return T(kBytes) + N * 0; }); }
  void outside();
};
template <class U, int M> void Grid<U, M>::outside() { expect(kBytes + M, [] __device__ { return U(kBytes) + M; }); }
}  // namespace outer

void outer::Solver::outside(int n) { expect(9 + n, [=] __device__ { return int(sizeof(Real)) + kScale + n; }); }

int main(int count, char**) {
  outer::Solver().inside(count);
  outer::Solver().outside(count);
  outer::Grid<long, 3>().inside();
  outer::Grid<char, 5>().outside();
  typedef double Wide;
  constexpr int kLength = 4;
  const int size = kLength * 2;
  expect(20, [=] __device__ { char buffer[size + kLength]; return int(sizeof buffer + sizeof(Wide)); });
  for (int size = 1; size < 3; ++size) expect(size, [=] __device__ { return size; });
  return failures;
}
