/* The part of the runtime API that device code may name too: its version, handles and extents. */
#pragma once

#include "../host_defines.h"

#define CUDART_VERSION 12040
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDARTAPI
#define CUDART_CB

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef unsigned long long cudaGraphConditionalHandle;
typedef struct cudaArray* cudaArray_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

struct cudaPitchedPtr {
  void* ptr;
  unsigned long pitch, xsize, ysize;
};

struct cudaExtent {
  unsigned long width, height, depth;
};

struct cudaPos {
  unsigned long x, y, z;
};

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
