// The order in which the rows of a triangle can be solved. A row's level is one more than that of the rows it needs,
// and the rows of a level are independent (Anderson and Saad, "Solving sparse triangular linear systems on parallel
// computers", 1989). No block ever waits for another.
#pragma once

#include <vector>

#include "runtime/cusparse/operands.cuh"

namespace wavecc::sparse {

constexpr int kNoEntry = -1;

// On the device.
struct Levels {
  const int* starts;  // Of each level in `rows`.
  const int* rows;
  const int* offsets;  // Of each row in `columns` and `entries`, which leave out the diagonal.
  const int* columns;
  const int* entries;    // Where the matrix has the value.
  const int* diagonals;  // Likewise, or kNoEntry.
};

// One launch: a level that fills several blocks, or a run of levels that one block takes in turn.
struct Stage {
  int first_level;
  int end_level;
  int widest;  // In rows.
  int longest_row;
};

class Schedule {
 public:
  // It reads the pattern on the host, so it waits for the stream. Entries outside the triangle are ignored.
  Schedule(const Pattern& pattern, blas::Part part, cudaStream_t stream);

  Levels levels;
  std::vector<Stage> stages;
  int order;
  int first_missing_diagonal = kNoEntry;

 private:
  DeviceMemory memory_;
};

// Calls body(row, column, lane, lanes) with `lanes` neighbouring threads for each row, level by level. Whole warps call
// it together, and those without a row get kNoEntry.
template <typename Body>
__global__ void __launch_bounds__(kBlock)
    walk_levels(const Levels levels, const Stage stage, int lanes, int columns, const Body body) {
  const int rows_in_block = blockDim.x / lanes;
  for (int column = blockIdx.y; column < columns; column += gridDim.y) {
    for (int level = stage.first_level; level < stage.end_level; ++level) {
      const int end = levels.starts[level + 1];
      for (long long first = levels.starts[level] + 1LL * blockIdx.x * rows_in_block; first < end;
           first += 1LL * gridDim.x * rows_in_block) {
        const long long index = first + threadIdx.x / lanes;
        body(index < end ? levels.rows[index] : kNoEntry, column, threadIdx.x % lanes, lanes);
      }
      __syncthreads();
    }
  }
}

template <typename Body>
void walk(const Schedule& schedule, int most_lanes, int columns, cudaStream_t stream, const Body& body) {
  constexpr int kEntriesOfLane = 4;
  for (const Stage& stage : schedule.stages) {
    int lanes = 1;
    while (lanes < most_lanes && lanes * kEntriesOfLane < stage.longest_row) lanes *= 2;
    const long long threads = divide_up(1LL * stage.widest * lanes, kWarpLanes) * kWarpLanes;
    const dim3 grid(stage.end_level - stage.first_level == 1 ? divide_up(threads, kBlock) : 1,
                    std::min(columns, blas::kMaxGridHeight));
    run(walk_levels<Body>, grid, std::min<long long>(threads, kBlock), stream, schedule.levels, stage, lanes, columns,
        body);
  }
}

}  // namespace wavecc::sparse
