// Kernels for waverun's tests.
__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

struct Job {
  char tag;
  double scale;
  int* values;
  short offset;
};

extern "C" __global__ void apply(Job job) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = job.values[threadIdx.x];
  __syncthreads();
  job.values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] * job.scale + job.offset + job.tag;
}

namespace tools {

template <typename T>
__global__ void put(T* to, T value) {
  *to = value;
}

template __global__ void put(int*, int);
template __global__ void put(double*, double);

}  // namespace tools

// Its 160 registers let 1024 threads fit on a gfx1100, but not on a gfx1103.
__global__ void hoard(int* out) {
#if defined(__gfx1100__)
  asm volatile("" ::: "v159");
#endif
  *out = 1;
}
