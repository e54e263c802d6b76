#include "machine/pressure_estimate.h"

#include <algorithm>

namespace wavecc::machine {
namespace {

struct Span {
  uint32_t start = 0;
  uint32_t end = 0;
};

// Positions count each block's start and its instructions.
std::vector<uint32_t> block_starts(const Function& function) {
  std::vector<uint32_t> starts = {0};
  for (const Block& block : function.blocks) starts.push_back(starts.back() + 1 + block.instructions.size());
  return starts;
}

std::vector<Span> live_spans(const Function& function, const std::vector<uint32_t>& starts) {
  std::vector<Span> spans(function.temps.size());
  std::vector<Span> loops;  // those around the current block, outermost first
  for (BlockIndex index = 0; index < function.blocks.size(); ++index) {
    const Block& block = function.blocks[index];
    uint32_t position = starts[index];
    while (!loops.empty() && loops.back().end <= position) loops.pop_back();
    if (!block.linear_predecessors.empty() && block.linear_predecessors.back() >= index) {
      loops.push_back({position, starts[block.linear_predecessors.back() + 1]});
    }
    auto define = [&](TempId temp) { spans[temp] = {position, std::max(spans[temp].end, position + 1)}; };
    auto use_until = [&](TempId temp, uint32_t end) { spans[temp].end = std::max(spans[temp].end, end); };
    for (const Phi& phi : block.phis) {
      define(phi.dst.value);
      for (const PhiSource& source : phi.sources) {
        if (source.value.is_temp()) use_until(source.value.value, starts[source.block + 1]);
      }
    }
    for (const Instruction& instruction : block.instructions) {
      ++position;
      for_each_temp(instruction.src, [&](TempId temp) {
        const auto entered = std::ranges::upper_bound(loops, spans[temp].start, {}, &Span::start);
        use_until(temp, entered != loops.end() ? entered->end : position);
      });
      for_each_temp(instruction.dst, define);
    }
  }
  return spans;
}

}  // namespace

std::vector<std::array<int, 2>> estimate_pressure(const Function& function) {
  const std::vector<uint32_t> starts = block_starts(function);
  const std::vector<Span> spans = live_spans(function, starts);
  std::vector<std::array<int, 2>> changes(starts.back() + 1);
  for (TempId temp = 0; temp < spans.size(); ++temp) {
    ++changes[spans[temp].start][function.temps[temp].is_vector];
    --changes[spans[temp].end][function.temps[temp].is_vector];
  }
  std::vector<std::array<int, 2>> peaks(function.blocks.size());
  std::array<int, 2> live = {};
  for (size_t block = 0; block < peaks.size(); ++block) {
    for (uint32_t position = starts[block]; position < starts[block + 1]; ++position) {
      for (const size_t file : {0, 1}) {
        live[file] += changes[position][file];
        peaks[block][file] = std::max(peaks[block][file], live[file]);
      }
    }
  }
  return peaks;
}

}  // namespace wavecc::machine
