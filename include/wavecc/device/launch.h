// provides: __syncthreads __threadfence __threadfence_block __threadfence_system blockDim blockIdx gridDim threadIdx
// provides: warpSize
// A thread's place in the launch, and the barriers and fences that order it with the others.
extern const uint3 threadIdx __WAVECC_OP("thread_id");
extern const uint3 blockIdx __WAVECC_OP("block_id");
extern const dim3 blockDim __WAVECC_OP("block_size");
extern const dim3 gridDim __WAVECC_OP("grid_size");
#ifndef __HIP__
constexpr int warpSize = 32;
#endif

__device__ void __syncthreads() __WAVECC_OP("barrier");

// The immediate is the scope.
__device__ void __threadfence() __WAVECC_OP("fence", 0);
__device__ void __threadfence_block() __WAVECC_OP("fence", 1);
__device__ void __threadfence_system() __WAVECC_OP("fence", 2);
