// What the environment asks of the runtime.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/target.h"
#include "runtime/emu/gpu.h"

namespace wavecc::hsa {

// Where the machine keeps its GPUs and their libraries.
struct SystemPaths {
  std::string kfd = "/dev/kfd";
  std::string render_nodes = "/dev/dri";
  std::string topology = "/sys/devices/virtual/kfd/kfd/topology/nodes";
  std::string drm_class = "/sys/class/drm";
  std::string libdrm = "libdrm_amdgpu.so.1";
  std::vector<std::string> rocr = {};  // Tried in this order.
};

enum class Backend : uint8_t { Automatic, Rocr, Emulator };

struct Settings {
  Backend backend = Backend::Automatic;
  std::vector<const isa::Target*> emulated_targets = {};  // One GPU each. Empty: one GPU that suits the program.
  const isa::Target* default_target = nullptr;            // The first of $WAVECC_ARCH, if there is one.
  bool check = false;
  bool is_strict = false;  // With `check`: leaks and missed barriers are faults, however harmless.
  bool uses_bus_atomics = true;
  std::string stats_path = {};
  emu::Inspection inspection = {};
  std::optional<std::string> cuda_visible_devices = {};
  std::optional<std::string> rocr_visible_devices = {};
  // ROCr's own variables, which it obeys and we must allow for.
  bool overrides_target = false;               // HSA_OVERRIDE_GFX_VERSION
  std::optional<uint64_t> scratch_limit = {};  // HSA_SCRATCH_SINGLE_LIMIT
  SystemPaths paths = {};
};

// Throws Error if a variable makes no sense.
Settings settings_from_environment();

// Applies a value of WAVECC_DEVICE.
void choose_device(Settings& settings, std::string_view choice);

// The target to emulate for a program that has code for these, best first.
const isa::Target& target_to_emulate(const Settings& settings, std::span<const isa::Target* const> available);

// The devices that a list such as CUDA_VISIBLE_DEVICES names, as indices into `uuids`. An item is an index or the
// start of a UUID, and the first that names nothing new ends the list.
std::vector<size_t> visible_devices(const std::optional<std::string>& list, std::span<const std::string> uuids);

}  // namespace wavecc::hsa
