#include "driver/job.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "driver/machine_targets.h"
#include "driver/option_table.h"
#include "lexer/predefined.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

using Targets = std::vector<const isa::Target*>;

constexpr std::string_view kFallbackTarget = "gfx1100";

void add_target(Targets& targets, const isa::Target* target) {
  if (target && std::find(targets.begin(), targets.end(), target) == targets.end()) targets.push_back(target);
}

const isa::Target* require_target(std::string_view name) {
  if (const isa::Target* target = isa::find_target(name)) return target;
  std::string known;
  for (const isa::Target& target : isa::all_targets()) append_formatted(known, "{}, ", target.name);
  throw InputError(formatted("unknown target '{}'; the targets are {}native and sm_NN", name, known));
}

Targets default_targets() {
  const char* variable = std::getenv("WAVECC_ARCH");
  Targets targets;
  for (const std::string& name : split_words(variable ? variable : "", ",; ")) {
    if (name != "native") add_target(targets, require_target(name));
  }
  if (!targets.empty()) return targets;
  for (const isa::Target* target : targets_of_machine()) add_target(targets, target);
  if (targets.empty()) targets.push_back(require_target(kFallbackTarget));
  return targets;
}

// Build scripts name NVIDIA's GPUs, and so does their `all`.
bool means_default(std::string_view name) {
  return name.starts_with("sm_") || name.starts_with("compute_") || name.starts_with("lto_") || name == "native" ||
         name == "all" || name == "all-major";
}

// A target named outright wins over the sm_NN that a build script adds.
Targets choose_targets(std::span<const std::string> names) {
  Targets targets;
  for (const std::string& name : names) {
    if (!means_default(name)) add_target(targets, require_target(name));
  }
  if (targets.empty()) targets = default_targets();
  for (const isa::Target*& target : targets) target = suited_to_machine(target);
  return targets;
}

bool belongs_to_nvidia(const std::string& folder) {
  return file_exists(folder + "/crt/host_config.h") || file_exists(folder + "/../crt/host_config.h");
}

bool belongs_to_rocm(const std::string& folder) { return is_folder(folder + "/hip/amd_detail"); }

}  // namespace

Job::Job(Options given, std::string installation_root)
    : options(std::move(given)), root(std::move(installation_root)), targets(choose_targets(options.architectures)) {
  for (const isa::Target* target : targets) {
    if (options.wave_size != 0 && options.wave_size != target->wave_size)
      throw InputError(formatted("waves of {} lanes are not supported on {}", options.wave_size, target->name));
  }
  options.omits_portable_ir |= options.wave_size != 0;
  // As the host compiler does, ignore a request to search a standard folder early. Ours is one too.
  auto is_unwanted = [&](const std::string& folder) {
    const std::string path = canonical_path(folder);
    return path == "/usr/include" || path == include_folder() || belongs_to_nvidia(folder) || belongs_to_rocm(folder);
  };
  std::erase_if(options.include_folders, is_unwanted);
  std::erase_if(options.system_include_folders, is_unwanted);
}

std::string Job::include_folder() const { return root.empty() ? "" : join_path(root, "include"); }
std::string Job::library_folder() const { return join_path(root, "lib"); }

std::vector<int> Job::capabilities() const {
  std::set<int> named;
  for (const std::string& name : options.virtual_architectures) {
    if (!means_default(name)) continue;
    const size_t separator = name.find('_');
    const long number = separator == name.npos ? 0 : std::strtol(&name[separator + 1], nullptr, 10);
    named.insert(number > 0 && number < kComputeCapability ? static_cast<int>(number) : kComputeCapability);
  }
  if (named.empty()) return {kComputeCapability};
  return {named.begin(), named.end()};
}

std::vector<MacroOption> Job::macros() const {
  if (options.dialect == Dialect::hip) {
    std::vector<MacroOption> macros = options.macros;
    if (options.lowering.is_relocatable) macros.insert(macros.begin(), {"__CLANG_RDC__"});
    if (options.fast_math) macros.insert(macros.begin(), {"__USE_FAST_MATH__"});
    return macros;
  }
  const std::pair<bool, const char*> conditional[] = {
      {options.extended_lambdas, "__CUDACC_EXTENDED_LAMBDA__"},
      {options.relaxed_constexpr, "__CUDACC_RELAXED_CONSTEXPR__"},
      {options.lowering.is_relocatable, "__CUDACC_RDC__"},
      {options.device_debug, "__CUDACC_DEBUG__"},
      {options.fast_math, "__USE_FAST_MATH__"},
  };
  std::vector<MacroOption> macros;
  macros.push_back({"__CUDA_ARCH_LIST__="});
  for (const int capability : capabilities()) append_formatted(macros.back().text, "{}0,", capability);
  macros.back().text.pop_back();
  for (const auto& [is_wanted, name] : conditional) {
    if (is_wanted) macros.push_back({name});
  }
  macros.insert(macros.end(), options.macros.begin(), options.macros.end());
  return macros;
}

std::vector<std::string> folders_in_variable(const char* name) {
  const char* variable = std::getenv(name);
  std::vector<std::string> folders = split_words(variable ? variable : "", ":");
  std::erase_if(folders, belongs_to_nvidia);
  return folders;
}

}  // namespace wavecc::driver
