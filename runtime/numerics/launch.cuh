// Launching the numerical libraries' kernels. A launch that fails throws, and leaves the program's last error alone.
#pragma once

#include <algorithm>

#include "runtime/numerics/failure.h"

namespace wavecc::numerics {

constexpr int kBlock = 256;
constexpr int kWarpLanes = 32;
constexpr unsigned kWholeWarp = 0xffffffff;

__host__ __device__ constexpr long long divide_up(long long count, long long part) { return (count + part - 1) / part; }

// An empty grid does nothing.
template <typename... Parameters, typename... Arguments>
void run(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream, const Arguments&... arguments) {
  const cudaLaunchConfig_t configuration = {grid, block, 0, stream, nullptr, 0};
  if (grid.x != 0 && grid.y != 0 && grid.z != 0) check(cudaLaunchKernelEx(&configuration, kernel, arguments...));
}

template <typename Body>
__global__ void __launch_bounds__(kBlock) each_index(long long count, const Body body) {
  const long long stride = static_cast<long long>(gridDim.x) * kBlock;
  for (long long index = static_cast<long long>(blockIdx.x) * kBlock + threadIdx.x; index < count; index += stride)
    body(index);
}

// Calls body(index) for each index below `count`, in no order.
template <typename Body>
void for_each(long long count, cudaStream_t stream, const Body& body) {
  constexpr long long kMaxBlocks = 1 << 20;
  run(each_index<Body>, std::min(divide_up(std::max(count, 0LL), kBlock), kMaxBlocks), kBlock, stream, count, body);
}

template <typename Body>
__global__ void __launch_bounds__(kBlock) each_element(int rows, int columns, int layers, const Body body) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= static_cast<unsigned>(rows)) return;
  for (unsigned layer = blockIdx.z; layer < static_cast<unsigned>(layers); layer += gridDim.z)
    for (unsigned column = blockIdx.y * blockDim.y + threadIdx.y; column < static_cast<unsigned>(columns);
         column += gridDim.y * blockDim.y)
      body(static_cast<int>(row), static_cast<int>(column), static_cast<int>(layer));
}

// Calls body(row, column, layer) likewise. Neighbouring threads take neighbouring rows.
template <typename Body>
void for_each(int rows, int columns, int layers, cudaStream_t stream, const Body& body) {
  constexpr long long kMaxAcross = 65535;
  unsigned height = 1;
  while (height < kBlock && height < static_cast<unsigned>(rows)) height *= 2;
  const unsigned width = std::clamp<unsigned>(columns, 1, kBlock / height);
  const dim3 grid(divide_up(rows, height), std::min(divide_up(columns, width), kMaxAcross),
                  std::min<long long>(layers, kMaxAcross));
  run(each_element<Body>, grid, dim3(height, width), stream, rows, columns, layers, body);
}

}  // namespace wavecc::numerics
