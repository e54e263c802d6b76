// flags: -lcusparse -lblas
// cuSPARSE's formats of blocks and slices, mixed precisions, sums, reused products, updated solves and banded batches.
// Its output was recorded without NVIDIA's racecheck, which warns about NVIDIA's own kernel for csrgeam2.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "sparse_matrices.h"

constexpr auto kNarrow = CUSPARSE_INDEX_32I;

// Which tiles of this side hold anything.
Host tiles_of(const Host& a, int side) {
  Host tiles(a.rows / side, a.columns / side);
  for (int i = 0; i < a.rows; ++i)
    for (int j = 0; j < a.columns; ++j)
      if (a(i, j) != 0.0) tiles(i / side, j / side) = 1;
  return tiles;
}

Host in_tiles(int rows, int columns, int side) {
  const Host pattern = scattered(rows, columns);
  return {rows * side, columns * side, [&](int i, int j) { return pattern(i / side, j / side) == 0.0 ? 0 : type.noise() + 1.5; }};
}

void print_size(const char* what, cusparseSpMatDescr_t matrix) {
  int64_t m, n, count;
  cusparseFormat_t format;
  OK(cusparseSpMatGetSize(matrix, &m, &n, &count)), OK(cusparseSpMatGetFormat(matrix, &format));
  printf("%s: format %d, %ld by %ld with %ld\n", what, format, m, n, count);
}

void times_vector(const char* what, cusparseSpMatDescr_t s, const Host& a, cusparseOperation_t op) {
  const Host b = type.noise(a.applied(op).columns, 1), c = type.noise(a.applied(op).rows, 1);
  const Factor alpha, beta;
  const Vector x(b), y(c);
#define MV handle, op, alpha, s, x.vector, beta, y.vector, type.code, CUSPARSE_SPMV_ALG_DEFAULT
  OK(cusparseSpMV_bufferSize(MV, &size)), OK(cusparseSpMV(MV, buffer()));
  expect(what, y.host(), alpha.value * a.applied(op) * b + beta.value * c);
}

void times_matrix(const char* what, cusparseSpMatDescr_t s, const Host& a) {
  const Host b = type.noise(a.columns, 8), c = type.noise(a.rows, 8);
  const Factor alpha, beta;
  const Full in(b, false), out(c, false);
#define MM handle, kPlain, kPlain, alpha, s, in.matrix, beta, out.matrix, type.code, CUSPARSE_SPMM_ALG_DEFAULT
  OK(cusparseSpMM_bufferSize(MM, &size)), OK(cusparseSpMM(MM, buffer()));
  expect(what, out.host(), alpha.value * a * b + beta.value * c);
}

void blocks(int rows, int columns, int side) {
  const Host a = in_tiles(rows, columns, side);
  const auto base = cusparseIndexBase_t(below(2));
  const bool is_by_rows = below(2);
  const Lists lists(tiles_of(a, side), base);
  const int count = lists.indices.size();
  const auto packed = [&](const Host& whole) {
    return Host(side * side, count, [&](int place, int tile) {
      const int i = is_by_rows ? place / side : place % side, j = is_by_rows ? place % side : place / side;
      return whole((lists.lines[tile] - base) * side + i, (lists.indices[tile] - base) * side + j);
    });
  };
  const Array<int> offsets(lists.offsets), indices(lists.indices);
  const Device values(packed(a), 0);
  cusparseSpMatDescr_t s;
  OK(cusparseCreateBsr(&s, rows, columns, count, side, side, offsets, indices, values, kNarrow, kNarrow, base, type.code,
                       is_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
  if (type.letter == 'S') print_size("BSR", s);
  if (is_by_rows) times_matrix("SpMM of blocks", s, a);  // NVIDIA's limit.

  cusparseMatDescr_t description;
  cusparseCreateMatDescr(&description), cusparseSetMatIndexBase(description, base);
  const Host b = type.noise(a.columns, 1), c = type.noise(a.rows, 1);
  const Device x(b, 0), y(c, 0);
  const Factor alpha, beta;
  SPARSE(bsrmv, is_by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN, kPlain, rows, columns, count, alpha,
         description, values, offsets, indices, side, x, beta, y);
  expect("bsrmv", y.host(), alpha.value * a * b + beta.value * c);

  if (type.letter != 'S' || side == 3) return;  // NVIDIA's limits.
  const Host first = type.noise(a.rows, 8), second = type.noise(8, a.columns);
  const Full left(first), right(second);
#define DD handle, kPlain, kPlain, alpha, left.matrix, right.matrix, beta, s, type.code, CUSPARSE_SDDMM_ALG_DEFAULT
  OK(cusparseSDDMM_bufferSize(DD, &size)), OK(cusparseSDDMM(DD, buffer()));
  expect("SDDMM of blocks", values.host(), packed(alpha.value * first * second + beta.value * a));
}

// Every row of tiles is as long as the others. A tile that is not there has the number -1, and holds zeros.
void blocked_ell(int rows, int columns, int side) {
  const int length = 2;
  std::vector<int> chosen;
  for (int row = 0; row < rows; ++row)
    chosen.push_back(below(columns / 2)), chosen.push_back(row == 1 ? -1 : columns / 2 + below(columns / 2));
  Host packed(length * side, rows * side), a(rows * side, columns * side);
  for (int i = 0; i < a.rows; ++i)
    for (int place = 0; place < packed.rows; ++place)
      if (const int tile = chosen[i / side * length + place / side]; tile >= 0)
        a(i, tile * side + place % side) = packed(place, i) = type.noise();
  const Array<int> indices(chosen);
  const Device values(packed, 0);
  cusparseSpMatDescr_t s;
  OK(cusparseCreateBlockedEll(&s, a.rows, a.columns, side, length * side, indices, values, kNarrow, {}, type.code));
  times_matrix("SpMM of blocked ELL", s, a);
}

void slices(int m, int n, int height) {
  const Host a = scattered(m, n);
  const auto base = cusparseIndexBase_t(below(2));
  const Lists lists(a, 0);
  std::vector<int> starts = {base}, columns;
  Host numbers(0, 1);
  for (int top = 0; top < m; top += height, starts.push_back(base + columns.size())) {
    const auto length = [&](int row) { return row < m ? lists.offsets[row + 1] - lists.offsets[row] : 0; };
    int longest = 0;
    for (int row = top; row < top + height; ++row) longest = std::max(longest, length(row));
    for (int step = 0; step < longest; ++step)
      for (int row = top; row < top + height; ++row, ++numbers.rows) {
        const bool is_there = step < length(row);
        columns.push_back(is_there ? base + lists.indices[lists.offsets[row] + step] : -1);
        numbers.elements.push_back(is_there ? lists.values(lists.offsets[row] + step, 0) : 0);
      }
  }
  const Array<int> offsets(starts), indices(columns);
  const Device values(numbers, 0);
  cusparseSpMatDescr_t s;
  OK(cusparseCreateSlicedEll(&s, m, n, lists.values.rows, numbers.rows, height, offsets, indices, values, kNarrow,
                             kNarrow, base, type.code));
  if (type.letter == 'S') print_size("sliced ELL", s);
  times_vector("SpMV of slices", s, a, kPlain), times_vector("SpMV of slices", s, a, any_operation());
}

// Small whole numbers, which every type holds exactly.
template <typename In, typename Out>
void mixed(cudaDataType in, cudaDataType out) {
  const auto whole = [](int m, int n) { return Host(m, n, [](int, int) { return below(3) ? 0 : below(7) - 3; }); };
  const Host a = whole(9, 12), b = whole(12, 4), c = whole(9, 4), wanted = 2.0 * a * b + c;
  const Lists lists(a, 0);
  const Array<int> offsets(lists.offsets), indices(lists.indices);
  const Array<In> values(narrowed<In>(lists.values)), right(narrowed<In>(b));
  const Array<Out> one(narrowed<Out>(c)), all(narrowed<Out>(c));
  const float alpha = 2, beta = 1;
  cusparseSpMatDescr_t s;
  cusparseDnVecDescr_t x, y;
  cusparseDnMatDescr_t xs, ys;
  OK(cusparseCreateCsr(&s, 9, 12, values.size, offsets, indices, values, kNarrow, kNarrow, {}, in));
  OK(cusparseCreateDnVec(&x, 12, right, in)), OK(cusparseCreateDnVec(&y, 9, one, out));
  OK(cusparseCreateDnMat(&xs, 12, 4, 12, right, in, CUSPARSE_ORDER_COL));
  OK(cusparseCreateDnMat(&ys, 9, 4, 9, all, out, CUSPARSE_ORDER_COL));
  const auto read = [](const Array<Out>& array, int columns) {
    const std::vector<Out> numbers = array.values();
    return Host(9, columns, [&](int i, int j) { return float(numbers[i + 9 * j]); });
  };
#define MIXED_MV handle, kPlain, &alpha, s, x, &beta, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT
  OK(cusparseSpMV_bufferSize(MIXED_MV, &size)), OK(cusparseSpMV(MIXED_MV, buffer()));
  expect("mixed SpMV", read(one, 1), wanted.block(0, 0, 9, 1));
#define MIXED_MM handle, kPlain, kPlain, &alpha, s, xs, &beta, ys, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT
  OK(cusparseSpMM_bufferSize(MIXED_MM, &size)), OK(cusparseSpMM(MIXED_MM, buffer()));
  expect("mixed SpMM", read(all, 4), wanted);
}

void sums(int m, int n) {
  const Host a = scattered(m, n), b = scattered(m, n);
  const Factor alpha(2), beta(0.5);
  const Sparse left(a, 1, below(2), false), right(b, 1, left.base, false);
  Sparse sum(2.0 * a + 0.5 * b, 1, left.base, false);
  cusparseMatDescr_t description;
  int total = 0;
  cusparseCreateMatDescr(&description), cusparseSetMatIndexBase(description, left.base);
  sum.forget(m, n);
#define TERMS                                                                                                      \
  m, n, alpha, description, left.values.rows, left.values, left.major, left.minor, beta, description,      \
      right.values.rows, right.values, right.major, right.minor, description, sum.values, sum.major, sum.minor
  SPARSE(csrgeam2_bufferSizeExt, TERMS, &size);
  void* const work = buffer();
  OK(cusparseXcsrgeam2Nnz(handle, m, n, description, left.values.rows, left.major, left.minor, description,
                          right.values.rows, right.major, right.minor, description, sum.major, &total, work));
  expect("csrgeam2's count", total == sum.values.rows), SPARSE(csrgeam2, TERMS, work), sum.check("csrgeam2");
}

void sparse_products(int m, int n) {
  const Host a = scattered(m, n), b = scattered(n, m);
  Sparse left(a, 1, 0, false), right(b, 1, 0, false), product(2.0 * a * b, 1, 0, false);
  const Factor one(1), two(2), zero(0);
  cusparseSpGEMMDescr_t plan;
  size_t third, fourth;
  int64_t count = 0, wanted = 0;
  product.forget(m, m), cusparseSpGEMM_createDescr(&plan);
#define GEMM handle, kPlain, kPlain, two, left, right, zero, product, type.code, CUSPARSE_SPGEMM_ALG3, plan
  OK(cusparseSpGEMM_workEstimation(GEMM, &size, nullptr)), OK(cusparseSpGEMM_workEstimation(GEMM, &size, buffer()));
  for (int column : left.lists.indices) wanted += right.lists.offsets[column + 1] - right.lists.offsets[column];
  OK(cusparseSpGEMM_getNumProducts(plan, &count)), expect("the number of products", count == wanted);
  OK(cusparseSpGEMM_estimateMemory(GEMM, 0.5, &third, nullptr, nullptr));
  OK(cusparseSpGEMM_estimateMemory(GEMM, 0.5, &third, buffer(third), &size));
  OK(cusparseSpGEMM_compute(GEMM, &size, buffer()));
  product.restore_pointers(), OK(cusparseSpGEMM_copy(GEMM)), product.check("SpGEMM in pieces");

  cusparseSpGEMM_destroyDescr(plan), product.forget(m, m), cusparseSpGEMM_createDescr(&plan);
#define REUSE handle, kPlain, kPlain, left, right, product, CUSPARSE_SPGEMM_DEFAULT, plan
  OK(cusparseSpGEMMreuse_workEstimation(REUSE, &size, nullptr));
  OK(cusparseSpGEMMreuse_workEstimation(REUSE, &size, buffer()));
  OK(cusparseSpGEMMreuse_nnz(REUSE, &size, nullptr, &third, nullptr, &fourth, nullptr));
  OK(cusparseSpGEMMreuse_nnz(REUSE, &size, buffer(), &third, buffer(third), &fourth, buffer(fourth)));
  product.restore_pointers();
  OK(cusparseSpGEMMreuse_copy(REUSE, &size, nullptr)), OK(cusparseSpGEMMreuse_copy(REUSE, &size, buffer()));
  for (const Factor* beta : {&zero, &one})
    OK(cusparseSpGEMMreuse_compute(handle, kPlain, kPlain, one, left, right, *beta, product, type.code,
                                   CUSPARSE_SPGEMM_DEFAULT, plan));
  product.check("SpGEMM, reused"), cusparseSpGEMM_destroyDescr(plan);
}

void updated_solves(int n) {
  const Host a = (0.5 / n * scattered(n, n) + 2.0 * identity(n, n)).triangle(false), b = type.noise(n, 1);
  const Sparse s(a, 1), tripled(3.0 * a, 1);
  const Vector in(b), out(Host(n, 1));
  const Factor one(1);
  cusparseSpSVDescr_t solver;
  cusparseSpSV_createDescr(&solver);
#define SV handle, kPlain, one, s, in.vector, out.vector, type.code, CUSPARSE_SPSV_ALG_DEFAULT, solver
  OK(cusparseSpSV_bufferSize(SV, &size)), OK(cusparseSpSV_analysis(SV, buffer()));
  OK(cusparseSpSV_updateMatrix(handle, solver, tripled.values, CUSPARSE_SPSV_UPDATE_GENERAL));
  OK(cusparseSpSV_solve(SV)), expect("SpSV with new values", 3.0 * a * out.host(), b);
  const Device fives(Host(n, 1, [](int, int) { return 5.0; }), 0);
  OK(cusparseSpSV_updateMatrix(handle, solver, fives, CUSPARSE_SPSV_UPDATE_DIAGONAL));
  OK(cusparseSpSV_solve(SV));
  expect("SpSV with a new diagonal", (3.0 * a.band(n, -1) + 5.0 * identity(n, n)) * out.host(), b);
  cusparseSpSV_destroyDescr(solver);
}

// Element i of each system lies beside element i of the next.
void interleaved(int n, int reach) {
  const int count = 3, algorithm = reach == 1 ? below(3) : 0;
  const Host x = type.noise(count, n);
  std::vector<Host> systems;
  for (int index = 0; index < count; ++index)
    systems.push_back((type.noise(n, n) + 7.0 * identity(n, n)).band(reach, reach));
  const auto diagonal = [&](int shift) {
    return Host(count, n, [&](int k, int i) { return i + shift < 0 || i + shift >= n ? 0 : systems[k](i, i + shift); });
  };
  const Device lowest(diagonal(-2), 0), lower(diagonal(-1), 0), middle(diagonal(0), 0), upper(diagonal(1), 0),
      highest(diagonal(2), 0);
  const Device b(Host(count, n, [&](int k, int i) { return (systems[k] * x.applied(1))(i, k); }), 0);
  if (reach == 1) {
    SPARSE(gtsvInterleavedBatch_bufferSizeExt, algorithm, n, lower, middle, upper, b, count, &size);
    SPARSE(gtsvInterleavedBatch, algorithm, n, lower, middle, upper, b, count, buffer());
  } else {
    SPARSE(gpsvInterleavedBatch_bufferSizeExt, algorithm, n, lowest, lower, middle, upper, highest, b, count, &size);
    SPARSE(gpsvInterleavedBatch, algorithm, n, lowest, lower, middle, upper, highest, b, count, buffer());
  }
  expect(reach == 1 ? "gtsvInterleavedBatch" : "gpsvInterleavedBatch", b.host(), x);
}

int main() {
  setlinebuf(stdout);
  cusparseCreate(&handle);
  for (int round = 0; round < 8; ++round) {
    type = kTypes[round % 4];
    const auto length = [&] { return round < 4 ? 3 + below(4) : 20 + below(20); };
    const int m = length(), n = length();
    blocks(m / 3 + 1, n / 3 + 1, round < 4 ? 4 : 2 + round % 2), slices(m, n, 2 + below(3));
    if (!type.is_complex) blocked_ell(3, 4, 4);
    sums(m, n), sparse_products(m, n), updated_solves(n), interleaved(n, 1), interleaved(n, 2);
  }
  type = kTypes[0];
  mixed<__half, __half>(CUDA_R_16F, CUDA_R_16F), mixed<__half, float>(CUDA_R_16F, CUDA_R_32F);
  mixed<__nv_bfloat16, __nv_bfloat16>(CUDA_R_16BF, CUDA_R_16BF), mixed<signed char, float>(CUDA_R_8I, CUDA_R_32F);
  report();
}
