// The checks that name a bad argument in `info`, by its number in LAPACK's list. Each routine's rules stand in the
// order in which NVIDIA's library tries them, and the first that is broken counts.
#pragma once

#include <cctype>
#include <string_view>

#include "runtime/cusolver/call.cuh"

namespace wavecc::solver {

class Arguments {
 public:
  using Size = long long;

  Arguments(int* info, cudaStream_t stream) : info_(info), stream_(stream) {}

  // getrf tells only `info`, and its status is success.
  bool accepts_getrf(Size m, Size n, Size lda) const {
    if (accept({{-1, m >= 0}, {-2, n >= 0}, {-4, fits(m, lda)}})) return true;
    require(info_ != nullptr);
    return false;
  }

  void potrf(cublasFillMode_t fill, Size n, Size lda) const {
    need({{-1, is_triangle(fill) || fill == CUBLAS_FILL_MODE_FULL}, {-2, n >= 0}, {-4, fits(n, lda)}});
  }
  void potri(cublasFillMode_t fill, Size n, Size lda) const {
    need({{-1, is_triangle(fill)}, {-2, n >= 0}, {-4, fits(n, lda)}});
  }
  void lauum(cublasFillMode_t fill, Size n, Size lda) const {
    need({{-1, is_triangle(fill)}, {0, n >= 0}, {-4, fits(n, lda)}});
  }
  void potrs(cublasFillMode_t fill, Size n, Size nrhs, Size lda, Size ldb) const {
    need({{-7, fits(n, ldb)}, {-5, fits(n, lda)}, {-3, nrhs >= 0}, {-2, n >= 0}, {-1, is_triangle(fill)}});
  }

  // NVIDIA's batched Cholesky routines leave out the minus sign.
  void potrf_batched(cublasFillMode_t fill, Size n, Size lda, int count) const {
    require(count >= 0);
    need({{1, is_triangle(fill)}, {2, n >= 0}, {4, fits(n, lda)}});
  }
  void potrs_batched(cublasFillMode_t fill, Size n, Size nrhs, Size lda, Size ldb, int count) const {
    need({{9, count >= 0}, {7, fits(n, ldb)}, {5, fits(n, lda)}, {3, nrhs >= 0}, {2, n >= 0}, {1, is_triangle(fill)}});
  }

  void geqrf(Size m, Size n, Size lda) const { need({{-1, m >= 0}, {-2, n >= 0}, {-4, fits(m, lda)}}); }
  void ungqr(Size m, Size n, Size k, Size lda) const {
    need({{-1, m >= 0}, {-2, n >= 0 && n <= m}, {-3, k >= 0 && k <= n}, {-5, fits(m, lda)}});
  }
  template <typename T>
  void unmqr(cublasSideMode_t side, cublasOperation_t operation, Size m, Size n, Size k, Size lda, Size ldc) const {
    const Size order = side == CUBLAS_SIDE_LEFT ? m : n;
    need({{-2, operation == CUBLAS_OP_N || operation == CUBLAS_OP_C || (operation == CUBLAS_OP_T && !kIsComplex<T>)},
          {-1, side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT},
          {-3, m >= 0},
          {-4, n >= 0},
          {-5, k >= 0 && k <= order},
          {-7, fits(order, lda)},
          {-10, fits(m, ldc)}});
  }

  void heevd(cusolverEigMode_t mode, cublasFillMode_t fill, Size n, Size lda) const {
    need({{-1, is_mode(mode)}, {-2, is_triangle(fill)}, {-3, n >= 0}, {-5, fits(n, lda)}});
  }
  // Here NVIDIA's counts the parameters and the matrix's type too.
  void wide_heevd(cusolverEigMode_t mode, cublasFillMode_t fill, Size n, Size lda) const {
    need({{-2, is_mode(mode)}, {-3, is_triangle(fill)}, {-4, n >= 0}, {-7, fits(n, lda)}});
  }
  void heevdx(cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, Size n, Size lda, double low,
              double high, Size first, Size last) const {
    const bool by_value = range == CUSOLVER_EIG_RANGE_V, by_index = range == CUSOLVER_EIG_RANGE_I;
    need({{-1, is_mode(mode)},
          {-2, by_value || by_index || range == CUSOLVER_EIG_RANGE_ALL},
          {-3, is_triangle(fill)},
          {-4, n >= 0},
          {-6, fits(n, lda)},
          {-8, !by_value || low < high},
          {-9, !by_index || (first >= 1 && first <= std::max(n, 1LL))},
          {-10, !by_index || (last >= std::min(first, n) && last <= n)}});
  }
  void hegvd(cusolverEigType_t kind, cusolverEigMode_t mode, cublasFillMode_t fill, Size n, Size lda, Size ldb) const {
    need({{-1, kind >= CUSOLVER_EIG_TYPE_1 && kind <= CUSOLVER_EIG_TYPE_3},
          {-2, is_mode(mode)},
          {-3, is_triangle(fill)},
          {-4, n >= 0},
          {-6, fits(n, lda)},
          {-8, fits(n, ldb)}});
  }
  void hegvdx(cusolverEigType_t kind, cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, Size n,
              Size lda, Size ldb, double low, double high, Size first, Size last) const {
    const bool by_value = range == CUSOLVER_EIG_RANGE_V, by_index = range == CUSOLVER_EIG_RANGE_I;
    need({{-1, kind >= CUSOLVER_EIG_TYPE_1 && kind <= CUSOLVER_EIG_TYPE_3},
          {-2, is_mode(mode)},
          {-3, by_value || by_index || range == CUSOLVER_EIG_RANGE_ALL},
          {-4, is_triangle(fill)},
          {-5, n >= 0},
          {-7, fits(n, lda)},
          {-9, fits(n, ldb)},
          {-11, !by_value || low < high},
          {-12, !by_index || (first >= 1 && first <= std::max(n, 1LL))},
          {-13, !by_index || (last >= std::min(first, n) && last <= n)}});
  }

  // NVIDIA's takes no wide matrix either, and blames no argument for one.
  void gesvd(char left_job, char right_job, Size m, Size n, Size lda, Size ldu, Size ldvt) const {
    const auto is_job = [](char job, std::string_view jobs) { return jobs.find(std::toupper(job)) != jobs.npos; };
    need({{-1, is_job(left_job, "ASON")},
          {-2, is_job(right_job, is_job(left_job, "O") ? "ASN" : "ASON")},
          {-3, m >= 0},
          {-4, n >= 0},
          {-6, fits(m, lda)},
          {-9, is_job(left_job, "ON") || fits(m, ldu)},
          {-11, is_job(right_job, "ON") || fits(n, ldvt)},
          {0, m >= n}});
  }
  void gesvdj(cusolverEigMode_t mode, Size m, Size n, Size lda, Size ldu, Size ldv) const {
    need({{-1, is_mode(mode)},
          {-3, m >= 0},
          {-4, n >= 0},
          {-6, fits(m, lda)},
          {-9, fits_vectors(mode, m, ldu)},
          {-11, fits_vectors(mode, n, ldv)}});
  }
  void gesvdj_batched(cusolverEigMode_t mode, Size m, Size n, Size lda, Size ldu, Size ldv, int count) const {
    need({{-1, is_mode(mode)},
          {-2, m >= 0},
          {-3, n >= 0},
          {-5, fits(m, lda)},
          {-8, fits_vectors(mode, m, ldu)},
          {-10, fits_vectors(mode, n, ldv)},
          {-15, count >= 0}});
  }

 private:
  struct Rule {
    signed char complaint;
    bool holds;
  };

  static bool fits(Size rows, Size leading_dimension) { return leading_dimension >= std::max(rows, 1LL); }
  static bool is_triangle(cublasFillMode_t fill) {
    return fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER;
  }
  static bool is_mode(cusolverEigMode_t mode) {
    return mode == CUSOLVER_EIG_MODE_VECTOR || mode == CUSOLVER_EIG_MODE_NOVECTOR;
  }
  static bool fits_vectors(cusolverEigMode_t mode, Size rows, Size leading_dimension) {
    return mode == CUSOLVER_EIG_MODE_NOVECTOR || fits(rows, leading_dimension);
  }

  bool accept(std::initializer_list<Rule> rules) const {
    const auto broken = std::ranges::find(rules, false, &Rule::holds);
    if (broken == rules.end()) return true;
    if (info_ == nullptr) return false;
    // The sign and then the lowest byte. Unlike a copy from the host, fills can be captured.
    check(cudaMemsetAsync(info_, broken->complaint < 0 ? -1 : 0, sizeof *info_, stream_));
    check(cudaMemsetAsync(info_, broken->complaint, 1, stream_));
    return false;
  }
  void need(std::initializer_list<Rule> rules) const { require(accept(rules)); }

  int* info_;
  cudaStream_t stream_;
};

}  // namespace wavecc::solver
