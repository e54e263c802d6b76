// provides: __wavecc_graph_condition_1 cudaGraphSetConditional
// How a kernel steers a conditional node. The host reads the value when the node's turn comes.
#include "../graph_condition.h"

__device__ inline void cudaGraphSetConditional(unsigned long long handle, unsigned value) {
  *(volatile unsigned*)((volatile __wavecc_graph_condition_1*)handle)->target = value;
}
