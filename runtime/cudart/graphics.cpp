// The runtime API: graphics resources. No call registers one, so no handle is valid. Programs link these all the same,
// when they are built without their graphics.
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

cudaError_t refuse_resource() { return call(fail, cudaErrorInvalidResourceHandle); }

cudaError_t refuse_resources(int count, const cudaGraphicsResource_t* resources) {
  return count > 0 && resources != nullptr ? refuse_resource() : call(fail, cudaErrorInvalidValue);
}

}  // namespace

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
  return refuse_resources(count, resources);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
  return refuse_resources(count, resources);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t) { return refuse_resource(); }

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t, unsigned) { return refuse_resource(); }

cudaError_t cudaGraphicsResourceGetMappedPointer(void**, size_t*, cudaGraphicsResource_t) { return refuse_resource(); }

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t*, cudaGraphicsResource_t, unsigned, unsigned) {
  return refuse_resource();
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t*, cudaGraphicsResource_t) {
  return refuse_resource();
}
