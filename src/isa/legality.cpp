// Each check returns the rule that is broken, or null.
#include "isa/legality.h"

#include <algorithm>

#include "isa/constants.h"
#include "isa/layouts.h"

namespace wavecc::isa {
namespace {

constexpr unsigned kValuSources = 3;

// The distinct scalar values that an instruction reads.
class ScalarInputs {
 public:
  void add_register(const Operand& operand) {
    const auto end = registers_.begin() + register_count_;
    if (!operand.is_sgpr(kNull) && std::find(registers_.begin(), end, operand) == end)
      registers_[register_count_++] = operand;
  }

  void add_sources(const Instruction& instruction, const Target& target) {
    for (unsigned slot = 0; slot < kValuSources; ++slot) {
      const Operand& source = instruction.src[slot];
      if (slot == 2 && source.is_sgpr(kVcc) && info(instruction.op).src[2] == Type::Mask) {
        add_register(sgpr(kVcc, 2));  // not shared with vcc_lo as a value
      } else if (source.is_sgpr()) {
        // The lane number of v_writelane has its own path from m0.
        if (instruction.op != Op::v_writelane_b32 || slot != 1 || !source.is_sgpr(kM0)) add_register(source);
      } else if (source.is_constant() && is_literal_source(instruction, slot, target)) {
        add_literal(literal_dword(source.bits(), source_type(instruction, slot, target)).value_or(0));
      }
    }
  }

  unsigned literals() const { return literal_count_; }
  unsigned total() const { return register_count_ + literal_count_; }

 private:
  void add_literal(uint32_t dword) {
    if (literal_count_ == 0 || dword != literal_) ++literal_count_;
    literal_ = dword;
  }

  std::array<Operand, 2 * kValuSources> registers_ = {};
  unsigned register_count_ = 0;
  uint32_t literal_ = 0;
  unsigned literal_count_ = 0;
};

// A bit for each source whose type passes the test.
template <typename Test>
unsigned sources_where(const OpInfo& row, Test test) {
  unsigned mask = 0;
  for (unsigned slot = 0; slot < kValuSources; ++slot)
    if (row.src[slot] != Type::None && test(row.src[slot])) mask |= 1U << slot;
  return mask;
}

const char* check_registers(const Operand& operand, unsigned dwords, const Target& target) {
  if (!registers_exist(operand, target)) return "the target has no such register";
  if (operand.is_sgpr() && (operand.index >= kScalarRegisterCount || operand.index == kNull)) return nullptr;
  if (operand.count != dwords) return "an operand has the wrong number of registers";
  if (dwords == 1) return nullptr;
  if (operand.is_sgpr() && operand.index % (dwords == 2 ? 2 : 4) != 0)
    return "an SGPR pair starts at an even register, and a longer tuple at a multiple of 4";
  if (operand.is_vector() && target.features.aligned_vgpr_tuples && operand.index % 2 != 0)
    return "on this target a VGPR tuple starts at an even register";
  return nullptr;
}

bool destination_may_be_absent(const OpInfo& row) { return row.is_vmem() && row.has(kAtomic); }

bool source_may_be_absent(const OpInfo& row, unsigned slot) {
  switch (row.format) {
    case Format::SMEM:
      return slot == 1;
    case Format::GLOBAL:
      return slot == 2;
    case Format::SCRATCH:
      return slot != 1;
    case Format::MUBUF:
      return slot == 0;
    default:
      return false;
  }
}

const char* check_destinations(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const bool writes_only_exec = row.format == Format::VOPC && row.has(kWritesExec) && !target.family->cmpx_writes_mask;
  for (unsigned slot = 0; slot < instruction.dst.size(); ++slot) {
    const Operand& operand = instruction.dst[slot];
    const Type type = writes_only_exec ? Type::None : row.dst[slot];
    if (operand.is_none()) {
      if (type != Type::None && !destination_may_be_absent(row)) return "a destination is missing";
      continue;
    }
    if (type == Type::None) return "there are too many destinations";
    if (!row.is_vector() || type == Type::Mask || row.has(kScalarResult)) {
      if (!operand.is_sgpr() || operand.index >= kScalarRegisterCount) return "the destination must be an SGPR";
    } else if (!operand.is_vector()) {
      return "the destination must be a VGPR";
    }
    if (const char* rule = check_registers(operand, dwords_of(type, target), target)) return rule;
  }
  return nullptr;
}

const char* check_sources(const Instruction& instruction, const OpInfo& row, const Target& target) {
  for (unsigned slot = 0; slot < instruction.src.size(); ++slot) {
    const Operand& operand = instruction.src[slot];
    if (operand.is_none()) {
      if (row.src[slot] != Type::None && !source_may_be_absent(row, slot)) return "a source is missing";
    } else if (row.src[slot] == Type::None) {
      return "there are too many sources";
    } else if (operand.is_register()) {
      if (const char* rule = check_registers(operand, source_dwords(instruction, slot, target), target)) return rule;
    } else if (is_literal_source(instruction, slot, target) &&
               !literal_dword(operand.bits(), source_type(instruction, slot, target))) {
      return "a 64-bit constant must be inline, or fit a 32-bit literal (the high half, for an f64)";
    }
  }
  if ((row.has(kLiteralSrc1) && !instruction.src[1].is_constant()) ||
      (row.has(kLiteralSrc2) && !instruction.src[2].is_constant()))
    return "this instruction takes a constant in the place of its literal";
  return nullptr;
}

bool is_plain_sgpr(const Operand& operand) { return operand.is_sgpr() && operand.index < kScalarRegisterCount; }

const char* check_salu(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const Operand& first = instruction.src[0];
  for (const Operand& source : instruction.src)
    if (source.is_vector()) return "a scalar instruction cannot read a VGPR";
  if (instruction.op == Op::s_setreg_imm32_b32) return first.is_constant() ? nullptr : "the source must be a constant";
  if (instruction.op == Op::s_barrier_signal && (!first.is_constant() || is_literal_source(instruction, 0, target)))
    return "a barrier is named by an inline constant";
  const bool needs_register = row.format == Format::SOPK || instruction.op == Op::s_setpc_b64 ||
                              instruction.op == Op::s_movrels_b32 || instruction.op == Op::s_movrels_b64;
  if (needs_register && !first.is_none() && !is_plain_sgpr(first)) return "the source must be an SGPR";
  ScalarInputs inputs;
  inputs.add_sources(instruction, target);
  return inputs.literals() > 1 ? "an instruction has room for only one literal value" : nullptr;
}

// Of GFX12's temporal hints, those that an instruction of this kind has.
unsigned last_hint_of(const OpInfo& row) {
  constexpr unsigned kLastOfLoads = 6;
  if (row.has(kStore)) return kTemporalHint;
  if (row.has(kLoad) && row.is_vmem()) return kLastOfLoads;
  return row.has(kLoad | kAtomic) ? kGlc | kSlc : 0;
}

unsigned allowed_cache_bits(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const bool accesses = row.has(kLoad | kStore | kAtomic);
  if (row.is_lds() || (row.is_smem() && !accesses)) return 0;
  if (target.family->cache_policy == CachePolicy::HintAndScope)
    return scope_bits(CacheScope::System) |
           ((instruction.cache & kTemporalHint) <= last_hint_of(row) ? kTemporalHint : 0);
  if (row.is_vmem() && target.memory_model == MemoryModel::Gfx942) return kSc0 | kSc1 | (accesses ? kNt : 0);
  if (!accesses) return 0;
  if (row.format == Format::MUBUF && row.has(kAtomic) && target.family->generation == Generation::Gfx10)
    return kGlc | kSlc;
  return kGlc | (row.is_vmem() ? kSlc : 0) | (target.family->cache_policy == CachePolicy::GlcSlcDlc ? kDlc : 0);
}

const char* check_cache_bits(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const unsigned allowed = allowed_cache_bits(instruction, row, target);
  if ((instruction.cache & ~allowed) != 0) return "the instruction has no such cache bit on this target";
  if (row.has(kAtomic) && scope_in(instruction.cache) == CacheScope::System && (instruction.cache & kNt) != 0 &&
      !instruction.dst[0].is_none())
    return "at system scope that hint would mean a bypass, which atomics do not have";
  if (row.has(kAtomic) && instruction.dst[0].is_none() && (instruction.cache & kGlc) != 0)
    return "glc makes an atomic return the old value, so it needs a destination";
  return nullptr;
}

const char* check_smem(const Instruction& instruction, const Target& target) {
  const Operand& result = instruction.dst[0];
  for (const Operand& source : instruction.src)
    if (!source.is_none() && !is_plain_sgpr(source)) return "a scalar load takes its address from SGPRs";
  if (target.family->scalar_offsets == ScalarOffsets::Either && !instruction.src[1].is_none() &&
      instruction.offset != 0)
    return "on this target a scalar load adds an SGPR or a number, and not both";
  if (result.is_sgpr(kM0) || result.overlaps(sgpr(kExec, 2))) return "a scalar load cannot write m0 or exec";
  return nullptr;
}

const char* check_vector_data(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (!instruction.src[0].is_none() && !instruction.src[0].is_vgpr()) return "the address must be in VGPRs";
  unsigned vgprs = 0;
  unsigned agprs = 0;
  for (const Operand& data : {instruction.dst[0], instruction.src[1], row.is_lds() ? instruction.src[2] : Operand{}}) {
    if (!data.is_none() && !data.is_vector()) return "the data must be in VGPRs";
    vgprs += data.is_vgpr();
    agprs += data.is_agpr();
  }
  if (agprs != 0 && target.accumulators != Accumulators::Unified)
    return "this target's memory instructions cannot name AGPRs";
  return agprs != 0 && vgprs != 0 ? "the data and the destination must be all VGPRs or all AGPRs" : nullptr;
}

const char* check_buffer(const Instruction& instruction, const Target& target) {
  if (instruction.src[0].is_none() == (instruction.offen || instruction.idxen))
    return "a buffer access has a VGPR address exactly when it has offen or idxen";
  if (instruction.src[3].is_vector() || is_literal_source(instruction, 3, target))
    return "a buffer's scalar offset must be an SGPR or an inline constant";
  if (target.family->cache_policy == CachePolicy::HintAndScope && !is_plain_sgpr(instruction.src[3]))
    return "on this target a buffer's scalar offset must be an SGPR or null";
  const Operand& result = instruction.dst[0];
  if (!result.is_none() && !instruction.src[1].is_none() && result.index != instruction.src[1].index)
    return "a buffer atomic returns the old value in its data registers";
  return nullptr;
}

const char* check_memory(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (const char* rule = check_cache_bits(instruction, row, target)) return rule;
  if (!offset_range(instruction.op, target).contains(instruction.offset)) return "the offset does not fit its field";
  if (row.is_smem()) return check_smem(instruction, target);
  if (row.has(kCacheControl)) return nullptr;
  if (const char* rule = check_vector_data(instruction, row, target)) return rule;
  if (row.is_lds()) return nullptr;
  const Operand& base = instruction.src[2];
  if (!base.is_none() && (!is_plain_sgpr(base) || base.index >= kM0)) return "the scalar address must be in SGPRs";
  if (row.has(kAtomic) && !instruction.dst[0].is_none() && is_float(row.dst[0]) &&
      target.instruction_set == InstructionSet::Gfx908)
    return "gfx908's floating-point atomics cannot return the old value";
  if (row.format == Format::SCRATCH && !target.features.architected_scratch &&
      instruction.src[0].is_none() == base.is_none())
    return "on this target a scratch access has either a VGPR or an SGPR address";
  return row.format == Format::MUBUF ? check_buffer(instruction, target) : nullptr;
}

const char* check_matrix(const Instruction& instruction, const Target& target) {
  const Operand& result = instruction.dst[0];
  const Operand& addend = instruction.src[2];
  if (!instruction.src[0].is_vector() || !instruction.src[1].is_vector()) return "the matrices must be in VGPRs";
  if (addend.is_register() ? addend.kind != result.kind : is_literal_source(instruction, 2, target))
    return "the addend must be an inline constant, or in the same register file as the result";
  if (target.accumulators == Accumulators::Separate && (!result.is_agpr() || !addend.is_agpr()))
    return "on gfx908 the addend and the result must be in AGPRs";
  if (is_mfma(info(instruction.op)) && result.count > 4 && addend.overlaps(result) && addend != result)
    return "the addend must be the result's registers, or apart from them";
  return nullptr;
}

const char* check_register_files(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (row.has(kMatrix)) return check_matrix(instruction, target);
  const Op op = instruction.op;
  const bool reads_agpr = op == Op::v_accvgpr_read_b32 || op == Op::v_accvgpr_mov_b32;
  const bool writes_agpr = op == Op::v_accvgpr_write_b32 || op == Op::v_accvgpr_mov_b32;
  const auto& src = instruction.src;
  if (instruction.dst[0].is_agpr() != writes_agpr || src[0].is_agpr() != reads_agpr || src[1].is_agpr() ||
      src[2].is_agpr())
    return "AGPRs go only where v_accvgpr_* and v_mfma_* expect them";
  if (writes_agpr && src[0].is_sgpr() && target.accumulators == Accumulators::Separate)
    return "gfx908 cannot write an SGPR to an AGPR";
  if (op == Op::v_pk_fmac_f16 && src[0].is_constant() && !is_literal_source(instruction, 0, target))
    return "the families disagree on what an inline constant means to v_pk_fmac_f16";
  if (row.has(kScalarResult) && !row.has(kCrossLane) && src[0].is_vector()) return "the source must be scalar";
  if (row.src[2] == Type::Mask && !is_plain_sgpr(src[2])) return "a lane mask must be in SGPRs";
  if ((op == Op::v_readlane_b32 || op == Op::v_writelane_b32) && is_literal_source(instruction, 1, target))
    return "a lane number cannot be a literal";
  if (op == Op::v_writelane_b32)
    return src[0].is_vector() || src[1].is_vector() ? "v_writelane takes scalar sources" : nullptr;
  const bool needs_vgpr = row.has(kCrossLane) || op == Op::v_swap_b32 || op == Op::v_swap_b16 ||
                          op == Op::v_movrels_b32 || op == Op::v_movrelsd_b32;
  if (needs_vgpr && !src[0].is_vgpr()) return "the first source must be a VGPR";
  if (row.has(kCrossLane) && (src[1].is_vector() || src[2].is_vector())) return "lanes are selected by scalar values";

  return nullptr;
}

unsigned allowed_op_sel(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const Op op = instruction.op;
  if (op == Op::v_permlane16_b32 || op == Op::v_permlanex16_b32) return 3;
  if (target.family->halves == Halves::None) return 0;
  if (target.family->halves == Halves::ByOpSel &&
      (format_on(op, target) != Format::VOP3 || row.name.find("legacy") != std::string_view::npos))
    return 0;
  unsigned sources = sources_where(row, is_16_bit);
  if (row.has(kReadsDestination) || op == Op::v_cndmask_b16)
    sources &= (instruction.src[0].is_vgpr() ? 1 : 0) | (instruction.src[1].is_vgpr() ? 2 : 0);
  return sources | (is_16_bit(row.dst[0]) ? kOpSelDestination : 0U);
}

// Not every VOP3P instruction works on pairs. The others have few of the modifiers, with meanings of their own.
const char* check_unpaired_modifiers(const Instruction& instruction, const OpInfo& row) {
  const bool is_wmma = row.has(kMatrix) && !is_mfma(row);
  const bool is_float_wmma = is_wmma && !row.has(kClamps);
  const bool has_sign_choice = row.has(kClamps) && row.name.find("_iu") != std::string_view::npos;
  const unsigned negatable = is_float_wmma ? 7 : has_sign_choice ? 3 : 0;
  const unsigned selectable = is_float_wmma && !row.name.starts_with("v_wmma_f32") && row.src[0] == Type::B256 ? 4 : 0;
  const bool is_valid = (instruction.neg & ~negatable) == 0 && (instruction.neg_hi == 0 || is_float_wmma) &&
                        (instruction.op_sel & ~selectable) == 0 && instruction.op_sel_hi == 7 &&
                        (!instruction.clamp || row.has(kClamps));
  return is_valid ? nullptr : "this instruction has no such modifier";
}

const char* check_packed_modifiers(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const unsigned present = sources_where(row, [](Type) { return true; });
  if (((instruction.neg | instruction.neg_hi | instruction.abs | instruction.op_sel) & ~present) != 0)
    return "a modifier names a source that the instruction lacks";
  if (instruction.omod != OutputModifier::None) return "VOP3P has no output modifier";
  if (row.has(kMixedPrecision))
    return instruction.neg_hi != 0 ? "a mixed-precision instruction has abs in place of neg_hi" : nullptr;
  if (instruction.abs != 0) return "VOP3P has no abs";
  if (row.has(kDot) && target.features.cdna3_products && (instruction.op_sel != 0 || instruction.op_sel_hi != 7))
    return "this target's dot products have no op_sel";
  const bool has_pairs = row.src[0] == Type::PkB16 || (is_float(row.src[0]) && !row.has(kMatrix));
  return has_pairs ? nullptr : check_unpaired_modifiers(instruction, row);
}

const char* check_modifiers(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (row.format == Format::VOP3P) return check_packed_modifiers(instruction, row, target);
  if ((instruction.neg | instruction.abs | instruction.op_sel | instruction.neg_hi) == 0 && !instruction.clamp &&
      instruction.omod == OutputModifier::None)
    return nullptr;
  const bool is_select = instruction.op == Op::v_cndmask_b32 || instruction.op == Op::v_cndmask_b16;
  const unsigned floats = sources_where(row, is_float);
  if (((instruction.neg | instruction.abs) & ~(is_select ? 3 : floats)) != 0)
    return "only floating-point sources take neg and abs";
  if (instruction.abs != 0 && row.dst[1] != Type::None) return "an instruction with a scalar second result has no abs";
  if (instruction.neg_hi != 0) return "only VOP3P has neg_hi";
  const bool is_class_test = row.format == Format::VOPC && row.condition == Condition::None;
  if (instruction.clamp && (is_class_test || (floats == 0 && !is_float(row.dst[0]) && !row.has(kClamps))))
    return "this instruction has no clamp";
  if (instruction.omod != OutputModifier::None && !is_float(row.dst[0]))
    return "only a floating-point result takes an output modifier";
  if (instruction.op_sel != 0 && (instruction.op_sel & ~allowed_op_sel(instruction, row, target)) != 0)
    return "op_sel cannot pick a half of that operand";
  return nullptr;
}

bool is_valid_dpp_control(unsigned control, const Target& target) {
  const unsigned group = control & ~15U;
  if (control < kDppRowShl || control == kDppRowMirror || control == kDppRowHalfMirror) return true;
  if (group == kDppRowShl || group == kDppRowShr || group == kDppRowRor) return control != group;
  if (target.family->dpp != DppForms::AcrossWave) return group == kDppRowShare || group == kDppRowXmask;
  if (group == kDppRowShare) return target.accumulators == Accumulators::Unified;
  return (group == kDppWaveShl1 && control % 4 == 0) || control == kDppRowBcast15 || control == kDppRowBcast31;
}

const char* check_dpp(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (!instruction.src[0].is_vgpr()) return "DPP moves the first source between lanes, so it must be a VGPR";
  const Family& family = *target.family;
  if (family.dpp == DppForms::AcrossWave &&
      (instruction.extension == Extension::Dpp8 || instruction.dpp.fetch_inactive))
    return "the target has neither DPP8 nor fi";
  if (family.dpp != DppForms::AnyFormat && (row.format == Format::VOPC || uses_e64(instruction, target)))
    return "on this target, DPP needs the operands to fit VOP1 or VOP2";
  if (row.format == Format::VOP3P && !row.has(kMixedPrecision)) return "this instruction has no DPP form";
  if (instruction.op == Op::v_mul_lo_u32 || instruction.op == Op::v_mul_hi_u32 || instruction.op == Op::v_mul_hi_i32 ||
      instruction.op == Op::v_div_scale_f32 || instruction.op == Op::v_div_fmas_f32 ||
      instruction.op == Op::v_div_fixup_f32)
    return "this instruction has no DPP form";
  if (!instruction.src[1].is_none() && !instruction.src[1].is_vgpr() &&
      (!target.features.dpp_scalar_source || row.format == Format::VOP3P))
    return "with DPP the second source must be a VGPR";
  if (instruction.extension == Extension::Dpp16 && !is_valid_dpp_control(instruction.dpp.control, target))
    return "the target has no such DPP control";
  return nullptr;
}

const char* check_sdwa(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (target.family->sdwa == SdwaForms::None) return "the target has no SDWA";
  const auto is_scalar = [](const Operand& source) { return !source.is_none() && !source.is_vgpr(); };
  if (target.family->sdwa == SdwaForms::VgprsOnly &&
      (is_scalar(instruction.src[0]) || is_scalar(instruction.src[1]) || instruction.omod != OutputModifier::None ||
       (row.format == Format::VOPC && !instruction.dst[0].is_sgpr(kVcc))))
    return "on this target SDWA reads only VGPRs, writes a mask only to VCC, and has no output modifier";
  if (row.format > Format::VOPC || row.has(kReadsDestination)) return "this instruction has no SDWA form";
  if (!fits_e32(instruction, target)) return "with SDWA, carries and selection masks are in VCC";
  if (row.format == Format::VOPC && instruction.clamp) return "an SDWA comparison has no clamp";
  const unsigned integers = sources_where(row, [](Type type) { return !is_float(type); });
  return (instruction.sdwa.sign_extend & ~(instruction.op == Op::v_cndmask_b32 ? 0 : integers)) != 0
             ? "only integer sources take sext"
             : nullptr;
}

const char* check_extension(const Instruction& instruction, const OpInfo& row, const Target& target) {
  const auto is_wide = [&](Type type) { return type != Type::Mask && dwords_of(type, target) > 1; };
  if (row.has(kShortOnly | kCrossLane | kReadsM0 | kScalarResult) || row.src[0] == Type::None || is_wide(row.dst[0]) ||
      sources_where(row, is_wide) != 0)
    return "this instruction has no DPP or SDWA form";
  return instruction.extension == Extension::Sdwa ? check_sdwa(instruction, row, target)
                                                  : check_dpp(instruction, row, target);
}

const char* check_scalar_inputs(const Instruction& instruction, const OpInfo& row, const Target& target) {
  ScalarInputs inputs;
  inputs.add_sources(instruction, target);
  if (row.has(kReadsVcc)) inputs.add_register(sgpr(kVcc, 2));
  if (row.has(kReadsM0)) inputs.add_register(sgpr(kM0));
  if (inputs.literals() != 0) {
    if (inputs.literals() > 1) return "an instruction has room for only one literal value";
    if (instruction.extension != Extension::None) return "a DPP or SDWA instruction cannot have a literal";
    if (row.has(kMixedPrecision)) return "a mixed-precision instruction takes only inline constants";
    if (!target.family->vop3_literal && uses_e64(instruction, target))
      return "on this target a VOP3 instruction cannot have a literal";
  }
  if (inputs.total() <= constant_bus_limit(instruction.op, target)) return nullptr;
  return constant_bus_limit(instruction.op, target) == 1
             ? "the constant bus carries only one SGPR or literal to this instruction, VCC included"
             : "the constant bus carries only two SGPRs or literals to an instruction, VCC included";
}

const char* check_valu(const Instruction& instruction, const OpInfo& row, const Target& target) {
  if (const char* rule = check_register_files(instruction, row, target)) return rule;
  if (const char* rule = check_modifiers(instruction, row, target)) return rule;
  if (instruction.extension != Extension::None)
    if (const char* rule = check_extension(instruction, row, target)) return rule;
  if (row.has(kShortOnly) && instruction.encoding == Encoding::E64) return "this instruction has no 64-bit encoding";
  if ((row.has(kShortOnly) || instruction.encoding == Encoding::E32) && !fits_e32(instruction, target))
    return "the 32-bit encoding needs a VGPR as second source, VCC as lane mask, and no modifiers";
  return check_scalar_inputs(instruction, row, target);
}

const char* check_single(const Instruction& instruction, const Target& target) {
  if (!is_available(instruction.op, target)) return "the target does not have this instruction";
  const OpInfo& row = info(instruction.op);
  if (const char* rule = check_destinations(instruction, row, target)) return rule;
  if (const char* rule = check_sources(instruction, row, target)) return rule;
  if (row.is_valu()) return check_valu(instruction, row, target);
  if ((instruction.neg | instruction.abs | instruction.op_sel) != 0 || instruction.clamp ||
      instruction.omod != OutputModifier::None || instruction.extension != Extension::None)
    return "only VALU instructions take modifiers";
  return row.is_salu() ? check_salu(instruction, row, target) : check_memory(instruction, row, target);
}

const char* check_pair(const Instruction& first, const Target& target) {
  constexpr unsigned kFirstHalfOpcodes = 16;
  if (!target.family->dual_issue) return "the target has no VOPD";
  const Instruction second = second_half(first);
  if (info(first.op).dual_opcode >= kFirstHalfOpcodes) return "this operation cannot be the first half of a VOPD pair";
  if (info(second.op).dual_opcode == kNoDualOpcode) return "this operation cannot be half of a VOPD pair";
  if (const char* rule = check_single(second, target)) return rule;
  if (first.extension != Extension::None || !fits_e32(first, target) || !fits_e32(second, target))
    return "each half of a VOPD pair needs a VGPR as second source, VCC as lane mask, and no modifiers";
  if ((first.dst[0].index ^ second.dst[0].index) % 2 == 0) return "one VOPD destination must be even and the other odd";
  const auto share_bank = [](const Operand& a, const Operand& b, unsigned banks) {
    return a.is_vgpr() && b.is_vgpr() && a.index % banks == b.index % banks;
  };
  const auto third = [](const Instruction& half) {
    return info(half.op).has(kReadsDestination) ? half.dst[0] : half.src[2];
  };
  if (share_bank(first.src[0], second.src[0], 4))
    return "the first sources of a VOPD pair must be in different VGPR banks (number mod 4)";
  if (share_bank(first.src[1], second.src[1], 4))
    return "the second sources of a VOPD pair must be in different VGPR banks (number mod 4)";
  if (share_bank(third(first), third(second), 2)) return "one addend of a VOPD pair must be even and the other odd";
  ScalarInputs inputs;
  inputs.add_sources(first, target);
  inputs.add_sources(second, target);
  if (inputs.literals() > 1) return "the halves of a VOPD pair share one literal value";
  return inputs.total() > 2 ? "a VOPD pair reads at most two SGPRs or literals, VCC included" : nullptr;
}

// Where halves are registers, the short encodings reach the halves of v0 to v127, and have no other op_sel.
bool halves_fit_e32(const Instruction& instruction, const OpInfo& row) {
  unsigned selectable = 0;
  const auto fits = [&](const Operand& operand, Type type, unsigned bit) {
    if (!is_16_bit(type) || !operand.is_vgpr()) return true;
    selectable |= bit;
    return operand.index < kHighHalfBit;
  };
  for (unsigned slot = 0; slot < kValuSources; ++slot)
    if (!fits(instruction.src[slot], row.src[slot], 1U << slot)) return false;
  return fits(instruction.dst[0], row.dst[0], kOpSelDestination) && (instruction.op_sel & ~selectable) == 0;
}

}  // namespace

const char* broken_rule(const Instruction& instruction, const Target& target) {
  if (const char* rule = check_single(instruction, target)) return rule;
  return instruction.is_dual() ? check_pair(instruction, target) : nullptr;
}

bool fits_e32(const Instruction& instruction, const Target& target) {
  const OpInfo& row = info(instruction.op);
  if (format_on(instruction.op, target) > Format::VOPC) return false;
  if (row.dst[1] == Type::Mask && !instruction.dst[1].is_sgpr(kVcc)) return false;
  if (row.src[2] == Type::Mask && !instruction.src[2].is_sgpr(kVcc)) return false;
  if (instruction.extension == Extension::Sdwa) return true;
  if (row.dst[0] == Type::Mask && !instruction.dst[0].is_none() && !instruction.dst[0].is_sgpr(kVcc)) return false;
  if (row.format != Format::VOP1 && !instruction.src[vsrc1_slot(row)].is_vgpr()) return false;
  if (instruction.clamp || instruction.omod != OutputModifier::None) return false;
  if ((instruction.neg | instruction.abs) != 0 && instruction.extension != Extension::Dpp16) return false;
  return target.family->halves == Halves::AsRegisters ? halves_fit_e32(instruction, row) : instruction.op_sel == 0;
}

bool uses_e64(const Instruction& instruction, const Target& target) {
  return instruction.encoding == Encoding::E64 || !fits_e32(instruction, target);
}

unsigned constant_bus_limit(Op op, const Target& target) {
  const bool is_wide_shift = op == Op::v_lshlrev_b64 || op == Op::v_lshrrev_b64 || op == Op::v_ashrrev_i64;
  return is_wide_shift ? 1 : target.family->constant_bus_limit;
}

unsigned source_dwords(const Instruction& instruction, unsigned slot, const Target& target) {
  const OpInfo& row = info(instruction.op);
  if (slot == 0 && row.format == Format::GLOBAL && !instruction.src[2].is_none()) return 1;
  if (slot == 0 && row.format == Format::MUBUF && instruction.offen && instruction.idxen) return 2;
  return dwords_of(row.src[slot], target);
}

bool registers_exist(const Operand& operand, const Target& target) {
  const unsigned first = operand.index;
  const unsigned end = first + operand.count;
  if (operand.is_agpr() && target.accumulators == Accumulators::None) return false;
  if (operand.is_vector()) return end <= target.addressable_vgprs;
  if (!operand.is_sgpr() || end <= target.addressable_sgprs) return true;
  const Family& family = *target.family;
  if (first == kNull) return family.null != NullRegister::None;
  if (first >= kSharedBase && first <= kPrivateLimit) return family.has_aperture_registers;
  if (first >= kScalarRegisterCount) return first >= kVccz && first <= kScc;
  // GFX8 numbers the trap handler's registers differently, and no kernel may use them there.
  if (first >= kFirstTrapTemporary && first < kM0) return end <= kM0 && family.generation != Generation::Gfx8;
  if ((first & ~1U) == kXnackMask && !target.features.xnack) return false;
  // What is left are the named pairs, and m0.
  return first >= target.addressable_sgprs && end <= (first == kM0 ? first + 1 : (first | 1) + 1);
}

OffsetRange offset_range(Op op, const Target& target) {
  const OpInfo& row = info(op);
  const Family& family = *target.family;
  if (row.src[0] == Type::None) return {};
  switch (row.format) {
    case Format::SMEM:
      return {row.src[0] == Type::B128 ? 0 : family.scalar_range.min, family.scalar_range.max};
    case Format::DS:
      return {0, row.has(kTwoAddresses) ? UINT8_MAX : UINT16_MAX};
    case Format::FLAT:
      return family.flat_range;
    case Format::GLOBAL:
      return family.global_range;
    case Format::SCRATCH:
      return family.scratch_range;
    case Format::MUBUF:
      return family.buffer_range;
    default:
      return {};
  }
}

}  // namespace wavecc::isa
