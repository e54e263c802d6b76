// 32-bit counters that are tested against 64-bit limits, at the ends of both ranges.
#include <climits>
#include <cstdio>
#include <initializer_list>
using i64 = long long;
using u64 = unsigned long long;

constexpr int kStarts = 8, kLimits = 16, kTests = 4, kMostTrips = 9;
__device__ const i64 starts[kStarts] = {0, 3, -1, -6, INT_MIN, INT_MAX - 2, INT_MAX - 20, INT_MIN + 5};
__device__ const i64 limits[kLimits] = {0,           1,           7,       -1,        -4,        INT_MAX,
                                        1LL << 31,   UINT_MAX,    1LL << 32, INT_MIN, INT_MIN + 3LL, INT_MIN - 1LL,
                                        (1LL << 32) + 5, LLONG_MAX, LLONG_MIN, INT_MAX - 1};

template <int test, typename Counter, typename Limit>
__device__ bool goes_on(Counter counter, Limit limit) {
  return test == 0 ? counter < limit : test == 1 ? counter <= limit : test == 2 ? !(limit <= counter) : !(limit < counter);
}

template <int test, typename Counter, typename Limit>
__device__ u64 walk(Counter start, Limit limit) {
  u64 sum = 0;
  int trips = 0;
  for (Counter counter = start; goes_on<test>(counter, limit); ++counter) {
    sum = sum * 31 + (Limit)counter + 1;
    if (++trips == kMostTrips || (Counter(-1) < 0 && counter == INT_MAX)) break;
  }
  return sum * 16 + trips;
}

template <typename Counter, typename Limit>
__global__ void at_the_ends(u64* out) {
  const auto start = (Counter)starts[threadIdx.x % kStarts];
  const auto limit = (Limit)limits[threadIdx.x / kStarts];
  out += threadIdx.x * kTests;
  out[0] = walk<0>(start, limit);
  out[1] = walk<1>(start, limit);
  out[2] = walk<2>(start, limit);
  out[3] = walk<3>(start, limit);
}

// With one exit, these are counted and unrolled.
template <typename Counter, typename Limit>
__global__ void counted(u64* out, const u64* in, Limit limit, Counter first) {
  u64 sums[kTests] = {};
  for (Counter i = first; i < limit; ++i) sums[0] = sums[0] * 3 + in[i - first] + i;
  for (Counter i = first; i <= limit; i += 3) sums[1] = sums[1] * 3 + in[i - first];
  for (Counter i = first + threadIdx.x; i < limit; i += 16) sums[2] += in[i - first];
  for (Counter i = first + threadIdx.x % 4; i < limit; i += blockDim.x / 32) sums[3] += in[i - first];
  for (int test = 0; test < kTests; ++test) out[threadIdx.x * kTests + test] = sums[test];
}

constexpr int kThreads = kStarts * kLimits, kResults = kThreads * kTests;

u64 digest(const u64* out) {
  cudaDeviceSynchronize();
  u64 hash = 0;
  for (int index = 0; index < kResults; ++index) hash = (hash ^ out[index]) * 0x100000001b3;
  return hash;
}

template <typename Counter, typename Limit>
void run(const char* name, u64* out, const u64* in) {
  at_the_ends<Counter, Limit><<<1, kThreads>>>(out);
  printf("%s: %016llx\n", name, digest(out));
  const Counter firsts[] = {0, Counter(-300), INT_MAX - 400};
  for (const Counter first : firsts) {
    for (const int count : {0, 1, 8, 77}) {
      counted<Counter, Limit><<<1, kThreads>>>(out, in, Limit(first) + count, first);
      printf(" %016llx", digest(out));
    }
    printf("\n");
  }
}

int main() {
  u64 *out, *in;
  cudaMallocManaged(&out, kResults * sizeof(u64));
  cudaMallocManaged(&in, kResults * sizeof(u64));
  for (int index = 0; index < kResults; ++index) in[index] = index * 0x9e3779b97f4a7c15;
  run<int, i64>("int, signed", out, in);
  run<int, u64>("int, unsigned", out, in);
  run<unsigned, i64>("unsigned, signed", out, in);
  run<unsigned, u64>("unsigned, unsigned", out, in);
  cudaFree(out);
  cudaFree(in);
}
