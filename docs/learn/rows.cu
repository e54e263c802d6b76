// Each block sums the rows of one 64 by 64 matrix. The second kernel is given it transposed.
extern "C" __global__ void by_rows(const float* matrix, float* sums) {
  float sum = 0;
  for (int i = 0; i < 64; ++i) sum += matrix[threadIdx.x * 64 + i];
  sums[blockIdx.x * 64 + threadIdx.x] = sum;
}

extern "C" __global__ void by_columns(const float* matrix, float* sums) {
  float sum = 0;
  for (int i = 0; i < 64; ++i) sum += matrix[i * 64 + threadIdx.x];
  sums[blockIdx.x * 64 + threadIdx.x] = sum;
}
