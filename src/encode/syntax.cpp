// The order of operands in assembly text, and the tables of names.
#include "encode/syntax.h"

#include <algorithm>

#include "isa/layouts.h"

namespace wavecc::encode {
namespace {

using namespace isa;

// Where every wave has all SGPRs, there are only the first two of these.
constexpr NamedValue kRegisterPairs[] = {
    {"vcc", kVcc}, {"exec", kExec}, {"flat_scratch", kFlatScratch}, {"xnack_mask", kXnackMask}};
constexpr NamedValue kSingleRegisters[] = {{"m0", kM0},
                                           {"null", kNull},
                                           {"src_shared_base", kSharedBase},
                                           {"src_shared_limit", kSharedLimit},
                                           {"src_private_base", kPrivateBase},
                                           {"src_private_limit", kPrivateLimit},
                                           {"src_vccz", kVccz},
                                           {"src_execz", kExecz},
                                           {"src_scc", kScc}};
constexpr NamedValue kCacheBits[] = {{"glc", kGlc}, {"slc", kSlc}, {"dlc", kDlc}};
constexpr NamedValue kGfx942CacheBits[] = {{"sc0", kSc0}, {"nt", kNt}, {"sc1", kSc1}};
constexpr NamedValue kLoadHints[] = {{"TH_LOAD_RT", 0},    {"TH_LOAD_NT", 1},    {"TH_LOAD_HT", 2},   {"TH_LOAD_LU", 3},
                                     {"TH_LOAD_NT_RT", 4}, {"TH_LOAD_RT_NT", 5}, {"TH_LOAD_NT_HT", 6}};
constexpr NamedValue kStoreHints[] = {{"TH_STORE_RT", 0},    {"TH_STORE_NT", 1},    {"TH_STORE_HT", 2},
                                      {"TH_STORE_WB", 3},    {"TH_STORE_NT_RT", 4}, {"TH_STORE_RT_NT", 5},
                                      {"TH_STORE_NT_HT", 6}, {"TH_STORE_NT_WB", 7}};
constexpr NamedValue kAtomicHints[] = {
    {"TH_ATOMIC_RT", 0}, {"TH_ATOMIC_RETURN", 1}, {"TH_ATOMIC_NT", 2}, {"TH_ATOMIC_NT_RETURN", 3}};
constexpr NamedValue kBypassingLoad[] = {{"TH_LOAD_BYPASS", 3}};
constexpr NamedValue kBypassingStore[] = {{"TH_STORE_BYPASS", 3}};
constexpr NamedValue kScopes[] = {{"SCOPE_CU", 0}, {"SCOPE_SE", 1}, {"SCOPE_DEV", 2}, {"SCOPE_SYS", 3}};
// GFX8 lacks the last.
constexpr NamedValue kGfx9HardwareRegisters[] = {
    {"HW_REG_MODE", 1},      {"HW_REG_STATUS", 2},    {"HW_REG_TRAPSTS", 3}, {"HW_REG_HW_ID", 4},
    {"HW_REG_GPR_ALLOC", 5}, {"HW_REG_LDS_ALLOC", 6}, {"HW_REG_IB_STS", 7},  {"HW_REG_SH_MEM_BASES", 15}};
// RDNA 1 lacks the last.
constexpr NamedValue kGfx10HardwareRegisters[] = {
    {"HW_REG_MODE", 1},         {"HW_REG_STATUS", 2},  {"HW_REG_TRAPSTS", 3},       {"HW_REG_GPR_ALLOC", 5},
    {"HW_REG_LDS_ALLOC", 6},    {"HW_REG_IB_STS", 7},  {"HW_REG_SH_MEM_BASES", 15}, {"HW_REG_FLAT_SCR_LO", 20},
    {"HW_REG_FLAT_SCR_HI", 21}, {"HW_REG_HW_ID1", 23}, {"HW_REG_HW_ID2", 24},       {"HW_REG_SHADER_CYCLES", 29}};
constexpr NamedValue kGfx12HardwareRegisters[] = {{"HW_REG_WAVE_MODE", 1},        {"HW_REG_WAVE_STATUS", 2},
                                                  {"HW_REG_WAVE_GPR_ALLOC", 5},   {"HW_REG_WAVE_LDS_ALLOC", 6},
                                                  {"HW_REG_IB_STS", 7},           {"HW_REG_WAVE_HW_ID1", 23},
                                                  {"HW_REG_WAVE_HW_ID2", 24},     {"HW_REG_SHADER_CYCLES_LO", 29},
                                                  {"HW_REG_SHADER_CYCLES_HI", 30}};
// Before GFX11 there is only the first of these.
constexpr NamedValue kMessages[] = {
    {"MSG_INTERRUPT", 1}, {"MSG_DEALLOC_VGPRS", 3}, {"MSG_RTN_GET_DOORBELL", 128}, {"MSG_RTN_GET_REALTIME", 131}};
constexpr NamedValue kDelays[] = {{"NO_DEP", 0},        {"VALU_DEP_1", 1},    {"VALU_DEP_2", 2},
                                  {"VALU_DEP_3", 3},    {"VALU_DEP_4", 4},    {"TRANS32_DEP_1", 5},
                                  {"TRANS32_DEP_2", 6}, {"TRANS32_DEP_3", 7}, {"FMA_ACCUM_CYCLE_1", 8},
                                  {"SALU_CYCLE_1", 9},  {"SALU_CYCLE_2", 10}, {"SALU_CYCLE_3", 11}};
constexpr NamedValue kDelaySkips[] = {{"SAME", 0},   {"NEXT", 1},   {"SKIP_1", 2},
                                      {"SKIP_2", 3}, {"SKIP_3", 4}, {"SKIP_4", 5}};
constexpr NamedValue kIndexModes[] = {{"SRC0", 1}, {"SRC1", 2}, {"SRC2", 4}, {"DST", 8}};
constexpr NamedValue kSdwaSelects[] = {{"BYTE_0", 0}, {"BYTE_1", 1}, {"BYTE_2", 2}, {"BYTE_3", 3},
                                       {"WORD_0", 4}, {"WORD_1", 5}, {"DWORD", 6}};
constexpr NamedValue kSdwaUnused[] = {{"UNUSED_PAD", 0}, {"UNUSED_SEXT", 1}, {"UNUSED_PRESERVE", 2}};
constexpr NamedValue kWaveDppRanges[] = {
    {"row_shl", kDppRowShl}, {"row_shr", kDppRowShr}, {"row_ror", kDppRowRor}, {"row_newbcast", kDppRowShare}};
constexpr NamedValue kRowDppRanges[] = {{"row_shl", kDppRowShl},
                                        {"row_shr", kDppRowShr},
                                        {"row_ror", kDppRowRor},
                                        {"row_share", kDppRowShare},
                                        {"row_xmask", kDppRowXmask}};
constexpr NamedValue kFixedDpp[] = {{"wave_shl:1", kDppWaveShl1},     {"wave_rol:1", kDppWaveRol1},
                                    {"wave_shr:1", kDppWaveShr1},     {"wave_ror:1", kDppWaveRor1},
                                    {"row_mirror", kDppRowMirror},    {"row_half_mirror", kDppRowHalfMirror},
                                    {"row_bcast:15", kDppRowBcast15}, {"row_bcast:31", kDppRowBcast31}};

using Names = std::span<const NamedValue>;

Names without_last(Names names) { return names.first(names.size() - 1); }

}  // namespace

SmallVector<Slot, 6> operand_order(Op op, bool has_result, const Target& target) {
  const OpInfo& row = info(op);
  if (op == Op::s_setreg_b32 || op == Op::s_setreg_imm32_b32) return {Slot::Immediate, Slot::Src0};
  if (row.format == Format::SMEM && row.has(kLoad)) return {Slot::Dst0, Slot::Src0, Slot::ScalarOffset};
  if (row.format == Format::MUBUF && !row.has(kCacheControl))
    return {row.has(kLoad) ? Slot::Dst0 : Slot::Src1, Slot::Src0, Slot::Src2, Slot::Src3};

  SmallVector<Slot, 6> order;
  const bool hides_result = (row.is_vmem() && row.has(kAtomic) && !has_result) ||
                            (row.format == Format::VOPC && row.has(kWritesExec) && !target.family->cmpx_writes_mask);
  if (row.dst[0] != Type::None && !hides_result) order.push_back(Slot::Dst0);
  if (row.dst[1] != Type::None) order.push_back(Slot::Dst1);
  for (unsigned slot = 0; slot < std::size(row.src); ++slot)
    if (row.src[slot] != Type::None) order.push_back(static_cast<Slot>(slot));
  if (exchanges_data_operands(row, target)) std::swap(order[order.size() - 2], order.back());
  if (immediate_syntax(op) != ImmediateSyntax::None) order.push_back(Slot::Immediate);
  return order;
}

ImmediateSyntax immediate_syntax(Op op) {
  switch (op) {
    case Op::s_endpgm:
    case Op::s_code_end:
    case Op::s_barrier:
    case Op::s_wait_idle:
    case Op::s_wakeup:
    case Op::s_icache_inv:
    case Op::s_set_gpr_idx_off:
      return ImmediateSyntax::None;
    case Op::s_waitcnt:
      return ImmediateSyntax::WaitCounts;
    case Op::s_waitcnt_depctr:
      return ImmediateSyntax::DependencyCounts;
    case Op::s_delay_alu:
      return ImmediateSyntax::Delay;
    case Op::s_getreg_b32:
    case Op::s_setreg_b32:
    case Op::s_setreg_imm32_b32:
      return ImmediateSyntax::HardwareRegister;
    case Op::s_sendmsg:
    case Op::s_sendmsg_rtn_b32:
    case Op::s_sendmsg_rtn_b64:
      return ImmediateSyntax::Message;
    case Op::s_set_gpr_idx_on:
      return ImmediateSyntax::IndexMode;
    case Op::s_barrier_wait:
      return ImmediateSyntax::Signed;
    case Op::s_wait_loadcnt:
    case Op::s_wait_storecnt:
    case Op::s_wait_dscnt:
    case Op::s_wait_kmcnt:
    case Op::s_wait_expcnt:
    case Op::s_wait_samplecnt:
    case Op::s_wait_bvhcnt:
    case Op::s_wait_loadcnt_dscnt:
    case Op::s_wait_storecnt_dscnt:
    case Op::s_clause:
    case Op::s_round_mode:
    case Op::s_set_inst_prefetch_distance:
      return ImmediateSyntax::Hexadecimal;
    default:
      break;
  }
  const OpInfo& row = info(op);
  if (row.format == Format::SOPP || row.has(kBranch)) return ImmediateSyntax::Decimal;
  return row.format == Format::SOPK ? ImmediateSyntax::Hexadecimal : ImmediateSyntax::None;
}

std::string_view name_of(Names names, unsigned value) {
  for (const NamedValue& named : names)
    if (named.value == value) return named.name;
  return {};
}

Names register_pair_names(const Target& target) {
  return Names(kRegisterPairs).first(target.family->allocates_sgprs ? 4 : 2);
}
Names single_register_names() { return kSingleRegisters; }
Names cache_bit_names(const OpInfo& row, const Target& target) {
  if (target.family->cache_policy == CachePolicy::HintAndScope) return {};
  return row.is_vmem() && target.memory_model == MemoryModel::Gfx942 ? kGfx942CacheBits : kCacheBits;
}
Names temporal_hint_names(const OpInfo& row) {
  return row.has(kAtomic) ? Names(kAtomicHints) : row.has(kStore) ? Names(kStoreHints) : Names(kLoadHints);
}
Names bypassing_hint_names(const OpInfo& row) {
  return row.has(kAtomic) ? Names() : row.has(kStore) ? Names(kBypassingStore) : Names(kBypassingLoad);
}
Names scope_names() { return kScopes; }
Names hardware_register_names(const Target& target) {
  const Names of_gfx10 = target.instruction_set == InstructionSet::Gfx103 ? kGfx10HardwareRegisters
                                                                          : without_last(kGfx10HardwareRegisters);
  const Names by_generation[] = {without_last(kGfx9HardwareRegisters), kGfx9HardwareRegisters, of_gfx10,
                                 kGfx10HardwareRegisters, kGfx12HardwareRegisters};
  static_assert(std::size(by_generation) == kGenerationCount);
  return by_generation[static_cast<unsigned>(target.family->generation)];
}
Names message_names(const Target& target) {
  return is_available(Op::s_sendmsg_rtn_b32, target) ? Names(kMessages) : Names(kMessages).first(1);
}
Names delay_names() { return kDelays; }
Names delay_skip_names() { return kDelaySkips; }
Names index_mode_names() { return kIndexModes; }
Names sdwa_select_names() { return kSdwaSelects; }
Names sdwa_unused_names() { return kSdwaUnused; }
Names dpp_range_names(const Target& target) {
  return target.family->dpp == DppForms::AcrossWave ? Names(kWaveDppRanges) : Names(kRowDppRanges);
}
Names dpp_fixed_names() { return kFixedDpp; }

unsigned source_count(const OpInfo& row) {
  return static_cast<unsigned>(std::count_if(row.src, row.src + 3, [](Type type) { return type != Type::None; }));
}

}  // namespace wavecc::encode
