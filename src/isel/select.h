#pragma once

#include "ir/ir.h"
#include "isa/target.h"
#include "isel/module_layout.h"
#include "machine/machine_ir.h"

namespace wavecc::isel {

// Turns a structured function of legal IR into machine instructions, with its EXEC mask code. Patterns leave dead
// instructions behind, to be removed afterwards.
machine::Function select_instructions(const ir::Module& module, const ir::Function& function,
                                      const ModuleLayout& layout, const isa::Target& target);

// Whether the target has this VALU instruction, or something that stands in for it.
bool can_select(isa::Op op, const isa::Target& target);

}  // namespace wavecc::isel
