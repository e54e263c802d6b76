// Scans over a block, of one value or an array of them in each thread. One method serves every algorithm.
#pragma once

#include "../warp/warp_scan.cuh"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// A last argument receives the block's total if it is a Value. Anything else is called with that total in the first
// warp, and gives what precedes the block.
template <class Value, int Width, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Height = 1, int Depth = 1>
class BlockScan {
  typedef __block_shape<Width, Height, Depth> Shape;

 public:
  struct TempStorage {
    Uninitialized<Value> of_warps[Shape::kWarps], before_block;
  };

  __device__ BlockScan() : storage_(own_storage()) {}
  __device__ explicit BlockScan(TempStorage& storage) : storage_(storage) {}

  // clang-format off
#define __WAVECC_SCANS(header, Input, Output, count, from, to)                                                         \
  header class... Last> __device__ void InclusiveSum(Input, Output, Last&... last) {                                   \
    scan<true, count>(from, to, nullptr, Sum(), last...);                                                              \
  }                                                                                                                    \
  header class... Last> __device__ void ExclusiveSum(Input, Output, Last&... last) {                                   \
    const Value zero = Value();                                                                                        \
    scan<false, count>(from, to, &zero, Sum(), last...);                                                               \
  }                                                                                                                    \
  header class Combine, class... Last> __device__ void InclusiveScan(Input, Output, Combine combine, Last&... last) {  \
    scan<true, count>(from, to, nullptr, combine, last...);                                                            \
  }                                                                                                                    \
  header class Combine, class... Last, class = decltype((*(Combine*)0)(*(Value*)0, *(Value*)0))>                       \
  __device__ void ExclusiveScan(Input, Output, Combine combine, Last&... last) {                                       \
    scan<false, count>(from, to, nullptr, combine, last...);                                                           \
  }                                                                                                                    \
  header class Combine, class... Last, class = decltype((*(Combine*)0)(*(Value*)0, *(Value*)0))>                       \
  __device__ void ExclusiveScan(Input, Output, Value initial, Combine combine, Last&... last) {                        \
    scan<false, count>(from, to, &initial, combine, last...);                                                          \
  }
#define __WAVECC_FOR_ONE template <
#define __WAVECC_FOR_ARRAY template <int Count,
  __WAVECC_SCANS(__WAVECC_FOR_ONE, Value input, Value& output, 1, &input, &output)
  __WAVECC_SCANS(__WAVECC_FOR_ARRAY, Value (&input)[Count], Value (&output)[Count], Count, input, output)
#undef __WAVECC_FOR_ARRAY
#undef __WAVECC_FOR_ONE
#undef __WAVECC_SCANS
  // clang-format on

 private:
  // The combination of some values, or of none.
  struct Prefix {
    Value value;
    bool exists;

    template <class Combine>
    __device__ void append(const Value& next, Combine combine) {
      value = exists ? combine(value, next) : next;
      exists = true;
    }
  };

  template <bool IsInclusive, int Count, class Combine, class... Last>
  __device__ void scan(const Value* input, Value* output, const Value* initial, Combine combine, Last&... last) {
    const int rank = Shape::rank();
    Value inclusive = input[0], exclusive;
#pragma unroll
    for (int index = 1; index < Count; ++index) inclusive = combine(inclusive, input[index]);
    typename WarpScan<Value>::TempStorage none;
    WarpScan<Value>(none).Scan(inclusive, inclusive, exclusive, combine);
    if (rank % 32 == 31 || rank == Shape::kThreads - 1) storage_.of_warps[rank / 32].Alias() = inclusive;
    __syncthreads();

    Value total = storage_.of_warps[0].Alias(), earlier_warps = total;
#pragma unroll
    for (int warp = 1; warp < Shape::kWarps; ++warp) {
      if (warp == rank / 32) earlier_warps = total;
      total = combine(total, storage_.of_warps[warp].Alias());
    }
    Prefix prefix = {initial != nullptr ? *initial : total, initial != nullptr};
    deliver(total, prefix, last...);
    if (rank >= 32) prefix.append(earlier_warps, combine);
    if (rank % 32 != 0) prefix.append(exclusive, combine);
#pragma unroll
    for (int index = 0; index < Count; ++index) {
      const Value before = prefix.value;
      prefix.append(input[index], combine);
      output[index] = IsInclusive ? prefix.value : before;
    }
  }

  __device__ void deliver(const Value&, Prefix&) {}
  __device__ void deliver(const Value& total, Prefix&, Value& result) { result = total; }
  template <class Callback>
  __device__ void deliver(const Value& total, Prefix& prefix, Callback& callback) {
    if (Shape::rank() < 32) {
      const Value before = callback(total);
      if (Shape::rank() == 0) storage_.before_block.Alias() = before;
    }
    __syncthreads();
    prefix = {storage_.before_block.Alias(), true};
  }

  __device__ static TempStorage& own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }

  TempStorage& storage_;
};

}  // namespace cub
