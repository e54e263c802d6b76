// An RDNA wave keeps its VGPRs until its last stores are done, unless it gives them back. Where registers limit the
// occupancy, that lets the next wave start a memory latency sooner (RDNA3 ISA guide, MSG_DEALLOC_VGPRS).
#include <algorithm>

#include "isa/immediates.h"
#include "machine/finish/passes.h"
#include "machine/finish/wait_instructions.h"

namespace wavecc::machine {
namespace {

using namespace isa;

bool writes_global_memory(const AllocatedBlock& block) {
  return std::ranges::any_of(block.instructions, [](const Instruction& instruction) {
    return info(instruction.op).is_vmem() && info(instruction.op).has(kStore | kAtomic);
  });
}

}  // namespace

void release_vgprs_early(AllocatedFunction& kernel, const Target& target) {
  // The message also gives back the wave's scratch memory, to which a store may still be on its way.
  if (!kernel.is_kernel || kernel.descriptor.enable_private_segment != 0) return;
  if (occupancy(target, {.vgprs = kernel.metadata.vgpr_count}).limit != OccupancyLimit::Vgprs) return;
  if (std::ranges::none_of(kernel.blocks, writes_global_memory)) return;
  for (AllocatedBlock& block : kernel.blocks) {
    if (block.instructions.empty() || block.instructions.back().op != Op::s_endpgm) continue;
    // A load whose use was skipped must not land in another wave's registers. LLVM too puts a nop before the message.
    const Instruction end = block.instructions.back();
    block.instructions.pop_back();
    Wait for_loads = kWaitForAll;
    for_loads[kStoreCounter] = kNoWait;
    append_wait(block.instructions, for_loads, target, end.location);
    block.instructions.push_back({.op = Op::s_nop, .location = end.location});
    block.instructions.push_back({.op = Op::s_sendmsg, .immediate = kMessageDeallocateVgprs, .location = end.location});
    block.instructions.push_back(end);
  }
}

}  // namespace wavecc::machine
