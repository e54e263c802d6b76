// flags: -lcublas -lcublasLt -lblas
// cuBLAS's routines in the four types against the host's BLAS, over seeded sizes, strides and options.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <string.h>

#include "matrices.h"

cublasHandle_t handle;
#define PAIR(real, complex, ...) \
  OK(TYPED(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex, handle, __VA_ARGS__))
#define BLAS(name, ...) PAIR(name, name, __VA_ARGS__)

Host reversed(const Host& x) {
  return {x.rows, 1, [&](int i, int) { return x(x.rows - 1 - i, 0); }};
}

struct Vector : Device {
  int increment;
  Vector(const Host& x, int increment = one_of({1, 1, 2, -1, -3}))
      : Device((increment < 0 ? reversed(x) : x).applied(1), abs(increment) - 1), increment(increment) {}
  Host host() const { return increment < 0 ? reversed(Device::host().applied(1)) : Device::host().applied(1); }
};
#define V(vector) vector, vector.increment
#define M(matrix) matrix, matrix.ld

Host scalar(Number value) {
  return {1, 1, [&](int, int) { return value; }};
}

void level_1(int n) {
  const Host x = type.noise(n, 1), y = type.noise(n, 1);
  Vector dx(x, 1 + below(2)), dy(y);
  Factor alpha, result(0), cosine(0.6), sine(0.8);
  PAIR(dot, dotc, n, V(dx), V(dy), result), expect("dotc", scalar(type.take(result.bytes)), x.applied(2) * y);
  PAIR(dot_64, dotu_64, n, V(dx), V(dy), result), expect("dotu", scalar(type.take(result.bytes)), x.applied(1) * y);
  OK(cublasNrm2Ex(handle, n, dx, type.code, dx.increment, result, type.real().code, type.real().code));
  expect("Nrm2Ex", scalar(norm(type.real().take(result.bytes))), x.applied(2) * x);
  int64_t index, largest = 0;
  double sum = 0;
  const auto size = [&](int i) { return fabs(x(i, 0).real()) + fabs(x(i, 0).imag()); };
  for (int i = 0; i < n; ++i) sum += size(i), largest = size(i) > size(largest) ? i : largest;
  OK(TYPED(cublasIsamax_64, cublasIdamax_64, cublasIcamax_64, cublasIzamax_64, handle, n, V(dx), &index));
  expect("amax", index == largest + 1);
  OK(TYPED(cublasSasum, cublasDasum, cublasScasum, cublasDzasum, handle, n, V(dx), result));
  expect("asum", scalar(type.real().take(result.bytes)), scalar(sum));
  BLAS(swap, n, V(dx), V(dy)), BLAS(axpy, n, alpha, V(dy), V(dx)), BLAS(scal, n, alpha, V(dx));
  const Host z = alpha.value * (y + alpha.value * x);
  expect("swap, axpy, scal", dx.host(), z);
  OK(TYPED(cublasSrot, cublasDrot, cublasCsrot, cublasZdrot, handle, n, V(dx), V(dy), cosine, sine));
  expect("rot", dy.host(), 0.6 * x + -0.8 * z);
  Factor a(x(0, 0)), b(y(0, 0));
  BLAS(rotg, a, b, cosine, sine);
  expect("rotg", scalar(type.real().take(cosine.bytes) * x(0, 0) + type.take(sine.bytes) * y(0, 0)),
         scalar(type.take(a.bytes)));
}

// A square matrix of which one triangle is stored, in each of the three ways.
struct Square {
  int n, width;
  cublasFillMode_t fill = cublasFillMode_t(below(2));
  cublasDiagType_t diagonal = cublasDiagType_t(below(2));
  Host all = (0.5 / sqrt(n) * type.noise(n, n) + 2.0 * identity(n, n)).band(width, width);

  bool holds(int i, int j) const { return fill ? i <= j : i >= j; }
  Host triangular() const {
    return {n, n, [&](int i, int j) { return i == j && diagonal ? 1 : holds(i, j) ? all(i, j) : 0; }};
  }
  Host hermitian() const {
    return {n, n, [&](int i, int j) { return i == j ? all(i, i).real() : holds(i, j) ? all(i, j) : conj(all(j, i)); }};
  }
  Host symmetric() const {
    return {n, n, [&](int i, int j) { return holds(i, j) ? all(i, j) : all(j, i); }};
  }
  Host updated(const Host& by) const {
    return {n, n, [&](int i, int j) { return holds(i, j) ? by(i, j) : all(i, j); }};
  }
  Host packed(const Host& whole) const {
    Host result(n * (n + 1) / 2, 1);
    for (int index = 0, next = 0; index < n * n; ++index)
      if (holds(index % n, index / n)) result(next++, 0) = whole.elements[index];
    return result;
  }
};

Host banded(const Host& a, int lower, int upper) {
  return {lower + upper + 1, a.columns,
          [&](int i, int j) { return i + j >= upper && i + j - upper < a.rows ? a(i + j - upper, j) : NAN; }};
}

void level_2(int m, int n) {
  const auto op = cublasOperation_t(below(3));
  const Factor alpha, beta, real_alpha(1.5);
  const Host a = type.noise(m, n), x = type.noise(a.applied(op).columns, 1), y = type.noise(a.applied(op).rows, 1);
  const int lower = below(m), upper = below(n);
  Device da(a), band(banded(a, lower, upper));
  {
    Vector dx(x), dy(y);
    BLAS(gemv, op, m, n, alpha, M(da), V(dx), beta, V(dy)),
        expect("gemv", dy.host(), alpha.value * a.applied(op) * x + beta.value * y);
  }
  {
    Vector dx(x), dy(y);
    BLAS(gbmv, op, m, n, lower, upper, alpha, M(band), V(dx), beta, V(dy));
    expect("gbmv", dy.host(), alpha.value * a.band(lower, upper).applied(op) * x + beta.value * y);
  }
  const Host t = type.noise(m, 1), u = type.noise(n, 1), v = type.noise(n, 1);
  const Vector dt(t), du(u), dv(v);
  PAIR(ger, gerc, m, n, alpha, V(dt), V(du), M(da)), expect("gerc", da.host(), a + alpha.value * t * u.applied(2));

  const Square s = {n, below(n)};
  const Device full(s.all), packed(s.packed(s.all)), narrow(banded(s.all, s.fill ? 0 : s.width, s.fill ? s.width : 0));
  const Host product = alpha.value * s.hermitian() * u + beta.value * v, image = s.triangular().applied(op) * u;
  {
    Vector out(v);
    PAIR(symv, hemv, s.fill, n, alpha, M(full), V(du), beta, V(out)), expect("hemv", out.host(), product);
  }
  {
    Vector out(v);
    PAIR(spmv, hpmv, s.fill, n, alpha, packed, V(du), beta, V(out)), expect("hpmv", out.host(), product);
  }
  {
    Vector out(v);
    PAIR(sbmv, hbmv, s.fill, n, s.width, alpha, M(narrow), V(du), beta, V(out)), expect("hbmv", out.host(), product);
  }
#define THERE_AND_BACK(prefix, ...)                                                                            \
  {                                                                                                            \
    Vector out(u);                                                                                             \
    BLAS(prefix##mv, s.fill, op, s.diagonal, n, __VA_ARGS__, V(out)), expect(#prefix "mv", out.host(), image); \
    BLAS(prefix##sv, s.fill, op, s.diagonal, n, __VA_ARGS__, V(out)), expect(#prefix "sv", out.host(), u);     \
  }
  THERE_AND_BACK(tr, M(full))
  THERE_AND_BACK(tp, packed)
  THERE_AND_BACK(tb, s.width, M(narrow)) const Host term = (alpha.value + 2.0) * u * v.applied(2);
  PAIR(syr2, her2, s.fill, n, Factor(alpha.value + 2.0), V(du), V(dv), M(full));
  expect("her2", full.host(), s.updated(s.hermitian() + term + term.applied(2)));
  PAIR(spr, hpr, s.fill, n, real_alpha, V(du), packed),
      expect("hpr", packed.host(), s.packed(s.hermitian() + 1.5 * u * u.applied(2)));
}

void level_3(int m, int n, int k) {
  const auto op = cublasOperation_t(below(3)), other = cublasOperation_t(below(3));
  const auto side = cublasSideMode_t(below(2));
  const Factor alpha(type.noise() + 2.0), beta, real(0.5);
  const Host a = type.noise(m, k), b = type.noise(k, n), c = type.noise(m, n), d = type.noise(m, n);
  const Device da(a.applied(op)), db(b.applied(other)), dd(d);
  {
    Device out(c);
    BLAS(gemm_64, op, other, m, n, k, alpha, M(da), M(db), beta, M(out)),
        expect("gemm", out.host(), alpha.value * a * b + beta.value * c);
  }
  {
    Device out(c), turned(d.applied(op));
    BLAS(geam, CUBLAS_OP_N, op, m, n, alpha, M(out), beta, M(turned), M(out));
    expect("geam", out.host(), alpha.value * c + beta.value * d);
  }
  const int order = side ? n : m;
  const auto beside = [&](const Host& factor, const Host& rest) { return side ? rest * factor : factor * rest; };
  const Square s = {order, order};
  const Device ds(s.all);
  {
    Device out(c);
    PAIR(symm, hemm, side, s.fill, m, n, alpha, M(ds), M(dd), beta, M(out));
    expect("hemm", out.host(), alpha.value * beside(s.hermitian(), d) + beta.value * c);
  }
  {
    Device out(c);
    BLAS(trmm, side, s.fill, op, s.diagonal, m, n, alpha, M(ds), M(out), M(out));
    expect("trmm", out.host(), alpha.value * beside(s.triangular().applied(op), c));
    const Device on_device(scalar(1.0 / alpha.value));
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    BLAS(trsm, side, s.fill, op, s.diagonal, m, n, on_device, M(ds), M(out)), expect("trsm", out.host(), c);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  }
  {
    const Host x = type.noise(order, 1);
    Device out(c);
    Vector dx(x);
    BLAS(dgmm, side, m, n, M(dd), V(dx), M(out));
    expect("dgmm", out.host(), {m, n, [&](int i, int j) { return d(i, j) * x(side ? j : i, 0); }});
  }
  const Square r = {m, m};
  const auto adjoint = op ? CUBLAS_OP_C : op, transpose = op ? CUBLAS_OP_T : op;
  {
    Device out(r.all), in(a.applied(transpose));
    BLAS(syrk, r.fill, transpose, m, k, alpha, M(in), beta, M(out));
    expect("syrk", out.host(), r.updated(alpha.value * a * a.applied(1) + beta.value * r.symmetric()));
  }
  const Host e = type.noise(m, k), term = alpha.value * a * e.applied(2);
  const Device left(a.applied(adjoint)), right(e.applied(adjoint));
  {
    Device out(r.all);
    PAIR(syrk, herk, r.fill, adjoint, m, k, real, M(left), real, M(out));
    expect("herk", out.host(), r.updated(0.5 * (a * a.applied(2) + r.hermitian())));
  }
  {
    Device out(r.all);
    PAIR(syr2k, her2k, r.fill, adjoint, m, k, alpha, M(left), M(right), real, M(out));
    expect("her2k", out.host(), r.updated(term + term.applied(2) + 0.5 * r.hermitian()));
  }
}

// More rows than one block solves for, or none.
void long_solve(int m, int n, cublasFillMode_t fill) {
  const auto op = cublasOperation_t(below(3));
  const Square s = {m, m, fill};
  const Factor alpha(2);
  Host x = type.noise(m, n);
  const Device a(s.all), b(x);
  BLAS(trsm, CUBLAS_SIDE_LEFT, fill, op, s.diagonal, m, n, alpha, M(a), M(b));
  cblas_ztrsm(CblasColMajor, CblasLeft, fill ? CblasUpper : CblasLower, CBLAS_TRANSPOSE(CblasNoTrans + op),
              s.diagonal ? CblasUnit : CblasNonUnit, m, n, &alpha.value, s.all.data(), s.all.ld(), x.data(), x.ld());
  expect("long trsm", b.host(), x);
}

// With descriptors that the program owns.
void light_product(int m, int n, int k, int gap) {
  const Host a = type.noise(m, k), b = type.noise(k, n), c = type.noise(m, n);
  const auto op = type.is_complex ? CUBLAS_OP_C : CUBLAS_OP_T;
  const Device da(a.applied(op), gap), db(b, gap), dc(c, gap);
  const Factor alpha(type.noise() + 2.0), beta(type.noise() + 2.0);
  cublasLtMatmulDescOpaque_t product;
  cublasLtMatrixLayoutOpaque_t layouts[3], *next = layouts;
  cublasLtMatmulPreferenceOpaque_t preference;
  OK(cublasLtMatmulDescInit(&product, type.is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, type.code));
  OK(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, &op, sizeof op));
  for (const Device* matrix : {&da, &db, &dc})
    OK(cublasLtMatrixLayoutInit(next++, type.code, matrix->rows, matrix->columns, matrix->ld));
  OK(cublasLtMatmulPreferenceInit(&preference));
  const auto light = cublasLtHandle_t(handle);
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  OK(cublasLtMatmulAlgoGetHeuristic(light, &product, layouts, layouts + 1, layouts + 2, layouts + 2, &preference, 1,
                                    &best, &found));
  OK(cublasLtMatmul(light, &product, alpha, da, layouts, db, layouts + 1, beta, dc, layouts + 2, dc, layouts + 2,
                    &best.algo, nullptr, 0, nullptr));
  expect("LtMatmul", dc.host(), alpha.value * a * b + beta.value * c);
}

// Two matrices, given by their addresses.
struct Two : Pointer {
  Device first, second;
  Array<void*> addresses;
  int ld = first.ld;
  Two(const Host& a, const Host& b) : first(a, 1), second(b, 1), addresses({second.address, first.address}) {
    address = addresses.data;
  }
};

void batched(int n) {
  const auto op = cublasOperation_t(below(3));
  const Host a = type.noise(n, n) + Host(n, n, [&](int i, int j) { return (i + 1) % n == j ? 2.0 + n : 0; }),
             x = type.noise(n, 3);
  const Host singular(n, n, [&](int i, int j) { return j == n / 2 ? 0 : a(i, j); });
  Two factors(a, singular), right(a.applied(op) * x, x), inverse(a, a), original(a, a);
  Array<int> pivots(2 * n), infos(2);
  int info = 1;
  BLAS(getrfBatched, n, M(factors), pivots, infos, 2),
      expect("getrf's info", infos.values() == std::vector<int>{n / 2 + 1, 0});
  BLAS(getrsBatched, op, n, 3, M(factors), pivots, M(right), &info, 2), expect("getrs", right.first.host(), x);
  BLAS(getriBatched, n, M(factors), pivots, M(inverse), infos, 2),
      expect("getri", inverse.first.host() * a, identity(n, n));
  expect("getri's info", infos.values() == std::vector<int>{n / 2 + 1, 0});
  if (n <= 32)
    BLAS(matinvBatched, n, M(original), M(inverse), infos, 2),
        expect("matinv", inverse.second.host() * a, identity(n, n));
  const Host tall = type.noise(2 * n + 3, n) + 4.0 * identity(2 * n + 3, n);
  Two system(tall, tall), sides(tall * x, tall * x);
  BLAS(gelsBatched, CUBLAS_OP_N, tall.rows, n, 3, M(system), M(sides), &info, infos, 2);
  expect("gels", sides.second.host().block(0, 0, n, 3), x);
}

int main() {
  cublasCreate(&handle);
  for (int round = 0; round < 12; ++round) {
    type = kTypes[round % 4];
    const auto size = [&] { return round < 4 ? 1 + below(3) : round < 8 ? 5 + below(20) : 33 + below(37); };
    const int m = size(), n = size(), k = 1 + below(12);
    level_1(m * n), level_2(m, n), level_3(m, n, k), batched(round < 8 ? n : 34);
    light_product(m, n, k, 1);
  }
  type = kTypes[0], long_solve(300, 11, CUBLAS_FILL_MODE_UPPER), long_solve(0, 2, CUBLAS_FILL_MODE_LOWER);
  type = kTypes[3], long_solve(131, 3, CUBLAS_FILL_MODE_LOWER), long_solve(3, 0, CUBLAS_FILL_MODE_UPPER);
  for (const Type real : {kTypes[0], kTypes[1]}) type = real, light_product(68, 70, 4, 0);  // A whole, aligned tile.
  report();
  type = kTypes[0];
  Device a(type.noise(4, 4), 0);
  const Factor one(1);
  int info = 0;
  STATUS(cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 4, 2, one, a, 3, one, a, 4));
  STATUS(cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 0, 0, one, a, 1, one, a, 1));
  STATUS(cublasSsymm(handle, cublasSideMode_t(2), CUBLAS_FILL_MODE_LOWER, 4, 4, one, a, 4, a, 4, one, a, 4));
  STATUS(cublasStrsv(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, 4, a, 4, a, 0));
  STATUS(cublasSsbmv(handle, CUBLAS_FILL_MODE_LOWER, 4, 2, one, a, 2, a, 1, one, a, 1));
  STATUS(cublasSgetrfBatched(handle, -1, nullptr, 1, nullptr, nullptr, 1));
  STATUS(cublasSgetrsBatched(handle, CUBLAS_OP_N, 4, 1, nullptr, 3, nullptr, nullptr, 4, &info, 1));
  STATUS(info);
  STATUS(cublasSgelsBatched(handle, CUBLAS_OP_N, 2, 3, 1, nullptr, 2, nullptr, 3, &info, nullptr, 1));
  cublasLtMatrixLayoutOpaque_t layout;
  STATUS(cublasLtMatrixLayoutInit_internal(&layout, 8, CUDA_R_32F, 3, 3, 3));
  STATUS(cublasCgemv(nullptr, CUBLAS_OP_N, 1, 1, one, a, 1, a, 1, one, a, 1));
}
