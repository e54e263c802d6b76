// cuBLAS: handles, status names, and copies to and from the GPU.
#include "cuda_runtime_api.h"
#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

struct StatusText {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

#define STATUS(name, text) {CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, text}
constexpr StatusText kStatuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the library was not initialized"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "an argument is invalid"),
    STATUS(ARCH_MISMATCH, "the library has no code for this GPU"),
    STATUS(MAPPING_ERROR, "a copy to or from the GPU failed"),
    STATUS(EXECUTION_FAILED, "a kernel could not run"),
    STATUS(INTERNAL_ERROR, "internal error"),
    STATUS(NOT_SUPPORTED, "the operation is not supported"),
    STATUS(LICENSE_ERROR, "licence error"),
};
#undef STATUS

StatusText text_of(cublasStatus_t status) {
  for (const StatusText& entry : kStatuses)
    if (entry.status == status) return entry;
  return {status, "unknown status", "unknown status"};
}

template <typename Value>
cublasStatus_t get(cublasHandle_t handle, Value cublasContext::* member, Value* value) {
  return call(handle, [&] {
    require(value != nullptr);
    *value = handle->*member;
  });
}

// Without a stream it waits.
cublasStatus_t copy_matrix(int rows, int columns, int element_size, const void* source, int source_ld,
                           void* destination, int destination_ld, const cudaStream_t* stream) {
  return call([&] {
    require(rows >= 0 && columns >= 0 && element_size > 0 && source_ld > 0 && destination_ld > 0);
    const size_t size = element_size;
    const cudaError_t error = stream ? cudaMemcpy2DAsync(destination, size * destination_ld, source, size * source_ld,
                                                         size * rows, columns, cudaMemcpyDefault, *stream)
                                     : cudaMemcpy2D(destination, size * destination_ld, source, size * source_ld,
                                                    size * rows, columns, cudaMemcpyDefault);
    require(error == cudaSuccess, CUBLAS_STATUS_MAPPING_ERROR);
  });
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return call([&] {
    int device = 0;
    require(handle != nullptr);
    require(cudaGetDevice(&device) == cudaSuccess, CUBLAS_STATUS_NOT_INITIALIZED);
    *handle = new cublasContext;
  });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return call(handle, [&] { delete handle; });
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
  return call([&] {
    require(version != nullptr);
    *version = CUBLAS_VERSION;
  });
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
  return call([&] {
    require(value != nullptr && property <= PATCH_LEVEL);
    *value = kParts[property];
  });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return call(handle, [&] { handle->stream = stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return call(handle, [&] { handle->pointer_mode = mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return call(handle, [&] { handle->math_mode = mode; });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return call(handle, [&] { handle->atomics_mode = mode; });
}

// The library may use a workspace, and never needs to.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*workspace*/, size_t /*size*/) {
  return call(handle, [] {});
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(handle, &cublasContext::pointer_mode, mode);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(handle, &cublasContext::math_mode, mode);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(handle, &cublasContext::atomics_mode, mode);
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return call(handle, [&] {
    require(count >= 0);
    handle->multiprocessors_wanted = count;
  });
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return get(handle, &cublasContext::multiprocessors_wanted, count);
}

const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).text; }

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return copy_matrix(rows, columns, size, a, lda, b, ldb, nullptr);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* a, int lda, void* b, int ldb) {
  return copy_matrix(rows, columns, size, a, lda, b, ldb, nullptr);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                                    cudaStream_t stream) {
  return copy_matrix(rows, columns, size, a, lda, b, ldb, &stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* a, int lda, void* b, int ldb,
                                    cudaStream_t stream) {
  return copy_matrix(rows, columns, size, a, lda, b, ldb, &stream);
}

cublasStatus_t cublasSetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return copy_matrix(1, n, size, x, incx, y, incy, nullptr);
}

cublasStatus_t cublasGetVector(int n, int size, const void* x, int incx, void* y, int incy) {
  return copy_matrix(1, n, size, x, incx, y, incy, nullptr);
}

cublasStatus_t cublasSetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return copy_matrix(1, n, size, x, incx, y, incy, &stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int size, const void* x, int incx, void* y, int incy, cudaStream_t stream) {
  return copy_matrix(1, n, size, x, incx, y, incy, &stream);
}
