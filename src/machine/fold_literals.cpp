// GFX9's three-operand encoding has no room for a literal, so a polynomial's coefficients are each moved to an SGPR
// first. gfx942 has short multiply-adds that hold one. They come in only now, since they cannot be packed.
#include <vector>

#include "isa/legality.h"
#include "machine/passes.h"

namespace wavecc::machine {

void fold_literals(Function& function, const isa::Target& target) {
  if (target.family->vop3_literal || !isa::is_available(isa::Op::v_fmaak_f32, target)) return;
  struct Made {
    Operand constant;
    unsigned loop_depth = 0;
  };
  std::vector<Made> made(function.temps.size());
  bool changed = false;
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      auto& sources = instruction.src;
      if (instruction.kind == Kind::Copy && instruction.dst[0].is_scalar() && sources[0].is_constant())
        made[instruction.dst[0].value] = {sources[0], block.loop_depth};
      if (!instruction.is(isa::Op::v_fma_f32) || instruction.flags != 0 || instruction.abs != 0) continue;
      // One that was made outside the loop costs nothing here.
      auto is_foldable = [&](size_t slot) {
        return sources[slot].is_scalar() && made[sources[slot].value].constant.is_constant() &&
               made[sources[slot].value].loop_depth == block.loop_depth && sources[(slot + 1) % 3].is_vector() &&
               sources[(slot + 2) % 3].is_vector() && instruction.neg == 0;
      };
      if (is_foldable(0)) std::swap(sources[0], sources[1]);
      for (const size_t slot : {1, 2}) {
        if (!is_foldable(slot)) continue;
        instruction.op = slot == 1 ? isa::Op::v_fmamk_f32 : isa::Op::v_fmaak_f32;
        sources[slot] = made[sources[slot].value].constant;
        changed = true;
      }
    }
  }
  if (changed) remove_dead_code(function);
}

}  // namespace wavecc::machine
