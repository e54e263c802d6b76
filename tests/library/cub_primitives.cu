// CUB's warp and block primitives against closed forms, with ragged sizes and an operator that does not commute.
#include <cub/cub.cuh>

#include "self_check.h"

// Joining two ranges is valid only if the second starts where the first ends.
struct Range {
  int first, end;
};
struct Join {
  __device__ Range operator()(Range left, Range right) const {
    return {left.first, left.end == right.first ? right.end : -1000};
  }
};

struct RunningTotal {
  int total;
  __device__ int operator()(int of_block) { return (total += of_block) - of_block; }
};

template <int kLanes>
__global__ void warps() {
  __shared__ typename cub::WarpReduce<Range, kLanes>::TempStorage reducing;
  __shared__ typename cub::WarpScan<int, kLanes>::TempStorage scanning;
  const int lane = threadIdx.x % kLanes;
  const Range whole = cub::WarpReduce<Range, kLanes>(reducing).Reduce({lane, lane + 1}, Join());
  const Range part = cub::WarpReduce<Range, kLanes>(reducing).Reduce({lane, lane + 1}, Join(), 5);
  EXPECT(lane != 0 || (whole.first == 0 && whole.end == kLanes && part.end == 5));
  int sum, total;
  cub::WarpScan<int, kLanes>(scanning).ExclusiveSum(lane, sum, total);
  EXPECT(2 * sum == lane * (lane - 1) && 2 * total == kLanes * (kLanes - 1));
  cub::WarpScan<int, kLanes>(scanning).ExclusiveScan(lane, sum, 3, cub::Max());
  EXPECT(sum == max(3, lane - 1));
}

template <int kWidth, int kHeight>
__global__ void blocks() {
  using Reduce = cub::BlockReduce<Range, kWidth, cub::BLOCK_REDUCE_RAKING, kHeight>;
  using Scan = cub::BlockScan<int, kWidth, cub::BLOCK_SCAN_WARP_SCANS, kHeight>;
  __shared__ union {
    typename Reduce::TempStorage reducing;
    typename Scan::TempStorage scanning;
  } storage;
  const int rank = threadIdx.y * kWidth + threadIdx.x, count = kWidth * kHeight;
  for (int valid = count; valid > 0; valid -= 19) {
    const Range joined = Reduce(storage.reducing).Reduce(Range{rank, rank + 1}, Join(), valid);
    EXPECT(rank != 0 || (joined.first == 0 && joined.end == valid));
    __syncthreads();
  }

  int result, total;
  Scan(storage.scanning).InclusiveSum(rank, result, total);
  EXPECT(2 * result == rank * (rank + 1) && 2 * total == count * (count - 1));
  __syncthreads();
  Scan(storage.scanning).ExclusiveScan(rank, result, 40, cub::Max());
  EXPECT(result == max(40, rank - 1));
  RunningTotal running = {7};
  for (int tile = 0; tile < 2; ++tile) {
    int items[3] = {1, 1, 1};
    __syncthreads();
    Scan(storage.scanning).ExclusiveSum(items, items, running);
    EXPECT(items[0] == 7 + 3 * (tile * count + rank) && items[2] == items[0] + 2);
  }
  const float sum = cub::BlockReduce<float, kWidth, cub::BLOCK_REDUCE_RAKING, kHeight>().Sum(0.5f);
  EXPECT(rank != 0 || sum == 0.5f * count);
}

int main() {
  warps<32><<<1, 96>>>();
  warps<8><<<1, 64>>>();
  warps<11><<<1, 11>>>();
  blocks<256, 1><<<2, 256>>>();
  blocks<25, 3><<<1, dim3(25, 3)>>>();
  blocks<7, 1><<<1, 7>>>();
  return verdict();
}
