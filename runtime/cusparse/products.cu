// A sparse matrix times a dense vector or matrix.
//
// CSR is cut into tiles that have equally many entries and ends of rows together, so no length of row upsets the
// balance (Merrill and Garland, "Merge-based parallel sparse matrix-vector multiplication", 2016). A tile writes the
// rows that end in it, and leaves a carry for the one that goes on. Sums have a fixed order. Other forms add
// atomically.
#include "runtime/cusparse/widened.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::sparse {

constexpr int kEntriesOfThread = 8;
constexpr int kMaxTermsOfLane = 2 * kEntriesOfThread;
constexpr int kVectorTile = kBlock * kEntriesOfThread;  // For a block.
constexpr int kMatrixTile = 64;                         // For a thread and a column.

template <typename T>
struct Product {
  Scalar alpha;
  Sparse<T> a;
  Dense<T> b;
  Scalar beta;
  Dense<T> c;
  int tile_size = 0;
  int* first_rows = nullptr;
  T* carries = nullptr;  // For each tile, and in it each column.

  __device__ int first_entry(int tile) const { return min(1LL * tile * tile_size - first_rows[tile], 0LL + a.count); }
  __device__ void write(int row, int column, T sum) const {
    const T factor = value_of<T>(beta), product = value_of<T>(alpha) * sum;
    c[0].set(row, column, factor == T(0) ? product : product + factor * c[0].get(row, column));
  }
};

template <typename T>
__device__ T sum_terms(const T* terms, int start, int end, int stride) {
  T sum = 0;
#pragma unroll 1
  for (const T *term = terms + start, *const limit = terms + end; term < limit; term += stride) sum += *term;
  return sum;
}

// The products are staged in shared memory, and each row is then summed by as many lanes as the tile's rows can use. A
// row that would keep those much longer than their neighbours is summed by their whole warp.
template <typename T>
__global__ void __launch_bounds__(kBlock) multiply_tile(const Product<T> product) {
  __shared__ T terms[kVectorTile];
  const Sparse<T>& a = product.a;
  const int first_row = product.first_rows[blockIdx.x], last_row = product.first_rows[blockIdx.x + 1];
  const int first = product.first_entry(blockIdx.x), count = product.first_entry(blockIdx.x + 1) - first;
  if (count > 0) {
    // No load is under a condition, so that all of them overlap.
    int columns[kEntriesOfThread];
    T values[kEntriesOfThread];
#pragma unroll
    for (int item = 0; item < kEntriesOfThread; ++item) {
      const unsigned entry = first + min(item * kBlock + threadIdx.x, count - 1u);
      columns[item] = a.minor[entry];
      values[item] = a.value(entry);
    }
    const T* const x = product.b[0].data;
#pragma unroll
    for (int item = 0; item < kEntriesOfThread; ++item) values[item] = values[item] * x[columns[item]];
#pragma unroll
    for (int item = 0; item < kEntriesOfThread; ++item) terms[item * kBlock + threadIdx.x] = values[item];
  }
  __syncthreads();

  const int rows = last_row - first_row + 1;
  int shift = 0;
  while ((1 << shift) < kWarpLanes && rows << (shift + 1) <= kBlock) ++shift;
  const int lanes = 1 << shift, lane = threadIdx.x & (lanes - 1);
  for (int done = 0; done < rows; done += kBlock >> shift) {
    const int index = done + (threadIdx.x >> shift), row = first_row + min(index, rows - 1);
    const int start = max(a.major[row] - first, 0),
              end = min(a.major[min(row + 1, a.rows)] - first, index < rows ? count : 0);
    const bool is_long = end - start > kMaxTermsOfLane * lanes;
    T sum = sum_terms(terms, start + lane, is_long ? start : end, lanes);
    for (int difference = 1; difference < lanes; difference *= 2) sum += from_partner(sum, difference);
    for (unsigned waiting = __ballot_sync(kWholeWarp, is_long && lane == 0); waiting != 0; waiting &= waiting - 1) {
      const int owner = __ffs(waiting) - 1, helper = threadIdx.x % kWarpLanes;
      const T whole =
          merge_in_warp(sum_terms(terms, from_lane(start, owner) + helper, from_lane(end, owner), kWarpLanes));
      if (helper == owner) sum = whole;
    }
    if (lane != 0 || index >= rows) continue;
    if (row == last_row)
      product.carries[blockIdx.x] = sum;
    else
      product.write(row, 0, sum);
  }
}

template <typename T>
void multiply_rows(Product<T> product, cudaStream_t stream) {
  const int columns = product.c.columns;
  const bool is_vector = columns == 1 && product.b.matrix.row_stride == 1 && !product.b.matrix.is_conjugated;
  product.tile_size = is_vector ? kVectorTile : kMatrixTile;
  const int tiles = divide_up(0LL + product.a.rows + product.a.count, product.tile_size);
  const Scratch<int> first_rows(tiles + 1, stream);
  const Scratch<T> carries(size_t{1} * tiles * columns, stream);
  product.first_rows = first_rows.get();
  product.carries = carries.get();
  for_each(tiles + 1, stream, [=] __device__(long long tile) {
    product.first_rows[tile] = first_failing(
        product.a.rows, [&](int row) { return row + 1LL + product.a.major[row + 1] <= tile * product.tile_size; });
  });

  if (is_vector) {
    run(multiply_tile<T>, tiles, kBlock, stream, product);
  } else {
    for_each(columns, tiles, 1, stream, [=] __device__(int column, int tile, int) {
      const int last_row = product.first_rows[tile + 1], last_entry = product.first_entry(tile + 1);
      int entry = product.first_entry(tile);
      for (int row = product.first_rows[tile]; row <= last_row; ++row) {
        T sum = 0;
        for (const int end = row < last_row ? product.a.major[row + 1] : last_entry; entry < end; ++entry)
          sum += product.a.value(entry) * product.b[0].get(product.a.minor[entry], column);
        if (row < last_row)
          product.write(row, column, sum);
        else
          product.carries[1LL * tile * columns + column] = sum;
      }
    });
  }

  // The first tile that carries into a row adds all that row's carries.
  for_each(columns, tiles - 1, 1, stream, [=] __device__(int column, int tile, int) {
    const int row = product.first_rows[tile + 1];
    if (row == product.a.rows || (tile > 0 && product.first_rows[tile] == row)) return;
    T sum = 0;
    for (; product.first_rows[tile + 1] == row; ++tile) sum += product.carries[1LL * tile * columns + column];
    product.c[0].stored(row, column) += value_of<T>(product.alpha) * sum;
  });
}

template <typename T>
__device__ void add_atomically(T& total, T term) {
  if constexpr (kIsComplex<T>)
    atomicAdd(&total.x, term.x), atomicAdd(&total.y, term.y);
  else
    atomicAdd(&total, term);
}

// A thread takes an entry. Neighbours in a warp that have the same row first add up their terms.
template <typename T>
__global__ void __launch_bounds__(kBlock) scatter_products(const Product<T> product) {
  const unsigned entry = blockIdx.x * kBlock + threadIdx.x;
  const int lane = threadIdx.x % kWarpLanes;
  Place place = entry < product.a.count ? product.a.place_of(entry) : Place{-1, 0};
  const bool is_real_entry = !place.is_padding();
  if (!is_real_entry) place.row = -1;
  const T factor = is_real_entry ? value_of<T>(product.alpha) * product.a.value(entry) : T(0);
  const unsigned ends =
      __ballot_sync(kWholeWarp, from_lane(place.row, lane + 1) != place.row || lane == kWarpLanes - 1);
  const int followers = __ffs(ends >> lane) - 1;
  const bool is_first = lane == 0 || (ends >> (lane - 1) & 1) != 0;
  for (int column = blockIdx.y; column < product.c.columns; column += gridDim.y) {
    T sum = is_real_entry ? factor * product.b[0].get(place.column, column) : T(0);
    for (int distance = 1; distance < kWarpLanes; distance *= 2) {
      const T other = from_lane(sum, lane + distance);
      if (distance <= followers) sum += other;
    }
    if (is_real_entry && is_first) add_atomically(product.c[0].stored(place.row, column), sum);
  }
}

cusparseStatus_t multiply(Step step, cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                          const void* alpha, const cusparseSpMatDescr* a, const cusparseDnMatDescr* b, const void* beta,
                          const cusparseDnMatDescr* c, cudaDataType type) {
  return call(handle, type, [&](auto zero) {
    using T = decltype(zero);
    require(given(a).batch_count <= given(c).batch_count && given(b).batch_count <= c->batch_count);
    const Widened<T, cusparseSpMatDescr> wide_a(*a, Role::Input, step, handle->stream);
    const Widened<T, cusparseDnMatDescr> wide_b(*b, Role::Input, step, handle->stream),
        wide_c(*c, Role::Result, step, handle->stream);
    for (int batch = 0; batch < c->batch_count; ++batch) {
      const Product<T> product = {scalar<T>(handle, alpha), operand<T>(wide_a, op_a, batch),
                                  operand<T>(wide_b, op_b, batch), scalar<T>(handle, beta),
                                  operand<T>(wide_c, {}, batch)};
      require(product.a.rows == c->rows && product.a.columns == product.b.rows && product.b.columns == c->columns);
      if (step == Step::Check || product.c.is_empty()) return;
      if (product.a.is_csr() && a->count != 0) {
        multiply_rows(product, handle->stream);
        continue;
      }
      constexpr int kColumnsAtOnce = 16;
      scale(product.beta, product.c, handle->stream);
      run(scatter_products<T>, dim3(divide_up(a->count, kBlock), std::min(c->columns, kColumnsAtOnce)), kBlock,
          handle->stream, product);
    }
    wide_c.write_back();
  });
}

cusparseStatus_t multiply(Step step, cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                          const cusparseSpMatDescr* a, const cusparseDnVecDescr* x, const void* beta,
                          const cusparseDnVecDescr* y, cudaDataType type) {
  if (x == nullptr || y == nullptr) return CUSPARSE_STATUS_INVALID_VALUE;
  const cusparseDnMatDescr b = as_column(x), c = as_column(y);
  return multiply(step, handle, operation, {}, alpha, a, &b, beta, &c, type);
}

// BSR, as it was given before the generic API.
cusparseStatus_t multiply_blocks(cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t operation,
                                 int block_rows, int block_columns, int blocks, const void* alpha,
                                 const cusparseMatDescr* description, const void* values, const int* offsets,
                                 const int* columns, int side, const void* x, const void* beta, void* y,
                                 cudaDataType type) {
  if (description == nullptr || operation != CUSPARSE_OPERATION_NON_TRANSPOSE) return CUSPARSE_STATUS_INVALID_VALUE;
  if (description->type != CUSPARSE_MATRIX_TYPE_GENERAL) return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  cusparseConstSpMatDescr_t made = nullptr;
  const cusparseOrder_t order = direction == CUSPARSE_DIRECTION_ROW ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
  if (const cusparseStatus_t status =
          cusparseCreateConstBsr(&made, block_rows, block_columns, blocks, side, side, offsets, columns, values,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, description->base, type, order))
    return status;
  const std::unique_ptr<const cusparseSpMatDescr> a(made);
  const cusparseDnVecDescr from = {a->columns, const_cast<void*>(x), type}, to = {a->rows, y, type};
  return multiply(Step::Run, handle, operation, alpha, made, &from, beta, &to, type);
}

}  // namespace wavecc::sparse

using namespace wavecc::sparse;

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t algorithm,
                                         size_t* size) {
  if (const cusparseStatus_t status = call([&] { ask_for_buffer(size); })) return status;
  return multiply(Step::Check, handle, operation, alpha, a, x, beta, y, type);
}

cusparseStatus_t cusparseSpMV_preprocess(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t algorithm,
                                         void* buffer) {
  return multiply(Step::Check, handle, operation, alpha, a, x, beta, y, type);
}

cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                              cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t algorithm, void* buffer) {
  return multiply(Step::Run, handle, operation, alpha, a, x, beta, y, type);
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                         const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                         const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                                         cusparseSpMMAlg_t algorithm, size_t* size) {
  if (const cusparseStatus_t status = call([&] { ask_for_buffer(size); })) return status;
  return multiply(Step::Check, handle, op_a, op_b, alpha, a, b, beta, c, type);
}

cusparseStatus_t cusparseSpMM_preprocess(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                                         const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                         const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                                         cusparseSpMMAlg_t algorithm, void* buffer) {
  return multiply(Step::Check, handle, op_a, op_b, alpha, a, b, beta, c, type);
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t algorithm,
                              void* buffer) {
  return multiply(Step::Run, handle, op_a, op_b, alpha, a, b, beta, c, type);
}

#define ROUTINES(S, T)                                                                                          \
  cusparseStatus_t cusparse##S##bsrmv(                                                                          \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t operation, int block_rows,    \
      int block_columns, int blocks, const T* alpha, cusparseMatDescr_t description, const T* values,           \
      const int* offsets, const int* columns, int side, const T* x, const T* beta, T* y) {                      \
    return multiply_blocks(handle, direction, operation, block_rows, block_columns, blocks, alpha, description, \
                           values, offsets, columns, side, x, beta, y, kDataType<T>);                           \
  }

__WAVECC_SPARSE_TYPES(ROUTINES)
