// Reads the kernel's topology files, and asks libdrm_amdgpu for what they lack.
#include "runtime/hsa/cards.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <libdrm/amdgpu.h>
#include <libdrm/amdgpu_drm.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "isa/target_version.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

constexpr uint64_t kAmdVendor = 0x1002;

// The names in a folder that start with `prefix`, with numbers in numeric order.
std::vector<std::string> entries_of(const std::string& folder, std::string_view prefix) {
  std::vector<std::string> names;
  DIR* stream = opendir(folder.c_str());
  if (stream == nullptr) return names;
  while (const dirent* entry = readdir(stream))
    if (entry->d_name[0] != '.' && std::string_view(entry->d_name).starts_with(prefix))
      names.emplace_back(entry->d_name);
  closedir(stream);
  std::sort(names.begin(), names.end(),
            [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return names;
}

// A file of lines "name number".
class Properties {
 public:
  explicit Properties(const std::string& path) : text_("\n" + try_read_file(path).value_or("")) {}

  uint64_t operator[](std::string_view name) const {
    const std::string key = formatted("\n{} ", name);
    const size_t position = text_.find(key);
    return position == std::string::npos ? 0 : std::strtoull(text_.c_str() + position + key.size(), nullptr, 10);
  }

 private:
  std::string text_;
};

void add_topology_cards(const SystemPaths& paths, std::vector<Card>& cards) {
  for (const std::string& node : entries_of(paths.topology, "")) {
    const std::string folder = join_path(paths.topology, node);
    const Properties properties(folder + "/properties");
    if (properties["simd_count"] == 0) continue;
    Card card;
    card.is_in_topology = true;
    card.target_name = isa::name_of_version(properties["gfx_target_version"]);
    card.posed_name = isa::overriding_name(node);
    card.uuid = formatted("GPU-{:016x}", properties["unique_id"]);
    card.render_node = formatted("{}/renderD{}", paths.render_nodes, properties["drm_render_minor"]);
    card.compute_units = properties["simd_count"] / std::max<uint64_t>(1, properties["simd_per_cu"]);
    // The location is the bus, and then five bits of device and three of function.
    const auto location = static_cast<uint32_t>(properties["location_id"]);
    card.bus_id = {static_cast<uint32_t>(properties["domain"]), location >> 8, location >> 3 & 0x1f};
    card.clock_mhz = properties["max_engine_clk_fcompute"];
    for (const std::string& name : entries_of(folder + "/mem_banks", "")) {
      const Properties bank(formatted("{}/mem_banks/{}/properties", folder, name));
      card.memory_bytes += bank["size_in_bytes"];
      card.memory_clock_mhz = std::max<uint32_t>(card.memory_clock_mhz, bank["mem_clk_max"]);
      card.memory_bus_bits = std::max<uint32_t>(card.memory_bus_bits, bank["width"]);
    }
    cards.push_back(card);
  }
}

// A container sees the whole machine's /sys, so only a card whose render node exists counts as this process's.
void add_other_cards(const SystemPaths& paths, std::vector<Card>& cards) {
  for (const std::string& name : entries_of(paths.drm_class, "renderD")) {
    const std::string vendor = try_read_file(formatted("{}/{}/device/vendor", paths.drm_class, name)).value_or("");
    const std::string node = join_path(paths.render_nodes, name);
    if (std::strtoull(vendor.c_str(), nullptr, 16) != kAmdVendor || !file_exists(node)) continue;
    if (std::none_of(cards.begin(), cards.end(), [&](const Card& card) { return card.render_node == node; }))
      cards.push_back({.render_node = node});
  }
}

#define LIBDRM_FUNCTION(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

void ask_libdrm(void* library, Card& card) {
  const auto initialize = LIBDRM_FUNCTION(amdgpu_device_initialize);
  const auto deinitialize = LIBDRM_FUNCTION(amdgpu_device_deinitialize);
  const auto marketing_name = LIBDRM_FUNCTION(amdgpu_get_marketing_name);
  const auto query_gpu = LIBDRM_FUNCTION(amdgpu_query_gpu_info);
  const auto query_heap = LIBDRM_FUNCTION(amdgpu_query_heap_info);
  if (!initialize || !deinitialize || !marketing_name || !query_gpu || !query_heap) return;
  const int file = open(card.render_node.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  uint32_t major = 0;
  uint32_t minor = 0;
  amdgpu_device_handle device = nullptr;
  if (initialize(file, &major, &minor, &device) == 0) {
    if (const char* name = marketing_name(device)) card.name = name;
    amdgpu_gpu_info gpu = {};
    if (query_gpu(device, &gpu) == 0) {
      if (card.compute_units == 0) card.compute_units = gpu.cu_active_number;
      card.family = gpu.family_id;
    }
    amdgpu_heap_info heap = {};
    if (card.memory_bytes == 0 && query_heap(device, AMDGPU_GEM_DOMAIN_VRAM, 0, &heap) == 0)
      card.memory_bytes = heap.heap_size;
    deinitialize(device);
  }
  close(file);
}

std::string missing_target(const Card& card) {
  // Volcanic Islands, Vega, Raven, and those of RDNA. Older headers lack the later AMDGPU_FAMILY_ constants.
  constexpr uint32_t kFamiliesWithTargets[] = {130, 141, 142, 143, 144, 145, 146, 148, 149, 150, 151, 152};
  if (!card.rocr_name().empty()) {
    if (isa::find_target(card.rocr_name()) != nullptr) return "";
    return formatted("wavecc does not compile for {}{}", card.rocr_name(),
                     card.rocr_name() == card.target_name ? "" : ", which HSA_OVERRIDE_GFX_VERSION asks for");
  }
  const bool may_have_target = card.family == 0 || std::ranges::count(kFamiliesWithTargets, card.family) != 0;
  return may_have_target ? "" : "wavecc does not compile for its generation";
}

std::string obstacle_at_device_file(const std::string& path, std::string_view if_absent) {
  if (!file_exists(path)) return formatted("there is no {}: {}", path, if_absent);
  if (access(path.c_str(), R_OK | W_OK) == 0) return "";
  return formatted("you may not open {}: join the render group (sudo usermod -aG render $USER) and log in again", path);
}

}  // namespace

std::vector<Card> find_cards(const SystemPaths& paths) {
  std::vector<Card> cards;
  add_topology_cards(paths, cards);
  add_other_cards(paths, cards);
  if (cards.empty()) return cards;
  if (void* library = dlopen(paths.libdrm.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    for (Card& card : cards) ask_libdrm(library, card);
    dlclose(library);
  }
  return cards;
}

std::string why_no_card_serves(std::span<const Card> cards) {
  std::string reasons;
  for (const Card& card : cards) {
    const std::string reason = missing_target(card);
    if (reason.empty()) return "";
    append_formatted(reasons, "{}{}: {}", reasons.empty() ? "" : "; ", short_description(card), reason);
  }
  return cards.empty() ? "no AMD GPU found" : reasons;
}

std::string obstacle_before_rocr(const Card& card, const SystemPaths& paths) {
  if (std::string reason = missing_target(card); !reason.empty()) return reason;
  std::string obstacle = obstacle_at_device_file(
      paths.kfd, "load the amdgpu driver with compute support, or give the container --device=/dev/kfd");
  if (obstacle.empty()) obstacle = obstacle_at_device_file(card.render_node, "give the container --device=/dev/dri");
  if (obstacle.empty() && !card.is_in_topology)
    obstacle =
        "the kernel's compute driver skipped it; 'dmesg | grep kfd' says why (often a slot without PCIe atomics)";
  return obstacle;
}

std::string short_description(const Card& card) {
  return formatted("{} ({})", card.name.empty() ? "AMD GPU" : card.name,
                   card.target_name.empty() ? card.render_node : card.target_name);
}

}  // namespace wavecc::hsa
