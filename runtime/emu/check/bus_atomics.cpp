// PCIe carries three atomic operations, all on integers: fetch-and-add, swap and compare-and-swap. A card drops any
// other, or does it where the host and other GPUs cannot see it happen.
#include "runtime/emu/check/bus_atomics.h"

#include "runtime/emu/launch.h"
#include "runtime/emu/memory/memory_map.h"
#include "support/format.h"

namespace wavecc::emu {
namespace {

// Below system scope, some chips do every atomic in their own L2 cache, whoever owns the memory.
bool uses_bus(const isa::Target& target, const Step& step) {
  const uint8_t cache = step.instruction.cache;
  return !target.features.atomics_in_own_cache || (cache & isa::kSc1) != 0 ||
         isa::scope_in(cache) == isa::CacheScope::System;
}

bool is_bus_operation(const isa::OpInfo& info) {
  return info.atomic == isa::AtomicOp::Swap || info.atomic == isa::AtomicOp::CompareSwap ||
         (info.atomic == isa::AtomicOp::Add && !isa::is_float(info.src[1]));
}

}  // namespace

void check_bus_atomic(const Wave& wave, const Step& step, const MemoryAccess& access, Findings& findings) {
  const bool has_atomics = wave.launch->options.bus_has_atomics;
  if (!uses_bus(wave.launch->target, step) || (has_atomics && is_bus_operation(*step.info))) return;
  for_each_lane(access.lanes, [&](unsigned lane) {
    const uint64_t address = access.address[lane];
    if (wave.memory->find(address, access.bytes)->access != Access::AcrossBus) return;
    findings.add(wave, step, [&] {
      return formatted("lost atomic: {:#x} is in host or peer memory, and {}", address,
                       has_atomics ? "PCIe carries only integer add, exchange and compare-and-swap"
                                   : "this GPU's link carries no PCIe atomics");
    });
  });
}

}  // namespace wavecc::emu
