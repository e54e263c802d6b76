// The GPUs that NVML describes: all the machine's AMD cards, or the emulator's GPUs where those stand in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/hsa/cards.h"

namespace wavecc::nvml {

struct Gpu {
  hsa::Card card;
  std::string folder = {};              // Its device's in sysfs, if it is real.
  std::optional<int> emulated_as = {};  // Its ordinal, if it is not.

  // The number in one of the amdgpu driver's files, or in one of its hardware monitor's.
  std::optional<uint64_t> reading(std::string_view file) const;
  std::optional<uint64_t> sensor(std::string_view file) const;
  std::optional<uint64_t> used_bytes() const;
};

// Real cards need neither ROCr nor the right to open them.
std::vector<Gpu> find_gpus(const hsa::Settings& settings);

}  // namespace wavecc::nvml
