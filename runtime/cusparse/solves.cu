// SpSV and SpSM: triangular solves.
#include <optional>

#include "runtime/cusparse/schedule.cuh"
#include "runtime/numerics/collective.cuh"

struct cusparseSpSVDescr {
  std::optional<wavecc::sparse::Schedule> schedule;
  cusparseSpMatDescr analysed = {};
  wavecc::numerics::DeviceMemory updated;  // The values, once updateMatrix has given others than the matrix's.
};
struct cusparseSpSMDescr : cusparseSpSVDescr {};

namespace wavecc::sparse {

// x may be b. A diagonal that is missing is zero.
template <typename T>
void substitute(Scalar alpha, const Sparse<T> a, cusparseDiagType_t diagonal, const Schedule& schedule,
                const Dense<T> b, const Dense<T> x, cudaStream_t stream) {
  require(a.rows == schedule.order && a.rows == b.rows && b.rows == x.rows && b.columns == x.columns);
  const Levels levels = schedule.levels;
  walk(schedule, kWarpLanes, x.columns, stream, [=] __device__(int row, int column, int lane, int lanes) {
    T sum = 0;
    if (row != kNoEntry)
      for (int index = levels.offsets[row] + lane; index < levels.offsets[row + 1]; index += lanes)
        sum += a.value(levels.entries[index]) * x[0].get(levels.columns[index], column);
    for (int difference = 1; difference < lanes; difference *= 2) sum += from_partner(sum, difference);
    if (row == kNoEntry || lane != 0) return;
    T rest = value_of<T>(alpha) * b[0].get(row, column) - sum;
    if (diagonal == CUSPARSE_DIAG_TYPE_NON_UNIT)
      rest = rest / (levels.diagonals[row] == kNoEntry ? T(0) : a.value(levels.diagonals[row]));
    x[0].set(row, column, rest);
  });
}

cusparseStatus_t analyse(cusparseHandle_t handle, cusparseOperation_t operation, const cusparseSpMatDescr* a,
                         cusparseSpSVDescr* solver) {
  return call(handle, [&] {
    const bool is_lower = (given(a).fill == CUSPARSE_FILL_MODE_LOWER) != is_transposed(operation);
    given(solver).schedule.emplace(pattern_of(*a, operation), is_lower ? blas::Part::Lower : blas::Part::Upper,
                                   handle->stream);
    solver->analysed = *a;
    solver->updated.reset();
  });
}

enum class Update : uint8_t { General, Diagonal };

template <typename T>
void update_values(Update part, const T* given_values, cusparseSpSVDescr& solver, cudaStream_t stream) {
  const size_t bytes = solver.analysed.count * sizeof(T);
  const bool is_first = solver.updated == nullptr;
  if (is_first) solver.updated = allocate(bytes);
  T* const values = static_cast<T*>(solver.updated.get());
  if (part == Update::General) return check(cudaMemcpyAsync(values, given_values, bytes, cudaMemcpyDefault, stream));
  if (is_first) check(cudaMemcpyAsync(values, solver.analysed.values, bytes, cudaMemcpyDefault, stream));
  const int* const diagonals = solver.schedule->levels.diagonals;
  for_each(solver.schedule->order, stream, [=] __device__(long long row) {
    if (diagonals[row] != kNoEntry) values[diagonals[row]] = given_values[row];
  });
}

cusparseStatus_t update_matrix(cusparseHandle_t handle, cusparseSpSVDescr* solver, const void* values, int part) {
  if (solver == nullptr || !solver->schedule || values == nullptr || part < 0 || part > CUSPARSE_SPSV_UPDATE_DIAGONAL)
    return CUSPARSE_STATUS_INVALID_VALUE;
  return call(handle, solver->analysed.type, [&](auto zero) {
    update_values(static_cast<Update>(part), static_cast<const decltype(zero)*>(values), *solver, handle->stream);
  });
}

template <typename T>
void solve(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
           const cusparseSpMatDescr& a, const cusparseDnMatDescr& b, const cusparseDnMatDescr& c,
           const cusparseSpSVDescr& solver) {
  require(solver.schedule.has_value());
  const Dense<T> right = operand<T>(b, op_b), x = operand<T>(c);
  // In place, an element must be read by the thread that writes it.
  const bool is_aligned =
      right.matrix.row_stride == x.matrix.row_stride && right.matrix.column_stride == x.matrix.column_stride;
  std::optional<blas::Temporary<T>> kept;
  if (b.values == c.values && !is_aligned)
    blas::copy(right, *kept.emplace(right.rows, right.columns, 1, handle->stream), handle->stream);
  Sparse<T> triangle = operand<T>(a, op_a);
  if (solver.updated) triangle.values = static_cast<T*>(solver.updated.get());
  substitute(scalar<T>(handle, alpha), triangle, a.diagonal, *solver.schedule, kept ? **kept : right, x,
             handle->stream);
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* solver) { return create(solver); }

cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver) { return destroy(solver); }

cusparseStatus_t cusparseSpSV_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b,
                                         cusparseDnVecDescr_t c, cudaDataType type, cusparseSpSVAlg_t algorithm,
                                         cusparseSpSVDescr_t solver, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseSpSV_analysis(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha,
                                       cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, cusparseDnVecDescr_t c,
                                       cudaDataType type, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t solver,
                                       void* buffer) {
  return analyse(handle, op_a, a, solver);
}

cusparseStatus_t cusparseSpSV_solve(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha,
                                    cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t b, cusparseDnVecDescr_t c,
                                    cudaDataType type, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t solver) {
  return call(handle, type, [&](auto zero) {
    solve<decltype(zero)>(handle, op_a, {}, alpha, given(a), as_column(b), as_column(c), given(solver));
  });
}

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* solver) { return create(solver); }

cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t solver) { return destroy(solver); }

cusparseStatus_t cusparseSpSM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                         const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                         cusparseDnMatDescr_t c, cudaDataType type, cusparseSpSMAlg_t algorithm,
                                         cusparseSpSMDescr_t solver, size_t* size) {
  return call(handle, [&] { ask_for_buffer(size); });
}

cusparseStatus_t cusparseSpSM_analysis(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                       const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                       cusparseDnMatDescr_t c, cudaDataType type, cusparseSpSMAlg_t algorithm,
                                       cusparseSpSMDescr_t solver, void* buffer) {
  return analyse(handle, op_a, a, solver);
}

cusparseStatus_t cusparseSpSM_solve(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                    const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                    cusparseDnMatDescr_t c, cudaDataType type, cusparseSpSMAlg_t algorithm,
                                    cusparseSpSMDescr_t solver) {
  return call(handle, type, [&](auto zero) {
    solve<decltype(zero)>(handle, op_a, op_b, alpha, given(a), given(b), given(c), given(solver));
  });
}

cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t solver, void* values,
                                           cusparseSpSVUpdate_t part) {
  return update_matrix(handle, solver, values, part);
}

cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t solver, void* values,
                                           cusparseSpSMUpdate_t part) {
  return update_matrix(handle, solver, values, part);
}
