#include "runtime/cusolver/iterations.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace wavecc::solver {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

void record(Turns* turns, const Rotation& rotation) {
  if (turns != nullptr) turns->rotations.push_back(rotation);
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
  constexpr int kMaxSweeps = 100;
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
    for (; !splits(high - 1) && sweeps < kMaxSweeps; ++sweeps) {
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

template <typename Order>
void sort_values(std::vector<double>& values, Order order, std::initializer_list<Turns*> all_turns) {
  std::vector<SignedColumn> columns(values.size());
  for (size_t index = 0; index < values.size(); ++index) columns[index] = {static_cast<int>(index), 1};
  std::ranges::stable_sort(columns, order, [&](SignedColumn column) { return values[column.source]; });
  std::ranges::stable_sort(values, order);
  for (Turns* const turns : all_turns)
    if (turns != nullptr) turns->columns = columns;
}

class Bidiagonal {
 public:
  Bidiagonal(std::vector<double>& diagonal, std::vector<double>& above, Turns* left, Turns* right)
      : d_(diagonal), e_(above), left_(left), right_(right) {}

  void sweep(int low, int high) {
    for (int index = high; index >= low; --index) {
      if (std::abs(d_[index]) > kEpsilon) continue;
      d_[index] = 0;
      return sweep_without_shift(low, high);
    }
    chase_bulge(low, high);
  }

 private:
  // A zero on the diagonal would stall the shifts. One sweep with none takes it to the end, and splits it off (Demmel
  // and Kahan, "Accurate singular values of bidiagonal matrices", 1990).
  void sweep_without_shift(int low, int high) {
    Givens across(1, 0);
    Givens down(1, 0);
    for (int k = low; k < high; ++k) {
      across = Givens(d_[k] * across.c, e_[k]);
      record(right_, {k, across.c, across.s});
      if (k > low) e_[k - 1] = down.s * across.length;
      down = Givens(down.c * across.length, d_[k + 1] * across.s);
      record(left_, {k, down.c, down.s});
      d_[k] = down.length;
    }
    e_[high - 1] = d_[high] * across.c * down.s;
    d_[high] *= across.c * down.c;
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
      record(right_, {k, across.c, across.s});
      if (k > low) e_[k - 1] = across.length;
      const double above = across.c * e_[k] - across.s * d_[k];
      const double next = across.c * d_[k + 1];
      const Givens down(across.c * d_[k] + across.s * e_[k], across.s * d_[k + 1]);
      record(left_, {k, down.c, down.s});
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
  Turns* left_;
  Turns* right_;
};

}  // namespace

Convergence find_eigenvalues(std::vector<double>& diagonal, std::vector<double> beside, Turns* turns) {
  std::vector<double>& d = diagonal;
  std::vector<double>& e = beside;
  const Convergence result = iterate(d, e, [&](int low, int high) {
    double kept = d[low] - wilkinson_shift(d[high - 1], e[high - 1], d[high]);
    double bulge = e[low];
    for (int k = low; k < high; ++k) {
      const Givens turn(kept, bulge);
      record(turns, {k, turn.c, turn.s});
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
  sort_values(d, std::less(), {turns});
  return result;
}

Convergence find_singular_values(std::vector<double>& diagonal, std::vector<double> above, Turns* left, Turns* right) {
  Bidiagonal matrix(diagonal, above, left, right);
  const Convergence result = iterate(diagonal, above, [&](int low, int high) { matrix.sweep(low, high); });
  const std::vector<double> with_signs = diagonal;
  for (double& value : diagonal) value = std::abs(value);
  sort_values(diagonal, std::greater(), {left, right});
  if (right == nullptr) return result;
  for (SignedColumn& column : right->columns) column.sign = with_signs[column.source] < 0 ? -1 : 1;
  return result;
}

}  // namespace wavecc::solver
