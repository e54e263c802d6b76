// The QR iterations on a tridiagonal and on a bidiagonal matrix (Golub and Van Loan, "Matrix Computations",
// sections 8.3 and 8.6). They are serial and take O(n^2) steps, so the host does them, in doubles. It lists their
// rotations, and the GPU does the O(n^3) work of applying those to the vectors.
#pragma once

#include <vector>

namespace wavecc::solver {

// Of column `first` and the next: first, next = cosine first + sine next, cosine next - sine first.
struct Rotation {
  int first;
  double cosine;
  double sine;
};

struct SignedColumn {
  int source;
  int sign;
};

// What turns the identity into the vectors: the rotations, and then a choice of column for each value.
struct Turns {
  std::vector<Rotation> rotations;
  std::vector<SignedColumn> columns;
};

struct Convergence {
  int unfinished = 0;   // Elements off the diagonal that are left.
  int sweeps = 0;       // The most that one value took.
  double residual = 0;  // The norm of what was dropped from off the diagonal.
};

// `diagonal` becomes the eigenvalues, ascending. Turns are null where the vectors are not wanted.
Convergence find_eigenvalues(std::vector<double>& diagonal, std::vector<double> beside, Turns* turns);

// `diagonal` becomes the singular values, descending.
Convergence find_singular_values(std::vector<double>& diagonal, std::vector<double> above, Turns* left, Turns* right);

}  // namespace wavecc::solver
