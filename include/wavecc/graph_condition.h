/* What a cudaGraphConditionalHandle is the address of, in coherent host memory. Fields may only be added, at the end.
 */
#ifndef WAVECC_GRAPH_CONDITION_H
#define WAVECC_GRAPH_CONDITION_H

struct __wavecc_graph_condition_1 {
  /* Where kernels store: `value`, or that of the handle which an update of the graph has put in this one's place. */
  unsigned int* target;
  unsigned int value;
};

#endif
