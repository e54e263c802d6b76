// The HSA API, served by emulated GPUs. It refuses what ROCr refuses, so what runs here should load and launch there.
#pragma once

#include <functional>
#include <vector>

#include "runtime/emu/gpu.h"
#include "runtime/hsa/api.h"

namespace wavecc::emu {

struct ServiceOptions {
  std::vector<const isa::Target*> targets = {};  // One GPU each.
  Options gpu = {};
  // Hears of each fault, on the queue's thread, before the client does. HSA has no room for the message.
  std::function<void(const Fault&)> report = {};
};

// HSA has one state for the whole process. The options apply from the next hsa_init that finds it shut down.
hsa::Api serve_hsa(ServiceOptions options);

}  // namespace wavecc::emu
