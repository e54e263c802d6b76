// cusolverSp's functions that take a factorisation step by step. The analysis only checks the pattern, since each
// factorisation finds its own structure.
#include <any>
#include <climits>
#include <optional>
#include <tuple>

#include "cusolverSp_LOWLEVEL_PREVIEW.h"
#include "runtime/cusolver/sparse_call.h"

using namespace wavecc::solver;

namespace wavecc::solver {

// What the steps so far have made: a matrix, or its factors. A step that comes out of turn is refused.
struct Steps {
  int rows = 0, columns = 0;
  std::any latest;

  void analyse(const Memory& memory, const Pattern& pattern) {
    require(pattern.read(memory).size() >= static_cast<size_t>(pattern.columns));
    *this = {pattern.rows, pattern.columns, {}};
  }
  void check_size(int m, int n) const { require(m == rows && n == columns); }

  template <typename Result>
  void keep(Result result) {
    latest = std::move(result);
  }
  template <typename Result>
  const Result& get() const {
    return given(std::any_cast<Result>(&latest));
  }
};

struct HostSteps : Steps {};

}  // namespace wavecc::solver

struct csrcholInfo : Steps {};
struct csrqrInfo : Steps {};
struct csrcholInfoHost : HostSteps {};
struct csrqrInfoHost : HostSteps {};
struct csrluInfoHost : HostSteps {
  std::optional<std::pair<int, int>> counts;  // The entries of the two factors.
};

namespace {

Memory memory_for(cusolverSpHandle_t handle, const Steps* /*steps*/) { return Memory::device(handle->stream); }
Memory memory_for(cusolverSpHandle_t /*handle*/, const HostSteps* /*steps*/) { return kHost; }

template <typename T>
Lines<Wide<T>> read_analysed(const Memory& memory, const Steps* steps, const Pattern& pattern, const T* values) {
  given(steps).check_size(pattern.rows, pattern.columns);
  return pattern.read_numbers(memory, values);
}

template <typename T>
Lines<T> with_diagonal(Lines<T> lines, const std::vector<T>& diagonal) {
  for (int index = 0; index < std::ssize(diagonal); ++index) lines[index].push_back({index, diagonal[index]});
  return lines;
}

template <typename T>
Lines<T> shifted(Lines<T> rows, int columns, T shift) {
  return with_diagonal(std::move(rows), std::vector<T>(shift == T(0) ? 0 : columns, -shift));
}

template <typename T>
void keep_lu(csrluInfoHost& steps, Lu<T> factors) {
  const auto count_of = [](const Lines<T>& lines, size_t count) {
    for (const Line<T>& line : lines) count += line.size();
    require(count < INT_MAX, CUSOLVER_STATUS_ALLOC_FAILED);
    return static_cast<int>(count);
  };
  steps.counts = {count_of(factors.lower, 0), count_of(factors.upper, factors.diagonal.size())};
  steps.keep(std::move(factors));
}

template <typename T>
void write_columns(const Lines<Wide<T>>& columns, cusparseMatDescr_t descriptor, T* values, int* starts, int* indices) {
  const Lines<Wide<T>> rows = transposed(columns, static_cast<int>(columns.size()));
  kHost.write_numbers(values, kHost.write_pattern(rows, given(descriptor).base, starts, indices));
}

template <template <typename> typename Factors, typename T>
void solve_with(const Memory& memory, const Steps& steps, int n, const T* b, T* x) {
  steps.check_size(n, n);
  memory.write_numbers(x, steps.get<Factors<Wide<T>>>().solve(memory.read_numbers(b, n)));
}

template <typename T>
void solve_least_squares(const Memory& memory, const Steps& steps, int m, int n, T* b, T* x) {
  steps.check_size(m, n);
  std::vector<Wide<T>> turned = memory.read_numbers(b, m);
  const std::vector<Wide<T>> solution = steps.get<Qr<Wide<T>>>().solve(turned);
  memory.write_numbers(b, turned), memory.write_numbers(x, solution);
}

// The matrices have one pattern, and their values and vectors lie one after another.
template <typename T>
void solve_each(const Memory& memory, const Steps* steps, const Pattern& pattern, const T* values, const T* b, T* x,
                int count) {
  require(count > 0);
  for (ptrdiff_t index = 0; index < count; ++index) {
    const Qr<Wide<T>> factors(read_analysed(memory, steps, pattern, values + index * pattern.count), pattern.columns);
    std::vector<Wide<T>> turned = memory.read_numbers(b + index * pattern.rows, pattern.rows);
    memory.write_numbers(x + index * pattern.columns, factors.solve(turned));
  }
}

}  // namespace

cusolverStatus_t cusolverSpCreateCsrluInfoHost(csrluInfoHost_t* info) { return create(info); }

cusolverStatus_t cusolverSpDestroyCsrluInfoHost(csrluInfoHost_t info) { return destroy(info); }

cusolverStatus_t cusolverSpXcsrluAnalysisHost(cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor,
                                              const int* starts, const int* columns, csrluInfoHost_t info) {
  return call(handle, [&] { given(info).analyse(kHost, Pattern{n, n, nnz, descriptor, starts, columns}); });
}

cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int* lower_count, int* upper_count,
                                         csrluInfoHost_t info) {
  return call(handle, [&] {
    require(given(info).counts.has_value());
    std::tie(given(lower_count), given(upper_count)) = *info->counts;
  });
}

cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(cusolverSpHandle_t handle, int m, int n, int nnz,
                                                 cusparseMatDescr_t descriptor, const int* starts, const int* columns,
                                                 csrqrInfo_t info) {
  return cusolverSpXcsrqrAnalysis(handle, m, n, nnz, descriptor, starts, columns, info);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T and Real are types.
#define ANALYSES(Host)                                                                                      \
  cusolverStatus_t cusolverSpCreateCsrcholInfo##Host(csrcholInfo##Host##_t* info) { return create(info); }  \
  cusolverStatus_t cusolverSpDestroyCsrcholInfo##Host(csrcholInfo##Host##_t info) { return destroy(info); } \
  cusolverStatus_t cusolverSpCreateCsrqrInfo##Host(csrqrInfo##Host##_t* info) { return create(info); }      \
  cusolverStatus_t cusolverSpDestroyCsrqrInfo##Host(csrqrInfo##Host##_t info) { return destroy(info); }     \
  cusolverStatus_t cusolverSpXcsrcholAnalysis##Host(cusolverSpHandle_t handle, int n, int nnz,              \
                                                    cusparseMatDescr_t descriptor, const int* starts,       \
                                                    const int* columns, csrcholInfo##Host##_t info) {       \
    return call(handle, [&] {                                                                               \
      given(info).analyse(memory_for(handle, info), Pattern{n, n, nnz, descriptor, starts, columns});       \
    });                                                                                                     \
  }                                                                                                         \
  cusolverStatus_t cusolverSpXcsrqrAnalysis##Host(cusolverSpHandle_t handle, int m, int n, int nnz,         \
                                                  cusparseMatDescr_t descriptor, const int* starts,         \
                                                  const int* columns, csrqrInfo##Host##_t info) {           \
    return call(handle, [&] {                                                                               \
      given(info).analyse(memory_for(handle, info), Pattern{m, n, nnz, descriptor, starts, columns});       \
    });                                                                                                     \
  }

#define STEPS_IN(Host, S, T, Real)                                                                                    \
  cusolverStatus_t cusolverSp##S##csrcholBufferInfo##Host(                                                            \
      cusolverSpHandle_t handle, int /*n*/, int /*nnz*/, cusparseMatDescr_t /*descriptor*/, const T* /*values*/,      \
      const int* /*starts*/, const int* /*columns*/, csrcholInfo##Host##_t info, size_t* kept_size, size_t* size) {   \
    return call(handle, [&] {                                                                                         \
      given(info);                                                                                                    \
      given(kept_size) = given(size) = kTokenSize;                                                                    \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrcholFactor##Host(                                                                \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,   \
      const int* columns, csrcholInfo##Host##_t info, void* /*buffer*/) {                                             \
    return call(handle, [&] {                                                                                         \
      given(info).keep(Cholesky<Wide<T>>(                                                                             \
          read_analysed(memory_for(handle, info), info, {n, n, nnz, descriptor, starts, columns}, values)));          \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrcholZeroPivot##Host(cusolverSpHandle_t handle, csrcholInfo##Host##_t info,       \
                                                         Real tolerance, int* position) {                             \
    return call(handle, [&] {                                                                                         \
      given(position) = singular_row(given(info).get<Cholesky<Wide<T>>>(), tolerance, memory_for(handle, info));      \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrcholSolve##Host(cusolverSpHandle_t handle, int n, const T* b, T* x,              \
                                                     csrcholInfo##Host##_t info, void* /*buffer*/) {                  \
    return call(handle, [&] { solve_with<Cholesky>(memory_for(handle, info), given(info), n, b, x); });               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrqrBufferInfo##Host(cusolverSpHandle_t handle, int /*m*/, int /*n*/, int /*nnz*/, \
                                                        cusparseMatDescr_t /*descriptor*/, const T* /*values*/,       \
                                                        const int* /*starts*/, const int* /*columns*/,                \
                                                        csrqrInfo##Host##_t info, size_t* kept_size, size_t* size) {  \
    return call(handle, [&] {                                                                                         \
      given(info);                                                                                                    \
      given(kept_size) = given(size) = kTokenSize;                                                                    \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrqrSetup##Host(cusolverSpHandle_t handle, int m, int n, int nnz,                  \
                                                   cusparseMatDescr_t descriptor, const T* values, const int* starts, \
                                                   const int* columns, T shift, csrqrInfo##Host##_t info) {           \
    return call(handle, [&] {                                                                                         \
      given(info).keep(                                                                                               \
          shifted(read_analysed(memory_for(handle, info), info, {m, n, nnz, descriptor, starts, columns}, values), n, \
                  kHost.read_numbers(&shift, 1)[0]));                                                                 \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrqrFactor##Host(cusolverSpHandle_t handle, int m, int n, int /*nnz*/, T* b, T* x, \
                                                    csrqrInfo##Host##_t info, void* /*buffer*/) {                     \
    return call(handle, [&] {                                                                                         \
      given(info).check_size(m, n);                                                                                   \
      info->keep(Qr<Wide<T>>(info->get<Lines<Wide<T>>>(), n));                                                        \
      if (b != nullptr && x != nullptr) solve_least_squares(memory_for(handle, info), *info, m, n, b, x);             \
    });                                                                                                               \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrqrZeroPivot##Host(cusolverSpHandle_t handle, csrqrInfo##Host##_t info,           \
                                                       Real tolerance, int* position) {                               \
    return call(handle, [&] { given(position) = first_small(given(info).get<Qr<Wide<T>>>().diagonal, tolerance); });  \
  }                                                                                                                   \
  cusolverStatus_t cusolverSp##S##csrqrSolve##Host(cusolverSpHandle_t handle, int m, int n, T* b, T* x,               \
                                                   csrqrInfo##Host##_t info, void* /*buffer*/) {                      \
    return call(handle, [&] { solve_least_squares(memory_for(handle, info), given(info), m, n, b, x); });             \
  }

#define STEPS(S, T, Real)                                                                                              \
  cusolverStatus_t cusolverSp##S##csrluBufferInfoHost(                                                                 \
      cusolverSpHandle_t handle, int /*n*/, int /*nnz*/, cusparseMatDescr_t /*descriptor*/, const T* /*values*/,       \
      const int* /*starts*/, const int* /*columns*/, csrluInfoHost_t info, size_t* kept_size, size_t* size) {          \
    return call(handle, [&] {                                                                                          \
      given(info);                                                                                                     \
      given(kept_size) = given(size) = kTokenSize;                                                                     \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrluFactorHost(                                                                     \
      cusolverSpHandle_t handle, int n, int nnz, cusparseMatDescr_t descriptor, const T* values, const int* starts,    \
      const int* columns, csrluInfoHost_t info, Real threshold, void* /*buffer*/) {                                    \
    return call(handle, [&] {                                                                                          \
      keep_lu(given(info),                                                                                             \
              Lu<Wide<T>>(read_analysed(kHost, info, {n, n, nnz, descriptor, starts, columns}, values), {threshold})); \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrluZeroPivotHost(cusolverSpHandle_t handle, csrluInfoHost_t info, Real tolerance,  \
                                                     int* position) {                                                  \
    return call(handle, [&] { given(position) = first_small(given(info).get<Lu<Wide<T>>>().diagonal, tolerance); });   \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrluSolveHost(cusolverSpHandle_t handle, int n, const T* b, T* x,                   \
                                                 csrluInfoHost_t info, void* /*buffer*/) {                             \
    return call(handle, [&] { solve_with<Lu>(kHost, given(info), n, b, x); });                                         \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrluExtractHost(                                                                    \
      cusolverSpHandle_t handle, int* p, int* q, cusparseMatDescr_t lower_descriptor, T* lower, int* lower_starts,     \
      int* lower_columns, cusparseMatDescr_t upper_descriptor, T* upper, int* upper_starts, int* upper_columns,        \
      csrluInfoHost_t info, void* /*buffer*/) {                                                                        \
    return call(handle, [&] {                                                                                          \
      const auto& factors = given(info).get<Lu<Wide<T>>>();                                                            \
      kHost.write(p, factors.pivot_rows);                                                                              \
      kHost.write(q, natural_order(info->rows));                                                                       \
      write_columns(factors.lower, lower_descriptor, lower, lower_starts, lower_columns);                              \
      write_columns(with_diagonal(factors.upper, factors.diagonal), upper_descriptor, upper, upper_starts,             \
                    upper_columns);                                                                                    \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrqrBufferInfoBatched(cusolverSpHandle_t handle, int m, int n, int /*nnz*/,         \
                                                         cusparseMatDescr_t /*descriptor*/, const T* /*values*/,       \
                                                         const int* /*starts*/, const int* /*columns*/, int /*count*/, \
                                                         csrqrInfo_t info, size_t* own_size, size_t* size) {           \
    return call(handle, [&] {                                                                                          \
      given(info).check_size(m, n);                                                                                    \
      given(own_size) = given(size) = kTokenSize;                                                                      \
    });                                                                                                                \
  }                                                                                                                    \
  cusolverStatus_t cusolverSp##S##csrqrsvBatched(                                                                      \
      cusolverSpHandle_t handle, int m, int n, int nnz, cusparseMatDescr_t descriptor, const T* values,                \
      const int* starts, const int* columns, const T* b, T* x, int count, csrqrInfo_t info, void* /*buffer*/) {        \
    return call(handle, [&] {                                                                                          \
      solve_each(memory_for(handle, info), info, {m, n, nnz, descriptor, starts, columns}, values, b, x, count);       \
    });                                                                                                                \
  }                                                                                                                    \
  STEPS_IN(, S, T, Real) STEPS_IN(Host, S, T, Real)

// NOLINTEND(bugprone-macro-parentheses)

ANALYSES()
ANALYSES(Host)
__WAVECC_SPARSE_SOLVER_TYPES(STEPS)
