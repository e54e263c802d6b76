// cuBLASLt: choosing and tuning algorithms. Every number names the one that there is, and its settings, which could
// only change the speed, are kept and not used.
#include <cstring>

#include "cublasLt.h"
#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

// The settings lie in order in the algorithm's own bytes, a word to each.
uint32_t* setting_of(const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute) {
  static_assert(sizeof(uint32_t) * CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID < sizeof *algorithm);
  require(algorithm != nullptr && attribute <= CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID);
  return reinterpret_cast<uint32_t*>(const_cast<cublasLtMatmulAlgo_t*>(algorithm)) + attribute;
}

size_t size_of(cublasLtMatmulAlgoConfigAttributes_t attribute) {
  return attribute >= CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID ? sizeof(uint16_t) : sizeof(uint32_t);
}

// With no room it only says how much is needed.
void deliver(const uint32_t* word, size_t bytes, void* value, size_t room, size_t* written) {
  require(room == 0 ? written != nullptr : value != nullptr && (room == bytes || bytes == 0));
  if (room != 0) std::memcpy(value, word, bytes);
  if (written != nullptr) *written = bytes;
}

void check_types(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d) {
  check_gemm_types(compute, a, b, c);
  check_gemm_types(compute, a, b, d);
}

}  // namespace

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType_t /*scale*/,
                                        cudaDataType_t a, cudaDataType_t b, cudaDataType_t c, cudaDataType_t d,
                                        int wanted, int numbers[], int* found) {
  return call(handle, [&] {
    require(wanted > 0 && numbers != nullptr && found != nullptr);
    *found = call([&] { check_types(compute, a, b, c, d); }) == CUBLAS_STATUS_SUCCESS ? 1 : 0;
    numbers[0] = 0;
  });
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType_t /*scale*/,
                                      cudaDataType_t a, cudaDataType_t b, cudaDataType_t c, cudaDataType_t d,
                                      int number, cublasLtMatmulAlgo_t* algorithm) {
  return call(handle, [&] {
    require(algorithm != nullptr && number >= 0);
    check_types(compute, a, b, c, d);
    *algorithm = {};
    std::memcpy(setting_of(algorithm, CUBLASLT_ALGO_CONFIG_ID), &number, sizeof number);
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a,
                                       cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result) {
  if (algorithm == nullptr || result == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  // The result's own algorithm is left alone.
  cublasLtMatmulHeuristicResult_t checked = {};
  cublasLtMatmulPreferenceOpaque_t preference = {};
  int found = 0;
  checked.state = cublasLtMatmulAlgoGetHeuristic(handle, product, a, b, c, d, &preference, 1, &checked, &found);
  checked.algo = result->algo;
  *result = checked;
  return checked.state;
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                 cublasLtMatmulAlgoCapAttributes_t attribute, void* value, size_t size,
                                                 size_t* written) {
  return call([&] {
    require(algorithm != nullptr &&
            (attribute <= CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX || attribute == CUBLASLT_ALGO_CAP_STAGES_IDS));
    const bool is_list = attribute == CUBLASLT_ALGO_CAP_TILE_IDS || attribute == CUBLASLT_ALGO_CAP_STAGES_IDS;
    const uint32_t is_able = attribute == CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT ||
                                     attribute == CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT
                                 ? 1
                                 : 0;
    deliver(&is_able, is_list ? 0 : sizeof is_able, value, size, written);
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute, const void* value,
                                                    size_t size) {
  return call([&] {
    require(value != nullptr && size == size_of(attribute) && attribute != CUBLASLT_ALGO_CONFIG_ID);
    std::memcpy(setting_of(algorithm, attribute), value, size);
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute, void* value,
                                                    size_t size, size_t* written) {
  return call([&] { deliver(setting_of(algorithm, attribute), size_of(attribute), value, size, written); });
}
