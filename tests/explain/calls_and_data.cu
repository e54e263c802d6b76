// What a listing needs beyond instructions: calls, sections of their own for templates, and data that holds addresses.
__constant__ float weights[4] = {0.5f, 1.5f, -2.0f, 8.0f};
__device__ int counter;
__device__ int* counter_address = &counter;
__device__ const char* greeting = "a \"quoted\"; line\n";

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int square(int n) { return n * n; }
__device__ int (*operations[2])(int) = {fibonacci, square};

template <typename T>
__global__ void apply(T* values, int which) {
  T local[24];
  for (int i = 0; i < 24; ++i) local[i] = values[i];
  const int index = operations[which](threadIdx.x) + fibonacci(greeting[threadIdx.x]);
  values[threadIdx.x] = local[index % 24] * weights[index % 4] / 3;
  atomicAdd(counter_address, 1);
}

template __global__ void apply<float>(float*, int);
template __global__ void apply<double>(double*, int);
