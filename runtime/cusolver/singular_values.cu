// The SVD: Golub and Kahan's reduction to a real bidiagonal matrix, and then the QR iteration.
#include <cctype>

#include "runtime/cusolver/arguments.cuh"
#include "runtime/cusolver/reduction.cuh"
#include "runtime/cusolver/spectra.cuh"

namespace wavecc::solver {

// Reflects the first column onto its first element. What that does to the other columns is the next deferred update.
template <typename T>
void eliminate(const Deferred<T>& a, const Dense<T> tau, const Dense<T>& room, cudaStream_t stream) {
  const Deferred<T> rest = a.from(0, 1);
  const Dense<T> shares = rest.right.column_range(rest.count, 1);
  rest.adjoint().times(a.reflect_first_column(tau, stream), shares, room, stream);
  for_each(shares, stream, [=] __device__(int row, int, int batch) {
    shares[batch].set(row, 0, tau[batch].get(0, 0) * shares[batch].get(row, 0));
  });
}

// The two columns of `taus` are for the reflectors from the left and from the right.
template <typename T>
void bidiagonalise(const Dense<T>& a, const Dense<T>& taus, cudaStream_t stream) {
  Reducing<T> reducing(a, stream);
  Deferred<T>& matrix = reducing.matrix;
  for (int step = 0; step < a.columns; ++step) {
    eliminate(matrix.from(step, step), taus.from(step, 0), *reducing.room, stream);
    if (step + 1 == a.columns) return;
    ++matrix.count;
    eliminate(matrix.adjoint().from(step + 1, step), taus.from(step, 1), *reducing.room, stream);
    ++matrix.count;
    reducing.end_step(step + 1, stream);
  }
}

// source = u s v^H. Either of u and v may have no columns, and either may be the source.
template <typename T>
void decompose(const Dense<T>& source, RealOf<T>* values, const Dense<T>& u, const Dense<T>& v, int* info,
               syevjInfo* report, cudaStream_t stream) {
  if (source.rows < source.columns) return decompose(source.adjoint(), values, v, u, info, report, stream);
  const int m = source.rows, n = source.columns, count = source.batch_count;
  clear_info(info, stream, count);
  if (source.is_empty()) return;
  const Temporary<T> a(m, n, count, stream), taus(n, 2, count, stream);
  copy(source, *a, stream);
  bidiagonalise(*a, *taus, stream);
  std::vector<Turns> left, right;
  const Spectra<RealOf<T>> spectra(
      fetch_band(a.adjoint(), stream), n, [&](std::vector<double>& diagonal, std::vector<double> above) {
        return find_singular_values(diagonal, std::move(above), u.is_empty() ? nullptr : &left.emplace_back(),
                                    v.is_empty() ? nullptr : &right.emplace_back());
      });
  spectra.deliver(values, info, report, stream);
  if (!u.is_empty()) {
    accumulate(left, u, stream);
    apply_q(*a, *taus, Transposition::None, u, stream);
  }
  if (v.is_empty()) return;
  accumulate(right, v, stream);
  apply_q(a.adjoint().block(1, 0, n - 1, n - 1), taus.from(0, 1), Transposition::None, v.from(1, 0), stream);
}

// The jobs are LAPACK's: All the vectors, Some (one for each value), those written Over a, or None.
template <typename T>
void gesvd(char left_job, char right_job, const Dense<NumberOf<T>>& a, RealOf<T>* values, T* u, long long ldu, T* vt,
           long long ldvt, int* info, cudaStream_t stream) {
  const int m = a.rows, n = a.columns;
  left_job = std::toupper(left_job), right_job = std::toupper(right_job);
  const auto none = a.block(0, 0, 0, 0);
  const auto left = left_job == 'N' ? none : left_job == 'O' ? a : matrix(u, m, left_job == 'A' ? m : n, ldu);
  const auto right = right_job == 'N' ? none : right_job == 'O' ? a.row_range(0, n) : matrix(vt, n, n, ldvt);
  decompose(a, values, left, right.adjoint(), info, nullptr, stream);
}

template <typename T>
void gesvdj(cusolverEigMode_t mode, int is_economical, const Dense<NumberOf<T>>& a, RealOf<T>* values, T* u, int ldu,
            T* v, int ldv, int* info, syevjInfo* report, cudaStream_t stream) {
  const auto vectors = [&](T* data, int length, int leading_dimension) {
    if (!wants_vectors(mode)) return a.block(0, 0, 0, 0);
    return matrix(data, length, is_economical ? std::min(a.rows, a.columns) : length, leading_dimension, a.batch_count);
  };
  decompose(a, values, vectors(u, a.rows, ldu), vectors(v, a.columns, ldv), info, report, stream);
}

// NVIDIA's routines for the greatest singular values approximate them. Here they are cut from the whole decomposition.
// `values` has a column for each matrix, and either of u and v may be empty.
template <typename T>
void truncate(const Dense<T>& a, const Dense<RealOf<T>>& values, const Dense<T>& u, const Dense<T>& v, int* info,
              cudaStream_t stream) {
  const int order = std::min(a.rows, a.columns), count = a.batch_count;
  require(values.rows >= 1 && values.rows <= order);
  const Temporary<RealOf<T>> all(order, 1, count, stream);
  const Temporary<T> left(a.rows, u.is_empty() ? 0 : order, count, stream),
      right(a.columns, v.is_empty() ? 0 : order, count, stream);
  decompose(a, all.get(), *left, *right, info, nullptr, stream);
  copy(*all, values, stream);
  copy(*left, u, stream);
  copy(*right, v, stream);
}

template <typename T>
Dense<T> strided(Dense<T> batch, long long stride) {
  batch.matrix.batch_stride = stride;
  return batch;
}

// The Frobenius norm of s - u^H a v, for each matrix.
template <typename T>
void measure_residuals(const Dense<T>& a, const Dense<RealOf<T>> values, const Dense<T>& u, const Dense<T>& v,
                       double* on_host, cudaStream_t stream) {
  const Temporary<T> image(a.rows, values.rows, a.batch_count, stream),
      memory(values.rows, values.rows, a.batch_count, stream);
  const Scratch<double> norms(a.batch_count, stream);
  const Dense<T> core = memory;
  double* const results = norms.get();
  multiply(kOne, a, v, kZero, *image, stream);
  multiply(kOne, u.adjoint(), *image, kZero, core, stream);
  numerics::for_each(a.batch_count, stream, [=] __device__(long long batch) {
    double sum = 0;
    for (int column = 0; column < core.columns; ++column)
      for (int row = 0; row < core.rows; ++row)
        sum += square_of(core[batch].get(row, column) - T(row == column ? values[batch].get(row, 0) : 0));
    results[batch] = sqrt(sum);
  });
  copy_and_wait(on_host, results, a.batch_count * sizeof(double), stream);
}

}  // namespace wavecc::solver

using namespace wavecc::solver;

cusolverStatus_t cusolverDnXgesvd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                             signed char right_job, int64_t m, int64_t n, cudaDataType a_type,
                                             const void* a, int64_t lda, cudaDataType values_type, const void* values,
                                             cudaDataType u_type, const void* u, int64_t ldu, cudaDataType vt_type,
                                             const void* vt, int64_t ldvt, cudaDataType type, size_t* size,
                                             size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                  signed char right_job, int64_t m, int64_t n, cudaDataType a_type, void* a,
                                  int64_t lda, cudaDataType values_type, void* values, cudaDataType u_type, void* u,
                                  int64_t ldu, cudaDataType vt_type, void* vt, int64_t ldvt, cudaDataType type,
                                  void* work, size_t size, void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, u_type, vt_type, type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).gesvd(left_job, right_job, m, n, lda, ldu, ldvt);
    using Real = RealOf<std::remove_pointer_t<decltype(model)>>;
    require(values_type == kDataType<Real>);
    gesvd(left_job, right_job, matrix(like(model, a), m, n, lda), static_cast<Real*>(values), like(model, u), ldu,
          like(model, vt), ldvt, info, stream);
  });
}

cusolverStatus_t cusolverDnXgesvdp_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              cusolverEigMode_t mode, int is_economical, int64_t m, int64_t n,
                                              cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                              const void* values, cudaDataType u_type, const void* u, int64_t ldu,
                                              cudaDataType v_type, const void* v, int64_t ldv, cudaDataType type,
                                              size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXgesvdp(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                   int is_economical, int64_t m, int64_t n, cudaDataType a_type, void* a, int64_t lda,
                                   cudaDataType values_type, void* values, cudaDataType u_type, void* u, int64_t ldu,
                                   cudaDataType v_type, void* v, int64_t ldv, cudaDataType type, void* work,
                                   size_t size, void* host_work, size_t host_size, int* info, double* perturbation) {
  return call(handle, {a_type, u_type, v_type, type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).gesvdj(mode, m, n, lda, ldu, ldv);
    using Real = RealOf<std::remove_pointer_t<decltype(model)>>;
    require(values_type == kDataType<Real>);
    gesvdj(mode, is_economical, matrix(like(model, a), m, n, lda), static_cast<Real*>(values), like(model, u),
           counted(ldu), like(model, v), counted(ldv), info, nullptr, stream);
    if (perturbation != nullptr) *perturbation = 0;
  });
}

cusolverStatus_t cusolverDnXgesvdr_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              signed char left_job, signed char right_job, int64_t m, int64_t n,
                                              int64_t rank, int64_t oversampling, int64_t iterations,
                                              cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                              const void* values, cudaDataType u_type, const void* u, int64_t ldu,
                                              cudaDataType v_type, const void* v, int64_t ldv, cudaDataType type,
                                              size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXgesvdr(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char left_job,
                                   signed char right_job, int64_t m, int64_t n, int64_t rank, int64_t oversampling,
                                   int64_t iterations, cudaDataType a_type, void* a, int64_t lda,
                                   cudaDataType values_type, void* values, cudaDataType u_type, void* u, int64_t ldu,
                                   cudaDataType v_type, void* v, int64_t ldv, cudaDataType type, void* work,
                                   size_t size, void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, u_type, v_type, type}, [&](cudaStream_t stream, auto* model) {
    using Real = RealOf<std::remove_pointer_t<decltype(model)>>;
    require(values_type == kDataType<Real> && oversampling >= 0 && iterations >= 0);
    const auto vectors = [&](int job, void* data, long long length, long long leading_dimension) {
      require(std::toupper(job) == 'S' || std::toupper(job) == 'N');
      return std::toupper(job) == 'N' ? matrix(model, 0, 0, 1)
                                      : matrix(like(model, data), length, rank, leading_dimension);
    };
    truncate(matrix(like(model, a), m, n, lda), column(static_cast<Real*>(values), rank), vectors(left_job, u, m, ldu),
             vectors(right_job, v, n, ldv), info, stream);
  });
}

#define ROUTINES(S, T, Real, sy, Sor)                                                                                  \
  cusolverStatus_t cusolverDn##S##gesvd_bufferSize(cusolverDnHandle_t handle, int m, int n, int* lwork) {              \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvd(cusolverDnHandle_t handle, signed char left_job, signed char right_job, int m, \
                                        int n, T* a, int lda, Real* values, T* u, int ldu, T* vt, int ldvt, T* work,   \
                                        int lwork, Real* real_work, int* info) {                                       \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).gesvd(left_job, right_job, m, n, lda, ldu, ldvt);                                        \
      gesvd(left_job, right_job, matrix(a, m, n, lda), values, u, ldu, vt, ldvt, info, stream);                        \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdj_bufferSize(                                                                   \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int is_economical, int m, int n, const T* a, int lda,         \
      const Real* values, const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t report) {                 \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t mode, int is_economical, int m,  \
                                         int n, T* a, int lda, Real* values, T* u, int ldu, T* v, int ldv, T* work,    \
                                         int lwork, int* info, gesvdjInfo_t report) {                                  \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).gesvdj(mode, m, n, lda, ldu, ldv);                                                       \
      gesvdj(mode, is_economical, matrix(a, m, n, lda), values, u, ldu, v, ldv, info, report, stream);                 \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdjBatched_bufferSize(                                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, const T* a, int lda, const Real* values,        \
      const T* u, int ldu, const T* v, int ldv, int* lwork, gesvdjInfo_t report, int count) {                          \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdjBatched(cusolverDnHandle_t handle, cusolverEigMode_t mode, int m, int n, T* a, \
                                                int lda, Real* values, T* u, int ldu, T* v, int ldv, T* work,          \
                                                int lwork, int* info, gesvdjInfo_t report, int count) {                \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).gesvdj_batched(mode, m, n, lda, ldu, ldv, count);                                        \
      gesvdj(mode, 0, matrix(a, m, n, lda, count), values, u, ldu, v, ldv, info, report, stream);                      \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdaStridedBatched_bufferSize(                                                     \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int rank, int m, int n, const T* a, int lda,                  \
      long long a_stride, const Real* values, long long values_stride, const T* u, int ldu, long long u_stride,        \
      const T* v, int ldv, long long v_stride, int* lwork, int count) {                                                \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##gesvdaStridedBatched(                                                                \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, int rank, int m, int n, const T* a, int lda,                  \
      long long a_stride, Real* values, long long values_stride, T* u, int ldu, long long u_stride, T* v, int ldv,     \
      long long v_stride, T* work, int lwork, int* info, double* residuals, int count) {                               \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      require(m >= n && (wants_vectors(mode) || mode == CUSOLVER_EIG_MODE_NOVECTOR));                                  \
      const int width = wants_vectors(mode) ? rank : 0;                                                                \
      const auto source = strided(matrix(a, m, n, lda, count), a_stride);                                              \
      const auto greatest = strided(column(values, rank, count), values_stride);                                       \
      const auto left = strided(matrix(u, m, width, width == 0 ? m : ldu, count), u_stride);                           \
      const auto right = strided(matrix(v, n, width, width == 0 ? n : ldv, count), v_stride);                          \
      truncate(source, greatest, left, right, info, stream);                                                           \
      if (width != 0 && residuals != nullptr) measure_residuals(source, greatest, left, right, residuals, stream);     \
    });                                                                                                                \
  }

__WAVECC_SOLVER_TYPES(ROUTINES)
