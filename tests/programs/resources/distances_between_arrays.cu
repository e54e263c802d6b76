// A pointer steps from one array to another by a distance that has passed through integers, memory or a call.
#include <cstdint>

#include "../show.h"

__device__ int first[32], second[32];

template <class Step>
__device__ int flip(int *front, int *back, int trips, Step step) {
  int t = threadIdx.x, sum = 0;
  int *pointer = front + t;
  front[t] = back[t] = 1;
  for (int trip = 0; trip < trips; ++trip) {
    *pointer = trip * 10 + t;
    sum += front[t] + 1000 * back[t];
    pointer = step(pointer, trip % 2 ? -1 : 1);
  }
  return sum;
}

__device__ __noinline__ intptr_t distance_of(int *front, int *back) { return (intptr_t)back - (intptr_t)front; }

__device__ void each_way(int *front, int *back, int trips) {
  intptr_t distance = (intptr_t)back - (intptr_t)front, difference = (intptr_t)back ^ (intptr_t)front;
  int t = threadIdx.x;
  out[t] = flip(front, back, trips, [&](int *p, int sign) { return (int *)((intptr_t)p + sign * distance); });
  out[32 + t] = flip(front, back, trips, [&](int *p, int) { return (int *)((intptr_t)(p - t) ^ difference) + t; });
  distance = distance_of(front, back);
  out[64 + t] = flip(front, back, trips, [&](int *p, int sign) { return (int *)((intptr_t)p + sign * distance); });
}

__global__ void in_shared(int trips) {
  __shared__ int front[32], back[32];
  each_way(front, back, trips);
}
__global__ void in_global(int trips) { each_way(first, second, trips); }

int main() {
  in_shared<<<1, 32>>>(4);
  show("shared", 96);
  in_global<<<1, 32>>>(4);
  show("global", 96);
}
