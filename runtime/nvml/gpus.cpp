// Reads the files that Linux's Documentation/gpu/amdgpu describes.
#include "runtime/nvml/gpus.h"

#include <cstdlib>
#include <filesystem>

#include "runtime/core/runtime.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::nvml {
namespace {

Gpu emulated_gpu(int ordinal) {
  const hsa::DeviceInfo& info = core::runtime().gpu(ordinal).device().info();
  hsa::Card card = {.name = info.name, .uuid = info.uuid, .memory_bytes = info.memory_bytes};
  card.bus_id = {info.pci_domain, info.pci_bus, info.pci_device};
  card.clock_mhz = info.clock_mhz;
  card.memory_clock_mhz = info.memory_clock_mhz;
  card.memory_bus_bits = info.memory_bus_bits;
  return {.card = card, .emulated_as = ordinal};
}

}  // namespace

std::optional<uint64_t> Gpu::reading(std::string_view file) const {
  const std::string text = emulated_as ? "" : try_read_file(join_path(folder, file)).value_or("");
  if (text.empty()) return std::nullopt;
  return std::strtoull(text.c_str(), nullptr, 0);
}

std::optional<uint64_t> Gpu::sensor(std::string_view file) const {
  if (emulated_as) return std::nullopt;
  std::error_code absent;
  const std::filesystem::directory_iterator monitor(folder + "/hwmon", absent);
  if (monitor == end(monitor)) return std::nullopt;
  return reading(formatted("hwmon/{}/{}", monitor->path().filename().string(), file));
}

std::optional<uint64_t> Gpu::used_bytes() const {
  if (emulated_as) return card.memory_bytes - core::runtime().gpu(*emulated_as).available_bytes();
  return reading("mem_info_vram_used");
}

std::vector<Gpu> find_gpus(const hsa::Settings& settings) {
  std::vector<Gpu> gpus;
  if (settings.backend != hsa::Backend::Emulator) {
    for (const hsa::Card& card : hsa::find_cards(settings.paths)) {
      const std::string node = std::filesystem::path(card.render_node).filename();
      if (card.is_in_topology) gpus.push_back({card, formatted("{}/{}/device", settings.paths.drm_class, node)});
    }
  }
  if (!gpus.empty()) return gpus;
  const int count = core::runtime().device_count();
  gpus.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) gpus.push_back(emulated_gpu(ordinal));
  return gpus;
}

}  // namespace wavecc::nvml
