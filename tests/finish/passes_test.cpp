// The passes after register allocation, on functions written in assembly.
#include "machine/finish/passes.h"

#include <gtest/gtest.h>

#include "tests/finish/function_text.h"

namespace wavecc::machine {
namespace {

// `code` is what the pass should give. It is run on that less the lines that start with '+', which it must add;
// lines that start with '-' are given to it, and must go.
struct Case {
  const char* name;
  const char* target;
  const char* code;
};

void check(const Case& example, void (*pass)(AllocatedFunction&, const isa::Target&)) {
  SCOPED_TRACE(example.name);
  const isa::Target& target = *isa::find_target(example.target);
  std::string before;
  std::string after;
  for (const std::string_view line : testing::statements_of(example.code)) {
    const std::string text = std::string(line.substr(line[0] == '+' || line[0] == '-' ? 1 : 0)) + '\n';
    if (line[0] != '+') before += text;
    if (line[0] != '-') after += text;
  }
  AllocatedFunction function = testing::parse_function(before, target);
  pass(function, target);
  EXPECT_EQ(testing::function_text(function, target),
            testing::function_text(testing::parse_function(after, target), target));
}

TEST(Vgprs, GoBackEarlyOnlyIfTheyLimitOccupancyAndThereIsNoScratch) {
  const isa::Target& target = *isa::find_target("gfx1100");
  const auto gives_back = [&](unsigned vgprs, unsigned has_scratch) {
    AllocatedFunction kernel = testing::parse_function("global_store_b32 v0, v1, s[0:1]\ns_endpgm", target);
    kernel.is_kernel = true;
    kernel.metadata.vgpr_count = vgprs;
    kernel.descriptor.enable_private_segment = has_scratch;
    release_vgprs_early(kernel, target);
    const std::vector<isa::Instruction>& code = kernel.blocks.back().instructions;
    return code[code.size() - 2].op == isa::Op::s_sendmsg;
  };
  EXPECT_TRUE(gives_back(97, 0));
  EXPECT_FALSE(gives_back(96, 0));
  EXPECT_FALSE(gives_back(97, 1));
}

TEST(Waits, AreCountedAndPlacedBeforeTheFirstUse) {
  const Case cases[] = {
      {"loads finish in order", "gfx1100", R"(
        global_load_b32 v1, v0, s[0:1]
        global_load_b32 v2, v0, s[2:3]
        global_store_b32 v0, v0, s[4:5]
        +s_waitcnt vmcnt(1)
        v_mov_b32 v3, v1
        v_mov_b32 v4, v1
        +s_waitcnt vmcnt(0)
        v_mov_b32 v2, 0)"},
      {"GFX9 counts stores too", "gfx906", R"(
        global_load_b32 v1, v0, s[0:1]
        global_store_b32 v0, v0, s[4:5]
        +s_waitcnt vmcnt(1)
        v_mov_b32 v3, v1)"},
      {"a scalar load may overtake LDS", "gfx1100", R"(
        ds_load_b32 v1, v0
        ds_load_b32 v2, v0
        ds_load_b32 v3, v0
        +s_waitcnt lgkmcnt(2)
        v_mov_b32 v4, v1
        s_load_b32 s2, s[0:1], 0
        +s_waitcnt lgkmcnt(0)
        v_mov_b32 v4, v2)"},
      {"a store may overtake a scalar load", "gfx1100", R"(
        s_load_b32 s2, s[0:1], 0
        +s_waitcnt lgkmcnt(0)
        global_store_b32 v0, v0, s[0:1])"},
      {"flat is unordered on GFX9", "gfx90a", R"(
        flat_load_b32 v2, v[0:1]
        global_load_b32 v3, v[0:1], off
        +s_waitcnt vmcnt(0) lgkmcnt(0)
        v_mov_b32 v4, v2)"},
      {"and is pending until both counters have seen it", "gfx803", R"(
        flat_store_b32 v[0:1], v2
        s_waitcnt vmcnt(0)
        buffer_load_b32 v3, off, s[0:3], 0
        buffer_load_b32 v4, off, s[0:3], 0 offset:4
        +s_waitcnt vmcnt(0)
        v_mov_b32 v5, v3)"},
      {"GFX12 counts scalar loads apart from LDS", "gfx1201", R"(
        ds_load_b32 v1, v0
        ds_load_b32 v2, v0
        s_load_b32 s2, s[0:1], 0
        +s_wait_dscnt 1
        v_mov_b32 v4, v1
        +s_wait_kmcnt 0
        s_mov_b32 s3, s2)"},
      {"and its loads may write out of order", "gfx1201", R"(
        global_load_b32 v1, v0, s[0:1]
        +s_wait_loadcnt 0
        global_load_b32 v1, v0, s[2:3])"},
      {"a later load may reuse a destination, but LDS may not", "gfx1100", R"(
        global_load_b32 v1, v0, s[0:1]
        global_load_b32 v1, v0, s[2:3]
        +s_waitcnt vmcnt(0)
        ds_load_b32 v1, v0)"},
      {"paths join at the stricter count", "gfx1100", R"(
        global_load_b32 v1, v0, s[0:1]
        global_load_b32 v2, v0, s[0:1]
        s_cbranch_scc0 join
        more:
        global_load_b32 v3, v0, s[0:1]
        join:
        +s_waitcnt vmcnt(1)
        v_mov_b32 v4, v1)"},
      {"a load is carried round a loop", "gfx1100", R"(
        loop:
        +s_waitcnt vmcnt(1)
        v_mov_b32 v4, v1
        global_load_b32 v1, v0, s[0:1]
        global_load_b32 v2, v0, s[0:1]
        s_cbranch_scc0 loop)"},
      {"a fence keeps only what does something", "gfx1100", R"(
        ds_store_b32 v0, v1
        -s_waitcnt vmcnt(0) lgkmcnt(0)
        -s_waitcnt_vscnt null, 0
        +s_waitcnt lgkmcnt(0)
        s_barrier
        global_store_b32 v0, v0, s[4:5]
        s_waitcnt_vscnt null, 0)"},
      {"a fence waits for a write-back", "gfx942", "buffer_wbl2 sc1\ns_waitcnt vmcnt(0)"},
      {"older chips drain before a barrier", "gfx900",
       "global_store_b32 v0, v0, s[4:5]\n+s_waitcnt vmcnt(0)\ns_barrier"},
      {"calls and returns wait for everything", "gfx1100", R"(
        global_store_b32 v0, v0, s[4:5]
        +s_waitcnt_vscnt null, 0
        s_swappc_b64 s[30:31], s[0:1]
        ds_load_b32 v1, v0
        +s_waitcnt lgkmcnt(0)
        s_setpc_b64 s[30:31])"},
  };
  for (const Case& example : cases) check(example, insert_waits);
}

TEST(Waits, StayBelowTheValueThatMeansNoWait) {
  std::string code = "ds_load_b32 v1, v0\n";
  for (int store = 0; store < 20; ++store) code += "ds_store_b32 v0, v0\n";
  code += "+s_waitcnt lgkmcnt(14)\nv_mov_b32 v2, v1";
  check({"twenty later accesses", "gfx906", code.c_str()}, insert_waits);
}

TEST(Hazards, GetTheirWaitStatesOnGfx9) {
  const Case cases[] = {
      {"SGPR to memory", "gfx906",
       "v_readfirstlane_b32 s0, v0\ns_mov_b32 s9, 0\n+s_nop 3\nglobal_load_b32 v1, v0, s[0:1]"},
      {"lane select", "gfx900", "v_readfirstlane_b32 s0, v0\n+s_nop 3\nv_readlane_b32 s1, v1, s0"},
      {"VCC to v_div_fmas", "gfx90a",
       "v_div_scale_f32 v0, vcc, v1, v1, v2\ns_nop 1\n+s_nop 1\nv_div_fmas_f32 v3, v4, v5, v6"},
      {"VGPR to DPP", "gfx906", "v_mov_b32 v0, 0\n+s_nop 1\nv_mov_b32_dpp v1, v0 row_shr:1"},
      {"EXEC to DPP", "gfx906", "v_cmpx_eq_u32 vcc, v0, v1\n+s_nop 4\nv_mov_b32_dpp v1, v0 row_shr:1"},
      {"wide store data", "gfx906", "global_store_b128 v0, v[4:7], s[0:1]\n+s_nop 0\nv_mov_b32 v5, 0"},
      {"wide store data on gfx942", "gfx942", "global_store_b96 v0, v[4:6], s[0:1]\n+s_nop 1\nv_mov_b32 v5, 0"},
      {"narrow store data", "gfx942", "global_store_b64 v0, v[4:5], s[0:1]\nv_mov_b32 v5, 0"},
      {"s_setreg", "gfx906", "s_setreg_b32 hwreg(HW_REG_MODE), s0\n+s_nop 1\ns_getreg_b32 s1, hwreg(HW_REG_MODE)"},
      {"m0", "gfx906", "s_mov_b32 m0, 1\n+s_nop 0\ns_movrels_b32 s1, s2"},
      {"vccz", "gfx906", "v_cmp_eq_u32 vcc, v0, v1\n+s_nop 4\nv_mov_b32 v2, src_vccz"},
      {"VCC as data", "gfx906", "v_cmp_eq_u32 vcc, v0, v1\n+s_nop 0\nv_mov_b32 v2, vcc_lo"},
      {"VCC as a mask", "gfx90a", "v_cmp_eq_u32 vcc, v0, v1\nv_cndmask_b32 v2, v0, v1, vcc"},
      {"VCC as a mask on gfx942", "gfx942", "v_cmp_eq_u32 vcc, v0, v1\n+s_nop 1\nv_cndmask_b32 v2, v0, v1, vcc"},
      {"EXEC to readlane", "gfx942", "v_cmpx_eq_u32 vcc, v0, v1\n+s_nop 3\nv_readfirstlane_b32 s0, v2"},
      {"VGPR to readlane", "gfx942", "v_mov_b32 v2, 0\n+s_nop 0\nv_readfirstlane_b32 s0, v2"},
      {"transcendental result", "gfx942", "v_rcp_f32 v1, v0\nv_exp_f32 v1, v1\n+s_nop 0\nv_mul_f32 v2, v1, v1"},
      {"partial write", "gfx942", "v_pk_add_f16 v1, v0, v0\n+s_nop 0\nv_mov_b32 v2, v1"},
      {"dot result", "gfx90a",
       "v_dot4_u32_u8 v2, v0, v1, v2\nv_dot4_u32_u8 v2, v0, v1, v2\n+s_nop 2\nv_mov_b32 v3, v2"},
      {"matrix operands and result", "gfx90a", R"(
        v_mov_b32 v0, 0
        +s_nop 1
        v_mfma_f32_16x16x4f32 v[4:7], v0, v1, v[4:7]
        +s_nop 7
        +s_nop 2
        v_mov_b32 v2, v5)"},
      {"a double multiply-add after a double matrix", "gfx942", R"(
        v_mfma_f64_16x16x4_f64 v[8:15], v[0:1], v[2:3], 0
        +s_nop 1
        v_fma_f64 v[4:5], v[0:1], v[0:1], v[0:1])"},
      {"a double matrix hides a result from a store", "gfx90a", R"(
        v_mov_b32 v4, 0
        v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], 0
        +s_nop 0
        global_store_b32 v5, v4, s[0:1])"},
      {"accumulator moves", "gfx908",
       "v_mov_b32 v0, 0\n+s_nop 1\nv_accvgpr_write_b32 a0, v0\n+s_nop 2\nv_accvgpr_read_b32 v1, a0"},
      {"replayed loads", "gfx900", R"(
        s_load_b32 s4, s[0:1], 0
        s_load_b32 s5, s[0:1], 4
        +s_nop 0
        s_load_b64 s[0:1], s[0:1], 8
        global_load_b32 v0, v0, s[2:3]
        +s_nop 0
        global_load_b32 v2, v1, s[2:3])"},
      {"a loop's back edge, less the branch not taken", "gfx906", R"(
        loop:
        +s_nop 3
        global_load_b32 v1, v0, s[0:1]
        v_readfirstlane_b32 s0, v0
        s_cbranch_scc0 loop
        s_branch done
        done:
        s_endpgm)"},
      {"a return", "gfx906", "v_readlane_b32 s30, v0, 0\n+s_nop 4\ns_setpc_b64 s[30:31]"},
  };
  for (const Case& example : cases) check(example, resolve_hazards);
}

TEST(Hazards, AreSeparatedOnGfx11) {
  const Case cases[] = {
      {"transcendental result", "gfx1100",
       "v_rcp_f32 v1, v0\nnext:\n+s_waitcnt_depctr 0xfff\nv_mul_f32 v2, v1, v1\nv_mov_b32 v3, v1"},
      {"not on GFX11.5", "gfx1151", "v_rcp_f32 v1, v0\nv_mul_f32 v2, v1, v1"},
      {"five between", "gfx1100",
       "v_rcp_f32 v1, v0\nv_nop\nv_nop\nv_nop\nv_nop\nv_nop\n+s_waitcnt_depctr 0xfff\nv_mov_b32 v2, v1"},
      {"six between", "gfx1100", "v_rcp_f32 v1, v0\nv_nop\nv_nop\nv_nop\nv_nop\nv_nop\nv_nop\nv_mov_b32 v2, v1"},
      {"two more transcendental", "gfx1100", "v_rcp_f32 v1, v0\nv_rcp_f32 v3, v0\nv_rcp_f32 v4, v0\nv_mov_b32 v2, v1"},
      {"memory between", "gfx1100", "v_rcp_f32 v1, v0\nds_store_b32 v0, v0\nv_mov_b32 v2, v1"},
      {"v_cmpx and v_permlane", "gfx1151", "v_cmpx_eq_u32 v0, v1\n+v_mov_b32 v3, v3\nv_permlanex16_b32 v2, v3, s0, s1"},
      {"WMMA", "gfx1100", R"(
        v_wmma_f16_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
        +v_nop
        v_wmma_f16_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31])"},
  };
  for (const Case& example : cases) check(example, resolve_hazards);
}

TEST(Hazards, AreSeparatedOnRdna1) {
  const Case cases[] = {
      {"a source of an access", "gfx1010", "global_load_b32 v1, v0, s[0:1]\n+s_waitcnt_depctr 0xffe3\ns_mov_b32 s0, 0"},
      {"a VALU instruction between", "gfx1010", "global_load_b32 v1, v0, s[0:1]\nv_mov_b32 v2, 0\ns_mov_b32 s0, 0"},
      {"not on RDNA2", "gfx1030", "global_load_b32 v1, v0, s[0:1]\ns_mov_b32 s0, 0"},
      {"a source of a scalar load", "gfx1010",
       "s_load_b32 s4, s[0:1], 0\n+s_mov_b32 null, 0\nv_readfirstlane_b32 s0, v0"},
      {"EXEC", "gfx1010", "s_mov_b32 s0, exec_lo\n+s_waitcnt_depctr 0xfffe\nv_cmpx_eq_u32 v0, v1"},
      {"LDS and memory across a branch", "gfx1010", R"(
        ds_store_b32 v0, v1
        s_branch next
        next:
        +s_waitcnt_vscnt null, 0
        global_load_b32 v1, v0, s[0:1])"},
  };
  for (const Case& example : cases) check(example, resolve_hazards);
}

TEST(Hazards, OfSgprsAreAwaitedOnGfx12) {
  check({"a caller's VALU instructions may have read any pair", "gfx1201", R"(
          s_mov_b32 s4, 0
          +s_wait_alu 0xfffe
          v_mov_b32 v0, s4
          v_readfirstlane_b32 s5, v0
          +s_wait_alu 0xf1ff
          v_mov_b32 v0, s5)"},
        resolve_hazards);
}

TEST(Pairing, JoinsOnlyIndependentInstructions) {
  const Case cases[] = {
      {"what overwrites a source of the first goes after", "gfx1100", R"(
        -v_mul_f32 v0, v4, v5
        -v_cvt_i32_f32 v4, v8
        v_cvt_f32_i32 v9, v2
        -v_add_f32 v1, v9, v6
        +v_dual_mul_f32 v0, v4, v5 :: v_dual_add_f32 v1, v9, v6
        +v_cvt_i32_f32 v4, v8)"},
      {"a user of the first would stall", "gfx1100",
       "v_mul_f32 v0, v4, v5\nv_cvt_i32_f32 v8, v0\nv_add_f32 v1, v9, v6"},
      {"sources are exchanged to suit the banks", "gfx1100", R"(
        -v_sub_f32 v0, v4, v5
        -v_and_b32 v1, v8, v9
        +v_dual_subrev_f32 v0, v5, v4 :: v_dual_and_b32 v1, v8, v9)"},
      {"the second may overwrite a source of the first", "gfx1100", R"(
        -v_add_nc_u32 v0, v1, v2
        -v_mov_b32 v1, 0
        +v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v0, v1, v2)"},
      {"but not on GFX12", "gfx1201", "v_add_nc_u32 v0, v1, v2\nv_mov_b32 v1, 0"},
      {"a result is read", "gfx1100", "v_mov_b32 v0, 0\nv_mov_b32 v1, v0"},
      {"a chain leads through a third", "gfx1100", "v_mov_b32 v0, 0\nv_not_b32 v2, v0\nv_mov_b32 v1, v2"},
      {"a chain leads through VCC", "gfx1100",
       "v_cndmask_b32 v0, v4, v5, vcc_lo\ns_mov_b32 vcc_lo, 0\nv_cndmask_b32 v1, v6, v7, vcc_lo"},
      {"a held instruction reads what the second writes", "gfx1100",
       "v_mov_b32 v0, 0\nv_xor_b32 v2, v0, v1\nv_mov_b32 v1, 0"},
      {"EXEC changes", "gfx1100", "v_mov_b32 v0, 0\ns_mov_b32 exec_lo, s0\nv_mov_b32 v1, 0"},
      {"a load would start later", "gfx1100", "v_mov_b32 v0, 0\nds_load_b32 v2, v0\nv_mov_b32 v1, 0"},
      {"the destinations are both even", "gfx1100", "v_mov_b32 v0, 0\nv_mov_b32 v2, 0"},
      {"two literals", "gfx1100", "v_mov_b32 v0, 100\nv_mov_b32 v1, 200"},
      {"a modifier", "gfx1100", "v_mov_b32 v0, 0\nv_add_f32 v1, -v2, v3"},
  };
  for (const Case& example : cases) check(example, pair_instructions);
}

TEST(IssueHints, NameDependencesAndRunsOfLoads) {
  check({"hints", "gfx1100", R"(
          +s_clause 1
          global_load_b32 v1, v0, s[0:1]
          global_load_b32 v2, v0, s[2:3]
          v_mov_b32 v3, 0
          v_mov_b32 v4, 0
          +s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(TRANS32_DEP_1)
          v_rcp_f32 v5, v3
          v_mov_b32 v6, v5
          s_mov_b32 s4, 0
          +s_delay_alu instid0(SALU_CYCLE_1)
          v_mov_b32 v7, s4)"},
        insert_issue_hints);
}

}  // namespace
}  // namespace wavecc::machine
