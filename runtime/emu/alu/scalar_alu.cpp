// The scalar unit's integer instructions.
#include <algorithm>
#include <bit>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using U32 = uint32_t;
using U64 = uint64_t;
using I64 = int64_t;

// A 32-bit source arrives zero-extended, and only the low half of a 32-bit result is stored.
U32 low(U64 value) { return static_cast<U32>(value); }
I64 as_signed(U64 value) { return static_cast<int32_t>(value); }

U64 tested(U64 result, bool& scc) {
  scc = result != 0;
  return result;
}

U64 carried(U64 sum, bool& scc) {
  scc = sum >> 32 != 0;
  return sum;
}

U64 overflowed(I64 sum, bool& scc) {
  scc = sum != as_signed(sum);
  return sum;
}

U64 chosen(bool takes_first, U64 a, U64 b, bool& scc) {
  scc = takes_first;
  return takes_first ? a : b;
}

U64 bit(U64 position) { return U64{1} << position; }

template <typename Integer>
U64 bit_field(Integer value, U64 control) {
  constexpr U64 kBits = sizeof(Integer) * 8;
  const U64 width = std::min(control >> 16 & 0x7f, kBits);
  if (width == 0) return 0;
  const auto top = static_cast<Integer>(static_cast<U64>(value >> control % kBits) << (kBits - width));
  return static_cast<U64>(top >> (kBits - width));
}

U64 any_in_quads(U64 value) { return (value | value >> 1 | value >> 2 | value >> 3) & 0x1111111111111111; }

// Takes every `from`th bit and puts them `to` apart.
U64 respaced(U64 value, unsigned from, unsigned to) {
  U64 result = 0;
  for (unsigned index = 0; index * std::max(from, to) < 64; ++index)
    result |= (value >> index * from & 1) << index * to;
  return result;
}

struct ScalarRule {
  isa::Op op;
  ScalarFunction function;
};

// `c` is the destination's old value, or a comparison's isa::Condition.
#define RULE(op, result)                                                                                        \
  {op, []([[maybe_unused]] U64 a, [[maybe_unused]] U64 b, [[maybe_unused]] U64 c, [[maybe_unused]] bool& scc) { \
     return static_cast<U64>(result);                                                                           \
   }}
#define LOGIC(name, suffix, result) \
  RULE(name##suffix##32, tested(low(result), scc)), RULE(name##suffix##64, tested(result, scc))

// clang-format off
constexpr ScalarRule kRules[] = {
    RULE(s_mov_b32, a), RULE(s_mov_b64, a), RULE(s_movk_i32, b),
    RULE(s_cmov_b32, scc ? a : c), RULE(s_cmov_b64, scc ? a : c), RULE(s_cmovk_i32, scc ? b : c),
    RULE(s_cselect_b32, scc ? a : b), RULE(s_cselect_b64, scc ? a : b),

    RULE(s_add_u32, carried(a + b, scc)),
    RULE(s_sub_u32, carried(a - b, scc)),
    RULE(s_addc_u32, carried(a + b + (scc ? 1 : 0), scc)),
    RULE(s_subb_u32, carried(a - b - (scc ? 1 : 0), scc)),
    RULE(s_add_i32, overflowed(as_signed(a) + as_signed(b), scc)),
    RULE(s_addk_i32, overflowed(as_signed(c) + as_signed(b), scc)),
    RULE(s_sub_i32, overflowed(as_signed(a) - as_signed(b), scc)),
    RULE(s_lshl1_add_u32, carried((a << 1) + b, scc)),
    RULE(s_lshl2_add_u32, carried((a << 2) + b, scc)),
    RULE(s_lshl3_add_u32, carried((a << 3) + b, scc)),
    RULE(s_lshl4_add_u32, carried((a << 4) + b, scc)),
    RULE(s_abs_i32, tested(std::abs(as_signed(a)), scc)),
    RULE(s_absdiff_i32, tested(std::abs(as_signed(a - b)), scc)),
    RULE(s_min_i32, chosen(as_signed(a) < as_signed(b), a, b, scc)),
    RULE(s_max_i32, chosen(as_signed(a) > as_signed(b), a, b, scc)),
    RULE(s_min_u32, chosen(a < b, a, b, scc)),
    RULE(s_max_u32, chosen(a > b, a, b, scc)),
    RULE(s_mul_i32, a * b),
    RULE(s_mul_u64, a * b),
    RULE(s_add_nc_u64, a + b),
    RULE(s_sub_nc_u64, a - b),
    RULE(s_mulk_i32, c * b),
    RULE(s_mul_hi_u32, a * b >> 32),
    RULE(s_mul_hi_i32, as_signed(a) * as_signed(b) >> 32),

    LOGIC(s_not, _b, ~a),
    LOGIC(s_and, _b, a & b), LOGIC(s_nand, _b, ~(a & b)), LOGIC(s_and_not1, _b, a & ~b),
    LOGIC(s_or, _b, a | b), LOGIC(s_nor, _b, ~(a | b)), LOGIC(s_or_not1, _b, a | ~b),
    LOGIC(s_xor, _b, a ^ b), LOGIC(s_xnor, _b, ~(a ^ b)),
    LOGIC(s_wqm, _b, any_in_quads(a) * 15), LOGIC(s_quadmask, _b, respaced(any_in_quads(a), 4, 1)),
    LOGIC(s_bcnt1_i32, _b, std::popcount(a)),
    // These get EXEC as `b`, and their result becomes EXEC.
    LOGIC(s_and_saveexec, _b, a & b), LOGIC(s_nand_saveexec, _b, ~(a & b)),
    LOGIC(s_or_saveexec, _b, a | b), LOGIC(s_nor_saveexec, _b, ~(a | b)),
    LOGIC(s_xor_saveexec, _b, a ^ b), LOGIC(s_xnor_saveexec, _b, ~(a ^ b)),
    LOGIC(s_and_not0_saveexec, _b, ~a & b), LOGIC(s_and_not1_saveexec, _b, a & ~b),
    LOGIC(s_or_not0_saveexec, _b, ~a | b), LOGIC(s_or_not1_saveexec, _b, a | ~b),
    LOGIC(s_and_not0_wrexec, _b, ~a & b), LOGIC(s_and_not1_wrexec, _b, a & ~b),

    RULE(s_lshl_b32, tested(low(a << b % 32), scc)), RULE(s_lshl_b64, tested(a << b % 64, scc)),
    RULE(s_lshr_b32, tested(a >> b % 32, scc)), RULE(s_lshr_b64, tested(a >> b % 64, scc)),
    RULE(s_ashr_i32, tested(as_signed(a) >> b % 32, scc)), RULE(s_ashr_i64, tested(static_cast<I64>(a) >> b % 64, scc)),
    RULE(s_bfm_b32, (bit(a % 32) - 1) << b % 32), RULE(s_bfm_b64, (bit(a % 64) - 1) << b % 64),
    RULE(s_bfe_u32, tested(bit_field(low(a), b), scc)), RULE(s_bfe_i32, tested(bit_field(static_cast<int32_t>(a), b), scc)),
    RULE(s_bfe_u64, tested(bit_field(a, b), scc)), RULE(s_bfe_i64, tested(bit_field(static_cast<I64>(a), b), scc)),
    RULE(s_brev_b32, reversed(low(a))), RULE(s_brev_b64, U64{reversed(low(a))} << 32 | reversed(low(a >> 32))),
    RULE(s_bcnt0_i32_b32, tested(32 - std::popcount(a), scc)), RULE(s_bcnt0_i32_b64, tested(64 - std::popcount(a), scc)),
    RULE(s_ff0_i32_b32, trailing_zeros(low(~a))), RULE(s_ff0_i32_b64, trailing_zeros(~a)),
    RULE(s_ctz_i32_b32, trailing_zeros(a)), RULE(s_ctz_i32_b64, trailing_zeros(a)),
    RULE(s_clz_i32_u32, leading_zeros(low(a))), RULE(s_clz_i32_u64, leading_zeros(a)),
    RULE(s_cls_i32, leading_signs(low(a))), RULE(s_cls_i32_i64, leading_signs(a)),
    RULE(s_sext_i32_i8, sign_extended(low(a), 8)), RULE(s_sext_i32_i16, sign_extended(low(a), 16)),
    RULE(s_bitset0_b32, c & ~bit(a % 32)), RULE(s_bitset0_b64, c & ~bit(a % 64)),
    RULE(s_bitset1_b32, c | bit(a % 32)), RULE(s_bitset1_b64, c | bit(a % 64)),
    RULE(s_bitcmp0_b32, tested(~a & bit(b % 32), scc)), RULE(s_bitcmp0_b64, tested(~a & bit(b % 64), scc)),
    RULE(s_bitcmp1_b32, tested(a & bit(b % 32), scc)), RULE(s_bitcmp1_b64, tested(a & bit(b % 64), scc)),
    RULE(s_bitreplicate_b64_b32, respaced(a, 1, 2) * 3),
    RULE(s_pack_ll_b32_b16, (a & 0xffff) | b << 16), RULE(s_pack_lh_b32_b16, (a & 0xffff) | (b & 0xffff0000)),
    RULE(s_pack_hl_b32_b16, a >> 16 | b << 16), RULE(s_pack_hh_b32_b16, a >> 16 | (b & 0xffff0000)),

    // These two stand for all the integer comparisons.
    RULE(s_cmp_eq_i32, tested(outcome_bit(as_signed(a), as_signed(b)) & c, scc)),
    RULE(s_cmp_eq_u32, tested(outcome_bit(a, b) & c, scc)),
};
// clang-format on

#undef LOGIC
#undef RULE

void run_scalar(Wave& wave, const Step& step) { wave.write(step.scalar.dst, wave.evaluate(step.scalar)); }

template <bool kSavesOld>
void change_exec(Wave& wave, const Step& step) {
  const ScalarSource& exec = step.scalar.src[1];
  const U64 old = wave.read(exec);
  const U64 changed = wave.evaluate(step.scalar);
  wave.write(step.scalar.dst, kSavesOld ? old : changed);
  wave.write({exec.low, exec.high == kZeroSlot ? kDiscardSlot : exec.high}, changed);
}

void move_scalar_relative(Wave& wave, const Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const bool indexes_source = instruction.op == s_movrels_b32 || instruction.op == s_movrels_b64;
  isa::Operand indexed = indexes_source ? instruction.src[0] : instruction.dst[0];
  const bool is_inside = U64{wave.sgpr[isa::kM0]} + indexed.index + indexed.count <= isa::kVcc;
  indexed.index += wave.sgpr[isa::kM0];
  if (indexes_source) {
    wave.write(step.scalar.dst, is_inside ? wave.read(scalar_source(indexed, indexed.count)) : kPoison);
  } else if (is_inside) {
    wave.write(scalar_target(indexed), wave.read(step.scalar.src[0]));
  } else {
    throw FaultError(FaultKind::IllegalInstruction, "the indexed register is beyond the SGPRs");
  }
}

ScalarFunction scalar_function_of(const Step& step) {
  isa::Op op = step.instruction.op;
  if (step.info->condition != isa::Condition::None && !isa::is_float(step.info->src[0]))
    op = step.info->src[0] == isa::Type::I32 ? s_cmp_eq_i32 : s_cmp_eq_u32;
  for (const ScalarRule& rule : kRules)
    if (rule.op == op) return rule.function;
  return nullptr;
}

}  // namespace

bool prepare_scalar_alu(Step& step) {
  const isa::Instruction& instruction = step.instruction;
  const isa::Op op = instruction.op;
  if (op == s_movrels_b32 || op == s_movrels_b64 || op == s_movreld_b32 || op == s_movreld_b64) {
    step.run = move_scalar_relative;
    return true;
  }
  ScalarOperation& operation = step.scalar;
  operation.function = step.info->is_salu() ? scalar_function_of(step) : nullptr;
  if (operation.function == nullptr) return false;

  const unsigned dwords = isa::is_64_bit(step.info->dst[0]) ? 2 : 1;
  if (step.info->format == isa::Format::SOPK) {
    const bool is_unsigned = step.info->src[0] == isa::Type::B32;
    operation.src[1] = {.constant =
                            is_unsigned ? instruction.immediate : low(sign_extended(instruction.immediate, 16))};
  }
  if (step.info->has(isa::kReadsDestination)) operation.src[2] = scalar_source(instruction.dst[0], dwords);
  if (step.info->condition != isa::Condition::None) operation.src[2].constant = static_cast<U64>(step.info->condition);
  step.run = run_scalar;
  if (!step.info->has(isa::kWritesExec)) {
    step.path = Path::Scalar;
  } else {
    operation.src[1] = scalar_source(isa::sgpr(isa::kExec, dwords), dwords);
    step.run = step.info->name.find("wrexec") == std::string_view::npos ? change_exec<true> : change_exec<false>;
  }
  return true;
}

}  // namespace wavecc::emu
