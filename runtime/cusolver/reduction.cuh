// A matrix that is being reduced by reflectors. Their updates are put off, and a panel's are then applied as one matrix
// product (Dongarra, Sorensen and Hammarling, "Block reduction of matrices to condensed forms for eigenvalue
// computations", 1989).
#pragma once

#include "runtime/cusolver/call.cuh"

namespace wavecc::solver {

// Each step of either reduction puts off two updates of rank one.
constexpr int kStepsOfPanel = 32;
constexpr int kMaxDeferred = 2 * kStepsOfPanel;

// It stands for stored - left right^H, over the first `count` columns of those.
template <typename T>
struct Deferred {
  Dense<T> stored;
  Dense<T> left;
  Dense<T> right;
  int count = 0;

  Deferred block(int row, int column, int height, int width) const {
    return {stored.block(row, column, height, width), left.row_range(row, height), right.row_range(column, width),
            count};
  }
  Deferred from(int row, int column) const { return block(row, column, stored.rows - row, stored.columns - column); }
  Deferred adjoint() const { return {stored.adjoint(), right, left, count}; }

  // Makes `stored` what this stands for.
  void settle(cudaStream_t stream) const {
    if (count == 0) return;
    multiply(kMinusOne, left.column_range(0, count), right.column_range(0, count).adjoint(), kOne, stored, stream);
  }

  // Leaves a reflector in the first column as factor_qr does. Its whole vector becomes the next column of `left`.
  Dense<T> reflect_first_column(const Dense<T>& tau, cudaStream_t stream) const {
    const Deferred first = block(0, 0, stored.rows, 1);
    const Dense<T> column = first.stored, v = left.column_range(count, 1);
    first.settle(stream);
    reflect_columns(column, tau, stream);
    for_each(v, stream, [=] __device__(int row, int, int batch) {
      v[batch].set(row, 0, row == 0 ? T(1) : column[batch].get(row, 0));
    });
    return v;
  }

  // image = this v. `room` is a column of at least `count`.
  void times(const Dense<T>& v, const Dense<T>& image, const Dense<T>& room, cudaStream_t stream) const {
    multiply(kOne, stored, v, kZero, image, stream);
    if (count == 0) return;
    const Dense<T> shares = room.row_range(0, count);
    multiply(kOne, right.column_range(0, count).adjoint(), v, kZero, shares, stream);
    multiply(kMinusOne, left.column_range(0, count), shares, kOne, image, stream);
  }
};

// The memory of a Deferred.
template <typename T>
struct Reducing {
  Temporary<T> left, right, room;
  Deferred<T> matrix;

  Reducing(const Dense<T>& a, cudaStream_t stream)
      : left(a.rows, 2 * std::min(a.columns, kStepsOfPanel), a.batch_count, stream),
        right(a.columns, left.columns, a.batch_count, stream),
        room(left.columns, 1, a.batch_count, stream),
        matrix{a, left, right} {}

  // What is left to reduce starts at element (next, next).
  void end_step(int next, cudaStream_t stream) {
    if (matrix.count < kMaxDeferred) return;
    matrix.from(next, next).settle(stream);
    matrix.count = 0;
  }
};

}  // namespace wavecc::solver
