// cuBLASLt: descriptors, and the product that they describe.
#include <climits>
#include <cstring>
#include <span>

#include "cublasLt.h"
#include "runtime/blas/call.h"

using namespace wavecc::blas;

namespace {

constexpr int32_t kTypeOfD = -1;

// Each member has the size that cuBLASLt documents for its attribute.
struct Product {
  cublasComputeType_t compute_type;
  cudaDataType scale_type;
  int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasOperation_t transb = CUBLAS_OP_N;
  cublasOperation_t transc = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void* bias = nullptr;
  int64_t bias_batch_stride = 0;
  int32_t bias_type = kTypeOfD;
  void* auxiliary = nullptr;
  int64_t auxiliary_ld = 0;
  int64_t auxiliary_batch_stride = 0;
  int32_t auxiliary_type = kTypeOfD;
  int8_t allows_fast_accumulation = 0;
};

struct Layout {
  cudaDataType type;
  uint64_t rows;
  uint64_t columns;
  int64_t leading_dimension;
  int32_t order = CUBLASLT_ORDER_COL;
  int32_t batch_count = 1;
  int64_t batch_stride = 0;
};

// The one algorithm meets every preference.
struct Preference {};

// What the API's opaque descriptors hold.
Product* contents(cublasLtMatmulDesc_t opaque) { return reinterpret_cast<Product*>(opaque); }
Layout* contents(cublasLtMatrixLayout_t opaque) { return reinterpret_cast<Layout*>(opaque); }

template <typename Member>
std::span<std::byte> bytes_of(Member& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

std::span<std::byte> attribute_of(Product& product, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
      return bytes_of(product.compute_type);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
      return bytes_of(product.scale_type);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE:
      return bytes_of(product.pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA:
      return bytes_of(product.transa);
    case CUBLASLT_MATMUL_DESC_TRANSB:
      return bytes_of(product.transb);
    case CUBLASLT_MATMUL_DESC_TRANSC:
      return bytes_of(product.transc);
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
      return bytes_of(product.epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
      return bytes_of(product.bias);
    case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE:
      return bytes_of(product.bias_batch_stride);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
      return bytes_of(product.bias_type);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER:
      return bytes_of(product.auxiliary);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD:
      return bytes_of(product.auxiliary_ld);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE:
      return bytes_of(product.auxiliary_batch_stride);
    case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE:
      return bytes_of(product.auxiliary_type);
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM:
      return bytes_of(product.allows_fast_accumulation);
    default:
      throw Failure{CUBLAS_STATUS_NOT_SUPPORTED};
  }
}

std::span<std::byte> attribute_of(Layout& layout, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE:
      return bytes_of(layout.type);
    case CUBLASLT_MATRIX_LAYOUT_ORDER:
      return bytes_of(layout.order);
    case CUBLASLT_MATRIX_LAYOUT_ROWS:
      return bytes_of(layout.rows);
    case CUBLASLT_MATRIX_LAYOUT_COLS:
      return bytes_of(layout.columns);
    case CUBLASLT_MATRIX_LAYOUT_LD:
      return bytes_of(layout.leading_dimension);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT:
      return bytes_of(layout.batch_count);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET:
      return bytes_of(layout.batch_stride);
  }
  throw Failure{CUBLAS_STATUS_NOT_SUPPORTED};
}

template <typename Opaque, typename Contents>
cublasStatus_t initialise(Opaque* opaque, size_t room, const Contents& initial) {
  static_assert(sizeof(Contents) <= sizeof(Opaque) && alignof(Contents) <= alignof(Opaque));
  return call([&] {
    require(opaque != nullptr);
    require(room >= sizeof(Opaque), CUBLAS_STATUS_ALLOC_FAILED);
    new (opaque) Contents(initial);
  });
}

template <typename Opaque, typename Contents>
cublasStatus_t create(Opaque** result, const Contents& initial) {
  return call([&] {
    require(result != nullptr);
    *result = new Opaque;
    initialise(*result, sizeof(Opaque), initial);
  });
}

template <typename Descriptor, typename Attribute>
cublasStatus_t set_attribute(Descriptor* descriptor, Attribute attribute, const void* value, size_t size) {
  return call([&] {
    require(descriptor != nullptr && value != nullptr);
    const std::span<std::byte> member = attribute_of(*contents(descriptor), attribute);
    require(size == member.size());
    std::memcpy(member.data(), value, size);
  });
}

// With a size of 0 it only says what the size is.
template <typename Descriptor, typename Attribute>
cublasStatus_t get_attribute(Descriptor* descriptor, Attribute attribute, void* value, size_t size, size_t* written) {
  return call([&] {
    require(descriptor != nullptr);
    const std::span<std::byte> member = attribute_of(*contents(descriptor), attribute);
    require(size == 0 ? written != nullptr : size == member.size() && value != nullptr);
    if (size != 0) std::memcpy(value, member.data(), size);
    if (written != nullptr) *written = member.size();
  });
}

// A layout, once its operation is applied.
struct Operand {
  Operand(cublasLtMatrixLayout_t opaque, cublasOperation_t operation, const void* data) {
    const Layout* const layout = contents(opaque);
    require(layout != nullptr && operation <= CUBLAS_OP_C);
    require(layout->rows <= INT_MAX && layout->columns <= INT_MAX, CUBLAS_STATUS_NOT_SUPPORTED);
    require(layout->order == CUBLASLT_ORDER_COL || layout->order == CUBLASLT_ORDER_ROW, CUBLAS_STATUS_NOT_SUPPORTED);
    rows = static_cast<int>(layout->rows);
    columns = static_cast<int>(layout->columns);
    matrix = matrix_operand(layout->order == CUBLASLT_ORDER_COL ? CUBLAS_OP_N : CUBLAS_OP_T, data, layout->type, rows,
                            columns, layout->leading_dimension);
    matrix.batch_stride = layout->batch_stride;
    batch_count = layout->batch_count;
    if (operation == CUBLAS_OP_N) return;
    matrix = transposed(matrix);
    matrix.is_conjugated = operation == CUBLAS_OP_C;
    std::swap(rows, columns);
  }

  Matrix matrix;
  int rows;
  int columns;
  int batch_count;
};

// The product, and the sum of rows that is a bias's gradient.
struct Plan {
  Gemm gemm;
  Gemv gradient;
};

cudaDataType float_type(int32_t chosen, const Gemm& gemm) {
  const int32_t type = chosen == kTypeOfD ? int32_t{gemm.d.type} : chosen;
  require(type == CUDA_R_32F || type == CUDA_R_16F || type == CUDA_R_16BF, CUBLAS_STATUS_NOT_SUPPORTED);
  return static_cast<cudaDataType>(type);
}

// The epilogues are sets of bits.
void plan_epilogue(const Product& product, Plan& plan) {
  constexpr uint32_t kHasAuxiliary = CUBLASLT_EPILOGUE_GELU_AUX & ~CUBLASLT_EPILOGUE_GELU;
  Gemm& gemm = plan.gemm;
  if (product.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return;
  float_type(kTypeOfD, gemm);
  const Matrix bias = {product.bias, 1, 0, product.bias_batch_stride, float_type(product.bias_type, gemm)};
  const auto sum_rows = [&](const Matrix& matrix, int rows, int columns) {
    require(bias.data != nullptr);
    plan.gradient = {rows, columns, gemm.batch_count, {1}, {0}, matrix, {}, bias};
  };
  if (product.epilogue & CUBLASLT_EPILOGUE_BIAS) gemm.bias = bias;
  switch (product.epilogue & ~CUBLASLT_EPILOGUE_BIAS) {
    case 0:
      break;
    case CUBLASLT_EPILOGUE_RELU:
      gemm.activation = Activation::Relu;
      break;
    case CUBLASLT_EPILOGUE_GELU:
    case CUBLASLT_EPILOGUE_GELU_AUX:
      gemm.activation = Activation::Gelu;
      break;
    case CUBLASLT_EPILOGUE_DGELU_BGRAD:
      sum_rows(gemm.d, gemm.m, gemm.n);
      [[fallthrough]];
    case CUBLASLT_EPILOGUE_DGELU:
      gemm.activation = Activation::GeluGradient;
      break;
    case CUBLASLT_EPILOGUE_BGRADA:
      sum_rows(gemm.a, gemm.m, gemm.k);
      break;
    case CUBLASLT_EPILOGUE_BGRADB:
      sum_rows(transposed(gemm.b), gemm.n, gemm.k);
      break;
    default:
      throw Failure{CUBLAS_STATUS_NOT_SUPPORTED};
  }
  require(gemm.d.row_stride == 1, CUBLAS_STATUS_NOT_SUPPORTED);
  if ((product.epilogue & kHasAuxiliary) == 0) return;
  require(product.auxiliary != nullptr && product.auxiliary_ld >= gemm.m);
  gemm.auxiliary = {product.auxiliary, 1, product.auxiliary_ld, product.auxiliary_batch_stride,
                    float_type(product.auxiliary_type, gemm)};
}

Plan make_plan(const Product& product, const Operand& a, const Operand& b, const Operand& c, const Operand& d) {
  require(a.columns == b.rows && a.rows == d.rows && b.columns == d.columns && c.rows == d.rows &&
          c.columns == d.columns);
  require(d.batch_count > 0 && a.batch_count == d.batch_count && b.batch_count == d.batch_count &&
          c.batch_count == d.batch_count);
  const cudaDataType scale_type = check_gemm_types(product.compute_type, a.matrix.type, b.matrix.type, d.matrix.type);
  check_gemm_types(product.compute_type, a.matrix.type, b.matrix.type, c.matrix.type);
  require(product.scale_type == scale_type || (scale_type == CUDA_R_16F && product.scale_type == CUDA_R_32F),
          CUBLAS_STATUS_NOT_SUPPORTED);
  require(product.pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE, CUBLAS_STATUS_NOT_SUPPORTED);
  Plan plan = {{d.rows, d.columns, a.columns, d.batch_count, {}, {}, a.matrix, b.matrix, c.matrix, d.matrix}, {}};
  plan_epilogue(product, plan);
  return plan;
}

}  // namespace

// As in cuBLAS, a cublasHandle_t will do for a cublasLtHandle_t.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
                                        cudaDataType_t scale) {
  return create(product, Product{compute, scale});
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t product, size_t room, cublasComputeType_t compute,
                                               cudaDataType_t scale) {
  return initialise(product, room, Product{compute, scale});
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return call([&] { delete product; });
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t size) {
  return set_attribute(product, attribute, value, size);
}

cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute,
                                              void* value, size_t size, size_t* written) {
  return get_attribute(product, attribute, value, size, written);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(layout, Layout{type, rows, columns, ld});
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t layout, size_t room, cudaDataType type,
                                                 uint64_t rows, uint64_t columns, int64_t ld) {
  return initialise(layout, room, Layout{type, rows, columns, ld});
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return call([&] { delete layout; });
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void* value,
                                                size_t size) {
  return set_attribute(layout, attribute, value, size);
}

cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, void* value, size_t size,
                                                size_t* written) {
  return get_attribute(layout, attribute, value, size, written);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(preference, Preference());
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t preference, size_t room) {
  return initialise(preference, room, Preference());
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return call([&] { delete preference; });
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t /*attribute*/,
                                                    const void* value, size_t size) {
  return call([&] { require(preference != nullptr && value != nullptr && size != 0); });
}

// The epilogue's pointers may be set later, so any will do here.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  return call(handle, [&] {
    require(product != nullptr && preference != nullptr && wanted > 0 && results != nullptr && found != nullptr);
    *found = 0;
    Product complete = *contents(product);
    complete.bias = complete.auxiliary = product;
    make_plan(complete, {a, complete.transa, nullptr}, {b, complete.transb, nullptr}, {c, complete.transc, nullptr},
              {d, CUBLAS_OP_N, nullptr});
    results[0] = {{}, 0, CUBLAS_STATUS_SUCCESS, 1, {}};
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void* alpha, const void* a,
                              cublasLtMatrixLayout_t a_layout, const void* b, cublasLtMatrixLayout_t b_layout,
                              const void* beta, const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t* /*algorithm*/,
                              void* /*workspace*/, size_t /*workspace_size*/, cudaStream_t stream) {
  return call(handle, [&] {
    require(product != nullptr);
    const Product& wanted = *contents(product);
    Plan plan = make_plan(wanted, {a_layout, wanted.transa, a}, {b_layout, wanted.transb, b},
                          {c_layout, wanted.transc, c}, {d_layout, CUBLAS_OP_N, d});
    if (plan.gemm.m == 0 || plan.gemm.n == 0) return;
    const bool are_on_device = wanted.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    plan.gemm.alpha = read_scalar(are_on_device, alpha, wanted.scale_type);
    plan.gemm.beta = read_scalar(are_on_device, beta, wanted.scale_type);
    require(d != nullptr && (c != nullptr || plan.gemm.beta.value == 0));
    require_success(launch(plan.gemm, stream));
    if (plan.gradient.m != 0) require_success(launch(plan.gradient, stream));
  });
}
