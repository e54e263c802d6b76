// VOPD pairing. Two instructions can issue as one if no chain of dependences leads from the first to the second.
// What lies between them is then split: whatever overwrites its registers goes after the pair, and the rest before it.
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "isa/legality.h"
#include "machine/finish/passes.h"
#include "machine/finish/register_uses.h"

namespace wavecc::machine {
namespace {

using namespace isa;

constexpr size_t kWindow = 16;

bool can_be_half(const Instruction& instruction, const Target& target) {
  return instruction.op != Op::none && info(instruction.op).dual_opcode != kNoDualOpcode && !instruction.is_dual() &&
         instruction.extension == Extension::None && !uses_e64(instruction, target);
}

// Nothing moves across an instruction that has effects beyond the registers it names.
bool is_fence(const Instruction& instruction) {
  const OpInfo& row = info(instruction.op);
  if (row.format == Format::SOPP || row.has(kReadsM0) || leaves_function(instruction)) return true;
  switch (instruction.op) {
    case Op::s_getpc_b64:
    case Op::s_getreg_b32:
    case Op::s_setreg_b32:
    case Op::s_setreg_imm32_b32:
    case Op::s_waitcnt_vscnt:
    case Op::s_sendmsg_rtn_b32:
    case Op::s_sendmsg_rtn_b64:
      return true;
    default:
      return false;
  }
}

std::optional<Instruction> commuted(Instruction instruction) {
  const Op swapped = info(instruction.op).swapped;
  if (swapped == Op::none || !instruction.src[0].is_vgpr()) return std::nullopt;
  instruction.op = swapped;
  std::swap(instruction.src[0], instruction.src[1]);
  return instruction;
}

std::optional<Instruction> joined(const Instruction& a, const Instruction& b, const Target& target) {
  const bool a_is_first = info(a.op).dual_opcode <= info(b.op).dual_opcode;
  Instruction pair = a_is_first ? a : b;
  const Instruction& second = a_is_first ? b : a;
  pair.dual = {second.op, second.dst[0], {second.src[0], second.src[1], second.src[2]}};
  // The RDNA4 guide asks this of a pair. LLVM does not keep to it, so the assembler and the checker let it pass.
  const auto is_overwritten = [&](const Operand& source) { return source.overlaps(pair.dst[0]); };
  if (target.hazards.pair_overwrites_source && std::ranges::any_of(second.src, is_overwritten)) return std::nullopt;
  if (!is_legal(pair, target)) return std::nullopt;
  return pair;
}

// Exchanging an instruction's sources moves them to other banks.
std::optional<Instruction> joined_somehow(const Instruction& a, const Instruction& b, const Target& target) {
  if (auto pair = joined(a, b, target)) return pair;
  const std::optional<Instruction> other_a = commuted(a);
  const std::optional<Instruction> other_b = commuted(b);
  if (auto pair = other_a ? joined(*other_a, b, target) : std::nullopt) return pair;
  return other_b ? joined(a, *other_b, target) : std::nullopt;
}

// A set of registers that is emptied in constant time.
class UnitSet {
 public:
  void clear() { ++generation_; }
  void add(const UnitRanges& ranges) {
    for (const UnitRange range : ranges)
      for (unsigned unit = range.first; unit < range.end; ++unit) generations_[unit] = generation_;
  }
  bool overlaps(const UnitRanges& ranges) const {
    for (const UnitRange range : ranges)
      for (unsigned unit = range.first; unit < range.end; ++unit)
        if (generations_[unit] == generation_) return true;
    return false;
  }

 private:
  uint32_t generation_ = 1;
  std::array<uint32_t, kUnitCount> generations_ = {};
};

class Pairer {
 public:
  explicit Pairer(const Target& target) : target_(target) {}

  void run(std::vector<Instruction>& instructions) {
    for (size_t index = 0; index < instructions.size(); ++index)
      if (can_be_half(instructions[index], target_)) find_partner(std::span(instructions).subspan(index));
    std::erase_if(instructions, [](const Instruction& instruction) { return instruction.op == Op::none; });
  }

 private:
  bool may_partner(const Instruction& first, const Instruction& other) const {
    return (first.dst[0].index ^ other.dst[0].index) % 2 != 0 && can_be_half(other, target_);
  }

  // Looks for a partner for code[0].
  void find_partner(std::span<Instruction> code) {
    const Instruction& first = code[0];
    size_t end = std::min(code.size(), kWindow);
    while (end > 1 && !may_partner(first, code[end - 1])) --end;
    const UnitRanges first_reads = reads_of(first);
    held_reads_.clear();
    held_writes_.clear();
    held_writes_.add(writes_of(first));
    uint32_t held = 0;  // a bit for each instruction that must stay after the first
    for (size_t index = 1; index < end; ++index) {
      const Instruction& other = code[index];
      if (is_fence(other)) return;
      const UnitRanges reads = reads_of(other);
      const UnitRanges writes = writes_of(other);
      if (writes.overlaps(kExecUnits)) return;
      const bool is_dependent =
          held_writes_.overlaps(reads) || held_writes_.overlaps(writes) || held_reads_.overlaps(writes);
      // A pair reads all its sources before it writes, so the partner may overwrite one of the first's.
      if (!is_dependent && may_partner(first, other))
        if (const auto pair = joined_somehow(first, other, target_))
          return rearrange(code.first(index + 1), held, *pair);
      if (!is_dependent && !first_reads.overlaps(writes)) continue;
      // A user of the first would come straight after the pair, and stall for longer than the pair saves.
      if (held_writes_.overlaps(reads)) return;
      // Holding a memory access back could reorder it with another, and would start it later.
      if (!info(other.op).is_valu() && !info(other.op).is_salu()) return;
      held |= 1U << index;
      held_reads_.add(reads);
      held_writes_.add(writes);
    }
  }

  // Leaves a hole at the front, which the search has passed.
  void rearrange(std::span<Instruction> code, uint32_t held, const Instruction& pair) {
    held_back_.clear();
    size_t next = 1;
    for (size_t index = 1; index + 1 < code.size(); ++index) {
      if ((held >> index & 1) != 0)
        held_back_.push_back(code[index]);
      else
        code[next++] = code[index];
    }
    code[next++] = pair;
    for (const Instruction& instruction : held_back_) code[next++] = instruction;
    code[0].op = Op::none;
  }

  const Target& target_;
  UnitSet held_reads_;
  UnitSet held_writes_;
  std::vector<Instruction> held_back_;
};

}  // namespace

void pair_instructions(AllocatedFunction& function, const Target& target) {
  Pairer pairer(target);
  for (AllocatedBlock& block : function.blocks) pairer.run(block.instructions);
}

}  // namespace wavecc::machine
