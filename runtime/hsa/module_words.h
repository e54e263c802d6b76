// What the runtime tells a code object when it loads it (elf/load_protocol.h and wavecc/device_abi.h).
#pragma once

namespace wavecc::hsa {

class Device;
class Module;

// Fills those of the runtime's variables that the module has.
void write_module_words(const Module& module, Device& device);

}  // namespace wavecc::hsa
