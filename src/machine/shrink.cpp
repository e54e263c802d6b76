#include <algorithm>
#include <utility>

#include "isa/constants.h"
#include "isa/legality.h"
#include "machine/placed_function.h"

namespace wavecc::machine {
namespace {

using M = isa::Op;

uint8_t exchange_low_bits(uint8_t bits) { return (bits & ~3) | (bits & 1) << 1 | (bits >> 1 & 1); }

// The short encodings take only a VGPR as their second source.
void move_vgpr_to_second_source(isa::Instruction& instruction, const isa::Target& target) {
  if (instruction.src[1].is_none() || instruction.src[1].is_vgpr() || !instruction.src[0].is_vgpr()) return;
  const isa::OpInfo& info = isa::info(instruction.op);
  const bool may_become_short = instruction.op == M::v_fma_f32 || instruction.op == M::v_fma_f64;
  if (info.format != isa::Format::VOP2 && info.format != isa::Format::VOPC && !may_become_short) return;
  M swapped = info.has(isa::kCommutative) ? instruction.op : info.swapped;
  if (info.condition != isa::Condition::None) {
    const auto outcomes = static_cast<unsigned>(info.condition);  // "less" and "greater" change places
    swapped = isa::with_condition(
        instruction.op, static_cast<isa::Condition>((outcomes & 10) | (outcomes & 1) << 2 | (outcomes >> 2 & 1)));
  }
  if (swapped == M::none || !isa::is_available(swapped, target)) return;
  instruction.op = swapped;
  std::swap(instruction.src[0], instruction.src[1]);
  instruction.neg = exchange_low_bits(instruction.neg);
  instruction.abs = exchange_low_bits(instruction.abs);
}

void shorten_multiply_add(isa::Instruction& instruction, const isa::Target& target) {
  if (instruction.neg != 0 || instruction.abs != 0) return;
  isa::Instruction shorter = instruction;
  const bool is_single = instruction.op == M::v_fma_f32;
  if (instruction.src[2] == instruction.dst[0]) {
    shorter.op = is_single ? M::v_fmac_f32 : M::v_fmac_f64;
    shorter.src[2] = {};
  } else if (is_single && instruction.src[2].is_constant()) {
    shorter.op = M::v_fmaak_f32;
    shorter.src[2].kind = isa::OperandKind::Literal;
  } else if (is_single && instruction.src[0].is_constant()) {
    shorter.op = M::v_fmamk_f32;
    std::swap(shorter.src[0], shorter.src[1]);
    shorter.src[1].kind = isa::OperandKind::Literal;
  }
  if (isa::is_available(shorter.op, target) && isa::fits_e32(shorter, target) && isa::is_legal(shorter, target)) {
    instruction = shorter;
  }
}

void shorten_constant_move(isa::Instruction& instruction) {
  const auto number = static_cast<int32_t>(instruction.src[0].low);
  if (instruction.src[0].kind != isa::OperandKind::Constant || number != static_cast<int16_t>(number)) return;
  if (isa::is_inline_constant(instruction.src[0].low, isa::Type::B32)) return;
  instruction.op = M::s_movk_i32;
  instruction.immediate = static_cast<uint16_t>(number);
  instruction.src[0] = {};
}

bool is_pair(const isa::Operand& low, const isa::Operand& high) {
  return low.is_register() && low.kind == high.kind && low.index % 2 == 0 && high.index == low.index + 1;
}

// Two moves of neighbouring words become one of 64 bits.
bool join_moves(isa::Instruction& low, const isa::Instruction& high, const isa::Target& target) {
  if (low.op != high.op || (low.op != M::s_mov_b32 && low.op != M::v_mov_b32) || !is_pair(low.dst[0], high.dst[0]))
    return false;
  const M wide = low.op == M::s_mov_b32 ? M::s_mov_b64 : M::v_mov_b64;
  if (!isa::is_available(wide, target) || low.is_dual() || high.is_dual() || low.extension != isa::Extension::None ||
      high.extension != isa::Extension::None)
    return false;
  const uint64_t bits = uint64_t{high.src[0].low} << 32 | low.src[0].low;
  if (is_pair(low.src[0], high.src[0])) {
    low.src[0].count = 2;
  } else if (low.src[0].is_constant() && high.src[0].is_constant() && isa::is_inline_constant(bits, isa::Type::B64)) {
    low.src[0] = isa::constant(bits);
  } else {
    return false;
  }
  low.op = wide;
  low.dst[0].count = 2;
  return true;
}

}  // namespace

void shrink_instructions(PlacedFunction& function, const isa::Target& target) {
  for (PlacedBlock& block : function.blocks) {
    std::vector<isa::Instruction>& instructions = block.instructions;
    size_t kept = 0;
    for (size_t index = 0; index < instructions.size(); ++index) {
      if (kept != index) instructions[kept] = instructions[index];
      isa::Instruction& instruction = instructions[kept++];
      if (index + 1 < instructions.size() && join_moves(instruction, instructions[index + 1], target)) ++index;
      if (instruction.op == M::s_mov_b32) shorten_constant_move(instruction);
      if (!isa::info(instruction.op).is_valu() || instruction.extension != isa::Extension::None) continue;
      // Only inline assembly asks for an encoding, or for halves in these formats.
      if (instruction.encoding != isa::Encoding::Shortest || instruction.op_sel != 0 || instruction.is_dual()) continue;
      move_vgpr_to_second_source(instruction, target);
      if (instruction.op == M::v_fma_f32 || instruction.op == M::v_fma_f64) shorten_multiply_add(instruction, target);
    }
    instructions.resize(kept);
  }
}

}  // namespace wavecc::machine
