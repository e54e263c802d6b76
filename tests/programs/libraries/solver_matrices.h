// Seeded operands for cuSOLVER's tests, and the calls of it and of LAPACK.
#pragma once

#include <cusolverDn.h>
#include <string.h>

#include <memory>

#include "matrices.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double Number
#include <lapacke.h>

cusolverDnHandle_t handle;
int lwork, *info;
std::unique_ptr<Array<char>> memory;
#define PAIR(real, complex, ...) \
  OK(TYPED(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex, handle, __VA_ARGS__))
#define SOLVER(name, ...) PAIR(name, name, __VA_ARGS__)
#define M(matrix) matrix, matrix.ld
#define LAPACK(name, ...) LAPACKE_z##name(LAPACK_COL_MAJOR, __VA_ARGS__)
#define H(matrix) matrix.data(), matrix.ld()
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
Host of_any_rank(int m, int n) { return below(2) ? type.noise(m, n) : of_rank(m, n, std::min(m, n) / 2); }
// The other triangle must not be read.
Host stored(const Host& a, int is_upper) {
  return {a.rows, a.rows, [&](int i, int j) { return (is_upper ? i <= j : i >= j) ? a(i, j) : 99; }};
}
Host positive(int n) {
  const Host b = type.noise(n, n);
  return 1.0 / n * (b * b.applied(2)) + identity(n, n);
}
Host as_column(const std::vector<double>& values) {
  return {int(values.size()), 1, [&](int i, int) { return values[i]; }};
}
// Of the problem of this kind with `b`, which for an identity is the ordinary one.
Host eigenvalues(int kind, Host a, Host b) {
  std::vector<double> values(a.rows);
  OK(LAPACK(hegv, kind, 'N', 'L', a.rows, H(a), H(b), values.data()));
  return as_column(values);
}
