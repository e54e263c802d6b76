// Reads the runtime's environment variables.
#include "runtime/hsa/settings.h"

#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "runtime/hsa/error.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

constexpr const char* kRocrName = "libhsa-runtime64.so.1";

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> items;
  for (size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
    comma = text.find(',');
    std::string_view item = text.substr(0, comma);
    while (item.starts_with(' ')) item.remove_prefix(1);
    items.push_back(item);
  }
  return items;
}

std::vector<std::string> versioned_rocm_folders_newest_first() {
  std::vector<std::string> folders;
  glob_t found = {};
  if (glob("/opt/rocm-*", 0, nullptr, &found) == 0) folders.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::sort(folders.begin(), folders.end(),
            [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) > 0; });
  return folders;
}

std::vector<std::string> rocr_candidates() {
  std::vector<std::string> prefixes = versioned_rocm_folders_newest_first();
  prefixes.insert(prefixes.begin(), {variable("ROCM_PATH").value_or(""), "/opt/rocm"});
  prefixes.push_back(variable("CONDA_PREFIX").value_or(""));
  std::vector<std::string> candidates;
  for (const std::string& prefix : prefixes)
    if (!prefix.empty()) candidates.push_back(formatted("{}/lib/{}", prefix, kRocrName));
  candidates.emplace_back(kRocrName);
  return candidates;
}

const isa::Target& emulated_target(std::string_view name) {
  if (const isa::Target* target = isa::find_target(name)) return *target;
  std::string known;
  for (const isa::Target& target : isa::all_targets()) append_formatted(known, " {}", target.name);
  throw Error(ErrorKind::NoDevice, formatted("there is no emulator for '{}'; the targets are{}", name, known));
}

size_t device_named(std::string_view item, std::span<const std::string> uuids) {
  for (size_t index = 0; index < uuids.size(); ++index)
    if (item == std::to_string(index) || (item.starts_with("GPU-") && uuids[index].starts_with(item))) return index;
  return uuids.size();
}

}  // namespace

Settings settings_from_environment() {
  Settings settings;
  choose_device(settings, variable("WAVECC_DEVICE").value_or(""));
  const std::string architectures = variable("WAVECC_ARCH").value_or("");
  settings.default_target = isa::find_target(split_at_commas(architectures).front());
  const std::string check = variable("WAVECC_CHECK").value_or("");
  settings.check = !check.empty() && check != "0";
  settings.is_strict = check == "strict";
  settings.uses_bus_atomics = variable("WAVECC_PCIE_ATOMICS").value_or("") != "0";
  settings.stats_path = variable("WAVECC_STATS").value_or("");
  settings.cuda_visible_devices = variable("CUDA_VISIBLE_DEVICES");
  settings.rocr_visible_devices = variable("ROCR_VISIBLE_DEVICES");
  settings.overrides_target = !variable("HSA_OVERRIDE_GFX_VERSION").value_or("").empty();
  if (const std::optional<std::string> limit = variable("HSA_SCRATCH_SINGLE_LIMIT"))
    settings.scratch_limit = std::strtoull(limit->c_str(), nullptr, 10);
  settings.paths.rocr = rocr_candidates();
  return settings;
}

void choose_device(Settings& settings, std::string_view choice) {
  constexpr std::string_view kWithTargets = "emu:";
  settings.emulated_targets.clear();
  if (choice.empty() || choice == "auto") {
    settings.backend = Backend::Automatic;
  } else if (choice == "hsa") {
    settings.backend = Backend::Rocr;
  } else if (choice == "emu") {
    settings.backend = Backend::Emulator;
  } else if (choice.starts_with(kWithTargets)) {
    settings.backend = Backend::Emulator;
    for (std::string_view name : split_at_commas(choice.substr(kWithTargets.size())))
      settings.emulated_targets.push_back(&emulated_target(name));
  } else {
    throw Error(ErrorKind::NoDevice,
                formatted("WAVECC_DEVICE is '{}'; it can be auto, hsa, emu, or emu:gfx906 and the like", choice));
  }
}

const isa::Target& target_to_emulate(const Settings& settings, std::span<const isa::Target* const> available) {
  const isa::Target* usual = settings.default_target ? settings.default_target : isa::find_target("gfx1100");
  if (available.empty() || std::find(available.begin(), available.end(), usual) != available.end()) return *usual;
  return *available.front();
}

std::vector<size_t> visible_devices(const std::optional<std::string>& list, std::span<const std::string> uuids) {
  std::vector<size_t> visible;
  if (!list) {
    visible.resize(uuids.size());
    std::iota(visible.begin(), visible.end(), 0);
    return visible;
  }
  for (std::string_view item : split_at_commas(*list)) {
    const size_t index = device_named(item, uuids);
    if (index == uuids.size() || std::find(visible.begin(), visible.end(), index) != visible.end()) break;
    visible.push_back(index);
  }
  return visible;
}

}  // namespace wavecc::hsa
