// cuSOLVER: handles and settings.
#include "runtime/cusolver/call.cuh"

struct cusolverDnParams {};

using namespace wavecc::solver;

// Results are always sorted and as accurate as the type allows, which satisfies any tolerance and any limit on sweeps.
static cusolverStatus_t accept(const void* settings) {
  return settings ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  int device = 0;
  return cudaGetDevice(&device) == cudaSuccess ? create(handle) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return handle ? destroy(handle) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  return call(handle, [&](cudaStream_t) { handle->stream = stream; });
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream) {
  return call(handle, [&](cudaStream_t own) { given(stream) = own; });
}

cusolverStatus_t cusolverGetVersion(int* version) {
  return call([&] { given(version) = CUSOLVER_VERSION; });
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int* value) {
  constexpr int kParts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
  return call([&] {
    require(property < std::size(kParts));
    given(value) = kParts[property];
  });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) { return create(params); }
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) { return destroy(params); }
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm) {
  return accept(params);
}

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t* report) { return create(report); }

cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t report) { return destroy(report); }

cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t report, double tolerance) { return accept(report); }

cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t report, int sweeps) { return accept(report); }

cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t report, int sorts) { return accept(report); }

cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle, syevjInfo_t report, double* residual) {
  return call(handle, [&](cudaStream_t) { given(residual) = given(report).residual; });
}

cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle, syevjInfo_t report, int* sweeps) {
  return call(handle, [&](cudaStream_t) { given(sweeps) = given(report).sweeps; });
}

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t* report) { return create(report); }

cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t report) { return destroy(report); }

cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t report, double tolerance) { return accept(report); }

cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t report, int sweeps) { return accept(report); }

cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t report, int sorts) { return accept(report); }

cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle, gesvdjInfo_t report, double* residual) {
  return call(handle, [&](cudaStream_t) { given(residual) = given(report).residual; });
}

cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle, gesvdjInfo_t report, int* sweeps) {
  return call(handle, [&](cudaStream_t) { given(sweeps) = given(report).sweeps; });
}

cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode) {
  return call(handle, [&](cudaStream_t) {
    require(mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
    handle->determinism = mode;
  });
}

cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode) {
  return call(handle, [&](cudaStream_t) { given(mode) = handle->determinism; });
}
