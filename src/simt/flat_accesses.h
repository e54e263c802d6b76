// Flat accesses that would go wrong in scratch memory, and so first ask where they point. The functions must be
// structured.
#pragma once

#include "ir/ir.h"

namespace wavecc::simt {

// On GFX8 a flat access that reaches scratch memory can move only one dword, so selection cuts wider ones up. A
// volatile or atomic access must stay whole for other threads to see it whole. Afterwards none reaches scratch memory.
void keep_wide_accesses_from_scratch(ir::Function& function);

// No atomic instruction works on scratch memory, but NVIDIA's GPUs take a generic pointer to a thread's own variable.
// Only the code of kernels that make such a pointer pays for the question.
void keep_atomics_from_scratch(ir::Module& module);

}  // namespace wavecc::simt
