#include "driver/machine_targets.h"

#include <cstdlib>
#include <forward_list>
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

// A chip that we do not know is taken to have the smallest register file of its family.
void allow_for(isa::Target& target, const isa::Target* chip) {
  for (const isa::Target& other : isa::all_targets()) {
    if ((chip != nullptr && &other != chip) || !other.is_gfx11() || !target.is_gfx11()) continue;
    if (other.vgpr_file_size < target.vgpr_file_size) {
      target.vgpr_file_size = other.vgpr_file_size;
      target.vgpr_allocation_granule = other.vgpr_allocation_granule;
    }
    target.hazards.user_sgpr_padding |= other.hazards.user_sgpr_padding;
    target.hazards.trans_result |= other.hazards.trans_result;
    target.hazards.mad64_overlap |= other.hazards.mad64_overlap;
    target.hazards.trap_may_be_ignored |= other.hazards.trap_may_be_ignored;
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
  for (const isa::Target& known : made) {
    if (known.name == suited.name && known.vgpr_file_size == suited.vgpr_file_size &&
        known.hazards.user_sgpr_padding == suited.hazards.user_sgpr_padding &&
        known.hazards.trans_result == suited.hazards.trans_result)
      return &known;
  }
  return &made.emplace_front(suited);
}

}  // namespace wavecc::driver
