// Fills in each kernel's descriptor and metadata, from its own needs and those of the functions that it can call.
#pragma once

#include <span>

#include "ir/call_graph.h"
#include "ir/ir.h"
#include "isa/target.h"
#include "machine/allocated_program.h"
#include "machine/placed_function.h"

namespace wavecc::machine {

// `resources` and `program.functions` are in the order of the module's functions.
// Throws InputError if a kernel needs more scratch memory than the target has.
void describe_kernels(const ir::Module& module, const ir::CallGraph& calls, std::span<const Resources> resources,
                      const isa::Target& target, AllocatedProgram& program);

}  // namespace wavecc::machine
