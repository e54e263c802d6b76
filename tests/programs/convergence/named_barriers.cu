// PTX's barriers with ids and counts: a producer and a consumer, reductions, and ids that __syncthreads shares.
#include "../show.h"

__device__ void wait(int id, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory"); }
__device__ void arrive(int id, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory"); }

// Two buffers, each with a barrier for "full" and one for "empty".
__global__ void pipeline(int items) {
  __shared__ int buffers[2][32];
  int lane = threadIdx.x % 32, threads = blockDim.x, sum = 0;
  for (int item = 0; item < items; ++item) {
    int side = item % 2;
    if (threadIdx.x < 32) {
      if (item >= 2) wait(3 + side, threads);
      buffers[side][lane] = item * 100 + lane;
      arrive(1 + side, threads);
    } else {
      wait(1 + side, threads);
      sum = sum * 3 + buffers[side][31 - lane];
      if (item + 2 < items) arrive(3 + side, threads);
    }
  }
  out[threadIdx.x] = sum;
}

// The barrier's warps are not neighbours, and some of their threads have left.
__global__ void reduce() {
  int t = threadIdx.x, id = 1 + t / 32 % 2, count, all, any;
  if (t % 32 >= 20 && t < 64) return;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; bar.red.popc.u32 %0, %1, 64, p; }" : "=r"(count) : "r"(id), "r"(t % (id + 2)));
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 33; bar.red.and.pred p, %1, 64, p; selp.s32 %0, 1, 0, p; }" : "=r"(all) : "r"(id), "r"(t));
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 70; bar.red.or.pred p, 5, !p; selp.s32 %0, 1, 0, p; }" : "=r"(any) : "r"(t));
  out[t] = count * 100 + all * 10 + any;
}

// Barrier 0 serves a pair of warps, and then the whole block, of which one warp has left meanwhile.
__global__ void share_id_zero() {
  __shared__ int cells[128];
  int t = threadIdx.x;
  cells[t] = t;
  if (t < 64) {
    wait(0, 64);
    out[t] = cells[t ^ 32];
  }
  asm volatile("bar.sync 1;" ::: "memory");
  cells[t] = t * t;
  if (t >= 96) return;
  __syncthreads();
  out[t] += cells[127 - t];
}

int main() {
  pipeline<<<1, 64>>>(7);
  show("two warps", 64);
  pipeline<<<3, 160>>>(6);
  show("five warps", 160);
  reduce<<<1, 128>>>();
  show("reduce", 128);
  share_id_zero<<<1, 128>>>();
  show("id zero", 128);
}
