// flags: -lcublas -lcublasLt -lblas
// cuBLAS's modified rotations, groups of products and mixed types, and cuBLASLt's choice of an algorithm.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string.h>

#include <deque>

#include "matrices.h"

cublasHandle_t handle;
#define M(matrix) matrix, matrix.ld

void modified_rotations() {
  const double cases[][4] = {{2, 3, 4, 1}, {1, 5, 1, 3}, {1, 2, 3, 0}, {-1, 2, 3, 4}, {1, -9, 1, 2}, {4, -1, 3, 1},
                             {0, 2, 3, 4}, {1, 1, 0, 2}, {1e9, 2, 3, 4}, {1e-9, 1e-10, 5, 1}, {3, 1e9, 1, 2}};
  for (const auto& [first, second, x, y] : cases) {
    double d1 = first, d2 = second, x1 = x, parameters[5] = {9, 9, 9, 9, 9};
    OK(cublasDrotmg(handle, &d1, &d2, &x1, &y, parameters));
    const Array<double> pair({x, y});
    OK(cublasRotmEx(handle, 1, pair, CUDA_R_64F, 1, pair + 1, CUDA_R_64F, 1, parameters, CUDA_R_64F, CUDA_R_64F));
    printf("rotmg: flag %g, weights ~%.9g ~%.9g, length ~%.9g; turned ~%.9g ~%.6f\n", parameters[0], d1, d2, x1,
           pair.values()[0], fabs(pair.values()[1]));
  }
  const Array<float> numbers({2, 3, 4, 1, 9, 9, 9, 9, 9});
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  OK(cublasSrotmg(handle, numbers, numbers + 1, numbers + 2, numbers + 3, numbers + 4));
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  for (float number : numbers.values()) printf(" ~%.5f", number);
  puts("");
}

void rotate(int n) {
  const Host x = type.noise(n, 1), y = type.noise(n, 1);
  const Device first(x, 0), second(y, 0);
  const Factor cosine(0.5), sine;
  OK(cublasRotEx(handle, n, first, type.code, 1, second, type.code, 1, cosine, sine, type.code, type.code));
  expect("RotEx", first.host(), 0.5 * x + sine.value * y);
  expect("RotEx", second.host(), 0.5 * y + -conj(sine.value) * x);
}

void groups() {
  const int sizes[] = {2, 1, 3};
  int m[3], n[3], k[3], lda[3], ldb[3], ldc[3];
  cublasOperation_t transa[3], transb[3];
  alignas(8) char alphas[24], betas[24];
  std::deque<Device> operands;
  std::vector<void*> a, b, c;
  std::vector<Host> wanted;
  for (int group = 0; group < 3; ++group) {
    m[group] = 1 + below(20), n[group] = 1 + below(20), k[group] = 1 + below(20);
    transa[group] = cublasOperation_t(below(2)), transb[group] = cublasOperation_t(below(2));
    const Number alpha = type.noise(), beta = type.noise();
    type.put(alphas + group * type.bytes(), alpha), type.put(betas + group * type.bytes(), beta);
    for (int member = 0; member < sizes[group]; ++member) {
      const Host x = type.noise(m[group], k[group]), y = type.noise(k[group], n[group]), z = type.noise(m[group], n[group]);
      wanted.push_back(alpha * x * y + beta * z);
      a.push_back(operands.emplace_back(x.applied(transa[group]), 1).address), lda[group] = operands.back().ld;
      b.push_back(operands.emplace_back(y.applied(transb[group]), 0).address), ldb[group] = operands.back().ld;
      c.push_back(operands.emplace_back(z, 2).address), ldc[group] = operands.back().ld;
    }
  }
  const Array<void*> as(a), bs(b), cs(c);
  const auto grouped = [&] {
    if (type.is_double)
      return cublasDgemmGroupedBatched(handle, transa, transb, m, n, k, Pointer{alphas}, Pointer{as}, lda, Pointer{bs},
                                       ldb, Pointer{betas}, Pointer{cs}, ldc, 3, sizes);
    return cublasGemmGroupedBatchedEx(handle, transa, transb, m, n, k, alphas, as, type.code, lda, bs, type.code, ldb,
                                      betas, cs, type.code, ldc, 3, sizes, CUBLAS_COMPUTE_32F);
  };
  OK(grouped());
  for (size_t index = 0; index < wanted.size(); ++index) expect("grouped", operands[3 * index + 2].host(), wanted[index]);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  STATUS(grouped());
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}

// Small whole numbers, which every type holds exactly.
Host whole(int m, int n) {
  return {m, n, [](int, int) { return Number(below(7) - 3, type.is_complex ? below(7) - 3 : 0); }};
}

void complex_floats(int n, int k) {
  const auto fill = cublasFillMode_t(below(2));
  const Host a = whole(n, k), half = type.noise(n, n), c = half + half.applied(2);
  const Device floats(a, 0), symmetric(c), hermitian(c), general(c, 0);
#ifdef __WAVECC__
  const Array<signed char> input(narrowed<signed char>(a));
  const cudaDataType input_type = CUDA_C_8I;  // NVIDIA's manual lists it, and its library refuses it.
#else
  const Array<float> input(narrowed<float>(a));
  const cudaDataType input_type = CUDA_C_32F;
#endif
  const Factor alpha, beta;
  const float two = 2, one = 1;
  OK(cublasCsyrkEx(handle, fill, CUBLAS_OP_N, n, k, alpha, input, input_type, n, beta, symmetric, type.code, symmetric.ld));
  expect("CsyrkEx", symmetric.host().triangle(fill), (alpha.value * a * a.applied(1) + beta.value * c).triangle(fill));
  OK(cublasCherk3mEx(handle, fill, CUBLAS_OP_N, n, k, &two, floats, type.code, n, &one, hermitian, type.code,
                     hermitian.ld));
  expect("Cherk3mEx", hermitian.host().triangle(fill), (2.0 * a * a.applied(2) + c).triangle(fill));
  OK(cublasCgemm3mStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_C, n, n, k, alpha, M(floats), 0, M(floats), 0, beta,
                                 M(general), 0, 1));
  expect("Cgemm3mStridedBatched", general.host(), alpha.value * a * a.applied(2) + beta.value * c);
}

template <typename In, typename Out, typename Routine>
void mixed_gemv(Routine routine) {
  const int m = 9, n = 12;
  const Host a = whole(m, 2 * n), x = whole(n, 2), y = whole(m, 2);
  const Array<In> matrices(narrowed<In>(a)), vectors(narrowed<In>(x));
  const Array<Out> results(narrowed<Out>(y));
  const float alpha = 2, beta = -1;
  OK(routine(handle, CUBLAS_OP_N, m, n, &alpha, matrices, m, m * n, vectors, 1, n, &beta, results, 1, m, 2));
  const std::vector<Out> found = results.values();
  expect("mixed gemv", Host(m, 2, [&](int i, int j) { return float(found[i + j * m]); }),
         Host(m, 2, [&](int i, int j) { return 2.0 * (a.block(0, j * n, m, n) * x)(i, j) - y(i, j); }));
}

// As a tuner does it: the first algorithm that passes the check is used.
void choose_algorithm() {
  const Host a = type.noise(8, 8), b = type.noise(8, 8);
  const Device left(a, 0), right(b, 0), result(Host(8, 8), 0);
  const Factor one(1), zero(0);
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t layout;
  cublasLtCreate(&light), cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 8, 8, 8);
  int numbers[100], count = 0, used = 0;
#define FLOATS light, CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F
  OK(cublasLtMatmulAlgoGetIds(FLOATS, 100, numbers, &count));
  for (int index = 0; index < count && used == 0; ++index) {
    cublasLtMatmulAlgo_t algorithm;
    cublasLtMatmulHeuristicResult_t checked;
    uint32_t tiles[1000] = {CUBLASLT_MATMUL_TILE_UNDEFINED}, kept = 77;
    int number = -1;
    size_t bytes = 0;
    OK(cublasLtMatmulAlgoInit(FLOATS, numbers[index], &algorithm));
    OK(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_TILE_IDS, nullptr, 0, &bytes));
    if (bytes != 0) OK(cublasLtMatmulAlgoCapGetAttribute(&algorithm, CUBLASLT_ALGO_CAP_TILE_IDS, tiles, bytes, &bytes));
    OK(cublasLtMatmulAlgoConfigSetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID, tiles, sizeof *tiles));
    if (cublasLtMatmulAlgoCheck(light, product, layout, layout, layout, layout, &algorithm, &checked) != 0) continue;
    OK(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID, &kept, sizeof kept, &bytes));
    OK(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, CUBLASLT_ALGO_CONFIG_ID, &number, sizeof number, &bytes));
    expect("an algorithm's settings", kept == tiles[0] && number == numbers[index]);
    const Array<char> work(checked.workspaceSize);
    OK(cublasLtMatmul(light, product, one, left, layout, right, layout, zero, result, layout, result, layout, &algorithm,
                      work, checked.workspaceSize, nullptr));
    ++used;
  }
  expect("a chosen algorithm", result.host(), a * b);
}

int main() {
  setlinebuf(stdout);
  cublasCreate(&handle);
  modified_rotations();
  for (const Type next : kTypes) type = next, rotate(1 + below(300));
  type = kTypes[2], complex_floats(4, 8), complex_floats(36, 20);
  type = kTypes[1], groups();
  type = kTypes[0], groups(), choose_algorithm();
  mixed_gemv<__half, __half>(cublasHSHgemvStridedBatched), mixed_gemv<__half, float>(cublasHSSgemvStridedBatched);
  mixed_gemv<__nv_bfloat16, __nv_bfloat16>(cublasTSTgemvStridedBatched);
  mixed_gemv<__nv_bfloat16, float>(cublasTSSgemvStridedBatched);
  int count = -1;
  STATUS(cublasSetSmCountTarget(handle, 2) ?: cublasGetSmCountTarget(handle, &count) ?: count);
  STATUS(cublasSetSmCountTarget(handle, -1));
  report();
}
