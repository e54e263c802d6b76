// Brings IR that an earlier release wrote up to date.
#pragma once

#include "ir/ir.h"

namespace wavecc::ir {

// Version 1 had no masks: a shuffle, masked ballot or warp barrier acted on the lanes that lockstep brought to it.
// Each becomes a sync of the lanes that were together at the first block from which all of them must come there.
void migrate_from_version_1(Module& module);

}  // namespace wavecc::ir
