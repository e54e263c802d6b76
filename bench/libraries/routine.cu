// Runs one routine of a library once, and prints the work that it had to do: multiply-adds, and bytes of memory.
// flags: -lcublas -lcufft -lcurand -lcusolver -lcusparse
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <cstdio>
#include <random>
#include <string>
#include <vector>

struct Work {
  double multiply_adds;
  double bytes;
};

std::mt19937 generator(1);

void check(int status) {
  if (status != 0) fprintf(stderr, "a call returned %d\n", status), exit(1);
}

template <typename T>
T* upload(const std::vector<T>& values) {
  T* data;
  check(cudaMalloc(&data, values.size() * sizeof(T)));
  check(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
  return data;
}

float* noise(size_t count) {
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(generator);
  return upload(values);
}

// What ran until now was preparation.
void start() {
  check(cudaDeviceSynchronize());
  if (const char* path = getenv("WAVECC_STATS")) fclose(fopen(path, "w"));
}

// The bytes are one reading and one writing of the data, however many passes the plan makes.
Work fft(int length, int batch) {
  cufftHandle plan;
  auto* data = reinterpret_cast<cufftComplex*>(noise(2ull * length * batch));
  check(cufftPlan1d(&plan, length, CUFFT_C2C, batch));
  start();
  check(cufftExecC2C(plan, data, reinterpret_cast<cufftComplex*>(noise(2ull * length * batch)), CUFFT_FORWARD));
  return {2.5 * log2(length) * length * batch, 16.0 * length * batch};
}

// Each row's entries are among the 512 columns round the diagonal, or as many as it has.
template <typename Length>
Work spmv(int rows, Length length_of) {
  std::vector<int> offsets = {0}, columns;
  for (int row = 0; row < rows; ++row, offsets.push_back(columns.size())) {
    const int length = length_of(row), step = std::max(512 / std::max(length, 1), 1);
    const int first = std::max(0, std::min(row - length * step / 2, rows - length * step));
    for (int entry = 0; entry < length; ++entry) columns.push_back(first + entry * step + generator() % step);
  }
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  const float one = 1, zero = 0;
  check(cusparseCreate(&handle));
  check(cusparseCreateCsr(&a, rows, rows, columns.size(), upload(offsets), upload(columns), noise(columns.size()),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  check(cusparseCreateDnVec(&x, rows, noise(rows), CUDA_R_32F));
  check(cusparseCreateDnVec(&y, rows, noise(rows), CUDA_R_32F));
  check(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_32F,
                     CUSPARSE_SPMV_ALG_DEFAULT, noise(32)));
  return {1.0 * columns.size(), 8.0 * columns.size() + 12.0 * rows};
}

Work lu(int n) {
  cusolverDnHandle_t handle;
  check(cusolverDnCreate(&handle));
  check(cusolverDnSgetrf(handle, n, n, noise(n * n), n, noise(32), upload(std::vector<int>(n)),
                         upload(std::vector<int>(1))));
  return {pow(n, 3) / 3, 8.0 * n * n};
}

Work complex_product(int n) {
  cublasHandle_t handle;
  const cuComplex one = {1, 0}, zero = {};
  const auto matrix = [&] { return reinterpret_cast<cuComplex*>(noise(2 * n * n)); };
  check(cublasCreate(&handle));
  check(cublasCgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, matrix(), n, matrix(), n, &zero, matrix(), n));
  return {4 * pow(n, 3), 24.0 * n * n};
}

Work uniform(curandRngType_t type, int count) {
  curandGenerator_t source;
  check(curandCreateGenerator(&source, type));
  check(curandGenerateSeeds(source));
  start();
  check(curandGenerateUniform(source, noise(count), count));
  return {0, 4.0 * count};
}

int main(int, char** arguments) {
  const std::string name = arguments[1];
  const int size = atoi(arguments[2]);
  const Work work =
      name == "fft"    ? fft(size, std::max((1 << 21) / size, 1))
      : name == "spmv" ? spmv(size, [](int) { return 32; })
      : name == "skewed_spmv"
          ? spmv(size, [&](int) { return std::min<int>(size / 2, 3.0 * size / (1 + generator() % size)); })
      : name == "lu"     ? lu(size)
      : name == "cgemm"  ? complex_product(size)
      : name == "xorwow" ? uniform(CURAND_RNG_PSEUDO_XORWOW, size)
                         : uniform(CURAND_RNG_PSEUDO_PHILOX4_32_10, size);
  check(cudaDeviceSynchronize());
  printf("%.0f %.0f\n", work.multiply_adds, work.bytes);
}
