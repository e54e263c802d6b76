// Gives QuadProduct its instructions. MFMA writes every lane of the wave, whatever EXEC says, so it serves only where
// no lane is waiting to go on elsewhere. In other places the quad's lanes pass their factors round.
#pragma once

#include "ir/ir.h"
#include "isa/target.h"

namespace wavecc::simt {

// The function must be structured.
void expand_quad_products(ir::Function& function, const isa::Target& target);

}  // namespace wavecc::simt
