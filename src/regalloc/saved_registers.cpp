#include "regalloc/saved_registers.h"

#include <algorithm>
#include <span>
#include <utility>

namespace wavecc::regalloc {

void note_saved_registers(const machine::Function& function, const Groups& groups, bool of_vectors,
                          Allocation& allocation) {
  const std::vector<CallSite>& calls = groups.live.calls;
  if (calls.empty()) return;
  std::vector<std::vector<uint16_t>> live(calls.size());
  for (machine::TempId group = 0; group < groups.live.of_temp.size(); ++group) {
    for_each_crossed_call(groups.live.of_temp[group], calls,
                          [&](size_t call) { live[call].push_back(allocation.registers[group]); });
  }
  unsigned& slots = of_vectors ? allocation.vector_slots : allocation.scalar_slots;
  const unsigned first_slot = slots;
  for (size_t call = 0; call < calls.size(); ++call) {
    const std::span<const machine::Instruction> rest =
        std::span(function.blocks[calls[call].block].instructions).subspan(calls[call].position);
    SavedRegisters& saved = allocation.saved[rest.front().dst[1].value];
    // Both files must give one answer, though spilling the second may have put copies in between.
    const auto next = std::ranges::find_if(rest.subspan(1), [](const machine::Instruction& instruction) {
      return instruction.kind != machine::Kind::Copy;
    });
    saved.is_trap_next = next != rest.end() && next->is(isa::Op::s_trap);
    if (saved.is_trap_next) continue;
    // Groups that hold one value may share a register.
    std::ranges::sort(live[call]);
    live[call].erase(std::ranges::unique(live[call]).begin(), live[call].end());
    slots = std::max<unsigned>(slots, first_slot + live[call].size());
    (of_vectors ? saved.vgprs : saved.sgprs) = std::move(live[call]);
  }
}

}  // namespace wavecc::regalloc
