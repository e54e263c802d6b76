// The factorisations that cuBLAS's batched routines and cuSOLVER share. The factors are stored as LAPACK stores them.
#pragma once

#include "runtime/blas/dense.cuh"

namespace wavecc::blas {

// Row i of each matrix was exchanged with row pivots[i], counting from 1. Without them, no row moves.
struct Pivots {
  int* rows;
  long long batch_stride;
};

// p a = l u. `info` gets, for each matrix, the first column from 1 whose pivot is zero, or else 0. It may be null.
template <typename T>
void factor_lu(const Dense<T>& a, Pivots pivots, int* info, cudaStream_t stream);

enum class Transposition : uint8_t { None, Transpose, Adjoint };

// Replaces b by the x for which op(a) x = b, given the factors of a.
template <typename T>
void solve_lu(const Dense<T>& factors, Pivots pivots, Transposition transposition, const Dense<T>& b,
              cudaStream_t stream);

// The same as factor_lu's `info`, for a given triangle.
template <typename T>
void find_zero_on_diagonal(const Dense<T> a, int* info, cudaStream_t stream) {
  numerics::for_each(a.batch_count, stream, [=] __device__(long long batch) {
    int index = 0;
    while (index < a.columns && a[batch].get(index, index) != T(0)) ++index;
    info[batch] = index < a.columns ? index + 1 : 0;
  });
}

// a = q r, where q is the product of the reflectors 1 - tau v v^H. Each v is a 1 on the diagonal and what is below it.
template <typename T>
void factor_qr(const Dense<T>& a, const Dense<T>& tau, cudaStream_t stream);

// The same without blocking, for a few columns.
template <typename T>
void reflect_columns(const Dense<T>& a, const Dense<T>& tau, cudaStream_t stream);

// c = q c or q^H c, with a reflector for each column of `reflectors`.
template <typename T>
void apply_q(const Dense<T>& reflectors, const Dense<T>& tau, Transposition transposition, const Dense<T>& c,
             cudaStream_t stream);

}  // namespace wavecc::blas
