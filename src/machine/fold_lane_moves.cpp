#include <algorithm>
#include <vector>

#include "machine/passes.h"

namespace wavecc::machine {
namespace {

bool is_lane_move(const Instruction& instruction) {
  return instruction.has(kDpp) && instruction.is(isa::Op::v_mov_b32);
}

// DPP applies to the first source of a plain two-source instruction whose sources are both VGPRs.
bool try_to_fold(Instruction& user, const Instruction& move, const isa::Target& target) {
  if (user.kind != Kind::Machine || user.flags != 0 || user.neg != 0 || user.abs != 0) return false;
  const isa::OpInfo& info = isa::info(user.op);
  if (isa::format_on(user.op, target) != isa::Format::VOP2 || !info.has(isa::kCommutative) || !user.dst[1].is_none() ||
      !user.src[2].is_none() ||
      (info.src[0] != isa::Type::B32 && info.src[0] != isa::Type::I32 && info.src[0] != isa::Type::F32)) {
    return false;
  }
  const Operand other = user.src[user.src[0] == move.dst[0] ? 1 : 0];
  if (!other.is_vector() || other == move.dst[0]) return false;
  user.src = {move.src[0], other};
  user.flags = kDpp;
  user.immediate = move.immediate;
  return true;
}

}  // namespace

// EXEC is the same throughout a block's own work, so the lanes are exchanged as they would have been. The move is left
// for dead-code removal.
void fold_lane_moves(Function& function, const isa::Target& target) {
  constexpr ptrdiff_t kFurthestUser = 16;
  bool has_folded = false;
  for (Block& block : function.blocks) {
    for (auto move = block.instructions.begin(); move != block.instructions.end(); ++move) {
      if (!is_lane_move(*move)) continue;
      const auto end = move + std::min(kFurthestUser, block.instructions.end() - move);
      for (auto user = move + 1; user != end && !user->has(kOrdered); ++user) {
        if (user->src[0] == move->dst[0] || user->src[1] == move->dst[0])
          has_folded |= try_to_fold(*user, *move, target);
      }
    }
  }
  if (has_folded) remove_dead_code(function);
}

}  // namespace wavecc::machine
