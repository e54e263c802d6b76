#include "runtime/hsa/module_words.h"

#include "elf/load_protocol.h"
#include "runtime/hsa/module.h"

namespace wavecc::hsa {

void write_module_words(const Module& module, Device& device) {
  // Some contents cost memory, so `make` is called only if there is a variable for them.
  const auto write = [&](std::string_view name, auto make) {
    const std::optional<std::span<std::byte>> variable = module.find_variable(name);
    if (!variable || variable->size() != sizeof make(variable->data())) return;
    const auto contents = make(variable->data());
    device.platform().copy(variable->data(), &contents, sizeof contents);
  };
  write(WAVECC_SERVICES_SYMBOL, [&](std::byte*) { return reinterpret_cast<uintptr_t>(device.services().block()); });
  write(elf::kLocalMemorySymbol, [&](std::byte* variable) { return device.local_memory().words_for(variable); });
  if (device.info().clock_mhz != 0)
    write(elf::kClockRatioSymbol, [&](std::byte*) { return elf::clock_ratio(device.info().clock_mhz); });
}

}  // namespace wavecc::hsa
