// The gesv and gels families, which solve a system in one call. NVIDIA's factor in a lower precision and then refine.
// Ours factor in the main precision, which is where the refinement would have led.
#include <algorithm>
#include <optional>

#include "runtime/cusolver/call.cuh"

struct cusolverDnIRSParams {
  std::optional<cusolverPrecType_t> main_precision;
  cusolver_int_t max_iterations = 50;  // NVIDIA's default.
};

struct cusolverDnIRSInfos {
  cusolver_int_t max_iterations = 0;
};

namespace wavecc::solver {

// a and b are left as they are.
template <typename T>
void gesv(const Dense<T>& a, int* pivots, const Dense<T>& b, const Dense<T>& x, int* info, cudaStream_t stream) {
  const Temporary<T> factors(a.rows, a.rows, 1, stream);
  const Scratch<int> own_pivots(a.rows, stream);
  const Pivots rows = {pivots ? pivots : own_pivots.get()};
  copy(a, *factors, stream);
  copy(b, x, stream);
  factor_lu(*factors, rows, info, stream);
  solve_lu(*factors, rows, Transposition::None, x, stream);
}

template <typename T>
void gels(const Dense<T>& a, const Dense<T>& b, const Dense<T>& x, int* info, cudaStream_t stream) {
  require(a.rows >= a.columns);
  const Temporary<T> factors(a.rows, a.columns, 1, stream), tau(a.columns, 1, 1, stream);
  const Temporary<T> turned(b.rows, b.columns, 1, stream);
  copy(a, *factors, stream);
  copy(b, *turned, stream);
  factor_qr(*factors, *tau, stream);
  apply_q(*factors, *tau, Transposition::Adjoint, *turned, stream);
  copy(turned.row_range(0, x.rows), x, stream);
  find_zero_on_diagonal(*factors, info, stream);
  solve_triangular(factors.row_range(0, x.rows), Part::Upper, Diagonal::Stored, x, stream);
}

enum class Problem : uint8_t { Square, LeastSquares };

// The operands of either.
struct System {
  Problem problem;
  int m, n, nrhs;
  void* a;
  int lda;
  void* b;
  int ldb;
  void* x;
  int ldx;
  int* pivots = nullptr;
};

cusolverStatus_t solve(cusolverDnHandle_t handle, cudaDataType type, const System& system, int* iterations, int* info) {
  return call(handle, {type}, [&](cudaStream_t stream, auto* model) {
    require(info != nullptr);
    const auto a = matrix(like(model, system.a), system.m, system.n, system.lda);
    const auto b = matrix(like(model, system.b), system.m, system.nrhs, system.ldb);
    const auto x = matrix(like(model, system.x), system.n, system.nrhs, system.ldx);
    given(iterations) = 0;
    system.problem == Problem::Square ? gesv(a, system.pivots, b, x, info, stream) : gels(a, b, x, info, stream);
  });
}

cusolverStatus_t solve(cusolverDnHandle_t handle, const cusolverDnIRSParams* params, cusolverDnIRSInfos* infos,
                       const System& system, int* iterations, int* info) {
  constexpr std::pair<cusolverPrecType_t, cudaDataType> kTypes[] = {{CUSOLVER_R_32F, CUDA_R_32F},
                                                                    {CUSOLVER_R_64F, CUDA_R_64F},
                                                                    {CUSOLVER_C_32F, CUDA_C_32F},
                                                                    {CUSOLVER_C_64F, CUDA_C_64F}};
  if (params == nullptr) return CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED;
  if (infos == nullptr) return CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED;
  infos->max_iterations = params->max_iterations;
  for (const auto& [precision, type] : kTypes)
    if (params->main_precision == precision) return solve(handle, type, system, iterations, info);
  return CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC;
}

// The settings of the refinement leave nothing to choose.
cusolverStatus_t accept(const cusolverDnIRSParams* params) {
  return params ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED;
}

cusolverStatus_t tell(const cusolverDnIRSInfos* infos, cusolver_int_t* result, cusolver_int_t value) {
  return infos ? call([&] { given(result) = value; }) : CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED;
}

}  // namespace wavecc::solver

using namespace wavecc::solver;

cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t* params) { return create(params); }

cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params) { return destroy(params); }

cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t* infos) { return create(infos); }

cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos) { return destroy(infos); }

cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t params, cusolverPrecType_t precision) {
  if (params != nullptr) params->main_precision = precision;
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t params, cusolverPrecType_t main_precision,
                                                        cusolverPrecType_t lowest) {
  return cusolverDnIRSParamsSetSolverMainPrecision(params, main_precision);
}

cusolverStatus_t cusolverDnIRSParamsSetMaxIters(cusolverDnIRSParams_t params, cusolver_int_t count) {
  if (params != nullptr) params->max_iterations = count;
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsGetMaxIters(cusolverDnIRSParams_t params, cusolver_int_t* count) {
  return params ? call([&] { given(count) = params->max_iterations; }) : accept(params);
}

cusolverStatus_t cusolverDnIRSParamsSetSolverLowestPrecision(cusolverDnIRSParams_t params,
                                                             cusolverPrecType_t precision) {
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsSetRefinementSolver(cusolverDnIRSParams_t params, cusolverIRSRefinement_t method) {
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsSetTol(cusolverDnIRSParams_t params, double tolerance) { return accept(params); }

cusolverStatus_t cusolverDnIRSParamsSetTolInner(cusolverDnIRSParams_t params, double tolerance) {
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsSetMaxItersInner(cusolverDnIRSParams_t params, cusolver_int_t count) {
  return accept(params);
}

cusolverStatus_t cusolverDnIRSParamsEnableFallback(cusolverDnIRSParams_t params) { return accept(params); }

cusolverStatus_t cusolverDnIRSParamsDisableFallback(cusolverDnIRSParams_t params) { return accept(params); }

cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t infos, cusolver_int_t* count) {
  return tell(infos, count, 0);
}

cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t infos, cusolver_int_t* count) {
  return tell(infos, count, 0);
}

cusolverStatus_t cusolverDnIRSInfosGetMaxIters(cusolverDnIRSInfos_t infos, cusolver_int_t* count) {
  return tell(infos, count, infos ? infos->max_iterations : 0);
}

cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int n, int nrhs,
                                               size_t* size) {
  return ask_for_work(handle, size);
}

cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int n, int nrhs, void* a, int lda, void* b, int ldb, void* x, int ldx, void* work,
                                    size_t size, int* iterations, int* info) {
  return solve(handle, params, infos, {Problem::Square, n, n, nrhs, a, lda, b, ldb, x, ldx}, iterations, info);
}

cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, int m, int n,
                                               int nrhs, size_t* size) {
  return ask_for_work(handle, size);
}

cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t handle, cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos,
                                    int m, int n, int nrhs, void* a, int lda, void* b, int ldb, void* x, int ldx,
                                    void* work, size_t size, int* iterations, int* info) {
  return solve(handle, params, infos, {Problem::LeastSquares, m, n, nrhs, a, lda, b, ldb, x, ldx}, iterations, info);
}

#define ROUTINES(PAIR, T)                                                                                              \
  cusolverStatus_t cusolverDn##PAIR##gesv_bufferSize(cusolverDnHandle_t handle, int n, int nrhs, T* a, int lda,        \
                                                     int* pivots, T* b, int ldb, T* x, int ldx, void* work,            \
                                                     size_t* size) {                                                   \
    return ask_for_work(handle, size);                                                                                 \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##PAIR##gesv(cusolverDnHandle_t handle, int n, int nrhs, T* a, int lda, int* pivots,      \
                                          T* b, int ldb, T* x, int ldx, void* work, size_t size, int* iterations,      \
                                          int* info) {                                                                 \
    return solve(handle, kDataType<T>, {Problem::Square, n, n, nrhs, a, lda, b, ldb, x, ldx, pivots}, iterations,      \
                 info);                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##PAIR##gels_bufferSize(cusolverDnHandle_t handle, int m, int n, int nrhs, T* a, int lda, \
                                                     T* b, int ldb, T* x, int ldx, void* work, size_t* size) {         \
    return ask_for_work(handle, size);                                                                                 \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##PAIR##gels(cusolverDnHandle_t handle, int m, int n, int nrhs, T* a, int lda, T* b,      \
                                          int ldb, T* x, int ldx, void* work, size_t size, int* iterations,            \
                                          int* info) {                                                                 \
    return solve(handle, kDataType<T>, {Problem::LeastSquares, m, n, nrhs, a, lda, b, ldb, x, ldx}, iterations, info); \
  }

__WAVECC_SOLVER_PAIRS(ROUTINES)
