// The meaning of the IR that random_module makes, for one thread at a time.
#pragma once

#include <cstdint>

#include "ir/ir.h"

namespace wavecc::testing {

// Runs the module's last function. Pointers are the host's.
void run_one_thread(const ir::Module& module, const void* arguments, uint32_t thread, uint32_t block_size);

}  // namespace wavecc::testing
