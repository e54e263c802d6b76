// On GFX12, once a VALU instruction has read an SGPR pair, the hardware may miss later writes to it. Whoever reads such
// a write must first wait with s_wait_alu (LLVM's AMDGPUWaitSGPRHazards).
#include <algorithm>
#include <bitset>
#include <utility>

#include "isa/immediates.h"
#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"
#include "machine/machine_ir.h"

namespace wavecc::machine {
namespace {

using namespace isa;

// m0 and EXEC lie beyond these, and have no such fault.
using Sgprs = std::bitset<kM0>;
constexpr unsigned kVccPair = kVcc / 2;

Sgprs sgprs_in(const UnitRanges& ranges) {
  Sgprs sgprs;
  for (const UnitRange range : ranges)
    for (unsigned unit = range.first; unit < std::min<unsigned>(range.end, kM0); ++unit) sgprs.set(unit);
  return sgprs;
}

Sgprs pair_numbered(unsigned pair) { return Sgprs(3) << 2 * size_t{pair}; }

Sgprs whole_pairs(const Sgprs& sgprs) {
  static const Sgprs kEven = [] {
    Sgprs even;
    for (unsigned number = 0; number < kM0; number += 2) even.set(number);
    return even;
  }();
  return sgprs | (sgprs & kEven) << 1 | (sgprs & ~kEven) >> 1;
}

// What may be so on any path to a point.
class State {
 public:
  // The call itself has just written the return address.
  void enter_function() {
    read_by_valu_.set();
    from_salu_ = pair_numbered(kReturnAddress / 2);
  }

  // Returns whether anything changed.
  bool merge(const State& other) {
    const State before = *this;
    read_by_valu_ |= other.read_by_valu_;
    from_salu_ |= other.from_salu_;
    from_valu_ |= other.from_valu_;
    return *this != before;
  }

  // Returns the dependences to wait for before the instruction, and goes on past both.
  unsigned pass(const isa::Instruction& instruction) {
    const OpInfo& row = info(instruction.op);
    if (row.is_smem()) settle(kSaluResults | kValuResultsInVcc | kValuResultsInSgprs);
    if (!row.is_valu() && !row.is_salu()) return 0;
    const bool leaves = leaves_function(instruction);
    const Sgprs read = leaves ? Sgprs().set() : sgprs_in(reads_of(instruction));
    const Sgprs vcc = pair_numbered(kVccPair);
    const Sgprs late = read & from_valu_;
    const unsigned of_valu =
        ((late & vcc).any() ? kValuResultsInVcc : 0) | ((late & ~vcc).any() ? kValuResultsInSgprs : 0);
    const unsigned of_salu = (read & from_salu_).any() ? kSaluResults : 0;
    settle(of_valu | of_salu);
    if (row.is_valu()) read_by_valu_ |= whole_pairs(read);
    if (leaves) read_by_valu_.set();
    (row.is_valu() ? from_valu_ : from_salu_) |= leaves ? Sgprs() : sgprs_in(writes_of(instruction)) & read_by_valu_;
    // The scalar unit waits for the VALU's results by itself.
    return of_salu | (row.is_valu() || leaves ? of_valu : 0);
  }

  bool operator==(const State&) const = default;

 private:
  void settle(unsigned dependences) {
    const Sgprs vcc = pair_numbered(kVccPair);
    if ((dependences & kSaluResults) != 0) from_salu_.reset();
    if ((dependences & kValuResultsInVcc) != 0) from_valu_ &= ~vcc;
    if ((dependences & kValuResultsInSgprs) != 0) from_valu_ &= vcc;
  }

  Sgprs read_by_valu_;
  Sgprs from_salu_;  // writes that may not have landed
  Sgprs from_valu_;
};

// An entry state only ever grows, so this ends; and each block's last visit saw its final state.
std::vector<State> find_entry_states(const AllocatedFunction& function) {
  const std::vector<AllocatedBlock>& blocks = function.blocks;
  std::vector<State> entries(blocks.size());
  if (!function.is_kernel) entries[0].enter_function();
  std::vector<bool> is_stale(blocks.size(), true);
  for (size_t first_stale = 0; first_stale < blocks.size();) {
    for (size_t block = std::exchange(first_stale, blocks.size()); block < blocks.size(); ++block) {
      if (!is_stale[block]) continue;
      is_stale[block] = false;
      State state = entries[block];
      for (const isa::Instruction& instruction : blocks[block].instructions) state.pass(instruction);
      for (const uint32_t successor : blocks[block].successors) {
        if (!entries[successor].merge(state)) continue;
        is_stale[successor] = true;
        if (successor <= block) first_stale = std::min<size_t>(first_stale, successor);
      }
    }
  }
  return entries;
}

}  // namespace

void insert_sgpr_waits(AllocatedFunction& function) {
  std::vector<State> states = find_entry_states(function);
  for (size_t block = 0; block < states.size(); ++block) {
    std::vector<isa::Instruction>& code = function.blocks[block].instructions;
    for (const isa::Instruction& instruction : std::exchange(code, {})) {
      if (const unsigned awaited = states[block].pass(instruction); awaited != 0)
        code.push_back(
            {.op = Op::s_waitcnt_depctr, .immediate = pack_dependences(awaited), .location = instruction.location});
      code.push_back(instruction);
    }
  }
}

}  // namespace wavecc::machine
