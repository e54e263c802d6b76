// Tiles of a warp run loops of their own lengths before the warp meets, and wide tiles meet apart from the block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "../show.h"

namespace cg = cooperative_groups;

__global__ void uneven() {
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int value = threadIdx.x;
  for (int trip = 0; trip < tile.meta_group_rank(); ++trip) value += tile.shfl_xor(value, 1 + trip % 7) % 11;
  out[threadIdx.x] = cg::reduce(cg::tiled_partition<32>(block), value, cg::plus<int>()) + value;
}

__global__ void arms() {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int t = threadIdx.x;
  out[t] = t % 3 == 0 ? tile.shfl(t * 5, 7) + 1 : tile.shfl(t * t, 3) * 2;
  if (t % 5 != 0) {
    auto some = cg::labeled_partition(cg::tiled_partition<1>(tile), 0);
    out[t] += some.size();
  }
}

__global__ void wide() {
  __shared__ int cells[256];
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  int t = threadIdx.x, value = t;
  for (int trip = 0; trip <= tile.meta_group_rank(); ++trip) {
    cells[t] = value;
    tile.sync();
    value += cells[t ^ 33];
    tile.sync();
  }
  out[t] = value;
}

int main() {
  uneven<<<1, 96>>>();
  show("uneven", 96);
  arms<<<1, 64>>>();
  show("arms", 64);
  wide<<<1, 256>>>();
  show("wide", 256);
}
