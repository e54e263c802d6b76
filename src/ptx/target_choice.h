// Translates an instruction in one of two ways, between which the optimiser chooses once there is a target.
#pragma once

#include <cstdint>

#include "ptx/emitter.h"

namespace wavecc::ptx {

// Each way writes its code and gives its result. Only the first may use `op`.
template <typename With, typename Without>
ir::Value if_target_has(Emitter& ir, isa::Op op, With with, Without without) {
  const ir::BlockId first = ir.create_block();
  const ir::BlockId second = ir.create_block();
  const ir::BlockId after = ir.create_block();
  ir.branch(ir.emit(ir::Op::HasInstruction, ir::Type::I1, {}, static_cast<uint64_t>(op)), first, second);
  ir.append_to(first);
  const ir::Value if_present = with();
  ir.jump(after);
  ir.append_to(second);
  const ir::Value if_absent = without();
  ir.continue_in(after);
  return ir.phi(after, ir.type_of(if_present), {if_present, if_absent});
}

}  // namespace wavecc::ptx
