// Brings IR that an earlier release wrote up to date.
#pragma once

#include "ir/ir.h"

namespace wavecc::ir {

// Version 1 had no masks. Its shuffles, masked ballots and warp barriers acted on the lanes that were together, except
// that those in the two arms of a branch met. Such pairs become syncs of the whole warp.
void migrate_from_version_1(Module& module);

}  // namespace wavecc::ir
