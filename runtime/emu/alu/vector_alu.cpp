// Turns a VALU instruction into one or two VectorOperations.
#include <algorithm>
#include <optional>

#include "isa/constants.h"
#include "runtime/emu/alu/lane_routing.h"
#include "runtime/emu/alu/vector_execution.h"
#include "runtime/emu/kernel.h"
#include "runtime/emu/prepare.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;
using isa::Instruction;
using isa::Op;
using isa::Type;

struct Twin {
  Op op;
  Op twin;
};

Op twin_of(Op op, std::span<const Twin> twins) {
  const auto found = std::find_if(twins.begin(), twins.end(), [op](const Twin& row) { return row.op == op; });
  return found == twins.end() ? none : found->twin;
}

// clang-format off
// Instructions that differ from another only in where their operands are.
constexpr Twin kSameArithmetic[] = {
    {v_accvgpr_read_b32, v_mov_b32}, {v_accvgpr_write_b32, v_mov_b32}, {v_accvgpr_mov_b32, v_mov_b32},
    {v_fmac_f16, v_fma_f16}, {v_fmaak_f16, v_fma_f16}, {v_fmamk_f16, v_fma_f16}, {v_fma_legacy_f16, v_fma_f16},
    {v_fmac_f32, v_fma_f32}, {v_fmaak_f32, v_fma_f32}, {v_fmamk_f32, v_fma_f32}, {v_fma_mix_f32, v_fma_f32},
    {v_mac_f16, v_mad_f16}, {v_madak_f16, v_mad_f16}, {v_madmk_f16, v_mad_f16}, {v_mad_legacy_f16, v_mad_f16},
    {v_mac_f32, v_mad_f32}, {v_madak_f32, v_mad_f32}, {v_madmk_f32, v_mad_f32}, {v_mad_mix_f32, v_mad_f32},
    {v_fmac_f64, v_fma_f64}, {v_fma_mixhi_f16, v_fma_mixlo_f16}, {v_mad_mixhi_f16, v_mad_mixlo_f16},
    {v_rcp_iflag_f32, v_rcp_f32}, {v_div_fixup_legacy_f16, v_div_fixup_f16},
    {v_mad_legacy_u16, v_mad_u16}, {v_mad_legacy_i16, v_mad_i16},
    {v_cmpx_class_f16, v_cmp_class_f16}, {v_cmpx_class_f32, v_cmp_class_f32}, {v_cmpx_class_f64, v_cmp_class_f64},
    {v_dot2acc_f32_f16, v_dot2_f32_f16}, {v_dot2_i32_i16, v_dot2_u32_u16}, {v_dot2c_i32_i16, v_dot2_u32_u16},
    {v_dot4_i32_i8, v_dot4_u32_u8}, {v_dot4_i32_iu8, v_dot4_u32_u8}, {v_dot4c_i32_i8, v_dot4_u32_u8},
    {v_dot8_i32_i4, v_dot8_u32_u4}, {v_dot8_i32_iu4, v_dot8_u32_u4}, {v_dot8c_i32_i4, v_dot8_u32_u4},
};

// 16-bit instructions whose result is the low half of another's, unless they saturate.
constexpr Twin kSameLowBits[] = {
    {v_mov_b16, v_mov_b32}, {v_cndmask_b16, v_cndmask_b32}, {v_not_b16, v_not_b32}, {v_and_b16, v_and_b32},
    {v_or_b16, v_or_b32}, {v_xor_b16, v_xor_b32}, {v_add_nc_u16, v_add_nc_u32}, {v_add_nc_i16, v_add_nc_u32},
    {v_sub_nc_u16, v_sub_nc_u32}, {v_sub_nc_i16, v_sub_nc_u32}, {v_subrev_u16, v_subrev_nc_u32},
    {v_mul_lo_u16, v_mul_lo_u32}, {v_mad_i16, v_mad_u16}, {v_bitop3_b16, v_bitop3_b32},
};

constexpr Twin kPackedElements[] = {
    {v_pk_add_u16, v_add_nc_u16}, {v_pk_add_i16, v_add_nc_i16}, {v_pk_sub_u16, v_sub_nc_u16},
    {v_pk_sub_i16, v_sub_nc_i16}, {v_pk_mul_lo_u16, v_mul_lo_u16}, {v_pk_mad_u16, v_mad_u16}, {v_pk_mad_i16, v_mad_i16},
    {v_pk_min_u16, v_min_u16}, {v_pk_min_i16, v_min_i16}, {v_pk_max_u16, v_max_u16}, {v_pk_max_i16, v_max_i16},
    {v_pk_lshlrev_b16, v_lshlrev_b16}, {v_pk_lshrrev_b16, v_lshrrev_b16}, {v_pk_ashrrev_i16, v_ashrrev_i16},
    {v_pk_add_f16, v_add_f16}, {v_pk_mul_f16, v_mul_f16}, {v_pk_fma_f16, v_fma_f16}, {v_pk_fmac_f16, v_fma_f16},
    {v_pk_min_f16, v_min_f16}, {v_pk_max_f16, v_max_f16},
    {v_pk_add_f32, v_add_f32}, {v_pk_mul_f32, v_mul_f32}, {v_pk_fma_f32, v_fma_f32}, {v_pk_mov_b32, v_mov_b32},
};

constexpr Twin kScalarFloats[] = {
    {s_add_f32, v_add_f32}, {s_sub_f32, v_sub_f32}, {s_mul_f32, v_mul_f32}, {s_min_f32, v_min_f32},
    {s_max_f32, v_max_f32}, {s_fmac_f32, v_fmac_f32}, {s_fmaak_f32, v_fma_f32}, {s_fmamk_f32, v_fma_f32},
    {s_add_f16, v_add_f16}, {s_sub_f16, v_sub_f16}, {s_mul_f16, v_mul_f16}, {s_min_f16, v_min_f16},
    {s_max_f16, v_max_f16}, {s_fmac_f16, v_fmac_f16}, {s_cvt_pk_rtz_f16_f32, v_cvt_pk_rtz_f16_f32},
    {s_ceil_f32, v_ceil_f32}, {s_floor_f32, v_floor_f32}, {s_trunc_f32, v_trunc_f32}, {s_rndne_f32, v_rndne_f32},
    {s_ceil_f16, v_ceil_f16}, {s_floor_f16, v_floor_f16}, {s_trunc_f16, v_trunc_f16}, {s_rndne_f16, v_rndne_f16},
    {s_cvt_f32_i32, v_cvt_f32_i32}, {s_cvt_f32_u32, v_cvt_f32_u32}, {s_cvt_f16_f32, v_cvt_f16_f32},
    {s_cvt_f32_f16, v_cvt_f32_f16}, {s_cvt_hi_f32_f16, v_cvt_f32_f16}, {s_cvt_i32_f32, v_cvt_i32_f32},
    {s_cvt_u32_f32, v_cvt_u32_f32}, {v_s_exp_f32, v_exp_f32}, {v_s_log_f32, v_log_f32}, {v_s_rcp_f32, v_rcp_f32},
    {v_s_rsq_f32, v_rsq_f32}, {v_s_sqrt_f32, v_sqrt_f32},
};
// clang-format on

LaneFunction find_rule(Op op, std::initializer_list<std::span<const LaneRule>> tables) {
  for (const std::span<const LaneRule> table : tables)
    for (const LaneRule& rule : table)
      if (rule.op == op) return rule.choose();
  return nullptr;
}

Op arithmetic_of(Op op) {
  const Op twin = twin_of(op, kSameArithmetic);
  return twin == none ? op : twin;
}

LaneFunction function_of(const Instruction& instruction) {
  const isa::OpInfo& info = isa::info(instruction.op);
  if (info.condition != isa::Condition::None) return comparison_function(info.src[0]);
  const Op op = arithmetic_of(instruction.op);
  if (instruction.clamp && info.has(isa::kClamps)) return find_rule(op, {saturating_rules()});
  const Op wider = twin_of(op, kSameLowBits);
  return find_rule(wider == none ? op : wider,
                   {bit_rules(), integer_rules(), float_rules(), conversion_rules(), narrow_rules()});
}

Precision precision_of(Type type) {
  if (type == Type::F16) return Precision::Half;
  if (type == Type::F32) return Precision::Single;
  return type == Type::F64 ? Precision::Double : Precision::NotFloat;
}

BitField field_of(isa::SdwaSelect select, bool is_signed) {
  const auto number = static_cast<uint8_t>(select);
  if (select == isa::SdwaSelect::Dword) return {};
  if (select <= isa::SdwaSelect::Byte3) return {static_cast<uint8_t>(number * 8), 8, is_signed};
  return {static_cast<uint8_t>((number - 4) * 16), 16, is_signed};
}

bool has_bit(unsigned mask, unsigned slot) { return (mask >> slot & 1) != 0; }

VectorSource locate_source(const isa::Operand& operand, bool is_wide, Kernel& kernel) {
  if (operand.is_vector()) return {.row = kernel.row_of(operand), .is_wide = is_wide};
  const ScalarSource scalar = scalar_source(operand, is_wide ? 2 : 1);
  if (scalar.low == kZeroSlot)
    return {
        .constant = kernel.constant_rows(scalar.constant), .kind = VectorSource::Kind::Constant, .is_wide = is_wide};
  return {.kind = VectorSource::Kind::Scalar, .is_wide = is_wide, .scalar = {scalar.low, scalar.high}};
}

VectorSource make_source(const Instruction& instruction, unsigned slot, Kernel& kernel) {
  const bool is_mixed = isa::info(instruction.op).has(isa::kMixedPrecision);
  const Type type = isa::source_type(instruction, slot, kernel.target());
  VectorSource source = locate_source(instruction.src[slot], isa::is_64_bit(type), kernel);
  source.widens_half = is_mixed && type == Type::F16;
  source.precision = is_mixed ? Precision::NotFloat : precision_of(type);
  if (isa::is_16_bit(type) && has_bit(instruction.op_sel, slot)) source.field = {16, 16};
  if (instruction.extension == isa::Extension::Sdwa && slot < 2)
    source.field = field_of(instruction.sdwa.src[slot], has_bit(instruction.sdwa.sign_extend, slot));

  const bool is_pair = type == Type::PkF16 || type == Type::PkBF16;
  const uint32_t sign = isa::is_16_bit(type) || is_pair ? 0x8000 : 0x80000000;
  // Integer dot products use `neg` for signedness, and mixed-precision instructions use `neg_hi` for abs.
  const bool takes_signs = isa::is_float(type) || !isa::info(instruction.op).has(isa::kDot);
  if (has_bit(instruction.abs | (is_mixed ? instruction.neg_hi : 0), slot)) source.cleared = sign;
  if (takes_signs && has_bit(instruction.neg, slot)) source.flipped = sign;
  if (is_pair && has_bit(instruction.neg_hi, slot)) source.flipped |= 0x80000000;
  source.is_modified = source.field.width != 32 || source.widens_half || source.cleared != 0 || source.flipped != 0;
  return source;
}

// GFX9 kept the older generation's zeroing for the instructions that cannot select a half.
bool zeroes_high_half(Op op, const isa::Target& target) {
  if (!target.family->clears_high_half) return false;
  if (target.family->halves == isa::Halves::None) return true;
  if (op == v_fma_legacy_f16 || op == v_mad_legacy_f16 || op == v_mad_legacy_u16 || op == v_mad_legacy_i16 ||
      op == v_div_fixup_legacy_f16)
    return true;
  return isa::format_on(op, target) <= isa::Format::VOP2 && arithmetic_of(op) != v_mad_f16;
}

void set_destination(VectorOperation& operation, const Instruction& instruction, Kernel& kernel) {
  const isa::OpInfo& info = isa::info(instruction.op);
  operation.writes_exec = info.has(isa::kWritesExec);
  operation.mask_out = scalar_target(instruction.dst[info.dst[0] == Type::Mask ? 0 : 1]);
  operation.precision = precision_of(info.dst[0]);
  if (instruction.dst[0].is_vector()) {
    operation.dst_row = kernel.row_of(instruction.dst[0]);
    operation.dst_rows = static_cast<uint8_t>(isa::dwords_of(info.dst[0], kernel.target()));
  }
  if (isa::is_16_bit(info.dst[0])) {
    const bool is_high = (instruction.op_sel & isa::kOpSelDestination) != 0 || instruction.op == v_fma_mixhi_f16 ||
                         instruction.op == v_mad_mixhi_f16;
    operation.field = {static_cast<uint8_t>(is_high ? 16 : 0), 16};
    operation.keeps_other_bits = is_high || !zeroes_high_half(instruction.op, kernel.target());
  }
  const isa::Sdwa& sdwa = instruction.sdwa;
  if (instruction.extension == isa::Extension::Sdwa && operation.dst_rows != 0 && sdwa.dst != isa::SdwaSelect::Dword) {
    operation.field = field_of(sdwa.dst, sdwa.unused == isa::SdwaUnused::SignExtend);
    operation.keeps_other_bits = sdwa.unused == isa::SdwaUnused::Preserve;
  }
}

ScalarSource control_of(const Instruction& instruction, const isa::Target& target) {
  const isa::OpInfo& info = isa::info(instruction.op);
  const auto setting = [](unsigned bits) { return ScalarSource{.constant = uint64_t{bits} << 32 | bits}; };
  if (info.condition != isa::Condition::None) return setting(static_cast<unsigned>(info.condition));
  if (info.has(isa::kReadsVcc)) return scalar_source(isa::vcc(target), target.lane_mask_dwords());
  if (info.src[2] == Type::Mask) return scalar_source(instruction.src[2], target.lane_mask_dwords());
  if (instruction.op == v_dot4_i32_iu8 || instruction.op == v_dot8_i32_iu4) return setting(4 | (instruction.neg & 3));
  const bool is_float_dot = info.has(isa::kDot) && info.dst[0] == Type::F32;
  if (is_float_dot) return setting(target.features.flushes_half_products ? 1 : 0);
  if (info.has(isa::kTruthTable)) return setting(instruction.immediate);
  if (info.has(isa::kTranscendental)) return setting(target.family->sine_has_short_range ? 1 : 0);
  return setting(info.has(isa::kDot) && info.dst[0] == Type::I32 ? 7 : 0);
}

// `function` is null if there is no rule for the instruction.
VectorOperation make_operation(const Instruction& instruction, Kernel& kernel) {
  const isa::OpInfo& info = isa::info(instruction.op);
  VectorOperation operation{.function = function_of(instruction), .control = control_of(instruction, kernel.target())};
  for (unsigned slot = 0; slot < 3 && info.src[slot] != Type::None && info.src[slot] != Type::Mask; ++slot)
    operation.src[operation.source_count++] = make_source(instruction, slot, kernel);
  if (info.has(isa::kReadsDestination) && operation.source_count == 2) {
    VectorSource& addend = operation.src[operation.source_count++];
    addend = locate_source(instruction.dst[0], isa::is_64_bit(info.dst[0]), kernel);
    addend.precision = precision_of(info.dst[0]);
    addend.is_modified = (instruction.op_sel & isa::kOpSelDestination) != 0;
    if (addend.is_modified) addend.field = {16, 16};
  }
  const bool is_class_test = info.dst[0] == Type::Mask && info.condition == isa::Condition::None;
  operation.uses_float_mode = !is_class_test;
  set_destination(operation, instruction, kernel);
  return operation;
}

isa::Operand dword_of(isa::Operand operand, bool is_high) {
  if (operand.is_constant()) return isa::constant(is_high ? operand.high : operand.low);
  return isa::registers(operand.kind, operand.index + (is_high ? 1 : 0), 1);
}

// One half of a packed instruction, as an instruction of its own.
Instruction packed_element(const Instruction& packed, bool is_high) {
  Instruction element = packed;
  element.op = twin_of(packed.op, kPackedElements);
  element.neg = is_high ? packed.neg_hi : packed.neg;
  element.op_sel = is_high ? packed.op_sel_hi | isa::kOpSelDestination : packed.op_sel & 7;
  if (packed.op == v_pk_fmac_f16) element.src[2] = packed.dst[0];
  if (isa::info(packed.op).dst[0] != Type::PkF32) return element;

  element.dst[0] = dword_of(packed.dst[0], is_high);
  for (unsigned slot = 0; slot < 3; ++slot)
    element.src[slot] = dword_of(packed.src[slot], has_bit(element.op_sel, slot));
  if (packed.op == v_pk_mov_b32 && is_high) element.src[0] = dword_of(packed.src[1], has_bit(packed.op_sel, 1));
  element.op_sel = 0;
  return element;
}

std::array<Instruction, 2> moves_of_swap(const Instruction& swap) {
  Instruction forth = swap;
  forth.op = swap.op == v_swap_b32 ? v_mov_b32 : v_mov_b16;
  Instruction back = forth;
  std::swap(back.dst[0], back.src[0]);
  back.op_sel = static_cast<uint8_t>((swap.op_sel & 1) << 3 | swap.op_sel >> 3);
  return {forth, back};
}

std::optional<std::array<Instruction, 2>> split(const Instruction& instruction) {
  if (instruction.is_dual()) return {{instruction, isa::second_half(instruction)}};
  if (instruction.op == v_swap_b32 || instruction.op == v_swap_b16) return moves_of_swap(instruction);
  if (twin_of(instruction.op, kPackedElements) == none) return std::nullopt;
  return {{packed_element(instruction, /*is_high=*/false), packed_element(instruction, /*is_high=*/true)}};
}

bool prepare_scalar_float(Step& step, Kernel& kernel) {
  Instruction twin = step.instruction;
  if (step.info->condition == isa::Condition::None) twin.op = twin_of(twin.op, kScalarFloats);
  if (twin.op == none) return false;
  if (step.instruction.op == s_cvt_hi_f32_f16) twin.op_sel = 1;
  step.vector[0] = make_operation(twin, kernel);
  step.scalar.dst = scalar_target(twin.dst[0]);
  step.run = run_scalar_float;
  return true;
}

}  // namespace

bool prepare_vector_alu(Step& step, Kernel& kernel) {
  if (step.info->is_salu() || step.info->has(isa::kScalarResult)) return prepare_scalar_float(step, kernel);
  if (!step.info->is_valu()) return false;
  if (const auto parts = split(step.instruction)) {
    for (const Instruction& part : *parts) step.vector[step.vector_count++] = make_operation(part, kernel);
  } else {
    step.vector[step.vector_count++] = make_operation(step.instruction, kernel);
  }
  for (unsigned index = 0; index < step.vector_count; ++index)
    if (step.vector[index].function == nullptr) return false;
  const isa::Extension extension = step.instruction.extension;
  if ((extension == isa::Extension::Dpp16 || extension == isa::Extension::Dpp8) && !route_dpp(step, kernel.target()))
    return false;
  choose_vector_path(step);
  return true;
}

}  // namespace wavecc::emu
