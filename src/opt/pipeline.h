// The optimiser's entry. Whatever the level, it leaves IR that is legal for the back end (docs/ir.md).
#pragma once

#include "ir/ir.h"
#include "ir/pass_runner.h"
#include "opt/target_dependence.h"
#include "support/source_manager.h"

namespace wavecc::opt {

struct Options {
  unsigned level = 3;    // 0 inlines, promotes locals and legalises; anything higher runs every pass
  unsigned threads = 1;  // functions to work on at once
  const SourceManager* line_info = nullptr;  // if given, inlined code remembers its calls there
  unsigned max_registers = 0;                // from -maxrregcount
};

// Keeps kernels, host-visible variables and what they reach; functions and variables are renumbered.
// Throws InputError for a program that cannot be compiled.
TargetDependence optimise(ir::Module& module, const isa::Target& target, ir::PassRunner& passes,
                          const Options& options = {});

// Runs one of the optimiser's passes by itself, over the module or over each function.
void run_alone(ir::Pass pass, ir::Module& module, const isa::Target& target, ir::PassRunner& passes);

}  // namespace wavecc::opt
