// When the lanes of a warp update one address, the old values that they get must fit some order of the threads.
#include <cstdio>
#include <vector>

constexpr int kThreads = 160;

#define OPERATION(Name, call, result)                                      \
  struct Name {                                                            \
    template <class T>                                                     \
    __device__ static T apply(T* cell, T v) { return call(cell, v); }      \
    template <class T>                                                     \
    static T next(T old, T v) { return result; }                           \
  };
OPERATION(Add, atomicAdd, old + v)
OPERATION(Sub, atomicSub, old - v)
OPERATION(And, atomicAnd, old & v)
OPERATION(Or, atomicOr, old | v)
OPERATION(Xor, atomicXor, old ^ v)
OPERATION(Min, atomicMin, v < old ? v : old)
OPERATION(Max, atomicMax, v > old ? v : old)

template <class T>
__host__ __device__ T operand(int t, int seed) {
  return (T)((t + seed) * 0x9e3779b97f4a7c15ull >> (sizeof(T) == 4 ? 32 : 0));
}
__host__ __device__ bool takes_part(int t, unsigned lanes) { return lanes >> t % 31 & 1; }

// Cells: the same operand, each thread's own, that with the result unused, and the same operand in shared memory.
template <class Op, class T>
__global__ void update(T* cells, T* olds, unsigned lanes, int seed) {
  __shared__ T shared;
  const int t = threadIdx.x;
  if (t == 0) shared = cells[3];
  __syncthreads();
  if (takes_part(t, lanes)) {
    olds[t] = Op::apply(cells, operand<T>(0, seed));
    olds[kThreads + t] = Op::apply(cells + 1, operand<T>(t, seed));
    Op::apply(cells + 2, operand<T>(t, seed));
    olds[3 * kThreads + t] = Op::apply(&shared, operand<T>(0, seed));
  }
  __syncthreads();
  if (t == 0) cells[3] = shared;
}

// Follows the chain of old values. Threads that change nothing go first, since the value may never come back.
template <class Op, class T>
bool fits_an_order(T value, T last, const T* olds, std::vector<int> left, int cell, int seed) {
  while (!left.empty()) {
    auto after = [&](int t) { return Op::next(value, operand<T>(cell % 3 == 0 ? 0 : t, seed)); };
    int next = -1;
    for (int i = 0; i < (int)left.size(); ++i)
      if ((cell == 2 || olds[left[i]] == value) && (next < 0 || after(left[i]) == value)) next = i;
    if (next < 0) return false;
    value = after(left[next]);
    left.erase(left.begin() + next);
  }
  return value == last;
}

template <class Op, class T>
void check(const char* name) {
  printf("%s:", name);
  for (const bool is_managed : {false, true}) {
    T* cells;
    std::vector<T> host(4 + 4 * kThreads);
    const size_t bytes = host.size() * sizeof(T);
    is_managed ? cudaMallocManaged(&cells, bytes) : cudaMalloc(&cells, bytes);
    for (const unsigned lanes : {~0u, 0x2c5a9136u, 0x100u}) {
      const int seed = 3 + lanes % 7;
      const T first = operand<T>(1000, seed);
      host.assign(host.size(), first);
      cudaMemcpy(cells, host.data(), bytes, cudaMemcpyDefault);
      update<Op><<<1, kThreads>>>(cells, cells + 4, lanes, seed);
      cudaMemcpy(host.data(), cells, bytes, cudaMemcpyDefault);
      std::vector<int> threads;
      for (int t = 0; t < kThreads; ++t)
        if (takes_part(t, lanes)) threads.push_back(t);
      printf(" ");
      for (int cell = 0; cell < 4; ++cell)
        printf("%d", fits_an_order<Op>(first, host[cell], &host[4 + cell * kThreads], threads, cell, seed));
    }
    cudaFree(cells);
  }
  printf("\n");
}

// Each addition rounds by itself: a sum that has reached 2^24 takes no more ones.
template <class T>
__global__ void add_floats(T* cells, T* olds) {
  if (threadIdx.x % 5 == 4) return;
  atomicAdd(cells, T(1));
  olds[threadIdx.x] = atomicAdd(cells + 1, T(0.1));
}

template <class T>
void check_floats(const char* name, T saturated) {
  T* cells;
  cudaMallocManaged(&cells, (2 + kThreads) * sizeof(T));
  cells[0] = saturated - 10, cells[1] = 0;
  add_floats<<<1, kThreads>>>(cells, cells + 2);
  cudaDeviceSynchronize();
  int steps = 0;
  for (T sum = 0; sum < cells[1]; sum += T(0.1))
    for (int t = 0; t < kThreads; ++t) steps += t % 5 != 4 && cells[2 + t] == sum;
  printf("%s: %a %a, %d steps\n", name, cells[0], cells[1], steps);
}

int main() {
  using Wide = unsigned long long;
  check<Add, unsigned>("add");
  check<Add, Wide>("wide add");
  check<Sub, unsigned>("sub");
  check<And, unsigned>("and");
  check<Or, Wide>("wide or");
  check<Xor, unsigned>("xor");
  check<Xor, Wide>("wide xor");
  check<Min, int>("min");
  check<Min, Wide>("wide unsigned min");
  check<Max, unsigned>("unsigned max");
  check<Max, long long>("wide max");
  check_floats("float", 0x1p24f);
  check_floats("double", 0x1p53);
  printf("status %d\n", cudaDeviceSynchronize());
}
