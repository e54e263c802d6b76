// flags: -lcusolver -llapacke -lblas
// cuSOLVER against LAPACK, over seeded sizes, strides and options, with empty matrices and deficient ranks. Vectors
// that are not unique must multiply back to the matrix. With arguments M N it tries that size in each type instead.
#include "solver_matrices.h"

// So that no two candidates for a pivot are nearly equal.
Host fine_noise(int m, int n) {
  const auto part = [] { return below(1 << 20) / double(1 << 19) - 1; };
  return {m, n, [&](int, int) { return Number{part(), type.is_complex ? part() : 0}; }};
}

void lu(int m, int n) {
  const int k = std::min(m, n), zero = k > 0 && below(2) ? below(k) : -1;
  Host a = fine_noise(m, n);
  for (int i = 0; i < m && zero >= 0; ++i) a(i, zero) = 0;
  const Device factors(a);
  const Array<int> pivots(std::vector<int>(std::max(m, n), 0));
  SOLVER(getrf_bufferSize, m, n, M(factors), &lwork), SOLVER(getrf, m, n, M(factors), work(), pivots, info);
  std::vector<int> rows(pivots.size);
  Host wanted = a;
  expect("getrf's info", last_info() == LAPACK(getrf, m, n, H(wanted), rows.data()));
  expect("getrf's pivots", std::equal(rows.begin(), rows.begin() + k, pivots.values().begin()));
  const auto product = [&](const Host& both) {
    return (both.block(0, 0, m, k).band(m, -1) + identity(m, k)) * both.block(0, 0, k, n).triangle(true);
  };
  expect("getrf", product(factors.host()), product(wanted));

  // LAPACK moves no row of this.
  Host dominant = a + (2.0 * m) * identity(m, n);
  const Device unmoved(dominant);
  SOLVER(getrf, m, n, M(unmoved), work(), nullptr, info), OK(LAPACK(getrf, m, n, H(dominant), rows.data()));
  expect("getrf without pivots", unmoved.host().band(m, -1), dominant.band(m, -1));
  expect("getrf without pivots", unmoved.host(), dominant);
}

void solve(int n) {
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
  Host wanted = a;
  OK(LAPACK(potrf, 'L', n, H(wanted))), expect("potrf", l, wanted.triangle(false));
  SOLVER(potrs, fill, n, 3, M(factor), M(b), info), expect("potrs", b.host(), x);
  SOLVER(potri_bufferSize, fill, n, M(factor), &lwork), SOLVER(potri, fill, n, M(factor), work(), lwork, info);
  OK(LAPACK(potri, 'L', n, H(wanted)));
  expect("potri", factor.host().applied(2 * fill).triangle(false), wanted.triangle(false));
  const int bad = below(n);
  a(bad, bad) = -1;
  const Device indefinite(a);
  SOLVER(potrf_bufferSize, fill, n, M(indefinite), &lwork), SOLVER(potrf, fill, n, M(indefinite), work(), lwork, info);
  expect("potrf's info", last_info() == LAPACK(potrf, 'L', n, H(a)));
}

void qr(int m, int n) {
  const int k = std::min(m, n);
  const Host a = of_any_rank(m, n);
  const Device factors(a), tau(Host(k, 1)), turned(a.applied(2));
  SOLVER(geqrf_bufferSize, m, n, M(factors), &lwork), SOLVER(geqrf, m, n, M(factors), tau, work(), lwork, info);
  const Host r = factors.host().triangle(true), scales = tau.host();
  Host wanted = factors.host().block(0, 0, m, k);
  OK(LAPACK(ungqr, m, k, k, H(wanted), scales.data()));
#define APPLY CUBLAS_SIDE_RIGHT, CUBLAS_OP_N, n, m, k, M(factors), tau, M(turned)
  PAIR(ormqr_bufferSize, unmqr_bufferSize, APPLY, &lwork), PAIR(ormqr, unmqr, APPLY, work(), lwork, info);
  expect("ormqr", turned.host().applied(2), r);
  PAIR(orgqr_bufferSize, ungqr_bufferSize, m, k, k, M(factors), tau, &lwork),
      PAIR(orgqr, ungqr, m, k, k, M(factors), tau, work(), lwork, info);
  const Host q = factors.host().block(0, 0, m, k);
  expect("geqrf", wanted * r.block(0, 0, k, n), a), expect("geqrf's reflectors", q.applied(2) * q, identity(k, k));
  expect("orgqr", q, wanted);
}

void eigenproblems(int n) {
  const auto fill = cublasFillMode_t(below(2));
  const Host half = below(2) ? type.noise(n, n) : of_rank(n, n, n / 4), a = half + half.applied(2), b = positive(n);
  const Device vectors(stored(a, fill)), values(Host(n, 1), 0, type.real());
  PAIR(syevd_bufferSize, heevd_bufferSize, kVectors, fill, n, M(vectors), values, &lwork);
  PAIR(syevd, heevd, kVectors, fill, n, M(vectors), values, work(), lwork, info);
  const Host v = vectors.host(), w = values.host();
  expect("syevd", v * diagonal(w, n, n) * v.applied(2), a), expect("syevd's vectors", v.applied(2) * v, identity(n, n));
  expect("syevd's values", w, eigenvalues(1, a, identity(n, n))), expect("syevd's info", last_info() == 0);
  if (n == 0 || (n > 24 && n <= 64)) return;  // Above 64, the rotations of a batch are scheduled together.

  const Device pair(Host(n, 2 * n, [&](int i, int j) { return j < n ? b(i, j) : a(i, j - n); })),
      lists(Host(n, 2), 0, type.real());
  syevjInfo_t report;
  cusolverDnCreateSyevjInfo(&report);
  PAIR(syevjBatched_bufferSize, heevjBatched_bufferSize, kVectors, fill, n, M(pair), lists, &lwork, report, 2);
  PAIR(syevjBatched, heevjBatched, kVectors, fill, n, M(pair), lists, work(), lwork, info, report, 2);
  const Host second = pair.host().block(0, n, n, n);
  expect("syevjBatched", second * diagonal(lists.host().block(0, 1, n, 1), n, n) * second.applied(2), a);
  if (n > 24) return;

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
  expect("sygvd's values", values.host(), eigenvalues(kind, a, b));
}

void singular_values(const Host& a) {
  const int m = a.rows, n = a.columns, k = std::min(m, n), columns = k > 0 && below(2) ? m : k;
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
  expect("gesvd", u * diagonal(values.host(), columns, n) * vt, a);
  Host spoilt = a;
  std::vector<double> wanted(k);
  OK(LAPACK(gesdd, 'N', m, n, H(spoilt), wanted.data(), nullptr, 1, nullptr, 1));
  expect("gesvd's values", values.host(), as_column(wanted)), expect("gesvd's info", last_info() == 0);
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
  STATUS(cusolverDnSgeqrf(handle, 0, 3, a, 1, tau, room, lwork, info));
  STATUS(cusolverDnSorgqr(handle, 2, 3, 2, a, 3, tau, room, lwork, info));
  STATUS(cusolverDnSgesvd(handle, 'N', 'N', 2, 3, a, 3, tau, b, 3, b, 3, room, lwork, nullptr, info));
  STATUS(cusolverDnSsyevd(handle, cusolverEigMode_t(2), CUBLAS_FILL_MODE_LOWER, 3, a, 3, tau, room, lwork, info));
  STATUS(cusolverDnSgesvd(handle, 'A', 'A', 3, 0, a, 3, tau, b, 3, b, 3, room, lwork, nullptr, info));
  STATUS(cusolverDnSgesvd(handle, 'N', 'N', 3, 0, a, 3, tau, b, 3, b, 3, room, lwork, nullptr, info));
}

int main(int count, char** arguments) {
  setlinebuf(stdout);
  cusolverDnCreate(&handle), cudaMalloc(&info, 2 * sizeof(int));
  if (count == 3) {
    const int m = atoi(arguments[1]), n = atoi(arguments[2]);
    for (const Type next : kTypes)
      type = next, lu(m, n), solve(n), cholesky(n), qr(m, n), eigenproblems(n), singular_values(of_any_rank(m, n));
    return report(), 0;
  }
  for (int round = 0; round < 9; ++round) {
    type = kTypes[round < 8 ? round % 4 : 3];
    const auto length = [&] { return round < 4 ? 1 + below(3) : round < 8 ? 4 + below(10) : 34 + below(4); };
    const int m = length(), n = length(), stretch = m > 32 ? 35 : 0;
    lu(m + stretch, n + stretch), solve(n + stretch), cholesky(n + stretch), qr(m, n), eigenproblems(n);
    singular_values(of_any_rank(m, n));
  }
  type = kTypes[3], lu(270, 37), lu(8200, 3);  // More than a strip; too tall for the registers of a block.
  type = kTypes[0], lu(4100, 9), lu(20, 35);
  eigenproblems(66);
  type = kTypes[1], eigenproblems(0), singular_values(Host(3, 0));
  // A bidiagonal matrix with zeros on its diagonal.
  singular_values({7, 7, [](int i, int j) { return j == i + 1 ? 1.0 + i : j == i ? i % 3 : 0; }});
  type = kTypes[0];
  capture_and_refuse();
  report();
#ifdef __WAVECC__
  // NVIDIA's library gives these a wrong info, and refuses a later call for their sake. They print only what is wrong.
  type = kTypes[1], lu(0, 3), lu(3, 0);
#endif
}
