// cuBLAS and cuBLASLt against loops on the host. The data are small integers, so most results are exact in any order.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <vector>

#include "cublasLt.h"
#include "cuda_runtime.h"

#define ASSERT_BLAS(...) ASSERT_EQ((__VA_ARGS__), CUBLAS_STATUS_SUCCESS)

namespace wavecc {
namespace {

// Managed memory of exactly this size, so that the emulator's checker sees any access beyond it.
template <typename T>
class Buffer {
 public:
  Buffer(size_t size, std::mt19937& random) : size_(size) {
    EXPECT_EQ(cudaMallocManaged(&data_, size * sizeof(T)), cudaSuccess);
    for (size_t index = 0; index < size; ++index) set(index, static_cast<int>(random() % 5) - 2);
  }
  ~Buffer() { cudaFree(data_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  T* data() const { return data_; }
  void set(size_t index, double value) { data_[index] = static_cast<T>(value); }

  std::vector<double> values() const {
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    return {data_, data_ + size_};
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

// A batch of matrices that are rows by columns after their operation.
struct Shape {
  int rows;
  int columns;
  cublasOperation_t operation;
  int padding;
  int batch_count = 1;

  int ld() const { return std::max(1, operation == CUBLAS_OP_N ? rows : columns) + padding; }
  int stride() const { return ld() * (operation == CUBLAS_OP_N ? columns : rows); }
  size_t at(int row, int column, int batch = 0) const {
    return batch * stride() + (operation == CUBLAS_OP_N ? row + column * ld() : column + row * ld());
  }
  size_t size() const { return rows == 0 || columns == 0 ? 1 : at(rows - 1, columns - 1, batch_count - 1) + 1; }
};

double dot(const std::vector<double>& a, const Shape& a_shape, const std::vector<double>& b, const Shape& b_shape,
           int row, int column, int batch = 0) {
  double sum = 0;
  for (int k = 0; k < a_shape.columns; ++k) sum += a[a_shape.at(row, k, batch)] * b[b_shape.at(k, column, batch)];
  return sum;
}

class Blas : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    ASSERT_EQ(cudaSetDevice(GetParam()), cudaSuccess);
    ASSERT_BLAS(cublasCreate(&handle_));
  }
  void TearDown() override { cublasDestroy(handle_); }

  int pick(std::initializer_list<int> choices) { return choices.begin()[random_() % choices.size()]; }
  cublasOperation_t pick_operation() { return random_() % 2 ? CUBLAS_OP_T : CUBLAS_OP_N; }

  template <typename In, typename Out, typename Factor>
  void check_gemm(cudaDataType in, cudaDataType out, cublasComputeType_t compute, int m, int n, int k, int batches) {
    const Shape a_shape = {m, k, pick_operation(), pick({0, 0, 1, 4}), batches};
    const Shape b_shape = {k, n, pick_operation(), pick({0, 0, 3}), batches};
    const Shape c_shape = {m, n, CUBLAS_OP_N, pick({0, 2}), batches};
    const double alpha = pick({1, -2});
    const double beta = pick({0, 3});
    const Factor factors[] = {static_cast<Factor>(alpha), static_cast<Factor>(beta)};
    const Buffer<In> a(a_shape.size(), random_);
    const Buffer<In> b(b_shape.size(), random_);
    Buffer<Out> c(c_shape.size(), random_);
    const std::vector<double> a_values = a.values();
    const std::vector<double> b_values = b.values();
    std::vector<double> wanted = c.values();
    for (int element = 0; element < m * n * batches; ++element) {
      const int row = element % m, column = element / m % n, batch = element / m / n;
      const size_t at = c_shape.at(row, column, batch);
      wanted[at] =
          static_cast<Out>(alpha * dot(a_values, a_shape, b_values, b_shape, row, column, batch) + beta * wanted[at]);
      if (beta == 0 && out != CUDA_R_32I) c.set(at, NAN);
    }
    ASSERT_BLAS(cublasGemmStridedBatchedEx(handle_, a_shape.operation, b_shape.operation, m, n, k, &factors[0],
                                           a.data(), in, a_shape.ld(), a_shape.stride(), b.data(), in, b_shape.ld(),
                                           b_shape.stride(), &factors[1], c.data(), out, c_shape.ld(), c_shape.stride(),
                                           batches, compute, CUBLAS_GEMM_DEFAULT));
    ASSERT_EQ(c.values(), wanted) << m << 'x' << n << 'x' << k << " of type " << in;
  }

  std::mt19937 random_ = std::mt19937(GetParam());
  cublasHandle_t handle_ = nullptr;
};

TEST_P(Blas, GemmAgreesWithTheHostOverOddShapes) {
  for (int round = 0; round < 8; ++round) {
    const int m = pick({1, 7, 64, 67, 130}), n = pick({1, 5, 64, 65}), k = pick({0, 1, 15, 16, 36, 49}),
              batches = pick({1, 2});
    check_gemm<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, m, n, k, batches);
    check_gemm<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, m, n, k, batches);
    check_gemm<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, m, n, k, batches);
    check_gemm<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, m, n, k, batches);
    check_gemm<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, m, n, k, batches);
  }
  for (int k : {20, 17}) check_gemm<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 260, 132, k, 8);
}

TEST_P(Blas, GemmKeepsDenormalHalves) {
  constexpr int kSide = 128;
  constexpr size_t kElements = size_t{kSide} * kSide;
  constexpr double kDenormal = 0x1p-20;
  Buffer<__half> tiny(kElements, random_), ones(kElements, random_);
  const Buffer<float> product(kElements, random_);
  for (size_t index = 0; index < kElements; ++index) tiny.set(index, kDenormal), ones.set(index, 1);
  const float alpha = 1, beta = 0;
  ASSERT_EQ(cublasGemmEx(handle_, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, &alpha, tiny.data(), CUDA_R_16F, kSide,
                         ones.data(), CUDA_R_16F, kSide, &beta, product.data(), CUDA_R_32F, kSide, CUBLAS_COMPUTE_32F,
                         CUBLAS_GEMM_DEFAULT),
            CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(product.values(), std::vector<double>(kElements, kSide * kDenormal));
}

TEST_P(Blas, GemmTakesPointerArraysAndScalarsOnTheDevice) {
  Buffer<float> numbers(6, random_);
  for (int index = 0; index < 6; ++index) numbers.set(index, index + 1);
  float* base = numbers.data();
  float** pointers = nullptr;
  ASSERT_EQ(cudaMallocManaged(&pointers, 4 * sizeof(float*)), cudaSuccess);
  std::copy_n(std::begin({base + 3, base + 2, base + 5, base + 4}), 4, pointers);
  ASSERT_BLAS(cublasSetPointerMode(handle_, CUBLAS_POINTER_MODE_DEVICE));
  ASSERT_BLAS(cublasSgemmBatched(handle_, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, base + 1, pointers, 1, pointers, 1, base,
                                 pointers + 2, 1, 2));
  EXPECT_EQ(numbers.values(), std::vector<double>({1, 2, 3, 4, 23, 38}));
}

TEST_P(Blas, BadArgumentsGetCublasStatuses) {
  float one = 1;
  const auto gemm = [&](cublasHandle_t handle, int m, int lda, cudaDataType b_type) {
    return cublasSgemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, 1, 1, &one, &one, CUDA_R_32F, lda, &one, b_type, 1, &one,
                         &one, CUDA_R_32F, 2);
  };
  EXPECT_EQ(gemm(nullptr, 1, 1, CUDA_R_32F), CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(gemm(handle_, -1, 1, CUDA_R_32F), CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(gemm(handle_, 2, 1, CUDA_R_32F), CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(gemm(handle_, 1, 1, CUDA_R_16F), CUBLAS_STATUS_NOT_SUPPORTED);
  EXPECT_EQ(gemm(handle_, 0, 1, CUDA_R_32F), CUBLAS_STATUS_SUCCESS);
}

TEST_P(Blas, VectorRoutinesHonourIncrementsAndExtremes) {
  constexpr int kLength = 5000;
  Buffer<double> x(kLength, random_);
  const Buffer<double> y(2 * kLength, random_);
  x.set(4321, -9);
  x.set(4999, 9);
  std::vector<double> wanted = y.values();
  const double alpha = 3;
  double wanted_dot = 0;
  for (int index = 0; index < kLength; ++index)
    wanted_dot += x.data()[index] * (wanted[2 * (kLength - 1 - index)] += alpha * x.data()[index]);
  double result = 0;
  int position = 0;
  ASSERT_BLAS(cublasDaxpy(handle_, kLength, &alpha, x.data(), 1, y.data(), -2));
  ASSERT_BLAS(cublasDdot(handle_, kLength, x.data(), -1, y.data(), 2, &result));
  ASSERT_BLAS(cublasIdamax(handle_, kLength, x.data(), 1, &position));
  EXPECT_EQ(y.values(), wanted);
  EXPECT_EQ(result, wanted_dot);
  EXPECT_EQ(position, 4322);
  for (const double scale : {1.0, 0x1p1000, 0x1p-1000}) {
    x.set(0, 3 * scale);
    x.set(1, -4 * scale);
    ASSERT_BLAS(cublasDnrm2(handle_, 2, x.data(), 1, &result));
    EXPECT_EQ(result, 5 * scale);
  }
}

TEST_P(Blas, GemvWorksBothWays) {
  for (const cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    const Shape shape = {37, 70, operation, 1};
    const Buffer<float> a(shape.size(), random_), x(shape.columns, random_), y(shape.rows, random_);
    std::vector<double> wanted = y.values();
    for (int row = 0; row < shape.rows; ++row)
      wanted[row] = 2 * dot(a.values(), shape, x.values(), {shape.columns, 1, CUBLAS_OP_N, 0}, row, 0) - wanted[row];
    const float alpha = 2, beta = -1;
    const int stored_rows = shape.ld() - shape.padding;
    ASSERT_BLAS(cublasSgemv(handle_, operation, stored_rows, shape.rows + shape.columns - stored_rows, &alpha, a.data(),
                            shape.ld(), x.data(), 1, &beta, y.data(), 1));
    EXPECT_EQ(y.values(), wanted);
  }
}

TEST_P(Blas, TrsmUndoesAProductOnEitherSide) {
  constexpr int kRows = 5, kColumns = 3;
  for (int choices = 0; choices < 16; ++choices) {
    const bool is_right = choices & 1, is_upper = choices & 2, is_unit = choices & 4;
    const int order = is_right ? kColumns : kRows;
    const Shape a_shape = {order, order, choices & 8 ? CUBLAS_OP_T : CUBLAS_OP_N, 1};
    const Shape shape = {kRows, kColumns, CUBLAS_OP_N, 0};
    Buffer<float> a(a_shape.size(), random_), b(shape.size(), random_);
    std::vector<double> triangle = a.values();
    for (size_t at = 0; at < triangle.size(); ++at) {
      const size_t row = at % a_shape.ld(), column = at / a_shape.ld();
      if (row == column) a.set(at, 2);
      if (is_upper ? row >= column : row <= column) triangle[at] = row != column ? 0 : is_unit ? 1 : 2;
    }
    const std::vector<double> x = b.values();
    for (int at = 0; at < kRows * kColumns; ++at)
      b.set(at, 4 * (is_right ? dot(x, shape, triangle, a_shape, at % kRows, at / kRows)
                              : dot(triangle, a_shape, x, shape, at % kRows, at / kRows)));
    const float alpha = 0.25f;
    ASSERT_BLAS(cublasStrsm(handle_, is_right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT,
                            is_upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, a_shape.operation,
                            is_unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, kRows, kColumns, &alpha, a.data(),
                            a_shape.ld(), b.data(), shape.ld()));
    EXPECT_EQ(b.values(), x) << choices;
  }
}

// So many columns make the solve leave more to products. Small integers keep every sum exact.
TEST_P(Blas, TrsmUndoesAProductWithManyColumns) {
  constexpr int kRows = 140, kColumns = 1024;
  const Shape a_shape = {kRows, kRows, CUBLAS_OP_N, 0}, shape = {kRows, kColumns, CUBLAS_OP_N, 0};
  Buffer<float> a(a_shape.size(), random_), b(shape.size(), random_);
  std::vector<double> triangle = a.values();
  for (int at = 0; at < kRows * kRows; ++at)
    if (at % kRows <= at / kRows) triangle[at] = at % kRows == at / kRows ? 1 : 0;
  const std::vector<double> x = b.values();
  for (int at = 0; at < kRows * kColumns; ++at) b.set(at, dot(triangle, a_shape, x, shape, at % kRows, at / kRows));
  const float alpha = 1;
  ASSERT_BLAS(cublasStrsm(handle_, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, kRows,
                          kColumns, &alpha, a.data(), kRows, b.data(), kRows));
  EXPECT_EQ(b.values(), x);
}

double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

// The product of square matrices, a transposed, with an epilogue.
void light_product(cublasHandle_t handle, int size, cublasLtEpilogue_t epilogue, float* a, float* b, float* d,
                   float* bias, float* auxiliary) {
  cublasLtMatmulDesc_t product = nullptr;
  cublasLtMatrixLayout_t layout = nullptr;
  ASSERT_BLAS(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  ASSERT_BLAS(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, size, size, size));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    ASSERT_BLAS(cublasLtMatmulDescSetAttribute(product, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, auxiliary);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{size});
  const float alpha = 0.25f, beta = 0;
  ASSERT_BLAS(cublasLtMatmul(reinterpret_cast<cublasLtHandle_t>(handle), product, &alpha, a, layout, b, layout, &beta,
                             nullptr, layout, d, layout, nullptr, nullptr, 0, nullptr));
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  cublasLtMatrixLayoutDestroy(layout);
  cublasLtMatmulDescDestroy(product);
}

TEST_P(Blas, EpiloguesGiveGeluAndItsGradients) {
  constexpr int kSize = 9;
  const Shape a_shape = {kSize, kSize, CUBLAS_OP_T, 0};
  const Shape shape = {kSize, kSize, CUBLAS_OP_N, 0};
  const Buffer<float> a(shape.size(), random_), b(shape.size(), random_), d(shape.size(), random_);
  const Buffer<float> auxiliary(shape.size(), random_), bias(kSize, random_), back(shape.size(), random_);
  const Buffer<float> row_sums(kSize, random_), column_sums(kSize, random_);
  light_product(handle_, kSize, CUBLASLT_EPILOGUE_BGRADB, a.data(), b.data(), d.data(), column_sums.data(), nullptr);
  light_product(handle_, kSize, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, a.data(), b.data(), d.data(), bias.data(),
                auxiliary.data());
  light_product(handle_, kSize, CUBLASLT_EPILOGUE_DGELU_BGRAD, a.data(), b.data(), back.data(), row_sums.data(),
                auxiliary.data());
  for (int row = 0; row < kSize; ++row) {
    double row_sum = 0;
    double column_sum = 0;
    for (int column = 0; column < kSize; ++column) {
      const size_t at = shape.at(row, column);
      const double product = dot(a.values(), a_shape, b.values(), shape, row, column) / 4;
      const double x = product + bias.data()[row];
      EXPECT_EQ(auxiliary.data()[at], x);
      EXPECT_NEAR(d.data()[at], gelu(x), 1e-5);
      EXPECT_NEAR(back.data()[at], product * (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6, 1e-4);
      row_sum += back.data()[at];
      column_sum += b.data()[shape.at(column, row)];
    }
    EXPECT_NEAR(row_sums.data()[row], row_sum, 1e-4);
    EXPECT_EQ(column_sums.data()[row], column_sum);
  }
}

INSTANTIATE_TEST_SUITE_P(EachDevice, Blas, ::testing::Range(0, 4));

// Before any test starts the runtime.
const bool kHasChosenDevices =
    setenv("WAVECC_DEVICE", "emu:gfx1100,gfx906,gfx90a,gfx942", 1) == 0 && setenv("WAVECC_CHECK", "1", 1) == 0;

}  // namespace
}  // namespace wavecc
