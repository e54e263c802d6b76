// What an atomic operation computes.
#pragma once

#include "ir/builder.h"

namespace wavecc::opt {

// What `op`, which is no compare-exchange, leaves in memory that held `old`. The code that it writes is legal IR.
ir::Value write_atomic_update(ir::Builder& builder, ir::Op op, ir::Value old, ir::Value operand);

// Does the work of an atomic on private memory with a load and a store, and gives its result.
ir::Value write_private_atomic(ir::Builder& builder, const ir::Instruction& atomic);

}  // namespace wavecc::opt
