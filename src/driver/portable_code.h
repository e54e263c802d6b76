// A unit's IR before any target is chosen, with the options that shape its code. Bundles carry it for the targets that
// they have no code object for.
//
// A first line gives the format's version. The rest is compressed (support/compression.h): a line for each option, as
// "NAME VALUE", and then the IR's text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/pass_runner.h"
#include "isa/target.h"

namespace wavecc::driver {

// Those that act before or during lowering have left their mark in the IR.
struct PortableOptions {
  unsigned level = 0;
  unsigned max_registers = 0;
  bool waits_after_each_access = false;
  std::vector<ir::Pass> skipped_passes = {};
  std::optional<uint64_t> stop_after = {};
};

std::string write_portable_code(const ir::Module& module, const PortableOptions& options);

// Gives a code object. Throws InputError. It needs a large stack: see support/threads.h.
std::vector<uint8_t> finish_portable_code(std::string_view code, const isa::Target& target);

}  // namespace wavecc::driver
