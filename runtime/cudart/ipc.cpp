// Memory and events that processes share.
#include "runtime/core/ipc_memory.h"
#include "runtime/core/stream_calls.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return answer(handle, export_memory, pointer);
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return answer(pointer, import_memory, handle, flags);
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) { return call(close_imported_memory, pointer); }

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return answer(handle, export_event, event);
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return call(import_event, event, handle);
}
