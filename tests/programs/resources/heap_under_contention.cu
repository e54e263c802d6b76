// Many threads allocate and free at random, in the end more than fits. No block overlaps another, and all is whole after.
#include "../show.h"

__global__ void churn(int rounds, unsigned most_words) {
  unsigned t = blockIdx.x * blockDim.x + threadIdx.x, random = t * 2654435761u, *blocks[4] = {}, words[4] = {};
  for (int round = 0; round < rounds + 4; ++round) {
    random = random * 1664525 + 1013904223;
    int k = round < rounds ? random >> 30 : round - rounds;
    if (blocks[k] && (blocks[k][0] != t || blocks[k][words[k] / 2] != t || blocks[k][words[k] - 1] != t)) atomicAdd(out, 1);
    free(blocks[k]);
    words[k] = (random >> 8) % most_words + 1;
    blocks[k] = round < rounds ? (unsigned *)malloc(4 * words[k]) : nullptr;
    if (blocks[k]) blocks[k][0] = blocks[k][words[k] / 2] = blocks[k][words[k] - 1] = t;
  }
}

__global__ void take_half() {
  void *block = malloc(4 << 20);
  out[1] = block != nullptr;
  free(block);
}

int main() {
  for (unsigned most_words : {500, 2000, 10000}) {
    churn<<<4, 64>>>(8, most_words);
    take_half<<<1, 1>>>();
    show("churn", 2);
  }
}
