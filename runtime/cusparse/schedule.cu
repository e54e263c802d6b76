#include <numeric>

#include "runtime/cusparse/schedule.cuh"

namespace wavecc::sparse {

std::vector<Place> fetch_places(const Pattern pattern, cudaStream_t stream) {
  const Scratch<Place> memory(pattern.count, stream);
  Place* const places = memory.get();
  for_each(pattern.count, stream, [=] __device__(long long entry) { places[entry] = pattern.place_of(entry); });
  std::vector<Place> result(pattern.count);
  copy_and_wait(result.data(), places, result.size() * sizeof(Place), stream);
  return result;
}

// A counting sort of the numbers below groups.size() into `count` groups. Those of group kNoEntry are left out.
struct Groups {
  std::vector<int> starts;
  std::vector<int> members;

  Groups(const std::vector<int>& groups, int count) : starts(count + 1) {
    for (const int group : groups)
      if (group != kNoEntry) ++starts[group + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    members.resize(starts.back());
    std::vector<int> next = starts;
    for (size_t member = 0; member < groups.size(); ++member)
      if (groups[member] != kNoEntry) members[next[groups[member]]++] = member;
  }
};

std::vector<Stage> plan_stages(const Groups& levels, const Groups& rows) {
  std::vector<Stage> stages;
  for (int level = 0; level + 1 < static_cast<int>(levels.starts.size()); ++level) {
    const int width = levels.starts[level + 1] - levels.starts[level];
    if (stages.empty() || width > kBlock || stages.back().widest > kBlock) stages.push_back({level, level, 0, 0});
    Stage& stage = stages.back();
    stage.end_level = level + 1;
    stage.widest = std::max(stage.widest, width);
    for (int index = levels.starts[level]; index < levels.starts[level + 1]; ++index) {
      const int row = levels.members[index];
      stage.longest_row = std::max(stage.longest_row, rows.starts[row + 1] - rows.starts[row]);
    }
  }
  return stages;
}

Schedule::Schedule(const Pattern& pattern, blas::Part part, cudaStream_t stream) : order(pattern.rows) {
  require(pattern.rows == pattern.columns);
  const std::vector<Place> places = fetch_places(pattern, stream);
  std::vector<int> diagonals(order, kNoEntry), row_of_entry(places.size(), kNoEntry);
  for (size_t entry = 0; entry < places.size(); ++entry) {
    if (pattern.tiling.kind != Tiling::None && places[entry].is_padding()) continue;
    const auto [row, column] = places[entry];
    require(row >= 0 && row < order && column >= 0 && column < order);
    if (row == column)
      diagonals[row] = entry;
    else if (blas::holds(part, row, column))
      row_of_entry[entry] = row;
  }
  if (const auto missing = std::find(diagonals.begin(), diagonals.end(), kNoEntry); missing != diagonals.end())
    first_missing_diagonal = missing - diagonals.begin();

  const Groups rows(row_of_entry, order);
  std::vector<int> columns, level_of_row(order);
  for (const int entry : rows.members) columns.push_back(places[entry].column);
  int level_count = 0;
  for (int step = 0; step < order; ++step) {
    const int row = part == blas::Part::Lower ? step : order - 1 - step;
    for (int index = rows.starts[row]; index < rows.starts[row + 1]; ++index)
      level_of_row[row] = std::max(level_of_row[row], level_of_row[columns[index]] + 1);
    level_count = std::max(level_count, level_of_row[row] + 1);
  }
  const Groups by_level(level_of_row, level_count);
  stages = plan_stages(by_level, rows);

  memory_ = allocate((size_t{2} + level_count + size_t{3} * order + 2 * columns.size()) * sizeof(int));
  int* next = static_cast<int*>(memory_.get());
  const auto upload = [&](const std::vector<int>& numbers) {
    copy_and_wait(next, numbers.data(), numbers.size() * sizeof(int), stream);
    return (next += numbers.size()) - numbers.size();
  };
  levels = {upload(by_level.starts), upload(by_level.members), upload(rows.starts),
            upload(columns),         upload(rows.members),     upload(diagonals)};
}

}  // namespace wavecc::sparse
