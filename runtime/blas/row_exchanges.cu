// Applying LU's exchanges of rows. Those of a run are first composed, so that each element moves once.
#include "runtime/blas/lu.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

// The factorisation exchanges row i only with itself or a later one. So after a run of exchanges, a row below the run's
// own holds what it did or what one of those did, and they are all that has to be kept while a column is rewritten.
template <typename T>
constexpr int kLongestRun = (16 << 10) / sizeof(T);
// Its shared memory leaves room for as many blocks as a unit can run.
template <typename T>
constexpr int kShortRun = kLongestRun<T> / 4;

// Where a row goes and whence its replacement comes, among the run's rows. Any other row is kBelow.
struct alignas(4) Journey {
  static constexpr short kBelow = -1;
  short destination;
  short source;
};

__global__ void __launch_bounds__(kBlock) trace_rows(Pivots pivots, int first, int count, int rows, Journey* journeys) {
  __shared__ alignas(16) int partners[kLongestRun<float>];
  const unsigned blocks_down = divide_up(rows, kBlock), batch = blockIdx.x / blocks_down;
  for (int index = threadIdx.x; index < count; index += kBlock)
    partners[index] = pivots.rows[batch * pivots.batch_stride + first + index] - 1 - first;
  __syncthreads();
  const int row = blockIdx.x % blocks_down * kBlock + threadIdx.x;
  if (row >= rows) return;
  int destination = row;
  if (row < count) {
#pragma unroll 8
    for (int index = 0; index < count; ++index) {
      const int partner = partners[index];
      destination = destination == index ? partner : destination == partner ? index : destination;
    }
  } else {
    // A row below the run moves once at most, at the first exchange that names it.
#pragma unroll 8
    for (int index = count - 1; index >= 0; --index) destination = partners[index] == row ? index : destination;
  }
  const auto in_run = [&](int place) -> short { return place < count ? place : Journey::kBelow; };
  journeys[1LL * batch * rows + row].destination = in_run(destination);
  journeys[1LL * batch * rows + destination].source = in_run(row);
}

// A block takes a column. It reads and writes in the order of memory, and shuffles only in shared memory.
template <typename T, int kRun>
__global__ void __launch_bounds__(kBlock) follow_journeys(const Dense<T> a, int count, const Journey* all_journeys) {
  constexpr int kAtOnce = 4;
  __shared__ T before[kRun], after[kRun];
  const Journey* const journeys = all_journeys + 1LL * blockIdx.x * a.rows;
  for (int index = blockIdx.y; index < a.columns; index += gridDim.y) {
    T* const column = &a[blockIdx.x].stored(0, index);
    for (unsigned row = threadIdx.x; row < count; row += kBlock) {
      const int destination = journeys[row].destination;
      const T element = before[row] = column[row];
      if (destination != Journey::kBelow) after[destination] = element;
    }
    __syncthreads();
    for (unsigned start = count + threadIdx.x; start < a.rows; start += kAtOnce * kBlock) {
      Journey own[kAtOnce];
      T elements[kAtOnce];
#pragma unroll
      for (int item = 0; item < kAtOnce; ++item)
        own[item] = start + item * kBlock < a.rows ? journeys[start + item * kBlock] : Journey{Journey::kBelow};
      // A short run moves few rows, and most of the column's cache lines need not be fetched.
#pragma unroll
      for (int item = 0; item < kAtOnce; ++item)
        elements[item] = column[own[item].destination != Journey::kBelow ? start + item * kBlock : 0];
#pragma unroll
      for (int item = 0; item < kAtOnce; ++item) {
        if (own[item].destination == Journey::kBelow) continue;
        after[own[item].destination] = elements[item];
        column[start + item * kBlock] = before[own[item].source];
      }
    }
    __syncthreads();
    for (unsigned row = threadIdx.x; row < count; row += kBlock) column[row] = after[row];
    __syncthreads();
  }
}

template <typename T>
void permute_rows(const Dense<T>& a, Pivots pivots, int first, int count, cudaStream_t stream) {
  if (pivots.rows == nullptr || a.is_empty()) return;
  const Scratch<Journey> journeys(size_t{1} * a.rows * a.batch_count, stream);
  for (int done = 0; done < count; done += kLongestRun<T>) {
    const Dense<T> rest = a.from(done, 0);
    const int length = std::min(kLongestRun<T>, count - done);
    run(trace_rows, divide_up(rest.rows, kBlock) * a.batch_count, kBlock, stream, pivots, first + done, length,
        rest.rows, journeys.get());
    run(length <= kShortRun<T> ? follow_journeys<T, kShortRun<T>> : follow_journeys<T, kLongestRun<T>>,
        dim3(a.batch_count, std::min(a.columns, kMaxGridHeight)), kBlock, stream, rest, length, journeys.get());
  }
}

// A warp takes a column. Sixteen exchanges touch at most 32 rows, so each lane follows one row through them, and moves
// it straight to where it ends.
template <typename T>
__global__ void __launch_bounds__(kBlock) move_rows(const Dense<T> a, Pivots pivots, Order order) {
  constexpr int kRun = kWarpLanes / 2;
  const int lane = threadIdx.x % kWarpLanes, warps = blockDim.x / kWarpLanes;
  const Slice<T> slice = a[blockIdx.x];
  for (int done = 0; done < a.rows; done += kRun) {
    const int length = min(kRun, a.rows - done), start = order == Order::Forwards ? done : a.rows - done - length;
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
    for (int column = blockIdx.y * warps + threadIdx.x / kWarpLanes; column < a.columns; column += gridDim.y * warps) {
      const T moved = is_mover ? slice.stored(source, column) : T(0);
      __syncwarp();
      if (is_mover) slice.stored(destination, column) = moved;
    }
    __syncwarp();
  }
}

template <typename T>
void exchange_rows(const Dense<T>& a, Pivots pivots, Order order, cudaStream_t stream) {
  constexpr int kWarps = kBlock / kWarpLanes;
  constexpr int kColumnsOfWarp = 2;
  const int columns = pivots.rows ? a.columns : 0;
  const dim3 grid(a.batch_count, std::min<long long>(divide_up(columns, kWarps * kColumnsOfWarp), kMaxGridHeight));
  run(move_rows<T>, grid, std::min(columns, kWarps) * kWarpLanes, stream, a, pivots, order);
}

#define INSTANTIATE(T)                                                         \
  template void permute_rows(const Dense<T>&, Pivots, int, int, cudaStream_t); \
  template void exchange_rows(const Dense<T>&, Pivots, Order, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
