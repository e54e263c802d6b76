// The QR iterations on a tridiagonal and on a bidiagonal matrix (Golub and Van Loan, "Matrix Computations",
// sections 8.3 and 8.6). They are serial and take O(n^2) steps, so the host does them, in doubles. It lists their
// rotations, and the GPU does the O(n^3) work of applying those to the vectors.
#pragma once

#include <vector>

namespace wavecc::solver {

// Of two columns: first, second = cosine first + sine second, cosine second - sine first.
struct Rotation {
  int first;
  int second;
  double cosine;
  double sine;
};

// Null if the vectors are not wanted.
using Rotations = std::vector<Rotation>*;

struct Convergence {
  int unfinished = 0;   // Elements off the diagonal that are left.
  int sweeps = 0;       // The most that one value took.
  double residual = 0;  // The norm of what was dropped from off the diagonal.
};

// `diagonal` becomes the eigenvalues, ascending.
Convergence find_eigenvalues(std::vector<double>& diagonal, std::vector<double> beside, Rotations rotations);

// `diagonal` becomes the singular values, descending.
Convergence find_singular_values(std::vector<double>& diagonal, std::vector<double> above, Rotations left,
                                 Rotations right);

}  // namespace wavecc::solver
