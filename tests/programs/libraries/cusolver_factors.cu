// flags: -lcusolver
// cuSOLVER's factors must multiply back to the matrix, over seeded sizes, strides and options, and deficient ranks.
#include <cusolverDn.h>
#include <string.h>

#include <memory>

#include "matrices.h"

cusolverDnHandle_t handle;
int lwork, *info;
std::unique_ptr<Array<char>> memory;
#define PAIR(real, complex, ...) \
  OK(TYPED(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex, handle, __VA_ARGS__))
#define SOLVER(name, ...) PAIR(name, name, __VA_ARGS__)
#define M(matrix) matrix, matrix.ld
constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR;

Pointer work() {
  memory.reset(new Array<char>(lwork * type.bytes()));
  return {memory->data};
}

int last_info() {
  int result;
  cudaDeviceSynchronize(), cudaMemcpy(&result, info, sizeof result, cudaMemcpyDefault);
  return result;
}

Host diagonal(const Host& values, int m, int n) {
  return {m, n, [&](int i, int j) { return i == j ? values(i, 0) : 0; }};
}
Host of_rank(int m, int n, int rank) { return type.noise(m, rank) * type.noise(rank, n); }
// The other triangle must not be read.
Host stored(const Host& a, int is_upper) {
  return {a.rows, a.rows, [&](int i, int j) { return (is_upper ? i <= j : i >= j) ? a(i, j) : 99; }};
}
Host positive(int n) {
  const Host b = type.noise(n, n);
  return 1.0 / n * (b * b.applied(2)) + identity(n, n);
}
bool is_sorted(const Host& values, int direction) {
  for (int i = 1; i < values.rows; ++i)
    if (!(direction * (values(i, 0) - values(i - 1, 0)).real() >= 0)) return false;
  return true;
}

void lu(int m, int n) {
  const int k = std::min(m, n), zero = below(2) ? below(k) : -1;
  Host a(m, n, [&](int, int j) { return j == zero ? 0 : type.noise() + 0.01; });
  const Device factors(a);
  const Array<int> pivots(std::max(m, n));
  SOLVER(getrf_bufferSize, m, n, M(factors), &lwork), SOLVER(getrf, m, n, M(factors), work(), pivots, info);
  expect("getrf's info", last_info() == zero + 1);
  const std::vector<int> rows = pivots.values();
  for (int i = 0; i < k; ++i)
    for (int j = 0; j < n; ++j) std::swap(a(i, j), a(rows[i] - 1, j));
  const Host both = factors.host(), l = both.block(0, 0, m, k).band(m, -1) + identity(m, k);
  expect("getrf", l * both.block(0, 0, k, n).triangle(true), a);
  for (Number factor : l.elements)
    if (abs(factor) > 1.42) expect("small multipliers", false);

  const auto op = cublasOperation_t(below(3));
  const Host square = type.noise(n, n) + Host(n, n, [&](int i, int j) { return (i + 2) % n == j ? 2.0 + n : 0; }),
             x = type.noise(n, 2);
  const Device system(square), b(square.applied(op) * x);
  const Array<int64_t> wide(n);
  size_t size, host_size;
  cusolverDnParams_t params;
  cusolverDnCreateParams(&params);
  OK(cusolverDnXgetrf_bufferSize(handle, params, n, n, type.code, M(system), type.code, &size, &host_size));
  const Array<char> bytes(size);
  std::vector<char> host_bytes(host_size);
  OK(cusolverDnXgetrf(handle, params, n, n, type.code, M(system), wide, type.code, bytes, size, host_bytes.data(),
                      host_size, info));
  OK(cusolverDnXgetrs(handle, params, op, n, 2, type.code, M(system), wide, type.code, M(b), info)),
      expect("Xgetrs", b.host(), x);
}

void cholesky(int n) {
  const auto fill = cublasFillMode_t(below(2));
  Host a = positive(n);
  const Host x = type.noise(n, 3);
  const Device factor(stored(a, fill)), b(a * x);
  SOLVER(potrf_bufferSize, fill, n, M(factor), &lwork), SOLVER(potrf, fill, n, M(factor), work(), lwork, info);
  const Host l = factor.host().applied(2 * fill).triangle(false);
  expect("potrf", l * l.applied(2), a);
  SOLVER(potrs, fill, n, 3, M(factor), M(b), info), expect("potrs", b.host(), x);
  SOLVER(potri_bufferSize, fill, n, M(factor), &lwork), SOLVER(potri, fill, n, M(factor), work(), lwork, info);
  const Host half = factor.host().applied(2 * fill).triangle(false);
  expect("potri", (half + half.band(n, -1).applied(2)) * a, identity(n, n));
  const int bad = below(n);
  a(bad, bad) = -1;
  const Device indefinite(a);
  SOLVER(potrf_bufferSize, fill, n, M(indefinite), &lwork), SOLVER(potrf, fill, n, M(indefinite), work(), lwork, info);
  expect("potrf's info", last_info() == bad + 1);
}

void qr(int m, int n) {
  const int k = std::min(m, n);
  const Host a = below(2) ? type.noise(m, n) : of_rank(m, n, k / 2);
  const Device factors(a), tau(Host(k, 1)), turned(a.applied(2));
  SOLVER(geqrf_bufferSize, m, n, M(factors), &lwork), SOLVER(geqrf, m, n, M(factors), tau, work(), lwork, info);
  const Host r = factors.host().triangle(true);
#define APPLY CUBLAS_SIDE_RIGHT, CUBLAS_OP_N, n, m, k, M(factors), tau, M(turned)
  PAIR(ormqr_bufferSize, unmqr_bufferSize, APPLY, &lwork), PAIR(ormqr, unmqr, APPLY, work(), lwork, info);
  expect("ormqr", turned.host().applied(2), r);
  PAIR(orgqr_bufferSize, ungqr_bufferSize, m, k, k, M(factors), tau, &lwork),
      PAIR(orgqr, ungqr, m, k, k, M(factors), tau, work(), lwork, info);
  const Host q = factors.host().block(0, 0, m, k);
  expect("geqrf", q * r.block(0, 0, k, n), a), expect("orgqr", q.applied(2) * q, identity(k, k));
}

void eigenproblems(int n) {
  const auto fill = cublasFillMode_t(below(2));
  const Host half = below(2) ? type.noise(n, n) : of_rank(n, n, n / 4), a = half + half.applied(2), b = positive(n);
  const Device vectors(stored(a, fill)), values(Host(n, 1), 0, type.real());
  PAIR(syevd_bufferSize, heevd_bufferSize, kVectors, fill, n, M(vectors), values, &lwork);
  PAIR(syevd, heevd, kVectors, fill, n, M(vectors), values, work(), lwork, info);
  const Host v = vectors.host(), w = values.host();
  expect("syevd", v * diagonal(w, n, n) * v.applied(2), a), expect("syevd's vectors", v.applied(2) * v, identity(n, n));
  expect("syevd's order", is_sorted(w, 1) && last_info() == 0);
  if (n > 24) return;

  const Device pair(Host(n, 2 * n, [&](int i, int j) { return j < n ? b(i, j) : a(i, j - n); })),
      lists(Host(n, 2), 0, type.real());
  syevjInfo_t report;
  cusolverDnCreateSyevjInfo(&report);
  PAIR(syevjBatched_bufferSize, heevjBatched_bufferSize, kVectors, fill, n, M(pair), lists, &lwork, report, 2);
  PAIR(syevjBatched, heevjBatched, kVectors, fill, n, M(pair), lists, work(), lwork, info, report, 2);
  const Host second = pair.host().block(0, n, n, n);
  expect("syevjBatched", second * diagonal(lists.host().block(0, 1, n, 1), n, n) * second.applied(2), a);

  const Device some(a);
  int found;
#define SELECT kVectors, CUSOLVER_EIG_RANGE_I, fill, n, M(some), 0, 0, n / 2 + 1, n, &found, values
  PAIR(syevdx_bufferSize, heevdx_bufferSize, SELECT, &lwork), PAIR(syevdx, heevdx, SELECT, work(), lwork, info);
  const Host chosen = some.host().block(0, 0, n, found);
  expect("syevdx", a * chosen, chosen * diagonal(w.block(n / 2, 0, n - n / 2, 1), found, found));

  const auto kind = cusolverEigType_t(1 + below(3));
  const Device left(stored(a, fill)), right(stored(b, fill));
  PAIR(sygvd_bufferSize, hegvd_bufferSize, kind, kVectors, fill, n, M(left), M(right), values, &lwork);
  PAIR(sygvd, hegvd, kind, kVectors, fill, n, M(left), M(right), values, work(), lwork, info);
  const Host x = left.host(), scaled = x * diagonal(values.host(), n, n);
  expect("sygvd", kind == 1 ? a * x : kind == 2 ? a * b * x : b * a * x, kind == 1 ? b * scaled : scaled);
}

void singular_values(int m, int n) {
  const int k = std::min(m, n), columns = below(2) ? m : k;
  const Host a = below(2) ? type.noise(m, n) : of_rank(m, n, k / 2);
  const Device source(a), values(Host(k, 1), 0, type.real()), left(Host(m, m)), right(Host(n, n));
  if (m >= n) {
    SOLVER(gesvd_bufferSize, m, n, &lwork);
    SOLVER(gesvd, columns == m ? 'A' : 'S', 'A', m, n, M(source), values, M(left), M(right), work(), lwork, nullptr,
           info);
  } else {
    gesvdjInfo_t report;
    cusolverDnCreateGesvdjInfo(&report);
    SOLVER(gesvdj_bufferSize, kVectors, 0, m, n, M(source), values, M(left), M(right), &lwork, report);
    SOLVER(gesvdj, kVectors, 0, m, n, M(source), values, M(left), M(right), work(), lwork, info, report);
  }
  const Host u = left.host().block(0, 0, m, columns), vt = right.host().applied(m >= n ? 0 : 2);
  expect("gesvd", u * diagonal(values.host(), columns, n) * vt, a),
      expect("gesvd's order", is_sorted(values.host(), -1) && last_info() == 0);
  expect("gesvd's u", u.applied(2) * u, identity(columns, columns)),
      expect("gesvd's v", vt * vt.applied(2), identity(n, n));
}

void capture_and_refuse() {
  const Host start(3, 3, [](int i, int j) { return 1.0 / (1 + i + j) + (i == 2 && j == 0); });
  const Device a(start, 0), b(start, 0), tau(Host(3, 1));
  const Array<int> pivots(3);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream), cusolverDnSetStream(handle, stream);
  SOLVER(geqrf_bufferSize, 3, 3, M(b), &lwork), SOLVER(geqrf, 3, 3, M(b), tau, work(), lwork, info), last_info();
  SOLVER(getrf_bufferSize, 3, 3, M(a), &lwork);
  const Pointer room = work();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), SOLVER(getrf, 3, 3, M(a), room, pivots, info);
  OK(cudaStreamEndCapture(stream, &graph)), cudaGraphInstantiate(&executable, graph, 0),
      cudaGraphLaunch(executable, stream);
  for (const Device* factors : {&a, &b, &tau}) {
    for (Number element : factors->host().elements) printf(" ~%.6f", element.real());
    puts("");
  }
  for (int row : pivots.values()) printf("%d\n", row);
  STATUS(cusolverDnSgetrf(handle, -1, 3, a, 3, room, pivots, info));
  STATUS(cusolverDnSgetrf(handle, 3, 3, a, 2, room, pivots, info));
  STATUS(cusolverDnSgetrf(handle, 0, 0, a, 1, room, pivots, info));
  STATUS(cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_FULL, 3, a, 3, room, lwork, info));
  STATUS(cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_LOWER, 0, a, 1, room, lwork, info));
  STATUS(cusolverDnSorgqr(handle, 2, 3, 2, a, 3, tau, room, lwork, info));
  STATUS(cusolverDnSgesvd(handle, 'N', 'N', 2, 3, a, 3, tau, b, 3, b, 3, room, lwork, nullptr, info));
  STATUS(cusolverDnSsyevd(handle, cusolverEigMode_t(2), CUBLAS_FILL_MODE_LOWER, 3, a, 3, tau, room, lwork, info));
}

int main(int count, char** arguments) {
  setlinebuf(stdout);
  cusolverDnCreate(&handle), cudaMalloc(&info, 2 * sizeof(int));
  for (int round = 0; round < (count > 1 ? atoi(arguments[1]) : 10); ++round) {
    type = kTypes[round % 10 < 8 ? round % 4 : round % 2 * 3];
    const auto length = [&] { return round % 10 < 4 ? 1 + below(3) : round % 10 < 8 ? 4 + below(10) : 33 + below(8); };
    const int m = length(), n = length(), stretch = m > 32 ? 35 : 0;
    lu(m + stretch, n + stretch), cholesky(n + stretch), qr(m, n), eigenproblems(n), singular_values(m, n);
  }
  type = kTypes[3], lu(1100, 3);  // Too tall for the registers of a block.
  type = kTypes[0], lu(300, 18);
  report();
  type = kTypes[0];
  capture_and_refuse();
}
