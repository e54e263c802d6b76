// flags: --extended-lambda
// The closures of extended lambdas: their traits in both passes, their results, and calls on the host.
#include <cstdio>
#include <functional>
#include <type_traits>

template <class F> __host__ __device__ int traits() {
  return 100 * __nv_is_extended_device_lambda_closure_type(F) +
         10 * __nv_is_extended_host_device_lambda_closure_type(F) +
         __nv_is_extended_device_lambda_with_preserved_return_type(F);
}
template <class F> __global__ void report() { printf(" %03d %03d %03d\n", traits<F>(), traits<const F>(), traits<F&>()); }
template <class F> void show_traits(const char* what, F) {
  printf("%s: %03d %03d %03d,", what, traits<F>(), traits<const F>(), traits<F&>());
  fflush(stdout);
  report<F><<<1, 1>>>();
  cudaDeviceSynchronize();
}
__global__ void inside_a_kernel() {
  auto local = [] __device__() -> int { return 1; };
  printf("in a kernel: %03d\n", traits<decltype(local)>());
}

template <class F, class R> __global__ void store(F f, R* out) { *out = f(3); }
template <class F> auto evaluate(F f) -> decltype(f(3)) {
  decltype(f(3))* out;
  cudaMallocManaged(&out, sizeof *out);
  store<<<1, 1>>>(f, out);
  cudaDeviceSynchronize();
  return *out;
}

struct alignas(32) Wide { double parts[4]; };
int alive = 0;
struct Counted {
  int value;
  __host__ __device__ explicit Counted(int initial) : value(initial) { count(1); }
  __host__ __device__ Counted(const Counted& other) : value(other.value) { count(1); }
  __host__ __device__ ~Counted() { count(-1); }
  __host__ __device__ static void count(int change) {
#ifndef __CUDA_ARCH__
    alive += change;
#endif
  }
};

template <class T> void scaled(T factor) {
  using Result = decltype(factor * 2);
  const auto product = evaluate([=] __device__(auto x) -> Result { return x * factor; });
  printf("result of %zu bytes: %g\n", sizeof product, (double)product);
}

__host__ __device__ int from_either_side(int x) {
  auto add = [=] __host__ __device__(int y) { return x + y; };
  return add(1) + 1000 * traits<decltype(add)>();
}

int main(int count, char**) {
  show_traits("device", [] __device__(int x) { return x; });
  show_traits("with a result", [] __device__(int x) -> long { return x; });
  show_traits("result from a parameter", [] __device__(int x) -> decltype(x) { return x; });
  show_traits("both", [] __host__ __device__(int x) -> long { return x; });
  show_traits("no lambda", count);
  inside_a_kernel<<<1, 1>>>();
  cudaDeviceSynchronize();
  scaled(1.5f);
  scaled(5000000000L);

  auto counter = [count] __device__ __host__(int step) mutable { return count += step; };
  printf("mutable on the device: %d\n", evaluate(counter));
  const int first = counter(10);
  auto copy = counter;
  const int second = counter(10), third = copy(1);
  printf("mutable on the host: %d %d %d, then on the device: %d\n", first, second, third, evaluate(counter));

  const char tag = 'a' + count;
  Wide wide{{1, 2, 3, 4}};
  auto aligned = [=] __host__ __device__(int i) { return tag + wide.parts[i]; };
  std::function<double(int)> erased = aligned;
  printf("aligned: %g %g\n", erased(3), evaluate(aligned));
  {
    Counted counted(7);
    auto holder = [=] __host__ __device__(int i) { return counted.value * i; };
    auto outer = [=] __device__(int i) -> int { return holder(i) + 1; };
    printf("counted: %d %d %d\n", holder(2), evaluate(holder), evaluate(outer));
  }
  printf("alive: %d\n", alive);
  int (*pointer)(int) = [] __host__ __device__(int x) { return -x; };
  printf("pointer: %d, either side: %d\n", pointer(4), from_either_side(count));
}
