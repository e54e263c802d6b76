// Runs each CASE on the host, where g++ compiles it, and on the device, and compares the values that it logs.
#include <cstdio>
#include <cstring>

#define BOTH __host__ __device__

constexpr int kSeeds = 8;
constexpr int kLogCapacity = 1024;

struct Log {
  int count;
  long long values[kLogCapacity];

  BOTH void operator()(long long value) {
    if (count < kLogCapacity) values[count] = value;
    ++count;
  }
  template <class T>
  BOTH void bytes(const T& object) {
    unsigned long long hash = 0;
    for (unsigned i = 0; i < sizeof(T); ++i) hash = hash * 1000003 + reinterpret_cast<const unsigned char*>(&object)[i];
    (*this)(hash);
  }
};

static int failures = 0;

static bool compare(const char* name, void (*on_host)(Log&, int), void (*kernel)(Log*)) {
  static Log expected, found[kSeeds];
  Log* logs = nullptr;
  cudaMalloc(&logs, sizeof found);
  cudaMemset(logs, 0, sizeof found);
  kernel<<<1, kSeeds>>>(logs);
  failures += cudaMemcpy(found, logs, sizeof found, cudaMemcpyDeviceToHost) != cudaSuccess;
  cudaFree(logs);
  for (int seed = 0; seed < kSeeds; ++seed) {
    memset(&expected, 0, sizeof expected);
    on_host(expected, seed);
    int i = 0;
    while (i < kLogCapacity && expected.values[i] == found[seed].values[i]) ++i;
    if (i == kLogCapacity && expected.count == found[seed].count && expected.count <= kLogCapacity) continue;
    printf("%s, seed %d: %d values on the host and %d on the device; value %d is %lld and %lld\n", name, seed,
           expected.count, found[seed].count, i, expected.values[i % kLogCapacity],
           found[seed].values[i % kLogCapacity]);
    ++failures;
    return false;
  }
  return true;
}

#define CASE(name)                                                                   \
  BOTH void name(Log& log, int seed);                                                \
  __global__ void name##_kernel(Log* logs) { name(logs[threadIdx.x], threadIdx.x); } \
  static const bool name##_agrees = compare(#name, name, name##_kernel);             \
  BOTH void name(Log& log, int seed)

// Well-mixed bits, with the odd extreme value.
BOTH inline unsigned long long bits(int seed, int index) {
  unsigned long long x = (seed * 64 + index + 1) * 0x9e3779b97f4a7c15ULL;
  x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9ULL;
  return x % 11 == 0 ? ~0ULL : x % 11 == 1 ? x >> 60 : x ^ x >> 29;
}

int main() { return failures != 0; }
