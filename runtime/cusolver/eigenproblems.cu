// Hermitian eigenproblems: Householder's reduction to a real tridiagonal matrix, and then the QR iteration.
#include "runtime/cusolver/arguments.cuh"
#include "runtime/cusolver/reduction.cuh"
#include "runtime/cusolver/spectra.cuh"

namespace wavecc::solver {

template <typename T>
void fill_hermitian(const Dense<T> lower, const Dense<T> whole, cudaStream_t stream) {
  for_each(whole, stream, [=] __device__(int row, int column, int batch) {
    const T stored = lower[batch].get(max(row, column), min(row, column));
    whole[batch].set(row, column, row == column ? T(real_part(stored)) : conjugate_if(row < column, stored));
  });
}

// Each reflector h = 1 - tau v v^H turns the rest into h^H a h, which is a - v w^H - w v^H (Golub and Van Loan, 8.3.1).
template <typename T>
void tridiagonalise(const Dense<T>& a, const Dense<T>& taus, cudaStream_t stream) {
  Reducing<T> reducing(a, stream);
  for (int step = 0; step < a.rows; ++step) {
    reducing.matrix.block(step, step, 1, 1).settle(stream);
    if (step + 1 == a.rows) return;
    const Dense<T> tau = taus.from(step, 0), v = reducing.matrix.from(step + 1, step).reflect_first_column(tau, stream);
    const Deferred<T> rest = reducing.matrix.from(step + 1, step + 1);
    const Dense<T> left = rest.left.column_range(rest.count, 2), right = rest.right.column_range(rest.count, 2);
    const Dense<T> image = right.column_range(0, 1), form = reducing.room.row_range(0, 1);
    rest.times(v, image, *reducing.room, stream);
    multiply(kOne, v.adjoint(), image, kZero, form, stream);
    for_each(v, stream, [=] __device__(int row, int, int batch) {
      const T factor = tau[batch].get(0, 0), own = v[batch].get(row, 0);
      const RealOf<T> correction = square_of(factor) * real_part(form[batch].get(0, 0)) / 2;
      left[batch].stored(row, 1) = right[batch].stored(row, 0) = factor * image[batch].get(row, 0) - own * correction;
      right[batch].stored(row, 1) = own;
    });
    reducing.matrix.count += 2;
    reducing.end_step(step + 1, stream);
  }
}

// Destroys `whole`. Returns the values too.
template <typename T>
std::vector<RealOf<T>> decompose(const Dense<T>& whole, cusolverEigMode_t mode, const Dense<T>& vectors,
                                 RealOf<T>* values, int* info, syevjInfo* report, cudaStream_t stream) {
  const int n = whole.rows;
  const bool has_vectors = wants_vectors(mode);
  clear_info(info, stream, whole.batch_count);
  if (whole.is_empty()) return {};
  const Temporary<T> tau(n, 1, whole.batch_count, stream);
  tridiagonalise(whole, *tau, stream);
  std::vector<Turns> turns;
  const Spectra<RealOf<T>> spectra(
      fetch_band(whole, stream), n, [&](std::vector<double>& diagonal, std::vector<double> beside) {
        return find_eigenvalues(diagonal, std::move(beside), has_vectors ? &turns.emplace_back() : nullptr);
      });
  spectra.deliver(values, info, report, stream);
  if (!has_vectors) return spectra.values;
  accumulate(turns, vectors, stream);
  apply_q(whole.block(1, 0, n - 1, n - 1), *tau, Transposition::None, vectors.from(1, 0), stream);
  return spectra.values;
}

template <typename T>
std::vector<RealOf<T>> heevd(cusolverEigMode_t mode, cublasFillMode_t fill, const Dense<T>& a, RealOf<T>* values,
                             int* info, syevjInfo* report, cudaStream_t stream) {
  const Temporary<T> whole(a.rows, a.rows, a.batch_count, stream);
  fill_hermitian(as_lower(fill, a), *whole, stream);
  return decompose(*whole, mode, a, values, info, report, stream);
}

// Which eigenvalues are wanted: those above `low` and up to `high`, or those from number `first` to `last`.
struct Range {
  cusolverEigRange_t kind;
  double low, high;
  long long first, last;
};

// All have been found, and those in the range move to the front. Returns how many those are.
template <typename T>
int keep_range(const Range& range, const std::vector<RealOf<T>>& all, cusolverEigMode_t mode, const Dense<T>& a,
               RealOf<T>* values, cudaStream_t stream) {
  if (range.kind == CUSOLVER_EIG_RANGE_ALL || all.empty()) return all.size();
  const auto count_up_to = [&](RealOf<T> limit) -> int {
    return std::upper_bound(all.begin(), all.end(), limit) - all.begin();
  };
  const int start = range.kind == CUSOLVER_EIG_RANGE_V ? count_up_to(range.low) : range.first - 1;
  const int count = (range.kind == CUSOLVER_EIG_RANGE_V ? count_up_to(range.high) : range.last) - start;
  copy_and_wait(values, all.data() + start, count * sizeof *values, stream);
  const Temporary<T> chosen(a.rows, wants_vectors(mode) ? count : 0, 1, stream);
  copy(a.column_range(start, chosen.columns), *chosen, stream);
  copy(*chosen, a.column_range(0, chosen.columns), stream);
  return count;
}

template <typename T>
int heevdx(cusolverEigMode_t mode, const Range& range, cublasFillMode_t fill, const Dense<T>& a, RealOf<T>* values,
           int* info, cudaStream_t stream) {
  return keep_range(range, heevd(mode, fill, a, values, info, nullptr, stream), mode, a, values, stream);
}

// With b = l l^H, the problems a x = w b x, a b x = w x and b a x = w x become ordinary ones. Returns the values,
// or none if b is not positive definite.
template <typename T>
std::vector<RealOf<T>> hegvd(cusolverEigType_t kind, cusolverEigMode_t mode, cublasFillMode_t fill, const Dense<T>& a,
                             const Dense<T>& b, RealOf<T>* values, int* info, syevjInfo* report, cudaStream_t stream) {
  require(info != nullptr);
  const int n = a.rows;
  const Dense<T> stored = as_lower(fill, b);
  factor_cholesky(stored, info, stream);
  if (const int minor = fetch(info, stream)) {
    upload(info, {n + minor}, stream);
    return {};
  }
  const Temporary<T> whole(n, n, 1, stream), half(n, n, 1, stream), factor(n, n, 1, stream);
  const Dense<T> l = factor;
  for_each(l, stream, [=] __device__(int row, int column, int) {
    l[0].set(row, column, row >= column ? stored[0].get(row, column) : T(0));
  });
  fill_hermitian(as_lower(fill, a), *whole, stream);
  if (kind == CUSOLVER_EIG_TYPE_1) {
    solve_triangular(l, Part::Lower, Diagonal::Stored, *whole, stream);
    solve_triangular(l, Part::Lower, Diagonal::Stored, whole.adjoint(), stream);
  } else {
    multiply(kOne, *whole, l, kZero, *half, stream);
    multiply(kOne, l.adjoint(), *half, kZero, *whole, stream);
  }
  const auto all = decompose(*whole, mode, kind == CUSOLVER_EIG_TYPE_3 ? *half : a, values, info, report, stream);
  if (wants_vectors(mode) && kind == CUSOLVER_EIG_TYPE_3)
    multiply(kOne, l, *half, kZero, a, stream);
  else if (wants_vectors(mode))
    solve_triangular(l.adjoint(), Part::Upper, Diagonal::Stored, a, stream);
  return all;
}

}  // namespace wavecc::solver

using namespace wavecc::solver;

cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cusolverEigMode_t mode, cublasFillMode_t fill, int64_t n,
                                             cudaDataType a_type, const void* a, int64_t lda, cudaDataType values_type,
                                             const void* values, cudaDataType type, size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                  cublasFillMode_t fill, int64_t n, cudaDataType a_type, void* a, int64_t lda,
                                  cudaDataType values_type, void* values, cudaDataType type, void* work, size_t size,
                                  void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, type}, [&](cudaStream_t stream, auto* model) {
    Arguments(info, stream).wide_heevd(mode, fill, n, lda);
    using Real = RealOf<std::remove_pointer_t<decltype(model)>>;
    require(values_type == kDataType<Real>);
    heevd(mode, fill, matrix(like(model, a), n, n, lda), static_cast<Real*>(values), info, nullptr, stream);
  });
}

cusolverStatus_t cusolverDnXsyevdx_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill,
                                              int64_t n, cudaDataType a_type, const void* a, int64_t lda, void* low,
                                              void* high, int64_t first, int64_t last, int64_t* found,
                                              cudaDataType values_type, const void* values, cudaDataType type,
                                              size_t* size, size_t* host_size) {
  return ask_for_work(handle, size, host_size);
}

cusolverStatus_t cusolverDnXsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t mode,
                                   cusolverEigRange_t range, cublasFillMode_t fill, int64_t n, cudaDataType a_type,
                                   void* a, int64_t lda, void* low, void* high, int64_t first, int64_t last,
                                   int64_t* found, cudaDataType values_type, void* values, cudaDataType type,
                                   void* work, size_t size, void* host_work, size_t host_size, int* info) {
  return call(handle, {a_type, type}, [&](cudaStream_t stream, auto* model) {
    using Real = RealOf<std::remove_pointer_t<decltype(model)>>;
    const auto bound = [&](void* number) {
      return range == CUSOLVER_EIG_RANGE_V ? given(static_cast<Real*>(number)) : 0;
    };
    const Range wanted = {range, bound(low), bound(high), first, last};
    Arguments(info, stream).heevdx(mode, range, fill, n, lda, wanted.low, wanted.high, first, last);
    require(values_type == kDataType<Real>);
    given(found) =
        heevdx(mode, wanted, fill, matrix(like(model, a), n, n, lda), static_cast<Real*>(values), info, stream);
  });
}

#define ROUTINES(S, T, Real, sy, Sor)                                                                                  \
  cusolverStatus_t cusolverDn##S##sy##evd_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t mode,                \
                                                     cublasFillMode_t fill, int n, const T* a, int lda,                \
                                                     const Real* values, int* lwork) {                                 \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evd(cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill,    \
                                          int n, T* a, int lda, Real* values, T* work, int lwork, int* info) {         \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).heevd(mode, fill, n, lda);                                                               \
      heevd(mode, fill, matrix(a, n, n, lda), values, info, nullptr, stream);                                          \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evj_bufferSize(cusolverDnHandle_t handle, cusolverEigMode_t mode,                \
                                                     cublasFillMode_t fill, int n, const T* a, int lda,                \
                                                     const Real* values, int* lwork, syevjInfo_t report) {             \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evj(cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill,    \
                                          int n, T* a, int lda, Real* values, T* work, int lwork, int* info,           \
                                          syevjInfo_t report) {                                                        \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).heevd(mode, fill, n, lda);                                                               \
      heevd(mode, fill, matrix(a, n, n, lda), values, info, report, stream);                                           \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evjBatched_bufferSize(                                                           \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cublasFillMode_t fill, int n, const T* a, int lda,            \
      const Real* values, int* lwork, syevjInfo_t report, int count) {                                                 \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evjBatched(cusolverDnHandle_t handle, cusolverEigMode_t mode,                    \
                                                 cublasFillMode_t fill, int n, T* a, int lda, Real* values, T* work,   \
                                                 int lwork, int* info, syevjInfo_t report, int count) {                \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      if (count <= 0) return;                                                                                          \
      Arguments(info, stream).heevd(mode, fill, n, lda);                                                               \
      heevd(mode, fill, matrix(a, n, n, lda, count), values, info, report, stream);                                    \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evdx_bufferSize(                                                                 \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, int n,       \
      const T* a, int lda, Real low, Real high, int first, int last, int* found, const Real* values, int* lwork) {     \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##evdx(                                                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t mode, cusolverEigRange_t range, cublasFillMode_t fill, int n, T* a, \
      int lda, Real low, Real high, int first, int last, int* found, Real* values, T* work, int lwork, int* info) {    \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).heevdx(mode, range, fill, n, lda, low, high, first, last);                               \
      given(found) = heevdx(mode, {range, low, high, first, last}, fill, matrix(a, n, n, lda), values, info, stream);  \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvd_bufferSize(cusolverDnHandle_t handle, cusolverEigType_t kind,                \
                                                     cusolverEigMode_t mode, cublasFillMode_t fill, int n, const T* a, \
                                                     int lda, const T* b, int ldb, const Real* values, int* lwork) {   \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvd(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,   \
                                          cublasFillMode_t fill, int n, T* a, int lda, T* b, int ldb, Real* values,    \
                                          T* work, int lwork, int* info) {                                             \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).hegvd(kind, mode, fill, n, lda, ldb);                                                    \
      hegvd(kind, mode, fill, matrix(a, n, n, lda), matrix(b, n, n, ldb), values, info, nullptr, stream);              \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvj_bufferSize(                                                                  \
      cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode, cublasFillMode_t fill, int n,         \
      const T* a, int lda, const T* b, int ldb, const Real* values, int* lwork, syevjInfo_t report) {                  \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvj(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,   \
                                          cublasFillMode_t fill, int n, T* a, int lda, T* b, int ldb, Real* values,    \
                                          T* work, int lwork, int* info, syevjInfo_t report) {                         \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).hegvd(kind, mode, fill, n, lda, ldb);                                                    \
      hegvd(kind, mode, fill, matrix(a, n, n, lda), matrix(b, n, n, ldb), values, info, report, stream);               \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvdx_bufferSize(                                                                 \
      cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode, cusolverEigRange_t range,             \
      cublasFillMode_t fill, int n, const T* a, int lda, const T* b, int ldb, Real low, Real high, int first,          \
      int last, int* found, const Real* values, int* lwork) {                                                          \
    return ask_for_work(handle, lwork);                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverDn##S##sy##gvdx(cusolverDnHandle_t handle, cusolverEigType_t kind, cusolverEigMode_t mode,  \
                                           cusolverEigRange_t range, cublasFillMode_t fill, int n, T* a, int lda,      \
                                           T* b, int ldb, Real low, Real high, int first, int last, int* found,        \
                                           Real* values, T* work, int lwork, int* info) {                              \
    return call(handle, [&](cudaStream_t stream) {                                                                     \
      Arguments(info, stream).hegvdx(kind, mode, range, fill, n, lda, ldb, low, high, first, last);                    \
      const auto all =                                                                                                 \
          hegvd(kind, mode, fill, matrix(a, n, n, lda), matrix(b, n, n, ldb), values, info, nullptr, stream);          \
      given(found) = keep_range({range, low, high, first, last}, all, mode, matrix(a, n, n, lda), values, stream);     \
    });                                                                                                                \
  }

__WAVECC_SOLVER_TYPES(ROUTINES)
