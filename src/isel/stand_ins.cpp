// What takes the place of the instructions that selection counts on and GFX8 lacks.
#include "isel/emitter.h"
#include "support/error.h"

namespace wavecc::isel {

using M = isa::Op;

machine::Instruction& Emitter::stand_in_for_valu(Operand result, M op, const Sources& sources) {
  switch (op) {
    case M::v_add_nc_u32:
      return valu_to(result, M::v_add_co_u32, sources);
    case M::v_sub_nc_u32:
      return valu_to(result, M::v_sub_co_u32, sources);
    case M::v_add3_u32:
      return valu_to(result, M::v_add_co_u32, {valu(M::v_add_co_u32, {sources[0], sources[1]}), sources[2]});
    case M::v_and_or_b32:
      return valu_to(result, M::v_or_b32, {valu(M::v_and_b32, {sources[0], sources[1]}), sources[2]});
    default:
      WAVECC_UNREACHABLE("a vector instruction that the target lacks");
  }
}

machine::Instruction& Emitter::stand_in_for_salu(Operand result, M op, Operand first, Operand second) {
  WAVECC_ASSERT(op == M::s_mul_hi_u32 || op == M::s_mul_hi_i32);
  const Operand high = valu(op == M::s_mul_hi_u32 ? M::v_mul_hi_u32 : M::v_mul_hi_i32, {first, second});
  return append({.op = M::v_readfirstlane_b32, .dst = {result}, .src = {high}});
}

}  // namespace wavecc::isel
