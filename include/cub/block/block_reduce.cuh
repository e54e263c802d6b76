// Reduction over a block, in order. The result is valid in its first thread. One method serves every algorithm.
#pragma once

#include "../warp/warp_reduce.cuh"

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <class Value, int Width, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Height = 1, int Depth = 1>
class BlockReduce {
  typedef __block_shape<Width, Height, Depth> Shape;

 public:
  struct TempStorage {
    Uninitialized<Value> of_warps[Shape::kWarps];
  };

  __device__ BlockReduce() : storage_(own_storage()) {}
  __device__ explicit BlockReduce(TempStorage& storage) : storage_(storage) {}

  template <class Combine>
  __device__ Value Reduce(Value value, Combine combine, int valid = Shape::kThreads) {
    const int rank = Shape::rank(), count = valid < Shape::kThreads ? valid : Shape::kThreads;
    typename WarpReduce<Value>::TempStorage none;
    value = WarpReduce<Value>(none).Reduce(value, combine, count % 32 == 0 ? 32 : count - rank / 32 * 32);
    if (rank % 32 == 0) storage_.of_warps[rank / 32].Alias() = value;
    __syncthreads();
    if (rank == 0) {
      for (int warp = 1; warp * 32 < count; ++warp) value = combine(value, storage_.of_warps[warp].Alias());
    }
    return value;
  }

  template <int Count, class Combine>
  __device__ Value Reduce(Value (&values)[Count], Combine combine) {
    Value own = values[0];
#pragma unroll
    for (int index = 1; index < Count; ++index) own = combine(own, values[index]);
    return Reduce(own, combine);
  }

  __device__ Value Sum(Value value, int valid = Shape::kThreads) { return Reduce(value, cub::Sum(), valid); }
  template <int Count>
  __device__ Value Sum(Value (&values)[Count]) {
    return Reduce(values, cub::Sum());
  }

 private:
  __device__ static TempStorage& own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }

  TempStorage& storage_;
};

}  // namespace cub
