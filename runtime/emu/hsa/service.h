// The HSA API, served by emulated GPUs. It refuses what ROCr refuses, so what runs here should load and launch there.
#pragma once

#include <functional>
#include <vector>

#include "runtime/emu/gpu.h"
#include "runtime/hsa/api.h"

namespace wavecc::emu {

enum class Machine : uint8_t {
  // As ROCr and the kernel driver: a page fault stops the GPU for good, and the runtime's transfer kernels run as any.
  Faithful,
  // A page fault stops only its queue. The host does the transfer kernels' work, which is quick and stays out of the
  // statistics and traces.
  Forgiving,
};

struct ServiceOptions {
  std::vector<const isa::Target*> targets = {};  // One GPU each.
  Options gpu = {};
  // Hears of each fault, on the queue's thread, before the client does. HSA has no room for the message.
  std::function<void(const Fault&)> report = {};
  Machine machine = Machine::Faithful;
  bool has_shared_virtual_memory = false;  // Debian 12's kernel has none.
};

// HSA has one state for the whole process. The options apply from the next hsa_init that finds it shut down.
hsa::Api serve_hsa(ServiceOptions options);

}  // namespace wavecc::emu
