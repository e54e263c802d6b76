#include "runtime/cusolver/iterations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace wavecc::solver {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

void record(Rotations list, const Rotation& rotation) {
  if (list != nullptr) list->push_back(rotation);
}

// The rotation that turns (x, y) into (length, 0).
struct Givens {
  double length;
  double c;
  double s;

  Givens(double x, double y)
      : length(std::hypot(x, y)), c(length == 0 ? 1 : x / length), s(length == 0 ? 0 : y / length) {}
};

// The eigenvalue of a symmetric 2 by 2 matrix that is nearer its last element.
double wilkinson_shift(double first, double beside, double last) {
  const double half = (first - last) / 2;
  return beside == 0 ? last : last - beside / (half + std::copysign(std::hypot(half, beside), half)) * beside;
}

// Calls sweep(low, high) on the last block that has not split, until none is left. Meanwhile the matrix is scaled to a
// greatest element of 1, so that squares stay in range.
Convergence iterate(std::vector<double>& d, std::vector<double>& e, const std::function<void(int, int)>& sweep) {
  constexpr int kMostSweeps = 100;
  const int order = static_cast<int>(d.size());
  double scale = std::numeric_limits<double>::min();
  for (const std::vector<double>* numbers : {&d, &e})
    for (const double number : *numbers) scale = std::isfinite(number) ? std::max(scale, std::abs(number)) : NAN;
  if (std::isnan(scale)) {
    std::ranges::fill(d, NAN);
    return {order, 0, NAN};
  }
  for (double& number : d) number /= scale;
  for (double& number : e) number /= scale;

  Convergence result;
  const auto splits = [&](int index) {
    if (std::abs(e[index]) > kEpsilon * (std::abs(d[index]) + std::abs(d[index + 1]) + kEpsilon)) return false;
    result.residual = std::hypot(result.residual, e[index] * scale);
    e[index] = 0;
    return true;
  };
  for (int high = order - 1; high > 0; --high) {
    int sweeps = 0;
    for (; !splits(high - 1) && sweeps < kMostSweeps; ++sweeps) {
      int low = high - 1;
      while (low > 0 && !splits(low - 1)) --low;
      sweep(low, high);
    }
    result.sweeps = std::max(result.sweeps, sweeps);
    result.unfinished += e[high - 1] != 0;
  }
  for (double& number : d) number *= scale;
  return result;
}

// A quarter turn exchanges two vectors, but for a sign.
template <typename Order>
void sort_values(std::vector<double>& values, Order order, std::initializer_list<Rotations> lists) {
  for (auto next = values.begin(); next != values.end(); ++next) {
    const auto best = std::min_element(next, values.end(), order);
    if (best == next) continue;
    std::iter_swap(next, best);
    for (const Rotations list : lists)
      record(list, {static_cast<int>(next - values.begin()), static_cast<int>(best - values.begin()), 0, 1});
  }
}

class Bidiagonal {
 public:
  Bidiagonal(std::vector<double>& diagonal, std::vector<double>& above, Rotations left, Rotations right)
      : d_(diagonal), e_(above), left_(left), right_(right) {}

  void sweep(int low, int high) {
    for (int index = high; index >= low; --index) {
      if (std::abs(d_[index]) > kEpsilon) continue;
      d_[index] = 0;
      return index == high ? clear_last_column(low, high) : clear_row(index, high);
    }
    chase_bulge(low, high);
  }

 private:
  // A zero on the diagonal would stall the shifts, but it lets the matrix split.
  void clear_row(int row, int high) {
    double stray = std::exchange(e_[row], 0);
    for (int column = row + 1; column <= high; ++column) {
      const Givens turn(d_[column], stray);
      d_[column] = turn.length;
      record(left_, {column, row, turn.c, turn.s});
      if (column == high) break;
      stray = -turn.s * e_[column];
      e_[column] *= turn.c;
    }
  }

  void clear_last_column(int low, int high) {
    double stray = std::exchange(e_[high - 1], 0);
    for (int row = high - 1; row >= low; --row) {
      const Givens turn(d_[row], stray);
      d_[row] = turn.length;
      record(right_, {row, high, turn.c, turn.s});
      if (row == low) break;
      stray = -turn.s * e_[row - 1];
      e_[row - 1] *= turn.c;
    }
  }

  void chase_bulge(int low, int high) {
    const auto column_square = [&](int index) {
      return d_[index] * d_[index] + (index > low ? e_[index - 1] * e_[index - 1] : 0);
    };
    double kept =
        column_square(low) - wilkinson_shift(column_square(high - 1), d_[high - 1] * e_[high - 1], column_square(high));
    double bulge = d_[low] * e_[low];
    for (int k = low; k < high; ++k) {
      const Givens across(kept, bulge);
      record(right_, {k, k + 1, across.c, across.s});
      if (k > low) e_[k - 1] = across.length;
      const double above = across.c * e_[k] - across.s * d_[k];
      const double next = across.c * d_[k + 1];
      const Givens down(across.c * d_[k] + across.s * e_[k], across.s * d_[k + 1]);
      record(left_, {k, k + 1, down.c, down.s});
      d_[k] = down.length;
      e_[k] = kept = down.c * above + down.s * next;
      d_[k + 1] = down.c * next - down.s * above;
      if (k + 1 == high) break;
      bulge = down.s * e_[k + 1];
      e_[k + 1] *= down.c;
    }
  }

  std::vector<double>& d_;
  std::vector<double>& e_;
  Rotations left_;
  Rotations right_;
};

}  // namespace

Convergence find_eigenvalues(std::vector<double>& diagonal, std::vector<double> beside, Rotations rotations) {
  std::vector<double>& d = diagonal;
  std::vector<double>& e = beside;
  const Convergence result = iterate(d, e, [&](int low, int high) {
    double kept = d[low] - wilkinson_shift(d[high - 1], e[high - 1], d[high]);
    double bulge = e[low];
    for (int k = low; k < high; ++k) {
      const Givens turn(kept, bulge);
      record(rotations, {k, k + 1, turn.c, turn.s});
      if (k > low) e[k - 1] = turn.length;
      const double mixed = turn.s * (d[k + 1] - d[k]) + 2 * turn.c * e[k];
      d[k] += turn.s * mixed;
      d[k + 1] -= turn.s * mixed;
      e[k] = kept = turn.c * mixed - e[k];
      if (k + 1 == high) break;
      bulge = turn.s * e[k + 1];
      e[k + 1] *= turn.c;
    }
  });
  sort_values(d, std::less(), {rotations});
  return result;
}

Convergence find_singular_values(std::vector<double>& diagonal, std::vector<double> above, Rotations left,
                                 Rotations right) {
  Bidiagonal matrix(diagonal, above, left, right);
  const Convergence result = iterate(diagonal, above, [&](int low, int high) { matrix.sweep(low, high); });
  for (int index = 0; index < static_cast<int>(diagonal.size()); ++index) {
    if (diagonal[index] < 0) record(right, {index, index, -1, 0});
    diagonal[index] = std::abs(diagonal[index]);
  }
  sort_values(diagonal, std::greater(), {left, right});
  return result;
}

}  // namespace wavecc::solver
