// What every tiling of the matrix product shares: its shape, and the way that operands get into shared memory.
#pragma once

namespace wavecc::blas {

constexpr int kSlabDepth = 16;

// The unit of every access to shared memory, and of those to global memory that are aligned.
template <typename Element>
struct alignas(4 * sizeof(Element)) Quad {
  Element items[4];
};

// Side by Side threads, each with Sums by Sums sums.
template <typename ElementType, typename RealType, int Side, int Sums>
struct TileShape {
  using Element = ElementType;
  using Real = RealType;
  static constexpr int kThreads = Side * Side;
  static constexpr int kTile = Side * Sums;
  static constexpr int kQuadsPerThread = kTile * kSlabDepth / 4 / kThreads;
};

// Moves slabs of one operand into shared memory. A "line" is a row of a or a column of b.
template <typename T>
class SlabLoader {
  using Element = typename T::Element;

 public:
  // `corner` is the tile's first element, and `lines` counts from there to the matrix's edge.
  __device__ SlabLoader(const Element* corner, long long line_stride, long long depth_stride, int lines)
      : runs_in_depth_(line_stride != 1), lines_(lines) {
    const long long outer_stride = runs_in_depth_ ? line_stride : depth_stride;
    const int quads_per_run = runs_in_depth_ ? kSlabDepth / 4 : T::kTile / 4;
    inner_ = 4 * (threadIdx.x & (quads_per_run - 1));
    outer_ = runs_in_depth_ ? threadIdx.x / (kSlabDepth / 4) : threadIdx.x / (T::kTile / 4);
    outer_step_ = runs_in_depth_ ? T::kThreads / (kSlabDepth / 4) : T::kThreads / (T::kTile / 4);
    next_ = corner + outer_ * outer_stride + inner_;
    quad_step_ = outer_step_ * outer_stride;
    slab_step_ = kSlabDepth * depth_stride;
    is_whole_and_aligned_ = lines >= T::kTile && outer_stride % 4 == 0 &&
                            reinterpret_cast<unsigned long long>(corner) % sizeof(Quad<Element>) == 0;
  }

  // `depth` counts from this slab to the end of the sums. What lies outside the matrix is zero.
  __device__ void fetch(int depth) {
    if (is_whole_and_aligned_ && depth >= kSlabDepth) {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad)
        fetched_[quad] = *reinterpret_cast<const Quad<Element>*>(next_ + quad * quad_step_);
    } else {
      const int inner_room = (runs_in_depth_ ? depth : lines_) - inner_;
      const int outer_room = (runs_in_depth_ ? lines_ : depth) - outer_;
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad) {
#pragma unroll
        for (int item = 0; item < 4; ++item) {
          const bool is_inside = item < inner_room && quad * outer_step_ < outer_room;
          fetched_[quad].items[item] = is_inside ? next_[quad * quad_step_ + item] : Element();
        }
      }
    }
    next_ += slab_step_;
  }

  __device__ void stage(typename T::Slab& slab) const {
    if (runs_in_depth_) {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad)
        T::put_along_depth(slab, outer_ + quad * (T::kThreads / (kSlabDepth / 4)), inner_, fetched_[quad]);
    } else {
#pragma unroll
      for (int quad = 0; quad < T::kQuadsPerThread; ++quad)
        T::put_across_lines(slab, inner_, outer_ + quad * (T::kThreads / (T::kTile / 4)), fetched_[quad]);
    }
  }

 private:
  bool runs_in_depth_;  // Which way neighbours in memory lie. "Inner" is along that way, and "outer" across it.
  bool is_whole_and_aligned_;
  int lines_;
  int inner_;
  int outer_;
  int outer_step_;
  const Element* next_;
  long long quad_step_;
  long long slab_step_;
  Quad<Element> fetched_[T::kQuadsPerThread];
};

}  // namespace wavecc::blas
