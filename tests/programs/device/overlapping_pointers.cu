// Loops and runs of accesses that the optimiser speeds up by comparing addresses. Each thread lays its pointers over its
// own slice in another way, overlapping or not, and the host does the same with no optimisation.
#include <cstdio>
#include <vector>

constexpr int kSlice = 96, kThreads = 512, kShapes = 12;

#define BOTH __host__ __device__ __forceinline__

template <class Word>
BOTH void work(int shape, Word* a, Word* b, Word* c, int n, int stride) {
  switch (shape) {
    case 0:
      for (int i = 0; i < n; ++i) *c += a[i] * b[i];
      break;
    case 1:
      for (int i = n; i > 0; --i) c[0] += a[i * stride], c[1] ^= b[-i];
      break;
    case 2:  // The loop may change its own limit.
      *c = n;
      for (int i = 0; i < (int)(*c & 15); ++i) a[i] = b[0] + i;
      break;
    case 3:
      for (long i = 1; i <= n; i += 3) a[i] = *b + *c, ++*c;
      break;
    case 4:
      for (int i = 0; i < n; ++i) {
        *c += 1;
        if (a[i] & 1) c[1] += b[2];
      }
      break;
    case 5:  // Accesses of other sizes.
      for (int i = 0; i < n; ++i) ((unsigned char*)a)[i] += *c, ((unsigned char*)b)[1] += 3;
      break;
    case 6:
      for (unsigned i = 0; i < (unsigned)n; ++i) *a++ = *c + 1, *b += 2;
      break;
    case 7:  // So may it change its stride.
      for (int i = 0; i < n; ++i) a[i * (int)(*c & 1)] += i + 1;
      break;
    case 8:
      b[0] = a[0] + 1, c[0] = a[0] * b[0], a[1] = a[0] + b[0] + c[0], c[1] = a[1] ^ b[0] ^ c[0];
      break;
    case 9:
      for (int i = 0; i < n; ++i) b[i] = a[i] * 3, c[i] = a[i] + b[i], a[i] = a[i] - b[i] * c[i];
      break;
    case 10:
      for (int i = 0; i < n; ++i) {
        if (stride > 0) *c += a[i];
        if (stride & 1) b[i] = *c;
      }
      break;
    default:
      for (unsigned i = n; i < n + 4u; ++i) a[i + 1] += a[i] + b[i];
  }
}

// The three pointers of a launch are a fixed distance apart, or each thread has distances of its own.
BOTH int distance(int thread, int which, int seed) { return (thread * (2 * which + 5) / (which + 1) + seed * which) % 23; }

template <int kShape, class Word>
__global__ void by_thread(Word* data, int n, int stride) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  Word* middle = data + thread * kSlice + 32;
  work(kShape, middle + distance(thread, 0, n), middle + distance(thread, 1, n), middle + distance(thread, 2, n), n, stride);
}

template <int kShape, class Word>
__global__ void by_launch(Word* a, Word* b, Word* c, int n, int stride) {
  const int slice = (blockIdx.x * blockDim.x + threadIdx.x) * kSlice;
  work(kShape, a + slice, b + slice, c + slice, n, stride);
}

template <int kShape, class Word>
void compare() {
  std::vector<Word> expected(kThreads * kSlice), got(expected.size());
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = (Word)(i * 2654435761u >> 9);
  Word* data;
  const size_t bytes = expected.size() * sizeof(Word);
  cudaMalloc(&data, bytes);
  cudaMemcpy(data, expected.data(), bytes, cudaMemcpyHostToDevice);
  for (const int n : {0, 1, 2, 7, 11}) {
    const int stride = n % 5 - 2;
    by_thread<kShape><<<kThreads / 64, 64>>>(data, n, stride);
    for (int thread = 0; thread < kThreads; ++thread) {
      volatile Word* middle = &expected[thread * kSlice + 32];
      work(kShape, middle + distance(thread, 0, n), middle + distance(thread, 1, n), middle + distance(thread, 2, n), n, stride);
    }
    for (int layout = 0; layout < 9; ++layout) {
      const int b = 32 + layout % 3, c = 32 + layout / 3 * (layout % 2 ? 1 : n / 2);
      by_launch<kShape><<<1, 8>>>(data + 32, data + b, data + c, n, stride);
      for (int thread = 0; thread < 8; ++thread) {
        volatile Word* slice = &expected[thread * kSlice];
        work(kShape, slice + 32, slice + b, slice + c, n, stride);
      }
    }
  }
  cudaMemcpy(got.data(), data, bytes, cudaMemcpyDeviceToHost);
  cudaFree(data);
  printf("shape %d, words of %zu: %s\n", kShape, sizeof(Word), got == expected ? "same" : "DIFFERENT");
  if constexpr (kShape + 1 < kShapes) compare<kShape + 1, Word>();
}

int main() {
  compare<0, unsigned char>();
  compare<0, unsigned>();
  compare<0, unsigned long long>();
}
