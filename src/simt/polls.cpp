#include "simt/polls.h"

#include <vector>

#include "simt/writer.h"

namespace wavecc::simt {
namespace {

using ir::BlockId;
using ir::Op;

std::vector<bool> blocks_of_waiting_loops(const ir::Function& function, const Waits& waits) {
  const ir::Dominators dominators(function);
  const ir::LoopForest loops(function, dominators);
  const std::vector<Waiting> waiting = waits.of_loops(function, dominators, loops);
  std::vector<bool> is_waiting(function.blocks.size());
  for (ir::LoopId loop = 0; loop < loops.size(); ++loop)
    if (waiting[loop] != Waiting::Never)
      for (const BlockId block : loops[loop].blocks) is_waiting[block] = true;
  return is_waiting;
}

bool may_read_flag_in_lds(const ir::Instruction& read) {
  const bool may_be_shared = read.space == ir::AddressSpace::Shared || read.space == ir::AddressSpace::Generic;
  return (read.op == Op::Load || read.op == Op::AtomicLoad) && may_be_shared && reads_fresh(read);
}

}  // namespace

void pause_before_polls(ir::Module& module, const ir::CallGraph& calls, const Waits& waits) {
  std::vector<std::vector<bool>> is_waiting(module.functions.size());  // by function and block
  std::vector<bool> is_called_while_waiting(module.functions.size());
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    if ((waits.of_function(index) & kWaitsInLoop) == 0) continue;
    const ir::Function& function = module.functions[index];
    is_waiting[index] = blocks_of_waiting_loops(function, waits);
    for (BlockId block = 0; block < function.blocks.size(); ++block) {
      for (const ir::Value value : function.blocks[block].body) {
        if (!is_waiting[index][block] || function[value].op != Op::Call) continue;
        for (const uint32_t callee : waits.possible_callees(function, function[value]))
          for (const uint32_t reached : calls.reachable_from(callee)) is_called_while_waiting[reached] = true;
      }
    }
  }
  for (uint32_t index = 0; index < module.functions.size(); ++index) {
    if (is_waiting[index].empty() && !is_called_while_waiting[index]) continue;
    auto is_poll = [&](const ir::Instruction& read) {
      return may_read_flag_in_lds(read) && (is_called_while_waiting[index] || is_waiting[index][read.block]);
    };
    expand_in_order(module.functions[index], is_poll, [](Writer& out, ir::Value value, const ir::Instruction&) {
      out.emit(Op::Sleep, ir::Type::Void, {}, 1);
      out.place(value);
      return value;
    });
  }
}

}  // namespace wavecc::simt
