// What the eigensolver and the SVD share: reflecting one column, and the traffic with the iterations on the host.
#pragma once

#include "runtime/cusolver/call.cuh"
#include "runtime/cusolver/iterations.h"

namespace wavecc::solver {

// Leaves a reflector in `column` as factor_qr does, and writes its whole vector to v.
template <typename T>
void make_reflector(const Dense<T> column, const Dense<T>& tau, const Dense<T> v, cudaStream_t stream) {
  reflect_columns(column, tau, stream);
  for_each(v, stream, [=] __device__(int row, int, int batch) {
    v[batch].set(row, 0, row == 0 ? T(1) : column[batch].get(row, 0));
  });
}

// For each matrix, the real parts of the diagonal and then of the one below it.
template <typename T>
std::vector<double> fetch_band(const Dense<T> a, cudaStream_t stream) {
  std::vector<double> band(size_t{2} * a.rows * a.batch_count);
  const Scratch<double> memory(band.size(), stream);
  const Dense<double> both = dense(memory.get(), a.rows, 2, a.rows, a.batch_count);
  for_each(both, stream, [=] __device__(int index, int below, int batch) {
    both[batch].set(index, below, index + below < a.rows ? real_part(a[batch].get(index + below, index)) : 0);
  });
  copy_and_wait(band.data(), memory.get(), band.size() * sizeof(double), stream);
  return band;
}

// The rotations of each matrix of a batch, one list after another.
struct RotationLists {
  std::vector<Rotation> rotations;
  std::vector<size_t> starts = {0};

  void end_list() { starts.push_back(rotations.size()); }
};

template <typename T>
void upload(const T* destination, const std::vector<T>& source, cudaStream_t stream) {
  copy_and_wait(const_cast<T*>(destination), source.data(), source.size() * sizeof(T), stream);
}

// Sets `vectors` to the identity, with its leading square of `order` rotated. A thread takes a row.
template <typename T>
void accumulate(const RotationLists& lists, int order, const Dense<T>& vectors, cudaStream_t stream) {
  using Real = RealOf<T>;
  const Scratch<Rotation> rotation_memory(lists.rotations.size(), stream);
  const Scratch<size_t> start_memory(lists.starts.size(), stream);
  const Rotation* const rotations = rotation_memory.get();
  const size_t* const starts = start_memory.get();
  upload(rotations, lists.rotations, stream);
  upload(starts, lists.starts, stream);
  const Temporary<Real> memory(order, order, vectors.batch_count, stream);
  const Dense<Real> turned = memory;
  set_to_identity(turned, stream);
  numerics::for_each(order, 1, vectors.batch_count, stream, [=] __device__(int row, int, int batch) {
    Real* const elements = turned[batch].data + row;
    for (size_t index = starts[batch], end = starts[batch + 1]; index < end; ++index) {
      const Rotation rotation = rotations[index];
      Real &first = elements[1LL * rotation.first * order], &second = elements[1LL * rotation.second * order];
      const Real cosine = rotation.cosine, sine = rotation.sine, x = first, y = second;
      first = cosine * x + sine * y;
      second = cosine * y - sine * x;
    }
  });
  for_each(vectors, stream, [=] __device__(int row, int column, int batch) {
    vectors[batch].set(row, column,
                       row < order && column < order ? turned[batch].get(row, column) : Real(row == column));
  });
}

// What the iterations found for a batch.
template <typename Real>
struct Spectra {
  std::vector<Real> values;
  std::vector<int> unfinished;
  Convergence last;

  // `iterate` takes the two diagonals of each matrix in turn.
  template <typename Iterate>
  Spectra(const std::vector<double>& band, int order, const Iterate& iterate) {
    for (auto first = band.begin(); first != band.end(); first += 2 * order) {
      std::vector<double> diagonal(first, first + order);
      last = iterate(diagonal, std::vector<double>(first + order, first + 2 * order - 1));
      values.insert(values.end(), diagonal.begin(), diagonal.end());
      unfinished.push_back(last.unfinished);
    }
  }

  void deliver(Real* destination, int* info, syevjInfo* report, cudaStream_t stream) const {
    upload(destination, values, stream);
    if (info != nullptr) upload(info, unfinished, stream);
    if (report != nullptr) *report = {last.residual, last.sweeps};
  }
};

inline bool wants_vectors(cusolverEigMode_t mode) {
  require(mode == CUSOLVER_EIG_MODE_VECTOR || mode == CUSOLVER_EIG_MODE_NOVECTOR);
  return mode == CUSOLVER_EIG_MODE_VECTOR;
}

}  // namespace wavecc::solver
