#include "runtime/cusparse/primitives.h"
#include "runtime/numerics/launch.cuh"
#include "runtime/numerics/memory.h"

// CUB learns of a failed launch from the thread's last error, which may be an older one of the program's.
static thread_local cudaError_t earlier_error = cudaSuccess;
static cudaError_t new_error() { return cudaPeekAtLastError() == earlier_error ? cudaSuccess : cudaPeekAtLastError(); }
static void note_earlier_error() { earlier_error = cudaPeekAtLastError(); }
#ifndef __CUDA_ARCH__
#define cudaPeekAtLastError new_error
#endif

#include <cub/block/block_scan.cuh>
#include <cub/device/device_merge_sort.cuh>

namespace wavecc::sparse {

using namespace numerics;

constexpr int kScannedByThread = 8;
constexpr int kScanTile = kBlock * kScannedByThread;

// Scans each tile by itself, and writes its total.
__global__ void __launch_bounds__(kBlock) scan_tiles(long long* numbers, unsigned count, long long* totals) {
  using Scan = cub::BlockScan<long long, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const unsigned first = blockIdx.x * kScanTile + threadIdx.x * kScannedByThread;
  long long own[kScannedByThread], total;
#pragma unroll
  for (int item = 0; item < kScannedByThread; ++item) own[item] = first + item < count ? numbers[first + item] : 0;
  Scan(storage).ExclusiveSum(own, own, total);
#pragma unroll
  for (int item = 0; item < kScannedByThread; ++item)
    if (first + item < count) numbers[first + item] = own[item];
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

void scan(long long* numbers, int count, cudaStream_t stream) {
  const int tiles = divide_up(count, kScanTile);
  const Scratch<long long> memory(tiles, stream);
  long long* const totals = memory.get();
  run(scan_tiles, tiles, kBlock, stream, numbers, count, totals);
  if (tiles <= 1) return;
  scan(totals, tiles, stream);
  for_each(count, stream, [=] __device__(long long index) { numbers[index] += totals[index / kScanTile]; });
}

struct Ascending {
  __device__ bool operator()(Key left, Key right) const { return left < right; }
};

void sort(Key* keys, int* order, int count, cudaStream_t stream) {
  if (count == 0) return;
  for_each(count, stream, [=] __device__(long long index) { order[index] = index; });
  size_t bytes = 0;
  const auto merge = [&](void* memory) {
    check(cub::DeviceMergeSort::StableSortPairs(memory, bytes, keys, order, count, Ascending(), stream));
  };
  note_earlier_error();
  merge(nullptr);
  merge(Scratch<char>(bytes, stream).get());
}

}  // namespace wavecc::sparse
