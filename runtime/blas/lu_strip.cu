// LU of a narrow strip, a panel at a time. One block factors the panel in its registers. Two launches then bring the
// strip's other columns up to date: one for the panel's own rows, and one for those below.
#include <climits>
#include <optional>

#include "runtime/blas/lu.cuh"
#include "runtime/numerics/collective.cuh"

namespace wavecc::blas {

constexpr int kMaxThreads = 1024;
constexpr int kHeldBytes = 256;  // Of each thread. So the taller a panel, the narrower.
constexpr int kMaxRowsOfThread = 8;
template <typename T, int kRows>
constexpr int kPanelWidth = std::min<int>(kWarpLanes, kHeldBytes / (kRows * sizeof(T)));

// For each of a panel's first rows, where it went and whence its replacement came. No other row moves but to these.
struct Moves {
  int destinations[kWarpLanes];
  int sources[kWarpLanes];
};

// Numbers that are not negative have the order of their bits, which shared memory can compare atomically.
template <typename T>
__device__ auto rank_of(T value) {
  const RealOf<T> size = kIsComplex<T> ? fabs(size_of(value)) : size_of(value);  // A sum that is NaN may have a sign.
  if constexpr (sizeof size == sizeof(float))
    return __float_as_int(size);
  else
    return __double_as_longlong(size);
}

// One correction makes a product with the reciprocal the rounded quotient (Markstein, "Computation of elementary
// functions on the IBM RISC System/6000 processor", 1990), where nothing on the way leaves the normal range.
template <typename T, int kCount>
__device__ void divide_all(T (&values)[kCount], T divisor) {
  if constexpr (!kIsComplex<T> && kCount > 1) {
    if (fabs(divisor) > T(0x1p-40) && fabs(divisor) < T(0x1p40)) {
      const T reciprocal = 1 / divisor;
#pragma unroll
      for (T& value : values) {
        const T rough = value * reciprocal;
        value = fma(fma(-rough, divisor, value), reciprocal, rough);
      }
      return;
    }
  }
#pragma unroll
  for (T& value : values) value = value / divisor;
}

// Rows stay in their threads' registers and only their numbers, `places`, are exchanged. Each step turns the registers
// by one, so that its column is always the first and the loop need not be unrolled.
template <typename T, int kRows>
class HeldPanel {
 public:
  static constexpr int kWidth = kPanelWidth<T, kRows>;
  using Rank = decltype(rank_of(T()));

  struct Shared {
    alignas(16) T pivot_row[kWidth];
    Rank greatest[kWidth];
    int pivot_places[kWidth];
  };

  __device__ HeldPanel(const Dense<T>& panel, Shared& shared)
      : a_(panel[blockIdx.x]), columns_(panel.columns), shared_(shared) {
    if (threadIdx.x < kWidth) shared.greatest[threadIdx.x] = 0, shared.pivot_places[threadIdx.x] = INT_MAX;
#pragma unroll
    for (int held = 0; held < kRows; ++held) places_[held] = origin(held) < panel.rows ? origin(held) : kNoRow;
    const T* column = a_.data;
#pragma unroll
    for (int item = 0; item < kWidth; ++item) {
#pragma unroll
      for (int held = 0; held < kRows; ++held) rows_[held][item] = column[offset_of(max(places_[held], 0))];
      column += item + 1 < columns_ ? a_.column_stride : 0;
    }
    __syncthreads();
  }

  // Both choose the pivot's place, and return whether this thread holds it. This one takes the diagonal.
  __device__ bool keep_pivot(int step) const {
    if (threadIdx.x == step) shared_.pivot_places[step] = step;
    __syncthreads();
    return threadIdx.x == step;
  }

  // This one takes the first of the greatest elements.
  __device__ bool find_pivot(int step) const {
    Rank ranks[kRows], own = -1;
#pragma unroll
    for (int held = 0; held < kRows; ++held) {
      ranks[held] = places_[held] >= step ? rank_of(rows_[held][0]) : -1;
      own = max(own, ranks[held]);
    }
    const Rank in_warp = merge_in_warp(own, [](Rank left, Rank right) { return max(left, right); });
    if (threadIdx.x % kWarpLanes == 0) atomicMax(&shared_.greatest[step], in_warp);
    __syncthreads();
    int place = kNoRow;
    if (own == shared_.greatest[step]) {
      place = INT_MAX;
#pragma unroll
      for (int held = 0; held < kRows; ++held) place = min(place, ranks[held] == own ? places_[held] : INT_MAX);
      atomicMin(&shared_.pivot_places[step], place);
    }
    __syncthreads();
    return place == shared_.pivot_places[step];
  }

  // The finished columns get zeros in the pivot's row, so that the elimination leaves them alone.
  __device__ void publish_pivot_row(int step, bool has_pivot, int* source) {
    const int pivot_place = shared_.pivot_places[step];
    const bool is_displaced = places_[0] == step;  // Only a thread's first row can be so high.
    if (__any_sync(kWholeWarp, has_pivot)) {
#pragma unroll
      for (int held = 0; held < kRows; ++held) {
        if (places_[held] != pivot_place) continue;
#pragma unroll
        for (int item = 0; item < kWidth; ++item) shared_.pivot_row[item] = rows_[held][item];
        places_[held] = step;
        *source = origin(held);
      }
      __syncwarp();
      const int lane = threadIdx.x % kWarpLanes;
      if (lane >= columns_ - step && lane < kWidth) shared_.pivot_row[lane] = T(0);
    }
    if (is_displaced) places_[0] = pivot_place;
    __syncthreads();
  }

  __device__ void eliminate(int step, T pivot) {
    const int last_kept = pivot == T(0) ? INT_MAX : step;
    T quotients[kRows];
#pragma unroll
    for (int held = 0; held < kRows; ++held) quotients[held] = rows_[held][0];
    divide_all(quotients, pivot);
#pragma unroll
    for (int held = 0; held < kRows; ++held) {
      const bool is_below = places_[held] > last_kept;
      const T head = rows_[held][0], quotient = quotients[held], factor = is_below ? quotient : T(0);
#pragma unroll
      for (int item = 1; item < kWidth; ++item)
        rows_[held][item - 1] = rows_[held][item] - factor * shared_.pivot_row[item];
      rows_[held][kWidth - 1] = is_below ? quotient : head;
    }
  }

  // A narrow panel's spare registers come first. They go to its first column, and are written over.
  __device__ void store() const {
    T* column = a_.data;
    T* columns[kWidth];
#pragma unroll
    for (int item = 0; item < kWidth; ++item) {
      columns[item] = column;
      column += item + columns_ >= kWidth ? a_.column_stride : 0;
    }
#pragma unroll
    for (int held = 0; held < kRows; ++held) {
      if (places_[held] == kNoRow) continue;
#pragma unroll
      for (int item = 0; item < kWidth; ++item) columns[item][offset_of(places_[held])] = rows_[held][item];
    }
  }

  __device__ int first_place() const { return places_[0]; }

 private:
  static constexpr int kNoRow = -1;

  __device__ static int origin(int held) { return held * blockDim.x + threadIdx.x; }

  // The mask shows that the row's offset is small, so the access takes the column's address from scalar registers.
  __device__ static unsigned offset_of(unsigned row) { return row & (kMaxThreads * kMaxRowsOfThread - 1); }

  Slice<T> a_;
  int columns_;
  Shared& shared_;
  T rows_[kRows][kWidth];
  int places_[kRows];
};

template <typename T, int kRows>
__global__ void __launch_bounds__(kMaxThreads)
    factor_panel(const Dense<T> panel, int first, Pivots pivots, int* info, Moves* moves) {
  __shared__ typename HeldPanel<T, kRows>::Shared shared;
  __shared__ int sources[kWarpLanes];
  HeldPanel<T, kRows> held(panel, shared);
  int first_zero = 0;
  for (int step = 0; step < panel.columns; ++step) {
    held.publish_pivot_row(step, pivots.rows ? held.find_pivot(step) : held.keep_pivot(step), &sources[step]);
    const T pivot = shared.pivot_row[0];
    first_zero = first_zero == 0 && pivot == T(0) ? first + step + 1 : first_zero;
    held.eliminate(step, pivot);
  }
  held.store();
  const int step = threadIdx.x;
  if (step >= panel.columns) return;
  if (pivots.rows) pivots.rows[blockIdx.x * pivots.batch_stride + first + step] = first + shared.pivot_places[step] + 1;
  if (moves) moves[blockIdx.x].destinations[step] = held.first_place(), moves[blockIdx.x].sources[step] = sources[step];
  if (info && step == 0 && (first == 0 || info[blockIdx.x] == 0)) info[blockIdx.x] = first_zero;
}

// `rows` starts at the panel's first row, and the panel is `width` columns of it from `start`. A warp takes one of the
// other columns, with a row in each lane. It moves the rows, and right of the panel it solves for those of u.
template <typename T>
__global__ void __launch_bounds__(kBlock)
    finish_panel_rows(const Dense<T> rows, int start, int width, const Moves* moves) {
  __shared__ T triangle[kWarpLanes][kWarpLanes];
  constexpr int kWarps = kBlock / kWarpLanes;
  const Slice<T> a = rows[blockIdx.x];
  const int lane = threadIdx.x % kWarpLanes, warp = threadIdx.x / kWarpLanes, own = min(lane, width - 1);
  const int index = blockIdx.y * kWarps + warp;
  const bool is_active = lane < width && index < rows.columns - width;
  const int source = moves[blockIdx.x].sources[own], destination = moves[blockIdx.x].destinations[own];
  T* const column = a.data + (index < start ? index : index + width) * a.column_stride;
#pragma unroll
  for (int step = warp; step < warp + kWarpLanes; step += kWarps)
    triangle[step][lane] = a.data[own + (start + min(step, width - 1)) * a.column_stride];
  T x = 0, displaced = 0;
  if (is_active) x = column[source], displaced = column[lane];
  __syncthreads();
  if (is_active && destination >= width) column[destination] = displaced;
#pragma unroll 4
  for (int known = 0; known < (index < start ? 0 : width); ++known) {
    const T rest = x - triangle[known][lane] * from_lane(x, known);
    x = lane > known ? rest : x;
  }
  if (is_active) column[lane] = x;
}

template <typename T>
constexpr int kUpdatedColumns = 32 / sizeof(T);

// `rest` starts at the panel's first element. Its rows below the panel lose their multiples of the panel's own rows. A
// thread takes a row of a few columns.
template <typename T>
__global__ void __launch_bounds__(kBlock) update_below_panel(const Dense<T> rest, int width) {
  constexpr int kColumns = kUpdatedColumns<T>, kAtOnce = 8;
  __shared__ alignas(16) T minus_u[kWarpLanes][kColumns];
  const Slice<T> a = rest[blockIdx.x];
  const int first = width + blockIdx.y * kColumns, count = min(kColumns, rest.columns - first);
  const unsigned row = width + blockIdx.z * kBlock + threadIdx.x;
  T* const own = a.data + row;
  T* const targets = own + first * a.column_stride;
  T sums[kColumns], factors[kAtOnce];
  if (row < rest.rows) load_columns(sums, targets, a.column_stride, count);
  const int step = threadIdx.x % kWarpLanes, column = threadIdx.x / kWarpLanes;
  if (column < kColumns)
    minus_u[step][column] = step < width && column < count ? -a.data[step + (first + column) * a.column_stride] : T(0);
  __syncthreads();
  if (row >= rest.rows) return;
  for (int done = 0; done < width; done += kAtOnce) {
    load_columns(factors, own + done * a.column_stride, a.column_stride, width - done);
#pragma unroll
    for (int step = 0; step < kAtOnce; ++step) {
#pragma unroll
      for (int item = 0; item < kColumns; ++item) sums[item] += factors[step] * minus_u[done + step][item];
    }
  }
#pragma unroll
  for (int item = 0; item < kColumns; ++item)
    if (item < count) targets[item * a.column_stride] = sums[item];
}

template <typename T>
struct PanelShape {
  void (*kernel)(Dense<T>, int, Pivots, int*, Moves*);
  int rows_of_thread;
  int width;
};

// The widest panel of this height that a block can hold. If there is none, the kernel is null.
template <typename T>
PanelShape<T> shape_for(int rows) {
  constexpr int kSome = kMaxRowsOfThread / 2, kMax = kMaxRowsOfThread;
  if (rows <= kBlock) return {factor_panel<T, 1>, 1, kPanelWidth<T, 1>};
  if (rows <= kSome * kMaxThreads) return {factor_panel<T, kSome>, kSome, kPanelWidth<T, kSome>};
  if (rows <= kMax * kMaxThreads) return {factor_panel<T, kMax>, kMax, kPanelWidth<T, kMax>};
  return {nullptr, 0, kTallPanelWidth};
}

// Each panel passes over the rest of its strip, so more of them would cost more than a further halving does.
template <typename T>
int strip_width(int rows) {
  constexpr int kPanelsOfStrip = 8, kWidestStrip = 128;
  const PanelShape<T> shape = shape_for<T>(rows);
  return shape.kernel ? std::min(kPanelsOfStrip * shape.width, kWidestStrip) : shape.width;
}

template <typename T>
void factor_strip(const Dense<T>& strip, int first, Pivots pivots, int* info, cudaStream_t stream) {
  if (!shape_for<T>(strip.rows).kernel) return factor_tall_panel(strip, first, pivots, info, stream);
  const int count = strip.batch_count;
  std::optional<Scratch<Moves>> moves;
  for (int start = 0, width = 0; start < strip.columns; start += width) {
    const Dense<T> rest = strip.from(start, start);
    const PanelShape<T> shape = shape_for<T>(rest.rows);
    width = std::min(shape.width, rest.columns);
    if (width < strip.columns && !moves) moves.emplace(count, stream);
    run(shape.kernel, count, divide_up(rest.rows, shape.rows_of_thread * kWarpLanes) * kWarpLanes, stream,
        rest.column_range(0, width), first + start, pivots, info, moves ? moves->get() : nullptr);
    if (!moves) return;
    run(finish_panel_rows<T>, dim3(count, divide_up(strip.columns - width, kBlock / kWarpLanes)), kBlock, stream,
        strip.from(start, 0), start, width, moves->get());
    const dim3 grid(count, divide_up(rest.columns - width, kUpdatedColumns<T>), divide_up(rest.rows - width, kBlock));
    run(update_below_panel<T>, grid, kBlock, stream, rest, width);
  }
}

#define INSTANTIATE(T)              \
  template int strip_width<T>(int); \
  template void factor_strip(const Dense<T>&, int, Pivots, int*, cudaStream_t);
WAVECC_FOR_EACH_NUMBER(INSTANTIATE)

}  // namespace wavecc::blas
