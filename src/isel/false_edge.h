#pragma once

#include "ir/builder.h"
#include "ir/cfg.h"

namespace wavecc::isel {

// Splits `block` before its instruction `index`, and from there adds an edge to `target` that is never taken.
// Such an edge changes the order in which the wave visits blocks, and nothing that a thread does.
inline void add_false_edge(ir::Function& function, ir::BlockId block, size_t index, ir::BlockId target) {
  const ir::BlockId rest = ir::split_block(function, block, index);
  ir::Builder builder(function);
  builder.append_to(block);
  builder.branch(builder.boolean(true), rest, target);
  for (const ir::Value phi : ir::phis(function, target)) {
    const ir::Value nothing = builder.undefined(function[phi].type);
    function[phi].operands.push_back(nothing);
  }
}

}  // namespace wavecc::isel
