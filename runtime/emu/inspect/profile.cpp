// Sums the cycle model's counts by source line.
#include "runtime/emu/inspect/profile.h"

#include <algorithm>
#include <map>
#include <vector>

#include "elf/line_table.h"
#include "runtime/emu/inspect/source_text.h"
#include "runtime/emu/timing/cycle_model.h"
#include "support/demangle.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

double percentage(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::vector<SourceLine> lines_of(const Launch& launch, const Step& step) {
  std::vector<SourceLine> lines = launch.calls_to(step);
  lines.push_back(launch.source_of(step));
  return lines;
}

// A line's counts include those of what it calls, whose lines follow it, indented.
std::vector<std::pair<std::string, InstructionProfile>> rows_of(const Launch& launch, const CycleModel& model) {
  std::map<std::vector<SourceLine>, InstructionProfile> by_calls;
  std::map<uint64_t, const Step*> by_address;
  for (const auto& [step, totals] : model.profile()) {
    for (std::vector<SourceLine> lines = lines_of(launch, *step); !lines.empty(); lines.pop_back())
      by_calls[lines] += totals;
    by_address[step->address] = step;
  }
  std::vector<std::pair<std::string, InstructionProfile>> rows;
  if (launch.dispatch.lines == nullptr) {
    for (const auto& [address, step] : by_address) rows.emplace_back(launch.describe(*step), model.profile().at(step));
    return rows;
  }
  SourceText sources;
  for (const auto& [lines, totals] : by_calls) {
    const auto& [path, line] = lines.back();
    const std::string label =
        line == 0 ? "(no line)" : formatted("{}:{}  {}", file_name_of(path), line, sources.line(path, line));
    rows.emplace_back(std::string(2 * (lines.size() - 1), ' ') + label, totals);
  }
  return rows;
}

}  // namespace

std::string profile_table(const Launch& launch, const CycleModel& model) {
  const auto rows = rows_of(launch, model);
  InstructionProfile total;
  for (const auto& [step, counts] : model.profile()) total += counts;
  std::string text = formatted("profile of {} on {}: {} instructions, {} modelled cycles, {} waves per SIMD\n",
                               readable_name(launch.dispatch.kernel_name), launch.target.name, total.instructions,
                               model.cycles(), launch.waves_per_simd);
  text += "instructions      cycles   share  active lanes  extra cache lines  bank conflicts\n";
  for (const auto& [label, counts] : rows) {
    const double share = percentage(counts.clocks, total.clocks);
    append_formatted(text, "{:12}{:12.0f}{:7.1f}%{:13.0f}%{:19}{:16}  {}\n", counts.instructions,
                     share / 100 * static_cast<double>(model.cycles()), share,
                     percentage(counts.active_lanes, counts.executions * launch.target.wave_size),
                     counts.extra_cache_lines, counts.bank_conflicts, label);
  }
  if (launch.dispatch.lines == nullptr) text += "compile with -lineinfo to see this by source line\n";
  return text;
}

std::string line_coverage(const Launch& launch, const CycleModel& model) {
  const elf::LineTable& table = *launch.dispatch.lines;
  std::map<std::string, std::map<uint32_t, uint64_t>> files;
  for (const elf::LineTable::Row& row : table.rows()) {
    if (row.line != 0) files[table.files()[row.file]].try_emplace(row.line);
    for (const elf::LineTable::Call& call : table.calls_at(row.address))
      files[std::string(call.path)].try_emplace(call.line);
  }
  for (const auto& [step, totals] : model.profile()) {
    for (const SourceLine& source : lines_of(launch, *step)) {
      if (source.line == 0) continue;
      uint64_t& threads = files[source.path][source.line];
      threads = std::max(threads, totals.active_lanes);
    }
  }
  std::string text;
  for (const auto& [path, lines] : files) {
    append_formatted(text, "TN:\nSF:{}\n", canonical_path(path));
    for (const auto& [line, threads] : lines) append_formatted(text, "DA:{},{}\n", line, threads);
    const auto reached = std::count_if(lines.begin(), lines.end(), [](const auto& entry) { return entry.second != 0; });
    append_formatted(text, "LF:{}\nLH:{}\nend_of_record\n", lines.size(), reached);
  }
  return text;
}

}  // namespace wavecc::emu
