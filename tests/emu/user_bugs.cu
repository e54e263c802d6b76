// Kernels with a common bug when `buggy` is 1, and without it when it is 0. Tests find a line by its comment.
__global__ void past_the_end(int* data, int buggy) {
  if (threadIdx.x < 64 + buggy) data[threadIdx.x] = 1;  // past_the_end
}

__global__ void outside_shared(int* data, int buggy) {
  __shared__ int tile[96];
  tile[threadIdx.x + buggy] = threadIdx.x;  // outside_shared
  __syncthreads();
  data[threadIdx.x % 64] = tile[95 - threadIdx.x % 64];
}

__global__ void race(int* data, int buggy) {
  __shared__ int tile[96];
  tile[threadIdx.x] = threadIdx.x;  // race
  if (!buggy) __syncthreads();
  data[threadIdx.x % 64] = tile[95 - threadIdx.x % 64];
}

__global__ void unwritten_branch(int* data, int buggy) {
  __shared__ int tile[96];
  if (threadIdx.x < 96 - buggy) tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (tile[95 - threadIdx.x] < 64) data[threadIdx.x % 64] = 1;  // unwritten_branch
}

__global__ void unwritten_address(int* data, int buggy) {
  __shared__ int index[96];
  if (threadIdx.x < 96 - buggy) index[threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[index[95 - threadIdx.x] & 63] = 1;  // unwritten_address
}

__global__ void wasteful(float* data, int never) {
  __shared__ float tile[1024];
  tile[threadIdx.x * 32] = 1.5f;  // conflicts
  __syncthreads();
  if (threadIdx.x < 8) data[threadIdx.x * 64] = tile[0];  // scattered
  if (never != 0)
    data[never] = 2;  // unreached
}
