// Applies the QR iteration's rotations by matrix products (Lang, "Using level 3 BLAS in rotation-based algorithms",
// 1998). The columns are cut into windows, and in odd rounds the cuts lie half a window from those of even rounds. Each
// rotation joins the earliest round that it can, and a window's rotations of one round make one small matrix.
#include <numeric>

#include "runtime/cusolver/spectra.cuh"

namespace wavecc::solver {

constexpr int kWidestWindow = 64;
constexpr int kRoundsAtOnce = 32;  // Whose matrices are made together.

// Windows are numbered by round, then by matrix, then from left to right.
struct Schedule {
  int width;
  int margin;  // Before each matrix's first column, where an odd round's first window starts.
  int windows_of_matrix;
  int rounds = 1;
  std::vector<Rotation> rotations;  // By window, and counting from its first column.
  std::vector<size_t> starts;       // Of each window's.

  Schedule(const std::vector<Turns>& turns, int order)
      : width(std::min(order, kWidestWindow)),
        margin(order == width ? 0 : width / 2),
        windows_of_matrix(divide_up(margin + order, width)) {
    const size_t windows_of_round = turns.size() * windows_of_matrix;
    const auto for_each_rotation = [&](const auto& visit) {
      for (size_t matrix = 0; matrix < turns.size(); ++matrix) {
        std::vector<int> last_rounds(order);
        for (const Rotation& rotation : turns[matrix].rotations) {
          const auto place_in = [&](int round) { return rotation.first + round % 2 * margin; };
          int round = std::max(last_rounds[rotation.first], last_rounds[rotation.first + 1]);
          if (place_in(round) % width == width - 1) ++round;
          last_rounds[rotation.first] = last_rounds[rotation.first + 1] = round;
          visit(round * windows_of_round + matrix * windows_of_matrix + place_in(round) / width,
                Rotation{place_in(round) % width, rotation.cosine, rotation.sine});
        }
      }
    };
    starts.resize(windows_of_round + 1);
    for_each_rotation([&](size_t window, const Rotation&) {
      if (window + 1 >= starts.size()) starts.resize(++rounds * windows_of_round + 1);
      ++starts[window + 1];
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    rotations.resize(starts.back());
    std::vector<size_t> next = starts;
    for_each_rotation([&](size_t window, const Rotation& rotation) { rotations[next[window]++] = rotation; });
  }
};

// A thread takes a row of a window's matrix.
template <typename Real>
void make_windows(const Rotation* rotations, const size_t* starts, const Dense<Real> windows, cudaStream_t stream) {
  set_to_identity(windows, stream);
  numerics::for_each(windows.rows, 1, windows.batch_count, stream, [=] __device__(int row, int, int window) {
    Real* const elements = windows[window].data + row;
    for (size_t index = starts[window], end = starts[window + 1]; index < end; ++index) {
      const Rotation rotation = rotations[index];
      Real &first = elements[rotation.first * windows.rows], &second = (&first)[windows.rows];
      const Real cosine = rotation.cosine, sine = rotation.sine, x = first, y = second;
      first = cosine * x + sine * y;
      second = cosine * y - sine * x;
    }
  });
}

// Calls deliver(turned) with the rotated identities.
template <typename Real, typename Deliver>
void rotate_identities(const std::vector<Turns>& turns, int order, cudaStream_t stream, const Deliver& deliver) {
  const Schedule schedule(turns, order);
  const int count = turns.size(), width = schedule.width, windows_of_round = count * schedule.windows_of_matrix;
  const Scratch<Rotation> rotations(schedule.rotations.size(), stream);
  const Scratch<size_t> starts(schedule.starts.size(), stream);
  upload(rotations.get(), schedule.rotations, stream);
  upload(starts.get(), schedule.starts, stream);
  const Temporary<Real> windows(width, width, std::min(schedule.rounds, kRoundsAtOnce) * windows_of_round, stream);
  if (order == width) {
    make_windows(rotations.get(), starts.get(), *windows, stream);
    return deliver(*windows);
  }

  // The matrices lie side by side between margins of zeros, so that a round is one batch of products.
  const size_t size = (size_t{1} * windows_of_round * width + schedule.margin) * order;
  const Scratch<Real> memory(2 * size, stream);
  check(cudaMemsetAsync(memory.get(), 0, 2 * size * sizeof(Real), stream));
  const auto column_before = [&](int round, int column) {
    return memory.get() + round % 2 * size + 1LL * column * order;
  };
  const auto matrices_before = [&](int round) {
    return dense(column_before(round, schedule.margin), order, schedule.windows_of_matrix * width, order, count)
        .column_range(0, order);
  };
  set_to_identity(matrices_before(0), stream);
  for (int round = 0; round < schedule.rounds; ++round) {
    if (round % kRoundsAtOnce == 0) {
      const int coming = std::min(schedule.rounds - round, kRoundsAtOnce) * windows_of_round;
      make_windows(rotations.get(), starts.get() + size_t{1} * round * windows_of_round,
                   dense(windows.get(), width, width, width, coming), stream);
    }
    const int first = round % 2 == 0 ? schedule.margin : 0;
    const Real* const own = windows.get() + size_t{1} * (round % kRoundsAtOnce) * windows_of_round * width * width;
    multiply(kOne, dense(column_before(round, first), order, width, order, windows_of_round),
             dense(own, width, width, width, windows_of_round), kZero,
             dense(column_before(round + 1, first), order, width, order, windows_of_round), stream);
  }
  deliver(matrices_before(schedule.rounds));
}

template <typename T>
void choose_columns(const Dense<RealOf<T>> turned, const SignedColumn* columns, const Dense<T> vectors,
                    cudaStream_t stream) {
  for_each(vectors, stream, [=] __device__(int row, int column, int batch) {
    if (row >= turned.rows || column >= turned.rows) return vectors[batch].set(row, column, T(row == column));
    const SignedColumn chosen = columns[1LL * batch * turned.rows + column];
    vectors[batch].set(row, column, T(chosen.sign * turned[batch].get(row, chosen.source)));
  });
}

template <typename T>
void accumulate(const std::vector<Turns>& turns, const Dense<T>& vectors, cudaStream_t stream) {
  std::vector<SignedColumn> columns;
  for (const Turns& own : turns) columns.insert(columns.end(), own.columns.begin(), own.columns.end());
  const Scratch<SignedColumn> on_device(columns.size(), stream);
  upload(on_device.get(), columns, stream);
  rotate_identities<RealOf<T>>(turns, turns.front().columns.size(), stream, [&](const Dense<RealOf<T>>& turned) {
    choose_columns(turned, on_device.get(), vectors, stream);
  });
}

#define INSTANTIATE(T) template void accumulate(const std::vector<Turns>&, const Dense<T>&, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::solver
