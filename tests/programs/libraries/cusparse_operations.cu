// flags: -lcusparse -lblas
// cuSPARSE against BLAS's dense products, over seeded patterns with empty and very long rows, formats, bases and
// widths.
#include "sparse_matrices.h"

void products(int m, int k, int n) {
  const Host a = scattered(m, k), b = type.noise(k, n), c = type.noise(m, n);
  const Factor alpha, beta(below(2) ? type.noise() : 0);
  const Host wanted = alpha.value * a * b + beta.value * c;
  for (int format : {1, 1, 2, 3}) {
    const auto op = below(2) ? kPlain : any_operation(), other = cusparseOperation_t(below(2));
    const Sparse s(a.applied(op), format);
    const Vector x(b.block(0, 0, k, 1)), y((beta.value == 0.0 ? NAN : 1.0) * c.block(0, 0, m, 1));
#define MV handle, op, alpha, s, x.vector, beta, y.vector, type.code, CUSPARSE_SPMV_ALG_DEFAULT
    OK(cusparseSpMV_bufferSize(MV, &size)), OK(cusparseSpMV(MV, buffer())),
        expect("SpMV", y.host(), wanted.block(0, 0, m, 1));
    const Full in(b.applied(other)), out(c);
#define MM handle, op, other, alpha, s, in.matrix, beta, out.matrix, type.code, CUSPARSE_SPMM_ALG_DEFAULT
    OK(cusparseSpMM_bufferSize(MM, &size)), OK(cusparseSpMM(MM, buffer())), expect("SpMM", out.host(), wanted);
  }
  const Sparse sampled(a, 1);
  const Full left(c), right(b);
  const Host whole = alpha.value * c * b.applied(1) + beta.value * a;
#define DD                                                                                                  \
  handle, kPlain, CUSPARSE_OPERATION_TRANSPOSE, alpha, left.matrix, right.matrix, beta, sampled, type.code, \
      CUSPARSE_SDDMM_ALG_DEFAULT
  OK(cusparseSDDMM_bufferSize(DD, &size)), OK(cusparseSDDMM(DD, buffer()));
  const Lists& lists = sampled.lists;
  expect("SDDMM", sampled.values.host(),
         {lists.values.rows, 1,
          [&](int i, int) { return whole(lists.lines[i] - sampled.base, lists.indices[i] - sampled.base); }});
}

void conversions(int m, int n) {
  const Host a = scattered(m, n);
  for (int format : {1, 2, 3}) {
    Sparse s(a, format);
    const Full full(type.noise(m, n));
    OK(cusparseSparseToDense_bufferSize(handle, s, full.matrix, {}, &size));
    OK(cusparseSparseToDense(handle, s, full.matrix, {}, buffer())), expect("SparseToDense", full.host(), a);
    s.forget(m, n);
    OK(cusparseDenseToSparse_bufferSize(handle, full.matrix, s, {}, &size));
    void* work = buffer();
    OK(cusparseDenseToSparse_analysis(handle, full.matrix, s, {}, work)), s.restore_pointers();
    OK(cusparseDenseToSparse_convert(handle, full.matrix, s, {}, work));
    // NVIDIA's does not always sort the entries of a line.
    const Full back(type.noise(m, n));
    OK(cusparseSparseToDense_bufferSize(handle, s, back.matrix, {}, &size));
    OK(cusparseSparseToDense(handle, s, back.matrix, {}, buffer())), expect("DenseToSparse", back.host(), a);
  }
  Sparse rows(a, 1, below(2), false), columns(a, 2, rows.base, false);
  const int count = rows.lists.values.rows;
  columns.forget(m, n);
#define TURN                                                                                                         \
  handle, m, n, count, rows.values, rows.major, rows.minor, columns.values, columns.major, columns.minor, type.code, \
      CUSPARSE_ACTION_NUMERIC, rows.base, CUSPARSE_CSR2CSC_ALG1
  OK(cusparseCsr2cscEx2_bufferSize(TURN, &size)), OK(cusparseCsr2cscEx2(TURN, buffer())), columns.check("Csr2csc");
  Array<int> lines(count), offsets(m + 1), order(count), counts(m);
  OK(cusparseXcsr2coo(handle, rows.major, count, m, lines, rows.base)),
      expect("csr2coo", lines.values() == rows.lists.lines);
  OK(cusparseXcoo2csr(handle, lines, count, m, offsets, rows.base)),
      expect("coo2csr", offsets.values() == rows.lists.offsets);

  cusparseMatDescr_t description;
  cusparseCreateMatDescr(&description), cusparseSetMatIndexBase(description, rows.base);
  const Device dense(a);
  int total = 0;
  SPARSE(nnz, CUSPARSE_DIRECTION_ROW, m, n, description, dense, dense.ld, counts, &total);
  expect("nnz", total == count && counts.values()[m / 2] == n);
  std::vector<int> backwards = rows.lists.indices;
  for (int i = 0; i < m; ++i)
    std::reverse(&backwards[0] + rows.lists.offsets[i] - rows.base,
                 &backwards[0] + rows.lists.offsets[i + 1] - rows.base);
  Array<int> indices(backwards);
  OK(cusparseCreateIdentityPermutation(handle, count, order));
  OK(cusparseXcsrsort_bufferSizeExt(handle, m, n, count, offsets, indices, &size));
  OK(cusparseXcsrsort(handle, m, n, count, description, offsets, indices, order, buffer()));
  std::vector<int> followed;
  for (int entry : order.values()) followed.push_back(backwards.at(entry));
  expect("csrsort", indices.values() == rows.lists.indices && followed == rows.lists.indices);

  const Host b = scattered(n, m / 2 + 1);
  Sparse left(a, 1, 0, false), right(b, 1, 0, false), product(2.0 * a * b, 1, 0, false);
  const Factor two(2), zero(0);
  cusparseSpGEMMDescr_t plan;
  product.forget(m, b.columns), cusparseSpGEMM_createDescr(&plan);
#define GEMM handle, kPlain, kPlain, two, left, right, zero, product, type.code, CUSPARSE_SPGEMM_DEFAULT, plan
  OK(cusparseSpGEMM_workEstimation(GEMM, &size, nullptr)), OK(cusparseSpGEMM_workEstimation(GEMM, &size, buffer()));
  OK(cusparseSpGEMM_compute(GEMM, &size, nullptr)), OK(cusparseSpGEMM_compute(GEMM, &size, buffer()));
  product.restore_pointers(), OK(cusparseSpGEMM_copy(GEMM)), product.check("SpGEMM");
  cusparseSpGEMM_destroyDescr(plan);
}

void solves(int n) {
  const Host a = 0.5 / n * scattered(n, n) + 2.0 * identity(n, n), x = type.noise(n, 3);
  const auto op = any_operation();
  int is_upper = below(2), is_unit = below(2);
  const Host triangle(n, n, [&](int i, int j) {
    return i == j && is_unit ? 1 : (is_upper ? i <= j : i >= j) ? a(i, j) : 0;
  });
  const Sparse s(a, one_of({1, 3}));
  cusparseSpMatSetAttribute(s, CUSPARSE_SPMAT_FILL_MODE, &is_upper, 4),
      cusparseSpMatSetAttribute(s, CUSPARSE_SPMAT_DIAG_TYPE, &is_unit, 4);
  const Host b = 0.5 * triangle.applied(op) * x;
  const Factor two(2);
  const Vector in(b.block(0, 0, n, 1)), out(Host(n, 1));
  cusparseSpSVDescr_t one;
  cusparseSpSMDescr_t many;
  cusparseSpSV_createDescr(&one), cusparseSpSM_createDescr(&many);
#define SV handle, op, two, s, in.vector, out.vector, type.code, CUSPARSE_SPSV_ALG_DEFAULT, one
  OK(cusparseSpSV_bufferSize(SV, &size)), OK(cusparseSpSV_analysis(SV, buffer())), OK(cusparseSpSV_solve(SV));
  expect("SpSV", out.host(), x.block(0, 0, n, 1));
  const Full sides(b), solved(Host(n, 3));
#define SM handle, op, kPlain, two, s, sides.matrix, solved.matrix, type.code, CUSPARSE_SPSM_ALG_DEFAULT, many
  OK(cusparseSpSM_bufferSize(SM, &size)), OK(cusparseSpSM_analysis(SM, buffer())), OK(cusparseSpSM_solve(SM));
  expect("SpSM", solved.host(), x);
  cusparseSpSV_destroyDescr(one), cusparseSpSM_destroyDescr(many);
}

// The product of incomplete factors equals the matrix wherever that has entries.
void factorisations(int n) {
  const Host half = 0.25 / n * scattered(n, n), a = half + half.applied(2) + 2.0 * identity(n, n);
  const auto masked = [&](const Host& product) {
    return Host(n, n, [&](int i, int j) { return a(i, j) == 0.0 ? 0 : product(i, j); });
  };
  cusparseMatDescr_t description;
  cusparseCreateMatDescr(&description);
  int bytes, position;
#define FACTOR(name, Name)                                                                                            \
  [&] {                                                                                                               \
    const Sparse s(a, 1, 0, false);                                                                                   \
    const int count = s.lists.values.rows;                                                                            \
    name##Info_t info;                                                                                                \
    cusparseCreate##Name##Info(&info);                                                                                \
    SPARSE(name##_bufferSize, n, count, description, s.values, s.major, s.minor, info, &bytes);                       \
    void* work = buffer(bytes);                                                                                       \
    SPARSE(name##_analysis, n, count, description, s.values, s.major, s.minor, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, \
           work);                                                                                                     \
    SPARSE(name, n, count, description, s.values, s.major, s.minor, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, work);     \
    OK(cusparseX##name##_zeroPivot(handle, info, &position)), expect("no zero pivot", position == -1);                \
    Host factors(n, n), values = s.values.host();                                                                     \
    for (int entry = 0; entry < count; ++entry)                                                                       \
      factors(s.lists.lines[entry], s.lists.indices[entry]) = values(entry, 0);                                       \
    return factors;                                                                                                   \
  }()
  const Host lu = FACTOR(csrilu02, Csrilu02), l = FACTOR(csric02, Csric02).triangle(false);
  expect("ilu", masked((lu.band(n, -1) + identity(n, n)) * lu.triangle(true)), a),
      expect("ic", masked(l * l.applied(2)), a);

  const Host t = (type.noise(n + 2, n + 2) + 3.0 * identity(n + 2, n + 2)).band(1, 1), x = type.noise(n + 2, 2);
  const auto diagonal = [&](int shift) {
    return Host(t.rows, 1, [&](int i, int) { return i + shift < 0 || i + shift >= t.rows ? 0 : t(i, i + shift); });
  };
  const Device lower(diagonal(-1)), middle(diagonal(0)), upper(diagonal(1)), b(t * x);
  SPARSE(gtsv2_bufferSizeExt, t.rows, 2, lower, middle, upper, b, b.ld, &size);
  SPARSE(gtsv2, t.rows, 2, lower, middle, upper, b, b.ld, buffer()), expect("gtsv2", b.host(), x);
}

void vectors(int n) {
  const Host x = scattered(3, n).block(1, 0, 1, n).band(0, n / 2), y = type.noise(n, 1);
  const Sparse s(x, 3, below(2), false);
  const Vector dense(y);
  cusparseSpVecDescr_t sparse;
  const Factor alpha, beta, result(0);
  OK(cusparseCreateSpVec(&sparse, n, s.lists.values.rows, s.minor, s.values, CUSPARSE_INDEX_32I, s.base, type.code));
  OK(cusparseSpVV_bufferSize(handle, kPlain, sparse, dense.vector, result, type.code, &size));
  OK(cusparseSpVV(handle, kPlain, sparse, dense.vector, result, type.code, buffer()));
  expect("SpVV", type.take(result.bytes) * identity(1, 1), x * y);
  const Host sum = alpha.value * x.applied(1) + beta.value * y;
  OK(cusparseAxpby(handle, alpha, sparse, beta, dense.vector)), expect("Axpby", dense.host(), sum);
  OK(cusparseGather(handle, dense.vector, sparse)), expect("Gather", s.values.host(), sum.block(0, 0, n / 2 + 1, 1));
}

void capture_and_refuse() {
  const Host a = scattered(9, 9), start = type.noise(9, 1);
  const Sparse s(a, 1);
  const Vector x(start), y(start), shorter(Host(8, 1));
  const Factor alpha(1), beta(1);
  const auto op = kPlain;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream), cusparseSetStream(handle, stream), cusparseSpMV_bufferSize(MV, &size);
  void* work = buffer();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), OK(cusparseSpMV(MV, work)),
      OK(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&executable, graph, 0), cudaGraphLaunch(executable, stream), cudaGraphLaunch(executable, stream);
  expect("captured", y.host(), 2.0 * a * start + start);
  report();
  cusparseSpMatDescr_t made;
  cusparseDnMatDescr_t full;
  const auto narrow = CUSPARSE_INDEX_32I;
  STATUS(cusparseSpMV(handle, op, alpha, s, shorter.vector, beta, y.vector, type.code, {}, work));
  STATUS(cusparseSpMV(handle, op, alpha, nullptr, x.vector, beta, y.vector, type.code, {}, work));
  STATUS(cusparseSpMV(nullptr, op, alpha, s, x.vector, beta, y.vector, type.code, {}, work));
  STATUS(cusparseCreateCsr(&made, -1, 2, 0, work, work, work, narrow, narrow, {}, type.code));
  STATUS(cusparseCreateCsr(&made, 2, 2, 5, work, work, work, narrow, narrow, {}, type.code));
  STATUS(cusparseCreateDnMat(&full, 4, 2, 3, work, type.code, CUSPARSE_ORDER_COL));
  for (int status : {0, 3, 9, 10})
    printf("%s: %s\n", cusparseGetErrorName(cusparseStatus_t(status)),
           cusparseGetErrorString(cusparseStatus_t(status)));

  // The second pivot of a matrix of ones is zero.
  const Sparse ones(Host(2, 2, [](int, int) { return 1.0; }), 1, 1, false);
  cusparseMatDescr_t description;
  csrilu02Info_t info;
  int bytes, position;
  cusparseCreateMatDescr(&description), cusparseSetMatIndexBase(description, ones.base),
      cusparseCreateCsrilu02Info(&info);
  SPARSE(csrilu02_bufferSize, 2, 4, description, ones.values, ones.major, ones.minor, info, &bytes),
      work = buffer(bytes);
  SPARSE(csrilu02_analysis, 2, 4, description, ones.values, ones.major, ones.minor, info, {}, work);
  SPARSE(csrilu02, 2, 4, description, ones.values, ones.major, ones.minor, info, {}, work);
  STATUS(cusparseXcsrilu02_zeroPivot(handle, info, &position));
  STATUS(position);
}

int main() {
  cusparseCreate(&handle);
  for (int round = 0; round < 8; ++round) {
    type = kTypes[round % 4];
    const auto length = [&] { return round < 4 ? 1 + below(6) : 20 + below(50); };
    const int m = length(), n = length();
    products(m, n, 1 + below(5)), solves(m), factorisations(n), vectors(n);
    if (round % 3 != 2) conversions(m, n);
  }
  type = kTypes[0];
  products(5, 4500, 2), products(2300, 3, 2), solves(400);  // Rows and runs of rows that span tiles, and wide levels.
  conversions(70, 150);                                     // More than a tile of the scan and of the sort.
  capture_and_refuse();
}
