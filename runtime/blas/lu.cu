// LU with partial pivoting, by halving the columns (Toledo, "Locality of reference in LU decomposition with partial
// pivoting", 1997). One block factors each narrow panel.
#include "runtime/blas/factors.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kPanel = 16;
constexpr int kMostThreads = 1024;
// A thread holds this many rows of a panel, in 64 registers.
template <typename T>
constexpr int kHeldRows = 64 * sizeof(float) / (kPanel * sizeof(T));

template <typename Real>
struct Candidate {
  Real size;
  int row;
};

template <typename Real>
__device__ Candidate<Real> from_partner(Candidate<Real> own, int difference) {
  return {numerics::from_partner(own.size, difference), numerics::from_partner(own.row, difference)};
}

struct Better {
  template <typename Real>
  __device__ Candidate<Real> operator()(Candidate<Real> left, Candidate<Real> right) const {
    return right.size > left.size || (right.size == left.size && right.row < left.row) ? right : left;
  }
};

// The panel's first element is element (first, first) of the whole matrix. Rows stay in their threads' registers and
// only their numbers are exchanged. Each step turns the registers by one, so that its column is always the first.
template <typename T, int kRows>
__global__ void __launch_bounds__(kMostThreads)
    factor_held_panel(const Dense<T> panel, int first, Pivots pivots, int* info) {
  __shared__ Candidate<RealOf<T>> finalists[kWarpLanes];
  __shared__ T pivot_row[kPanel];
  const Slice<T> a = panel[blockIdx.x];
  T rows[kRows][kPanel];
  int places[kRows];
#pragma unroll
  for (int held = 0; held < kRows; ++held) {
    places[held] = held * blockDim.x + threadIdx.x;
#pragma unroll
    for (int item = 0; item < kPanel; ++item)
      rows[held][item] = a.stored(min(places[held], panel.rows - 1), min(item, panel.columns - 1));
  }
  int first_zero = 0;
  for (int step = 0; step < panel.columns; ++step) {
    Candidate<RealOf<T>> best = {-1, step};
#pragma unroll
    for (int held = 0; held < kRows; ++held)
      if (pivots.rows && places[held] >= step && places[held] < panel.rows)
        best = Better()(best, {size_of(rows[held][0]), places[held]});
    best = merge_in_warp(best, Better());
    if (threadIdx.x % kWarpLanes == 0) finalists[threadIdx.x / kWarpLanes] = best;
    __syncthreads();
    best = finalists[0];
#pragma unroll 4
    for (unsigned warp = 1; warp < blockDim.x / kWarpLanes; ++warp) best = Better()(best, finalists[warp]);
    if (pivots.rows && threadIdx.x == 0)
      pivots.rows[blockIdx.x * pivots.batch_stride + first + step] = first + best.row + 1;
#pragma unroll
    for (int held = 0; held < kRows; ++held) {
      if (places[held] == best.row) {
#pragma unroll
        for (int item = 0; item < kPanel; ++item)
          pivot_row[item] = step + item < panel.columns ? rows[held][item] : T(0);
      }
      places[held] = places[held] == best.row ? step : places[held] == step ? best.row : places[held];
    }
    __syncthreads();
    const T pivot = pivot_row[0];
    if (pivot == T(0) && first_zero == 0) first_zero = first + step + 1;
#pragma unroll
    for (int held = 0; held < kRows; ++held) {
      const bool is_below = places[held] > step && pivot != T(0);
      const T head = is_below ? rows[held][0] / pivot : rows[held][0];
#pragma unroll
      for (int item = 1; item < kPanel; ++item)
        rows[held][item - 1] = is_below ? rows[held][item] - head * pivot_row[item] : rows[held][item];
      rows[held][kPanel - 1] = head;
    }
  }
#pragma unroll
  for (int held = 0; held < kRows; ++held) {
    if (places[held] >= panel.rows) continue;
#pragma unroll
    for (int item = 0; item < kPanel; ++item)
      if (item + panel.columns >= kPanel) a.stored(places[held], item + panel.columns - kPanel) = rows[held][item];
  }
  if (info && threadIdx.x == 0 && (first == 0 || info[blockIdx.x] == 0)) info[blockIdx.x] = first_zero;
}

// The same in memory, for a panel that is too tall for that.
template <typename T>
__global__ void __launch_bounds__(kBlock) factor_panel(const Dense<T> panel, int first, Pivots pivots, int* info) {
  __shared__ T pivot_row[kPanel];
  const Slice<T> a = panel[blockIdx.x];
  const int thread = threadIdx.x;
  if (info && first == 0 && thread == 0) info[blockIdx.x] = 0;
  for (int step = 0; step < panel.columns; ++step) {
    Candidate<RealOf<T>> best = {-1, step};
    if (pivots.rows) {
      for (int row = step + thread; row < panel.rows; row += blockDim.x)
        best = Better()(best, {size_of(a.stored(row, step)), row});
      best = merge_in_block(best, Better());
      if (thread == 0) pivots.rows[blockIdx.x * pivots.batch_stride + first + step] = first + best.row + 1;
    }
    if (thread < panel.columns) {
      pivot_row[thread] = a.stored(best.row, thread);
      a.stored(best.row, thread) = a.stored(step, thread);
      a.stored(step, thread) = pivot_row[thread];
    }
    __syncthreads();
    const T pivot = pivot_row[step];
    if (pivot == T(0) && info && thread == 0 && info[blockIdx.x] == 0) info[blockIdx.x] = first + step + 1;
    for (int row = step + 1 + thread; row < panel.rows && pivot != T(0); row += blockDim.x) {
      const T factor = a.stored(row, step) = a.stored(row, step) / pivot;
      // All of a group are loaded before any is stored, so that the loads overlap.
      constexpr int kGroup = 8;
      for (int start = step + 1; start < panel.columns; start += kGroup) {
        T group[kGroup];
#pragma unroll
        for (int item = 0; item < kGroup; ++item) group[item] = a.stored(row, min(start + item, panel.columns - 1));
#pragma unroll
        for (int item = 0; item < kGroup; ++item)
          if (start + item < panel.columns)
            a.stored(row, start + item) = group[item] - factor * pivot_row[start + item];
      }
    }
    __syncthreads();
  }
}

enum class Order : uint8_t { Forwards, Backwards };

// A warp takes a column. Sixteen exchanges touch at most 32 rows, so each lane follows one row through them, and moves
// it straight to where it ends.
template <typename T>
__global__ void __launch_bounds__(kBlock)
    move_rows(const Dense<T> a, Pivots pivots, int first, int count, int skipped, Order order) {
  constexpr int kRun = kWarpLanes / 2;
  const int lane = threadIdx.x % kWarpLanes, warps = blockDim.x / kWarpLanes;
  const Slice<T> slice = a[blockIdx.x];
  for (int done = 0; done < count; done += kRun) {
    const int length = min(kRun, count - done),
              start = first + (order == Order::Forwards ? done : count - done - length);
    const int own = min(lane % kRun, length - 1),
              other = pivots.rows[blockIdx.x * pivots.batch_stride + start + own] - 1;
    const int source = lane < kRun ? start + own : other;
    bool is_mover = lane % kRun < length && (lane < kRun || other < start || other >= start + length);
    int destination = source;
    for (int step = 0; step < length; ++step) {
      const int index = order == Order::Forwards ? step : length - 1 - step, partner = from_lane(other, index);
      if (lane >= kRun && index < own && partner == other) is_mover = false;
      destination = destination == start + index ? partner : destination == partner ? start + index : destination;
    }
    is_mover = is_mover && destination != source;
    for (int index = blockIdx.y * warps + threadIdx.x / kWarpLanes; index < a.columns - skipped;
         index += gridDim.y * warps) {
      const int column = index < first ? index : index + skipped;
      const T moved = is_mover ? slice.stored(source, column) : T(0);
      __syncwarp();
      if (is_mover) slice.stored(destination, column) = moved;
    }
    __syncwarp();
  }
}

// Applies `count` exchanges to each column, but for the `skipped` columns that start at column `first`.
template <typename T>
void exchange_rows(const Dense<T>& a, Pivots pivots, int first, int count, int skipped, Order order,
                   cudaStream_t stream) {
  constexpr int kWarps = kBlock / kWarpLanes;
  constexpr int kColumnsOfWarp = 2;
  const int columns = pivots.rows ? a.columns - skipped : 0;
  const dim3 grid(a.batch_count, std::min<long long>(divide_up(columns, kWarps * kColumnsOfWarp), kMaxGridHeight));
  run(move_rows<T>, grid, std::min(columns, kWarps) * kWarpLanes, stream, a, pivots, first, count, skipped, order);
}

// A panel's exchanges are applied to whole rows at once. The updates that are still due commute with them.
template <typename T>
void factor_columns(const Dense<T>& a, int first, int count, Pivots pivots, int* info, cudaStream_t stream) {
  const Dense<T> panel = a.block(first, first, a.rows - first, count);
  if (count <= kPanel) {
    const int held = panel.rows <= kBlock ? 1 : kHeldRows<T>;
    const long long threads = divide_up(panel.rows, held * kWarpLanes) * kWarpLanes;
    const auto kernel = threads > kMostThreads ? factor_panel<T>
                        : held == 1            ? factor_held_panel<T, 1>
                                               : factor_held_panel<T, kHeldRows<T>>;
    run(kernel, a.batch_count, threads > kMostThreads ? kBlock : std::max<int>(threads, kWarpLanes), stream, panel,
        first, pivots, info);
    return exchange_rows(a, pivots, first, count, count, Order::Forwards, stream);
  }
  const int half = divide_up(count / 2, kPanel) * kPanel;
  factor_columns(a, first, half, pivots, info, stream);
  const Dense<T> right = panel.block(0, half, half, count - half);
  solve_triangular(panel.block(0, 0, half, half), Part::Lower, Diagonal::Unit, right, stream);
  multiply(kMinusOne, panel.block(half, 0, panel.rows - half, half), right, kOne, panel.from(half, half), stream);
  factor_columns(a, first + half, count - half, pivots, info, stream);
}

template <typename T>
void factor_lu(const Dense<T>& a, Pivots pivots, int* info, cudaStream_t stream) {
  const int order = std::min(a.rows, a.columns);
  if (order == 0) return check(info ? cudaMemsetAsync(info, 0, a.batch_count * sizeof(int), stream) : cudaSuccess);
  factor_columns(a, 0, order, pivots, info, stream);
  solve_triangular(a.block(0, 0, order, order), Part::Lower, Diagonal::Unit,
                   a.block(0, order, order, a.columns - order), stream);
}

template <typename T>
void solve_lu(const Dense<T>& factors, Pivots pivots, Transposition transposition, const Dense<T>& b,
              cudaStream_t stream) {
  if (transposition == Transposition::None) {
    exchange_rows(b, pivots, 0, b.rows, 0, Order::Forwards, stream);
    solve_triangular(factors, Part::Lower, Diagonal::Unit, b, stream);
    return solve_triangular(factors, Part::Upper, Diagonal::Stored, b, stream);
  }
  const Dense<T> turned = transposition == Transposition::Adjoint ? factors.adjoint() : factors.transposed();
  solve_triangular(turned, Part::Lower, Diagonal::Stored, b, stream);
  solve_triangular(turned, Part::Upper, Diagonal::Unit, b, stream);
  exchange_rows(b, pivots, 0, b.rows, 0, Order::Backwards, stream);
}

#define INSTANTIATE(T)                                                  \
  template void factor_lu(const Dense<T>&, Pivots, int*, cudaStream_t); \
  template void solve_lu(const Dense<T>&, Pivots, Transposition, const Dense<T>&, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
