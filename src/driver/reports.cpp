#include "driver/reports.h"

#include <algorithm>
#include <unordered_set>

#include "elf/launch_protocol.h"
#include "support/demangle.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

std::string escape_for_make(std::string_view path) {
  std::string escaped;
  for (const char byte : path) {
    if (byte == ' ' || byte == '\t' || byte == '#') escaped += '\\';
    if (byte == '$') escaped += '$';
    escaped += byte;
  }
  return escaped;
}

std::string describe_cause(const simt::Conflict& cause, const SourceManager& sources) {
  // By simt::Doubt.
  constexpr std::string_view kCauses[] = {
      "a warp function may wait for threads on another path", "a barrier may wait for threads on another path",
      "a loop may wait for threads on another path", "threads may call different functions that wait"};
  const std::string_view text = kCauses[static_cast<size_t>(cause.doubt)];
  if (!cause.location.is_valid()) return std::string(text);
  const SourcePosition position = sources.position(cause.location);
  return formatted("{}, at {}:{}", text, position.path, position.line);
}

// Lockstep, the usual form, goes without saying.
std::string describe_forms(const std::string& kernel, const BackEndResult& result, const SourceManager& sources,
                           const isa::Target& target) {
  std::string text;
  const simt::GeneralForms& forms = result.general_forms;
  if (const auto form = forms.find(kernel); form != forms.end())
    append_formatted(text, "  general form: {}\n", describe_cause(form->second.cause, sources));
  if (const auto form = forms.find(kernel + std::string(elf::kAnyShapeSuffix)); form != forms.end()) {
    append_formatted(text, "  lockstep if blockDim.x is a multiple of {}; in other launches {}\n",
                     elf::kRegularRowThreads, describe_cause(form->second.cause, sources));
  }
  if (std::ranges::count(result.kernels, kernel + std::string(elf::kLargeSharedSuffix), &elf::KernelMetadata::name) !=
      0) {
    append_formatted(text, "  a launch with over {} bytes of shared memory keeps it in global memory, which is slow\n",
                     target.lds_bytes_per_group);
  }
  return text;
}

}  // namespace

void PassTimer::finish(std::string_view pass) {
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - last_;
  auto row = std::find_if(rows_.begin(), rows_.end(), [&](const Row& each) { return each.pass == pass; });
  if (row == rows_.end()) row = rows_.insert(row, {std::string(pass)});
  row->milliseconds += elapsed.count();
  restart();
}

std::string PassTimer::report(std::string_view title) const {
  double total = 0;
  for (const Row& row : rows_) total += row.milliseconds;
  std::string text = formatted("{:10.3f} ms        {}\n", total, title);
  for (const Row& row : rows_) {
    append_formatted(text, "{:10.3f} ms {:5.1f}%   {}\n", row.milliseconds, 100 * row.milliseconds / total, row.pass);
  }
  return text;
}

std::string describe_passes() {
  std::string text;
  for (const ir::PassInfo& pass : ir::all_passes()) {
    const bool is_optional = pass.need == ir::PassInfo::Need::Optional;
    append_formatted(text, "{:20}{:10}{}\n", pass.name, is_optional ? "optional" : "required", pass.purpose);
  }
  return text;
}

std::string describe_resource_usage(const BackEndResult& result, const SourceManager& sources,
                                    const isa::Target& target) {
  constexpr std::string_view kLimits[] = {"the most there can be", "limited by VGPRs", "limited by SGPRs",
                                          "limited by LDS"};
  std::string text;
  for (const elf::KernelMetadata& kernel : result.kernels) {
    if (elf::is_variant(kernel.name)) continue;
    const unsigned group_size = std::min(kernel.max_flat_workgroup_size, isa::ResourceUse().group_size);
    const isa::Occupancy occupancy =
        isa::occupancy(target, {kernel.vgpr_count, kernel.sgpr_count, kernel.group_segment_fixed_size, group_size});
    append_formatted(text, "{} on {}\n  {} VGPRs, {} SGPRs, {} bytes of LDS, {} bytes of scratch{}\n",
                     demangle(kernel.name), target.name, kernel.vgpr_count, kernel.sgpr_count,
                     kernel.group_segment_fixed_size, kernel.private_segment_fixed_size,
                     kernel.uses_dynamic_stack ? " and a call stack" : "");
    append_formatted(text, "  spills: {} VGPRs, {} SGPRs\n  occupancy: {} of {} waves per SIMD in blocks of {}, {}\n",
                     kernel.vgpr_spill_count, kernel.sgpr_spill_count, occupancy.waves_per_simd,
                     target.max_waves_per_simd, group_size, kLimits[static_cast<size_t>(occupancy.limit)]);
    text += describe_forms(kernel.name, result, sources, target);
  }
  return text;
}

std::string dependency_rule(const std::string& target, std::span<const host::IncludedFile> files,
                            const DependencyOptions& options) {
  std::string rule = (options.target.empty() ? escape_for_make(target) : options.target) + ':';
  std::string phony_rules;
  std::unordered_set<std::string_view> seen;
  for (const host::IncludedFile& file : files) {
    if (!seen.insert(file.path).second || (file.is_system && options.omits_system_headers)) continue;
    append_formatted(rule, " \\\n  {}", escape_for_make(file.path));
    if (options.adds_phony_targets && seen.size() > 1)
      append_formatted(phony_rules, "\n{}:\n", escape_for_make(file.path));
  }
  return rule + '\n' + phony_rules;
}

}  // namespace wavecc::driver
