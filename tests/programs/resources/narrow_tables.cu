// Bytes and shorts that are reached through the words that hold them: in constant memory, and in local arrays.
#include <cstring>

#include "../show.h"

struct __attribute__((packed)) Record {
  signed char tag;
  short delta;
  unsigned weight;
};
struct Letters {
  char text[23];
};

__constant__ signed char bytes[13];
__constant__ short shorts[7];
__constant__ Record records[5];
__device__ const unsigned char kSteps[] = {200, 3, 255, 17, 128};

// Every thread reads the same element.
__global__ void same_element(int count, const __grid_constant__ Letters letters) {
  int sum = threadIdx.x + bytes[12] * shorts[3] + records[1].delta + records[3].weight;
#pragma unroll 1
  for (int i = 0; i < count; ++i) {
    unsigned word;
    memcpy(&word, bytes + i % 10, sizeof word);
    sum = sum * 3u + word + bytes[i % 13] + (unsigned char)bytes[(i + 5) % 13] + shorts[i % 7];
    sum += (unsigned short)shorts[(i + 2) % 7] + records[i % 5].tag + records[i % 5].delta + records[i % 5].weight;
    sum += kSteps[i % 5] + letters.text[i % 23];
  }
  out[threadIdx.x] = sum;
}

template <class Element, int Count>
__global__ void tally(int rounds) {
  Element counts[Count] = {1, 2, 3};
  unsigned state = threadIdx.x * 2654435761u + 1;
  for (int round = 0; round < rounds; ++round) {
    state = state * 1664525u + 1013904223u;
    counts[(state >> 8) % Count] += counts[(state >> 16) % Count] + (state >> 24);
    counts[Count - 1] ^= counts[1];
  }
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) sum = sum * 31 + counts[i];
  out[threadIdx.x] = sum;
}

__global__ void mixed_widths(int rounds) {
  union {
    unsigned words[4];
    short halves[8];
    unsigned char octets[16];
  } block = {{threadIdx.x, 0x01020304, 0xfffefdfc, ~threadIdx.x}};
  for (int round = 0; round < rounds; ++round) {
    block.octets[(threadIdx.x + round * 5) % 16] += block.halves[(threadIdx.x + round) % 8] >> 3;
    block.words[round % 4] += block.octets[7];
  }
  out[threadIdx.x] = block.words[0] + 3 * block.words[1] + 5 * block.words[2] + 7 * block.words[3];
}

__global__ void clamp_in_place(int* values, int low, int high) {
  values[threadIdx.x] = (int)threadIdx.x * 7 - 100;
  if (values[threadIdx.x] < low) values[threadIdx.x] = low;
  if (values[threadIdx.x] > high) values[threadIdx.x] = high + threadIdx.x % 2;
}

int main() {
  unsigned char noise[64];
  for (int i = 0; i < 64; ++i) noise[i] = i * 89 + 131;
  cudaMemcpyToSymbol(bytes, noise, sizeof bytes);
  cudaMemcpyToSymbol(shorts, noise + 3, sizeof shorts);
  cudaMemcpyToSymbol(records, noise + 7, sizeof records);
  same_element<<<1, 64>>>(100, {"twenty-two letters \xe9\xff."});
  show("same element", 64);
  tally<signed char, 13><<<1, 64>>>(40);
  show("13 signed bytes", 64);
  tally<unsigned char, 32><<<1, 64>>>(40);
  show("32 bytes", 64);
  tally<short, 11><<<1, 64>>>(40);
  show("11 shorts", 64);
  mixed_widths<<<1, 64>>>(21);
  show("mixed widths", 64);
  int* values;
  cudaGetSymbolAddress((void**)&values, out);
  clamp_in_place<<<1, 64>>>(values, -20, 200);
  show("clamped", 64);
}
