// On GFX8 a flat access that reaches scratch memory can move only one dword, so selection cuts wider ones up. A
// volatile or atomic access must stay whole for other threads to see it whole, and so first asks where it points.
#pragma once

#include "ir/ir.h"

namespace wavecc::simt {

// Afterwards no wide flat access that is volatile or atomic reaches scratch memory. The function must be structured.
void keep_wide_accesses_from_scratch(ir::Function& function);

}  // namespace wavecc::simt
