// Memory and events that processes share. The handles are the runtime API's, under other names.
#include <bit>

#include "runtime/core/ipc_memory.h"
#include "runtime/core/memory_pool.h"
#include "runtime/core/stream_calls.h"
#include "runtime/driver/call.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr address) {
  return answer(handle, [&] { return std::bit_cast<CUipcMemHandle>(export_memory(pointer_at(address))); });
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr* address, CUipcMemHandle handle, unsigned flags) {
  return answer(address, [&] { return address_of(import_memory(std::bit_cast<cudaIpcMemHandle_t>(handle), flags)); });
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) { return call(close_imported_memory, pointer_at(address)); }

CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
  return answer(handle, [&] { return std::bit_cast<CUipcEventHandle>(export_event(event)); });
}

CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
  return call(import_event, event, std::bit_cast<cudaIpcEventHandle_t>(handle));
}

CUresult cuMemPoolExportToShareableHandle(void* handle, CUmemoryPool pool, CUmemAllocationHandleType type,
                                          unsigned long long flags) {
  return answer(static_cast<int*>(handle), export_pool, pool, as<cudaMemAllocationHandleType>(type), flags);
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* handle, CUmemAllocationHandleType type,
                                            unsigned long long flags) {
  return call(import_pool, pool, handle, as<cudaMemAllocationHandleType>(type), flags);
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr address) {
  return answer(data,
                [&] { return std::bit_cast<CUmemPoolPtrExportData>(export_pool_allocation(pointer_at(address))); });
}

CUresult cuMemPoolImportPointer(CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data) {
  return answer(address, [&] {
    return address_of(import_into_pool(pool, std::bit_cast<cudaMemPoolPtrExportData>(deref(data))));
  });
}
