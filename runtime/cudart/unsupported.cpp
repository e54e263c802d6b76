// Sharing pools between processes. CUDA makes it optional, so programs ask the device first and do without it; but they
// still have to link.
#include "runtime/cudart/call.h"

namespace {

cudaError_t refuse() { return wavecc::cudart::last_error() = cudaErrorNotSupported; }

}  // namespace

cudaError_t cudaMemPoolExportToShareableHandle(void*, cudaMemPool_t, cudaMemAllocationHandleType, unsigned) {
  return refuse();
}
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t*, void*, cudaMemAllocationHandleType, unsigned) {
  return refuse();
}
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData*, void*) { return refuse(); }
cudaError_t cudaMemPoolImportPointer(void**, cudaMemPool_t, cudaMemPoolPtrExportData*) { return refuse(); }
