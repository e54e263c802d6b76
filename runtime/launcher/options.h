// waverun's command line.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/emu/gpu.h"

namespace wavecc::launcher {

struct Options {
  bool wants_help = false;
  bool wants_devices = false;
  std::optional<std::array<uint32_t, 3>> grid;
  std::optional<std::array<uint32_t, 3>> block;
  uint32_t shared_bytes = 0;
  std::optional<uint32_t> stack_bytes;
  emu::Inspection inspection;  // Less its callbacks.
  std::string coverage_path;
  std::string recording_path;
  std::string callers_output;         // which waveisa will write afterwards, so it must be no input either
  std::vector<std::string> operands;  // The file, the kernel, and then its arguments.
};

// Throws InputError.
Options parse_options(std::span<const std::string> words);

std::string_view help_text();

}  // namespace wavecc::launcher
