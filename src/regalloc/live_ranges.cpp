#include "regalloc/live_ranges.h"

#include <algorithm>
#include <span>
#include <utility>

#include "support/error.h"

namespace wavecc::regalloc {
namespace {

using machine::BlockIndex;
using machine::TempId;

// Sorted ranges that touch and hold the same value become one. Those before `first` are known not to.
void fuse_neighbours(RangeList& ranges, size_t first = 0) {
  size_t kept = first;
  for (const Range& range : std::span(ranges.begin() + first, ranges.end())) {
    if (kept != 0 && ranges[kept - 1].value == range.value && ranges[kept - 1].end >= range.start) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

class RangeBuilder {
 public:
  RangeBuilder(const machine::Function& function, bool of_vectors)
      : function_(function), of_vectors_(of_vectors), visited_by_(function.blocks.size(), UINT32_MAX) {
    live_.of_temp.resize(function.temps.size());
  }

  LiveRanges build() {
    for (BlockIndex index = 0; index < function_.blocks.size(); ++index) scan_block(index);
    block_starts_.push_back(live_.point_count);
    std::ranges::sort(live_ins_);
    for (size_t next = 0; next < live_ins_.size();) {
      const TempId temp = live_ins_[next].first;
      for (; next < live_ins_.size() && live_ins_[next].first == temp; ++next) work_.push_back(live_ins_[next].second);
      extend_to_definitions(temp);
    }
    return std::move(live_);
  }

 private:
  bool is_tracked(TempId temp) const { return function_.temps[temp].is_vector == of_vectors_; }

  // Definitions come before uses in block order, but a carrier's differ from edge to edge.
  TempId value_on_entry(TempId temp) const {
    if (function_.temps[temp].is_phi_carrier) return temp;
    WAVECC_ASSERT(!live_.of_temp[temp].empty());
    return live_.of_temp[temp].front().value;
  }

  void scan_block(BlockIndex index) {
    const Point start = live_.point_count;
    block_starts_.push_back(start);
    Point point = start + kPointsPerInstruction;
    for (const machine::Instruction& instruction : function_.blocks[index].instructions) {
      machine::for_each_temp(instruction.src, [&](TempId temp) {
        if (is_tracked(temp)) note_use(temp, index, point);
      });
      if (of_vectors_ && instruction.has(machine::kMayOverwriteAddend)) {
        // The result may come to start late, in its addend's place, so the factors must outlast the instruction.
        machine::for_each_temp(std::array{instruction.src[0], instruction.src[1]}, [&](TempId temp) {
          if (is_tracked(temp)) note_use(temp, index, point + 1);
        });
      }
      machine::for_each_temp(instruction.dst, [&](TempId temp) {
        if (is_tracked(temp)) note_definition(temp, instruction, point);
      });
      if (instruction.kind == machine::Kind::Call)
        live_.calls.push_back({point, index, (point - start) / kPointsPerInstruction - 1});
      point += kPointsPerInstruction;
    }
    live_.point_count = point;
  }

  void note_use(TempId temp, BlockIndex block, Point point) {
    RangeList& ranges = live_.of_temp[temp];
    if (ranges.empty() || ranges.back().start < block_starts_[block]) {
      ranges.push_back({block_starts_[block], 0, value_on_entry(temp)});
      live_ins_.emplace_back(temp, block);
    }
    ranges.back().end = point + 1;
  }

  void note_definition(TempId temp, const machine::Instruction& instruction, Point point) {
    const machine::Operand source = instruction.src[0];
    const bool is_alias = instruction.kind == machine::Kind::Copy && source.kind == instruction.dst[0].kind;
    const TempId value = is_alias ? live_.of_temp[source.value].back().value : temp;
    live_.of_temp[temp].push_back({instruction.has(machine::kKeepsSources) ? point : point + 1, point + 2, value});
  }

  // Walks back from the blocks in `work_`, where `temp` is live on entry.
  void extend_to_definitions(TempId temp) {
    RangeList& ranges = live_.of_temp[temp];
    const size_t local_count = ranges.size();
    const TempId value = value_on_entry(temp);
    while (!work_.empty()) {
      const auto& predecessors = function_.blocks[work_.back()].predecessors(of_vectors_);
      work_.pop_back();
      WAVECC_ASSERT(!predecessors.empty());
      for (const BlockIndex block : predecessors) {
        if (std::exchange(visited_by_[block], temp) == temp) continue;
        const Point end = block_starts_[block + 1];
        Range* after = std::ranges::lower_bound(ranges.begin(), ranges.begin() + local_count, end, {}, &Range::start);
        if (after != ranges.begin() && after[-1].start >= block_starts_[block]) {
          after[-1].end = end;
        } else {
          ranges.push_back({block_starts_[block], end, value});
          work_.push_back(block);
        }
      }
    }
    std::ranges::sort(ranges, {}, &Range::start);
    fuse_neighbours(ranges);
  }

  const machine::Function& function_;
  bool of_vectors_;
  LiveRanges live_;
  std::vector<Point> block_starts_;
  std::vector<std::pair<TempId, BlockIndex>> live_ins_;
  std::vector<BlockIndex> work_;
  std::vector<TempId> visited_by_;
};

}  // namespace

LiveRanges compute_live_ranges(const machine::Function& function, bool of_vectors) {
  return RangeBuilder(function, of_vectors).build();
}

bool can_share_register(const RangeList& first, const RangeList& second) {
  if (first.size() > second.size()) return can_share_register(second, first);
  const Range* other = second.begin();
  for (const Range& range : first) {
    other = std::ranges::upper_bound(other, second.end(), range.start, {}, &Range::end);
    for (const Range* overlap = other; overlap != second.end() && overlap->start < range.end; ++overlap) {
      if (overlap->value != range.value) return false;
    }
  }
  return true;
}

void absorb_ranges(RangeList& into, RangeList& from) {
  if (into.size() < from.size()) std::swap(into, from);
  if (from.empty()) return;
  // Merging from the back moves only what lies after the new ranges, which is little when chains grow forwards.
  size_t old_count = into.size();
  size_t new_count = from.size();
  into.resize(old_count + new_count);
  bool overlaps = false;
  for (size_t place = into.size(); new_count != 0;) {
    const bool takes_old = old_count != 0 && into[old_count - 1].start > from[new_count - 1].start;
    into[--place] = takes_old ? into[--old_count] : from[--new_count];
    overlaps |= place + 1 < into.size() && into[place].end > into[place + 1].start;
  }
  overlaps |= old_count != 0 && into[old_count - 1].end > into[old_count].start;
  if (overlaps) fuse_neighbours(into, old_count);
  from.clear();
}

}  // namespace wavecc::regalloc
