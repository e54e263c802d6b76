// Tensor maps, which only devices of compute capability 9.0 have.
#include "runtime/driver/call.h"

namespace {

CUresult refuse_tensor_map() {
  return wavecc::driver_api::call([] {
    throw wavecc::hsa::Error(wavecc::hsa::ErrorKind::NotSupported, "tensor maps need compute capability 9.0");
  });
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                const cuuint64_t*, const cuuint32_t*, const cuuint32_t*, CUtensorMapInterleave,
                                CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  return refuse_tensor_map();
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                 const cuuint64_t*, const int*, const int*, cuuint32_t, cuuint32_t, const cuuint32_t*,
                                 CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
                                 CUtensorMapFloatOOBfill) {
  return refuse_tensor_map();
}

CUresult cuTensorMapReplaceAddress(CUtensorMap*, void*) { return refuse_tensor_map(); }
