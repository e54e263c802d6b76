#include "driver/machine_targets.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <forward_list>
#include <functional>
#include <mutex>

#include "isa/target_version.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

struct Gpu {
  std::string chip;
  std::string name;  // ROCr's
};

std::vector<Gpu> find_gpus(const std::string& topology) {
  constexpr std::string_view kKey = "gfx_target_version ";
  std::vector<Gpu> gpus;
  for (int node = 0; is_folder(formatted("{}/{}", topology, node)); ++node) {
    const std::string properties = try_read_file(formatted("{}/{}/properties", topology, node)).value_or("");
    const size_t key = properties.find(kKey);
    if (key == std::string::npos) continue;
    const std::string chip = isa::name_of_version(std::strtoull(&properties[key + kKey.size()], nullptr, 10));
    const std::string posed = isa::overriding_name(std::to_string(node));
    if (!chip.empty()) gpus.push_back({chip, posed.empty() ? chip : posed});
  }
  // A container in which programs are only built may have the variable without the GPU.
  if (gpus.empty()) gpus.push_back({"", isa::overriding_name("")});
  return gpus;
}

isa::Hazards of_either(const isa::Hazards& first, const isa::Hazards& second) {
  using Flags = std::array<bool, sizeof(isa::Hazards)>;
  auto flags = std::bit_cast<Flags>(first);
  std::ranges::transform(flags, std::bit_cast<Flags>(second), flags.begin(), std::logical_or());
  return std::bit_cast<isa::Hazards>(flags);
}

// A chip that we do not know is taken to have the smallest register file of its family, its first instruction set and
// all of its hazards. The chips of GFX9 differ too much for one to pose as any other, and those that do are alike.
void allow_for(isa::Target& target, const isa::Target* chip) {
  if (target.family == &isa::kGfx9) return;
  for (const isa::Target& other : isa::all_targets()) {
    if ((chip != nullptr && &other != chip) || other.family != target.family) continue;
    if (other.vgpr_file_size < target.vgpr_file_size) {
      target.vgpr_file_size = other.vgpr_file_size;
      target.vgpr_allocation_granule = other.vgpr_allocation_granule;
    }
    target.instruction_set = std::min(target.instruction_set, other.instruction_set);
    target.features.dpp_scalar_source &= other.features.dpp_scalar_source;
    target.hazards = of_either(target.hazards, other.hazards);
  }
}

}  // namespace

std::vector<const isa::Target*> targets_of_machine(const std::string& topology) {
  std::vector<const isa::Target*> targets;
  for (const Gpu& gpu : find_gpus(topology))
    if (const isa::Target* target = isa::find_target(gpu.name)) targets.push_back(target);
  return targets;
}

const isa::Target* suited_to_machine(const isa::Target* target, const std::string& topology) {
  isa::Target suited = *target;
  bool is_posed_as = false;
  for (const Gpu& gpu : find_gpus(topology)) {
    if (gpu.name != target->name || gpu.chip == gpu.name) continue;
    allow_for(suited, isa::find_target(gpu.chip));
    is_posed_as = true;
  }
  if (!is_posed_as) return target;
  // Targets live as long as the process, which may compile many times.
  static std::mutex mutex;
  static std::forward_list<isa::Target> made;
  const std::lock_guard lock(mutex);
  if (const auto known = std::ranges::find(made, suited); known != made.end()) return &*known;
  return &made.emplace_front(suited);
}

}  // namespace wavecc::driver
