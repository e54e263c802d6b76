// --run-passes: only the passes that are named, in that order, for testing and for finding out what one does.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/pass_runner.h"
#include "isa/target.h"
#include "machine/machine_ir.h"

namespace wavecc::driver {

// The input is the module, unless there are machine functions. Gives the text of what the last pass left.
std::string run_single_passes(std::span<const ir::Pass> list, ir::Module& module,
                              std::vector<machine::Function> functions, const isa::Target& target,
                              unsigned max_registers, ir::PassRunner& passes);

}  // namespace wavecc::driver
