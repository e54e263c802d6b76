// Sharing between processes. CUDA makes it optional, so programs ask the device first and do without it; but they still
// have to link.
#include "runtime/cudart/call.h"

namespace {

cudaError_t refuse() { return wavecc::cudart::last_error() = cudaErrorNotSupported; }

}  // namespace

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t*, void*) { return refuse(); }
cudaError_t cudaIpcOpenMemHandle(void**, cudaIpcMemHandle_t, unsigned) { return refuse(); }
cudaError_t cudaIpcCloseMemHandle(void*) { return refuse(); }
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t*, cudaEvent_t) { return refuse(); }
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t*, cudaIpcEventHandle_t) { return refuse(); }
cudaError_t cudaMemPoolExportToShareableHandle(void*, cudaMemPool_t, cudaMemAllocationHandleType, unsigned) {
  return refuse();
}
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t*, void*, cudaMemAllocationHandleType, unsigned) {
  return refuse();
}
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData*, void*) { return refuse(); }
cudaError_t cudaMemPoolImportPointer(void**, cudaMemPool_t, cudaMemPoolPtrExportData*) { return refuse(); }
