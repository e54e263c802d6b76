// Kernels whose instantiations only the host compiler knows. The program checks itself.
#include <array>
#include <cstdint>
#include <vector>

__managed__ long result;
int failures = 0;

#define EXPECT(wanted, ...)                                                     \
  do {                                                                          \
    result = -1;                                                                \
    __VA_ARGS__;                                                                \
    if (cudaDeviceSynchronize() != cudaSuccess || result != (wanted)) {         \
      printf("line %d: %ld in place of %ld\n", __LINE__, result, (long)wanted); \
      ++failures;                                                               \
    }                                                                           \
  } while (0)

namespace {
struct Hidden {
  int value;
};
__device__ int hidden_offset = 5;
}  // namespace

namespace outer::inner {
enum class Sign : short { minus = -1, plus = 1 };
template <typename T>
struct Box {
  struct Lid {
    T value;
  };
  T value;
};
template <Sign kSign, typename T>
static __global__ void signed_value(T box) {
  result = static_cast<int>(kSign) * box.value + hidden_offset;
}
}  // namespace outer::inner

typedef struct {
  char value;
} Unnamed;

__device__ int twice(int x) { return 2 * x; }
__device__ int pick(int x) { return x + 1; }
__device__ int pick(float) { return 0; }
template <int kFactor>
__device__ int times(int x) {
  return kFactor * x;
}

template <int (*kFunction)(int)>
__global__ void call(int x) {
  result = kFunction(x);
}

template <typename... Values>
__global__ void sum(Values... values) {
  result = (0 + ... + values);
}

template <template <typename> class Holder, typename T>
__global__ void open(Holder<T> holder) {
  result = holder.value;
}

template <typename T>
__global__ void overloaded(T) {
  result = 1;
}
template <typename T>
__global__ void overloaded(T*, int = 0) {
  result = 2;
}
template <>
__global__ void overloaded(char) {
  result = 3;
}

template <typename T, std::enable_if_t<(sizeof(T) > 4), int> = 0>
__global__ void by_size(T) {
  result = 8;
}
template <typename T, std::enable_if_t<(sizeof(T) <= 4), int> = 0>
__global__ void by_size(T) {
  result = 4;
}

template <typename T, size_t kCount>
__global__ void last(std::array<T, kCount> values) {
  result = values[kCount - 1];
}

extern "C" __global__ void by_reference(const long& value, Hidden) { result = value + 8; }

template <typename T>
__device__ T variable = T(3);
__global__ void read_variable() { result = variable<int>; }
template <typename T>
__managed__ T managed_variable = T(4);
__global__ void read_managed() { result = managed_variable<short>; }

template <typename Function>
__global__ void apply(Function function, int x) {
  result = function(x);
}

template <typename T, int kBias>
void launch_lambda(T factor) {
  using Wide = long;
  const int kLength = 2;
  const char tag = 1;
  int table[kLength] = {10, 20};
  const std::vector<int> unrelated(1);
  auto inner = [factor] __host__ __device__(int x) { return factor * x; };
  if (inner(2) != 2 * factor) ++failures;
  apply<<<1, 1>>>(
      [=] __device__(int x) {
        const int unrelated[kLength] = {tag, kBias};
        return Wide(inner(x)) + table[1] + unrelated[0] + unrelated[1] + sizeof(T);
      },
      3);
}

struct Solver {
  int offset = 40;
  void launch() {
    apply<<<1, 1>>>([*this, step = 1] __device__(int x) { return offset + step + x; }, 1);
  }
};

// The host compiles these and never calls them, so it must link without what they use.
__host__ __device__ unsigned thread_number() { return threadIdx.x; }
template <typename T>
__host__ __device__ T from_first_lane(T value) {
  __syncwarp(T(~0u));
  return __shfl_sync(~0u, value, 0);
}
template int from_first_lane(int);

struct Early {
  Early() { EXPECT(3, sum<<<1, 1>>>(1, 2)); }
} early;

int main() {
  using namespace outer::inner;
  EXPECT(-2, signed_value<Sign::minus><<<1, 1>>>(Hidden{7}));
  EXPECT(12, signed_value<Sign::plus><<<1, 1>>>(Box<const double>::Lid{7}));
  const int offset = 1;
  cudaMemcpyToSymbol(hidden_offset, &offset, sizeof offset);
  EXPECT(8, signed_value<Sign::plus><<<1, 1>>>(Unnamed{7}));
  EXPECT(8, call<twice><<<1, 1>>>(4));
  EXPECT(5, call<pick><<<1, 1>>>(4));
  EXPECT(12, call<times<3>><<<1, 1>>>(4));
  EXPECT(0, sum<<<1, 1>>>());
  EXPECT(6, sum<<<1, 1>>>(uint8_t{1}, 2.0, 3L));
  EXPECT(9, open<<<1, 1>>>(Box<short>{9}));
  EXPECT(1, overloaded<<<1, 1>>>(1));
  EXPECT(2, overloaded<<<1, 1>>>(&failures));
  EXPECT(3, overloaded<<<1, 1>>>('c'));
  EXPECT(8, by_size<<<1, 1>>>(1.0));
  EXPECT(4, by_size<<<1, 1>>>(1.0f));
  EXPECT(6, last<<<1, 1>>>(std::array<int, 3>{4, 5, 6}));
  EXPECT(7, by_reference<<<1, 1>>>(result, {}));
  cudaMemcpyToSymbol(variable<int>, &offset, sizeof offset);
  EXPECT(1, read_variable<<<1, 1>>>());
  ++managed_variable<short>;
  EXPECT(5, read_managed<<<1, 1>>>());
  EXPECT(15 + 20 + 1 + 7 + 2, launch_lambda<short, 7>(5));
  EXPECT(18 + 20 + 1 + 9 + 8, launch_lambda<double, 9>(6));
  EXPECT(42, Solver().launch());

  float value = 2;
  void* arguments[] = {&value};
  EXPECT(2, cudaLaunchKernel(reinterpret_cast<void*>(sum<float>), dim3(1), dim3(1), arguments, 0, nullptr));
  return failures;
}
