// Pieces of code for calls, which several parts of this stage write.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/call_graph.h"
#include "ir/ir.h"
#include "simt/writer.h"

namespace wavecc::simt {

// Through a pointer, those whose address is taken and whose type is the call's.
std::vector<uint32_t> possible_callees(const ir::Module& module, const ir::CallGraph& calls, const ir::Function& caller,
                                       const ir::Instruction& call);

// Writes a call, and gives its result if it has one.
using WriteCall = std::function<ir::Value(const ir::Instruction& call)>;

// Tests a call's pointer against each of `targets`. `write` gets a direct call for each, and last the call as it was,
// for the lanes that hold none of them.
ir::Value write_calls_by_target(Writer& writer, const ir::Instruction& call, std::span<const uint32_t> targets,
                                const WriteCall& write);

// Stops the kernel with a fault that the runtime knows for a stack overflow.
void write_stack_overflow(Writer& writer);

}  // namespace wavecc::simt
