// From lowered IR to the code of several targets, doing once what comes out the same for them.
#pragma once

#include <span>
#include <vector>

#include "driver/back_end.h"

namespace wavecc::driver {

// The threads that a module is worth, out of `available`. A small one is compiled sooner than a thread is started.
unsigned threads_for(const ir::Module& module, const ir::PassRunner& passes, unsigned available);

// A result for each target, which is what that target would get alone. `level` is the optimiser's, and
// `options.threads` are all that may be used. Throws InputError.
std::vector<BackEndResult> generate_code(ir::Module module, std::span<const isa::Target* const> targets,
                                         const ir::PassRunner& passes, unsigned level, BackEndOptions options);

}  // namespace wavecc::driver
