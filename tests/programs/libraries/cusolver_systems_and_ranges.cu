// flags: -lcusolver -lcusparse -llapacke -lblas
// cuSOLVER's solvers in one call, its triangles, and its routines for some of the eigenvalues or singular values.
#include <cusolverSp.h>

#include "solver_matrices.h"

cusolverDnParams_t params;
size_t size, host_size;
std::vector<char> host_memory;
void* bytes() { return memory.reset(new Array<char>(size)), host_memory.resize(host_size), memory->data; }
#define ROOM(device) device, size, host_memory.data(), host_size, info
#define MIXED(name, ...) \
  OK(TYPED(cusolverDnSH##name, cusolverDnDS##name, cusolverDnCC##name, cusolverDnZC##name, handle, __VA_ARGS__))

void systems(int m, int n) {
  const Host square = type.noise(n, n) + Host(n, n, [&](int i, int j) { return (i + 2) % n == j ? 2.0 + n : 0; });
  const Host tall = type.noise(m, n) + (2.0 + n) * identity(m, n), x = type.noise(n, 1);
  const Device a(square), b(square * x), solved(Host(n, 1));
  const Array<int> pivots(n);
  int iterations = -99;
  MIXED(gesv_bufferSize, n, 1, M(a), pivots, M(b), M(solved), nullptr, &size);
  MIXED(gesv, n, 1, M(a), pivots, M(b), M(solved), bytes(), size, &iterations, info);
  expect("gesv", solved.host(), x), expect("gesv's info", last_info() == 0 && iterations >= 0);
  expect("gesv's inputs", a.host(), square), expect("gesv's inputs", b.host(), square * x);

  const Device over(tall), sums(tall * x), fitted(Host(n, 1));
  MIXED(gels_bufferSize, m, n, 1, M(over), M(sums), M(fitted), nullptr, &size);
  MIXED(gels, m, n, 1, M(over), M(sums), M(fitted), bytes(), size, &iterations, info);
  expect("gels", fitted.host(), x), expect("gels's info", last_info() == 0);

  cusolverDnIRSParams_t settings;
  cusolverDnIRSInfos_t findings;
  const cusolverPrecType_t lowest = type.is_complex ? CUSOLVER_C_32F : CUSOLVER_R_32F;
  const cusolverPrecType_t highest = !type.is_double ? lowest : type.is_complex ? CUSOLVER_C_64F : CUSOLVER_R_64F;
  OK(cusolverDnIRSParamsCreate(&settings)), OK(cusolverDnIRSInfosCreate(&findings));
  OK(cusolverDnIRSParamsSetSolverPrecisions(settings, highest, lowest));
  OK(cusolverDnIRSParamsSetRefinementSolver(settings, CUSOLVER_IRS_REFINE_CLASSICAL));
  const Device again(Host(n, 1));
  OK(cusolverDnIRSXgesv_bufferSize(handle, settings, n, 1, &size));
  OK(cusolverDnIRSXgesv(handle, settings, findings, n, 1, M(a), M(b), M(again), bytes(), size, &iterations, info));
  expect("IRSXgesv", again.host(), x);
  OK(cusolverDnIRSParamsGetMaxIters(settings, &iterations)), expect("the limit on iterations", iterations == 50);
  OK(cusolverDnIRSInfosDestroy(findings)), OK(cusolverDnIRSParamsDestroy(settings));
}

void triangles(int n) {
  const auto fill = cublasFillMode_t(below(2));
  const auto unit = cublasDiagType_t(below(2));
  const Host a = 1.0 / n * type.noise(n, n) + 2.0 * identity(n, n);
  const auto with_diagonal = [&](const Host& whole) {
    return Host(n, n, [&](int i, int j) { return i == j && unit ? 1 : whole(i, j); }).triangle(fill);
  };
  const Device inverse(stored(a, fill));
  OK(cusolverDnXtrtri_bufferSize(handle, fill, unit, n, type.code, M(inverse), &size, &host_size));
  void* const room = bytes();
  OK(cusolverDnXtrtri(handle, fill, unit, n, type.code, M(inverse), ROOM(room)));
  expect("trtri", with_diagonal(inverse.host()) * with_diagonal(a), identity(n, n));
  expect("trtri's other triangle", inverse.host(), stored(inverse.host(), fill));

  const Host t = positive(n).triangle(fill);
  const Device product(stored(t, fill));
  SOLVER(lauum_bufferSize, fill, n, M(product), &lwork), SOLVER(lauum, fill, n, M(product), work(), lwork, info);
  expect("lauum", product.host(), stored(fill ? t * t.applied(2) : t.applied(2) * t, fill));

  std::vector<int> partners(n);
  for (int& row : partners) row = 1 + below(n);
  const int first = 1 + below(n), increment = one_of({1, -1});
  Host wanted = type.noise(n, 3);
  const Device swapped(wanted);
  SOLVER(laswp, 3, M(swapped), first, n, Array<int>(partners), increment), cudaDeviceSynchronize();
  for (int step = 0, row; step <= n - first; ++step)
    for (int j = 0; row = increment > 0 ? first - 1 + step : n - 1 - step, j < 3; ++j)
      std::swap(wanted(row, j), wanted(partners[row] - 1, j));
  expect("laswp", swapped.host(), wanted);
}

void some_eigenvalues(int n) {
  const auto fill = cublasFillMode_t(below(2));
  const Host half = type.noise(n, n), a = half + half.applied(2), b = positive(n);
  const Host all = eigenvalues(1, a, identity(n, n));
  const int first = 1 + below(n - 1);
  const Device vectors(stored(a, fill)), values(Host(n, 1), 0, type.real());
  alignas(8) char low[8], high[8];
  type.real().put(low, (all(first - 1, 0) + all(first, 0)) / 2.0), type.real().put(high, 1000);
  int64_t count = 0;
#define BY_VALUE                                                                                        \
  handle, params, kVectors, CUSOLVER_EIG_RANGE_V, fill, n, type.code, M(vectors), low, high, 0, 0, &count, \
      type.real().code, values, type.code
  OK(cusolverDnXsyevdx_bufferSize(BY_VALUE, &size, &host_size));
  void* const room = bytes();
  OK(cusolverDnXsyevdx(BY_VALUE, ROOM(room)));
  const Host chosen = vectors.host().block(0, 0, n, n - first), wanted = all.block(first, 0, n - first, 1);
  expect("Xsyevdx's count", count == n - first), expect("Xsyevdx's values", values.host(), wanted);
  expect("Xsyevdx", a * chosen, chosen * diagonal(wanted, n - first, n - first));

  const auto kind = cusolverEigType_t(1 + below(3));
  const Device left(stored(a, fill)), right(stored(b, fill));
  int found = 0;
#define BY_NUMBER kind, kVectors, CUSOLVER_EIG_RANGE_I, fill, n, M(left), M(right), 0, 0, first + 1, n, &found, values
  PAIR(sygvdx_bufferSize, hegvdx_bufferSize, BY_NUMBER, &lwork), PAIR(sygvdx, hegvdx, BY_NUMBER, work(), lwork, info);
  const Host x = left.host().block(0, 0, n, found), scaled = x * diagonal(values.host(), found, found);
  expect("sygvdx", kind == 1 ? a * x : kind == 2 ? a * b * x : b * a * x, kind == 1 ? b * scaled : scaled);
  expect("sygvdx's values", values.host(), eigenvalues(kind, a, b).block(first, 0, n - first, 1));
}

void some_singular_values(int m, int n) {
  const int rank = 2;
  const cudaDataType code = type.code, real = type.real().code;
  const Host a = type.noise(m, n), low = of_rank(m, rank, rank) * type.noise(rank, n);
  const Device source(a), values(Host(n, 1), 0, type.real()), u(Host(m, n)), v(Host(n, n));
  const auto product = [&](int count) {
    return u.host().block(0, 0, m, count) * diagonal(values.host(), count, count) *
           v.host().block(0, 0, n, count).applied(2);
  };
  double perturbation;
#define POLAR handle, params, kVectors, 1, m, n, code, M(source), real, values, code, M(u), code, M(v), code
  OK(cusolverDnXgesvdp_bufferSize(POLAR, &size, &host_size));
  void* room = bytes();
  OK(cusolverDnXgesvdp(POLAR, ROOM(room), &perturbation)), expect("Xgesvdp", product(n), a);

  const Device thin(low);
#define RANDOM handle, params, 'S', 'S', m, n, rank, 2, 2, code, M(thin), real, values, code, M(u), code, M(v), code
  OK(cusolverDnXgesvdr_bufferSize(RANDOM, &size, &host_size)), room = bytes();
  OK(cusolverDnXgesvdr(RANDOM, ROOM(room)));
  if (type.is_double) expect("Xgesvdr", product(rank), low);  // NVIDIA's floats are rougher than our tolerance.

  const Device pair(Host(m, 2 * n, [&](int i, int j) { return j < n ? a(i, j) : low(i, j - n); }));
  const Device lists(Host(n, 2), 0, type.real()), left(Host(m, 2 * n)), right(Host(n, 2 * n));
  double residuals[2] = {9, 9};
#define GREATEST \
  kVectors, rank, m, n, M(pair), pair.ld * n, lists, n, M(left), left.ld * n, M(right), right.ld * n
  SOLVER(gesvdaStridedBatched_bufferSize, GREATEST, &lwork, 2);
  SOLVER(gesvdaStridedBatched, GREATEST, work(), lwork, info, residuals, 2);
  expect("gesvda",
         left.host().block(0, n, m, rank) * diagonal(lists.host().block(0, 1, rank, 1), rank, rank) *
             right.host().block(0, n, n, rank).applied(2),
         low);
  expect("gesvda's residuals", residuals[0] < 1e-3 && residuals[1] < 1e-3);
}

void sparse_batch(int m, int n) {
  const int count = 3;
  const auto is_stored = [&](int i, int j) { return i % n == j || (i + 2 * j) % 5 == 0; };
  const Host x = type.noise(n, count);
  Host entries(0, 1), sums(m, count);
  std::vector<int> starts, columns;
  for (int index = 0; index < count; ++index) {
    starts = {0}, columns = {};
    for (int i = 0; i < m; ++i, starts.push_back(columns.size()))
      for (int j = 0; j < n; ++j) {
        if (!is_stored(i, j)) continue;
        entries.elements.push_back(type.noise() + (i == j ? 2.0 + n : 0)), ++entries.rows, columns.push_back(j);
        sums(i, index) += entries.elements.back() * x(j, index);
      }
  }
  cusolverSpHandle_t sparse;
  cusparseMatDescr_t description;
  csrqrInfo_t plan;
  cusolverSpCreate(&sparse), cusparseCreateMatDescr(&description), cusolverSpCreateCsrqrInfo(&plan);
  const Array<int> offsets(starts), indices(columns);
  const Device values(entries, 0), b(sums, 0), solved(Host(n, count), 0);
  size_t own_size;
  OK(cusolverSpXcsrqrAnalysisBatched(sparse, m, n, indices.size, description, offsets, indices, plan));
#define BATCH(name, ...)                                                                                     \
  OK(TYPED(cusolverSpS##name, cusolverSpD##name, cusolverSpC##name, cusolverSpZ##name, sparse, m, n, indices.size, \
           description, values, offsets, indices, __VA_ARGS__))
  BATCH(csrqrBufferInfoBatched, count, plan, &own_size, &size), BATCH(csrqrsvBatched, b, solved, count, plan, bytes());
  expect("csrqrsvBatched", solved.host(), x);
  cusolverSpDestroyCsrqrInfo(plan), cusparseDestroyMatDescr(description), cusolverSpDestroy(sparse);
}

// What becomes of a matrix with a zero pivot.
void singular() {
  const Host start(3, 3, [](int i, int j) { return i <= j && !(i == 1 && j == 1) ? 1.0 + i + j : 0; });
  const Device a(start), b(type.noise(3, 1)), x(Host(3, 1));
  const Array<int> pivots(3);
  int iterations;
  OK(cusolverDnDDgesv_bufferSize(handle, 3, 1, M(a), pivots, M(b), M(x), nullptr, &size));
  STATUS(cusolverDnDDgesv(handle, 3, 1, M(a), pivots, M(b), M(x), bytes(), size, &iterations, info));
#ifdef __WAVECC__
  if (last_info() != 2) puts("WRONG: gesv's zero pivot");  // As NVIDIA's manual has it. Its library says 0.
#endif
  const auto fill = CUBLAS_FILL_MODE_UPPER;
  const Device triangle(start);
  OK(cusolverDnXtrtri_bufferSize(handle, fill, CUBLAS_DIAG_NON_UNIT, 3, type.code, M(triangle), &size, &host_size));
  void* const room = bytes();
  STATUS(cusolverDnXtrtri(handle, fill, CUBLAS_DIAG_NON_UNIT, 3, type.code, M(triangle), ROOM(room)));
  STATUS(last_info());
}

int main() {
  setlinebuf(stdout);
  cusolverDnCreate(&handle), cusolverDnCreateParams(&params), cudaMalloc(&info, 2 * sizeof(int));
  for (int round = 0; round < 8; ++round) {
    type = kTypes[round % 4];
    const int n = round < 4 ? 4 + below(3) : 8 + below(8), m = n + below(5);
    systems(m, n), triangles(round < 7 ? n : 70), some_eigenvalues(n), some_singular_values(m, n), sparse_batch(m, n);
  }
  type = kTypes[1], singular();
  cusolverDeterministicMode_t mode;
  STATUS(cusolverDnGetDeterministicMode(handle, &mode) ?: int(mode));
  STATUS(cusolverDnSetDeterministicMode(handle, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
  STATUS(cusolverDnGetDeterministicMode(handle, &mode) ?: int(mode));
  report();
}
