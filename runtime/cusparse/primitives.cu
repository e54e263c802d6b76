#include <bit>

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

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace wavecc::sparse {

using namespace numerics;

template <typename Algorithm>
void run_with_memory(cudaStream_t stream, const Algorithm& algorithm) {
  size_t bytes = 0;
  note_earlier_error();
  check(algorithm(nullptr, bytes));
  const Scratch<char> memory(bytes, stream);
  check(algorithm(memory.get(), bytes));
}

void scan(long long* numbers, int count, cudaStream_t stream) {
  run_with_memory(stream, [&](void* memory, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(memory, bytes, numbers, numbers, count, stream);
  });
}

void sort(const Key* keys, Key* sorted, int* order, int count, Key limit, cudaStream_t stream) {
  if (count == 0) return;
  const Scratch<int> memory(count, stream);
  int* const places = memory.get();
  for_each(count, stream, [=] __device__(long long index) { places[index] = index; });
  run_with_memory(stream, [&](void* working, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(working, bytes, keys, sorted, places, order, count, 0, std::bit_width(limit),
                                           stream);
  });
}

}  // namespace wavecc::sparse
