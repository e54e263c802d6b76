// Each case is a good kernel and the same kernel with one fault planted. The checks must pass one and catch the other.
#include <gmock/gmock.h>

#include <map>

#include "tests/common/llvm_tools.h"
#include "tests/emu/rig.h"

namespace wavecc::testing {
namespace {

using ::testing::HasSubstr;
using PlantedFaults = LlvmToolsTest;

// In the body and the directives, "{good}" is cut from the faulty twin and "{good/bad}" is replaced.
struct Twins {
  const char* target;
  const char* finding;
  std::string body;
  Shape shape = {};
  std::vector<std::string> directives = {};
};

std::string variant(std::string text, bool is_faulty) {
  for (size_t open = 0; (open = text.find('{')) != std::string::npos;) {
    const size_t close = text.find('}', open);
    const size_t slash = std::min(text.find('/', open), close);
    const std::string bad = slash == close ? "" : text.substr(slash + 1, close - slash - 1);
    text.replace(open, close + 1 - open, is_faulty ? bad : text.substr(open + 1, slash - open - 1));
  }
  return text;
}

// Every kernel starts with 4 * its thread's number in v1.
void expect_caught(const std::vector<Twins>& cases) {
  std::map<std::string, std::vector<const Twins*>> by_target;
  for (const Twins& twins : cases) by_target[twins.target].push_back(&twins);
  for (const auto& [target, group] : by_target) {
    std::vector<KernelSource> kernels;
    for (const Twins* twins : group)
      for (const bool is_faulty : {false, true}) {
        KernelSource& kernel = kernels.emplace_back();
        kernel.body = "v_lshlrev_b32 v1, 2, v0|s_nop 1|" + variant(twins->body, is_faulty);
        for (const std::string& directive : twins->directives)
          kernel.directives.push_back(variant(directive, is_faulty));
      }
    Rig rig(target.c_str(), kernels, {.check = true, .threads = 1, .deadlock_milliseconds = 1});
    for (size_t index = 0; index < kernels.size(); ++index) {
      const Twins& twins = *group[index / 2];
      std::fill(rig.data.begin(), rig.data.end(), 0);
      const std::string complaint = rig.complaint(index, twins.shape);
      if (index % 2 == 0) {
        EXPECT_EQ(complaint, "") << target << ": " << twins.body;
      } else {
        EXPECT_THAT(complaint, HasSubstr(twins.finding)) << target << ": " << twins.body;
      }
    }
  }
}

TEST_F(PlantedFaults, ReportNamesKernelAddressAndInstruction) {
  Rig rig("gfx1100", {"s_load_b32 s4, s[0:1]|v_mov_b32 v1, s4"}, {.check = true});
  const std::optional<emu::Fault> fault = rig.run();
  ASSERT_TRUE(fault);
  EXPECT_EQ(fault->kind, emu::FaultKind::Check);
  EXPECT_THAT(fault->message, HasSubstr("in kernel k0, block (0, 0, 0), wave 0\n  at +0x8: v_mov_b32_e32 v1, s4"));
}

TEST_F(PlantedFaults, Waits) {
  const std::string load = "global_load_dword v2, v1, s[0:1]|";
  const std::string flat = "v_mov_b32 v4, s0|v_mov_b32 v5, s1|flat_load_dword v2, v[4:5]|";
  expect_caught({
      {"gfx1100", "v2 is read before vmcnt", load + "{s_waitcnt vmcnt(0)}|v_mov_b32 v3, v2"},
      {"gfx1100", "v2 is overwritten", load + load + "{s_waitcnt vmcnt(0)}|v_mov_b32 v2, 0"},
      {"gfx1100", "v2 is read", load + "global_store_dword v1, v1, s[0:1]|s_waitcnt vmcnt({0/1})|v_mov_b32 v3, v2"},
      {"gfx906", "v2 is read",
       load + "global_store_dword v1, v1, s[0:1] offset:512|s_waitcnt vmcnt({1/2})|v_mov_b32 v3, v2"},
      {"gfx906", "s4 is read before lgkmcnt",
       "s_load_dword s4, s[0:1], 0|s_load_dword s5, s[0:1], 4|s_waitcnt lgkmcnt({0/1})|s_mov_b32 s6, s4"},
      {"gfx1100", "v2 is read before lgkmcnt",
       "ds_read_b32 v2, v1|{ds_read_b32 v3, v1/s_load_dword s4, s[0:1]}|s_waitcnt lgkmcnt(1)|v_mov_b32 v4, v2"},
      {"gfx906", "v2 is read before lgkmcnt", flat + "s_waitcnt vmcnt(0) {lgkmcnt(0)}|v_mov_b32 v3, v2"},
      {"gfx906", "v2 is read", flat + "flat_load_dword v3, v[4:5]|s_waitcnt lgkmcnt(0) vmcnt({0/1})|v_mov_b32 v6, v2"},
      {"gfx1100", "v2 is overwritten", load + "{s_waitcnt vmcnt(0)}|ds_read_b32 v2, v1"},
  });
}

TEST_F(PlantedFaults, Gfx9WaitStates) {
  const std::string dot = "v_dot4_u32_u8 v2, v1, v1, v1|v_dot4_u32_u8 v2, v1, v1, v2|s_nop {2/1}|";
  expect_caught({
      {"gfx900", "needs 5", "v_mov_b32 v2, s0|v_readfirstlane_b32 s0, v2|s_nop {4/3}|global_load_dword v2, v1, s[0:1]"},
      {"gfx900", "selecting a lane", "v_readfirstlane_b32 s4, v0|s_nop {3/2}|v_readlane_b32 s5, v0, s4"},
      {"gfx900", "v_div_fmas", "v_cmp_eq_u32 vcc, v0, v1|s_nop {3/2}|v_div_fmas_f32 v2, v0, v0, v0"},
      {"gfx900", "DPP read", "v_mov_b32 v2, 0|s_nop {1/0}|v_mov_b32_dpp v3, v2 row_shr:1"},
      {"gfx900", "DPP under", "v_cmpx_eq_u32 vcc, v0, v0|s_nop {4/3}|v_mov_b32_dpp v3, v0 row_shr:1"},
      {"gfx900", "wide store", "global_store_dwordx3 v1, v[4:6], s[0:1]|{s_nop 0}|v_mov_b32 v6, 0"},
      {"gfx900", "hardware register",
       "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0|s_nop {1/0}|s_getreg_b32 s4, hwreg(HW_REG_MODE)"},
      {"gfx900", "use of m0", "s_mov_b32 m0, 0|{s_nop 0}|s_movrels_b32 s4, s5"},
      {"gfx900", "vccz", "v_cmp_eq_u32 vcc, v0, v1|s_nop {4/3}|v_mov_b32 v2, src_vccz"},
      {"gfx900", "xnack", "s_load_dword s4, s[0:1], 0|{s_nop 0}|s_load_dword s1, s[0:1], 4"},
      {"gfx900", "xnack", "global_load_dword v2, v1, s[0:1]|{s_nop 0}|global_load_dword v1, v1, s[0:1]"},
      {"gfx900", "needs 2",
       "s_mov_b32 s4, 2|s_nop 1|1:|v_mov_b32_dpp v3, v2 row_shr:1|s_sub_u32 s4, s4, 1|v_mov_b32 v2, 0|{s_nop "
       "0}|s_cbranch_scc0 1b"},
      {"gfx908", "v_accvgpr_write", "v_mov_b32 v2, 0|s_nop {1/0}|v_accvgpr_write_b32 a0, v2"},
      {"gfx908", "v_accvgpr_read", "v_accvgpr_write_b32 a0, v0|s_nop {2/1}|v_accvgpr_read_b32 v2, a0"},
      {"gfx908", "a memory access", "v_accvgpr_read_b32 v2, a0|s_nop {1/0}|global_store_dword v1, v2, s[0:1]"},
      {"gfx908", "MFMA's result",
       "v_mfma_f32_16x16x4f32 a[0:3], v2, v2, a[8:11]|s_nop {3/2}|v_mfma_f32_16x16x4f32 a[4:7], a0, a1, a[8:11]"},
      {"gfx90a", "reading a dot", dot + "v_mov_b32 v3, v2"},
      {"gfx90a", "overwriting a dot", dot + "v_mov_b32 v2, 0"},
      {"gfx90a", "MFMA's source", "v_mov_b32 v2, 0|s_nop {1/0}|v_mfma_f32_16x16x4f32 v[4:7], v2, v2, 0"},
      {"gfx90a", "MFMA's result", "v_mfma_f32_16x16x4f32 v[4:7], v2, v2, 0|s_nop 7|s_nop {2/1}|v_mov_b32 v3, v7"},
      {"gfx90a", "behind an f64 MFMA",
       "v_mov_b32 v2, 0|v_mfma_f64_16x16x4f64 v[8:15], v[4:5], v[4:5], 0|{s_nop 0}|global_store_dword v1, v2, s[0:1]"},
      {"gfx942", "f64 multiply-add",
       "v_mfma_f64_16x16x4_f64 v[8:15], v[4:5], v[4:5], 0|s_nop {1/0}|v_fma_f64 v[2:3], v[4:5], v[4:5], v[4:5]"},
      {"gfx942", "wide store", "global_store_dwordx4 v1, v[4:7], s[0:1]|s_nop {1/0}|v_mov_b32 v6, 0"},
      {"gfx942", "VALU read of an SGPR", "v_cmp_eq_u32 vcc, v0, v1|s_nop {1/0}|v_cndmask_b32 v2, 0, v0, vcc"},
      {"gfx942", "new EXEC", "v_cmpx_eq_u32 vcc, v0, v0|s_nop {3/2}|v_readlane_b32 s4, v0, 0"},
      {"gfx942", "one lane", "v_mov_b32 v2, 0|{s_nop 0}|v_readfirstlane_b32 s4, v2"},
      {"gfx942", "transcendental", "v_rcp_f32 v2, v0|{s_nop 0}|v_mul_f32 v3, v2, v2"},
      {"gfx942", "partly written", "v_mov_b32_sdwa v2, v0 dst_sel:WORD_1|{s_nop 0}|v_mov_b32 v3, v2"},
  });
}

TEST_F(PlantedFaults, Gfx11Hazards) {
  const std::string wmma = "v_wmma_f32_16x16x16_f16 ";
  expect_caught({
      {"gfx1100", "s_waitcnt_depctr", "v_rcp_f32 v2, v0|{s_waitcnt_depctr 0xfff}|v_mul_f32 v3, v2, v2"},
      {"gfx1100", "s_waitcnt_depctr", "v_rcp_f32 v2, v0|.rept {6/5}|v_mov_b32 v4, 0|.endr|v_mul_f32 v3, v2, v2"},
      {"gfx1100", "s_waitcnt_depctr", "v_rcp_f32 v2, v0|.rept {2/1}|v_rcp_f32 v4, v0|.endr|v_mul_f32 v3, v2, v2"},
      {"gfx1100", "must not overlap", "v_mad_u64_u32 v[2:3], null, {v4/v3}, v0, 0"},
      {"gfx1151", "v_permlane", "v_cmpx_eq_u32 v0, v0|{v_mov_b32 v3, v3/v_nop}|v_permlane16_b32 v2, v0, 0, 0"},
      {"gfx1151", "v_nop", wmma + "v[8:15], v[16:23], v[16:23], 0|{v_nop}|" + wmma + "v[24:31], v[8:15], v[16:23], 0"},
      {"gfx1151", "must repeat", "v_mov_b32 v16, {0/v0}|" + wmma + "v[8:15], v[16:23], v[16:23], 0"},
      {"gfx1151", "gave its VGPRs back", "{s_nop 0/s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)}|v_mov_b32 v2, 0"},
  });
}

TEST_F(PlantedFaults, Gfx8Hazards) {
  const std::vector<std::string> with_lds = {"group_segment_fixed_size 1024"};
  const std::string open_lds = "s_mov_b32 m0, -1|s_nop 0|";
  expect_caught({
      {"gfx803", "m0", "s_mov_b32 m0, {-1/16}|s_nop 0|ds_write_b32 v1, v0", {}, with_lds},
      {"gfx803", "must be aligned", open_lds + "v_mov_b32 v2, {8/4}|ds_read_b64 v[4:5], v2", {}, with_lds},
      {"gfx803", "DPP read", "v_mov_b32 v2, 0|s_nop {1/0}|v_mov_b32_dpp v3, v2 row_shr:1"},
  });
}

TEST_F(PlantedFaults, Gfx950Hazards) {
  const std::string product = "v_mfma_f32_16x16x16_f16 v[8:11], v[4:5], v[4:5], 0|";
  expect_caught({
      {"gfx942", "MFMA's result", product + "s_nop {6/5}|v_mov_b32 v3, v8"},
      {"gfx950", "MFMA's result", product + "s_nop {7/6}|v_mov_b32 v3, v8"},
  });
}

TEST_F(PlantedFaults, Rdna1Hazards) {
  const std::string load = "global_load_dword v2, v1, s[0:1]|";
  expect_caught({
      {"gfx1010", "scalar write of a source", load + "{s_waitcnt_depctr 0xffe3}|s_mov_b32 s0, 0"},
      {"gfx1010", "VALU write of a source",
       "s_load_dword s4, s[0:1], 0|{s_mov_b32 null, 0}|v_readfirstlane_b32 s0, v0"},
      {"gfx1010", "VALU write of the EXEC", "s_mov_b32 s4, exec_lo|{s_waitcnt_depctr 0xfffe}|v_cmpx_eq_u32 v0, v0"},
      {"gfx1010", "between a branch", "ds_write_b32 v1, v0|s_branch 1f|1:|{s_waitcnt_vscnt null, 0}|" + load},
      {"gfx1010", "63 dwords", ".long {0xbf820040/0xbf82003f}|.rept 64|s_nop 0|.endr"},
      {"gfx1010", "must be aligned", "v_mov_b32 v2, {16/8}|ds_read_b128 v[4:7], v2"},
      {"gfx1010", "xnack", "s_load_dword s4, s[0:1], 0|{s_nop 0}|s_load_dword s1, s[0:1], 4"},
      {"gfx1010", "v_permlane", "v_cmpx_eq_u32 v0, v0|{v_mov_b32 v3, v3/v_nop}|v_permlane16_b32 v2, v0, 0, 0"},
  });
}

TEST_F(PlantedFaults, Gfx12Hazards) {
  const std::string load = "global_load_b32 v2, v1, s[0:1]|";
  const std::string read_pair = "s_mov_b32 s5, 0|v_mov_b32 v2, s5|";
  expect_caught({
      {"gfx1201", "v2 is read", load + "{s_wait_loadcnt/s_wait_storecnt} 0|v_mov_b32 v3, v2"},
      {"gfx1201", "v2 is read", "ds_load_b32 v2, v1|{s_wait_dscnt/s_wait_kmcnt} 0|v_mov_b32 v3, v2"},
      {"gfx1201", "s4 is read", "s_load_b32 s4, s[0:1], 0|{s_wait_kmcnt/s_wait_dscnt} 0|s_mov_b32 s5, s4"},
      {"gfx1201", "v2 is overwritten", load + "{s_wait_loadcnt 0}|" + load},
      {"gfx1201", "s_wait_alu", read_pair + "s_mov_b32 s4, 0|{s_wait_alu 0xfffe}|v_mov_b32 v2, s4"},
      {"gfx1201", "s_wait_alu", read_pair + "v_readfirstlane_b32 s4, v0|{s_wait_alu 0xf1ff}|v_mov_b32 v2, s4"},
  });
}

TEST_F(PlantedFaults, ScratchGoesWithTheVgprs) {
  const auto complaint = [](const std::string& wait) {
    const KernelSource kernel = {"scratch_store_b32 off, v0, off|" + wait + "|s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)",
                                 {"private_segment_fixed_size 4", "enable_private_segment 1"}};
    return Rig("gfx1100", kernel, {.check = true}).complaint();
  };
  EXPECT_EQ(complaint("s_waitcnt_vscnt null, 0"), "");
  EXPECT_NE(complaint("s_nop 0").find("scratch goes with its VGPRs"), std::string::npos);
}

// LLVM's assembler refuses these, so they are spelled as words.
TEST_F(PlantedFaults, IllegalOperands) {
  expect_caught({
      {"gfx906", "constant bus", ".long 0xd1010002, {0x804/0xa04}"},         // v_add_f32 v2, s4, s4 / s5
      {"gfx1100", "constant bus", ".long 0xd6130002, {0x140a04/0x180a04}"},  // v_fma_f32 v2, s4, s5, s5 / s6
      {"gfx906", "constant bus", ".long {0x40080/0x40004}"},                 // v_cndmask_b32 v2, 0 / s4, v0, vcc
      {"gfx906", "even register", ".long {0xbe840106/0xbe840107}"},          // s_mov_b64 s[4:5], s[6:7] / s[7:8]
      {"gfx90a", "even register", ".long {0x7e042100/0x7e062100}"},          // v_cvt_f64_f32 v[2:3] / v[3:4], v0
      {"gfx1100", "same register bank",
       ".long 0xca100100, {0x02020101/0x02020104}"},  // v_dual_mov v2, v0 :: v3, v1 / v4
      {"gfx90a", "last allocated", "v_lshlrev_b64 v[2:3], {v6/v7}, v[2:3]", {}, {"next_free_vgpr 8", "accum_offset 8"}},
  });
}

TEST_F(PlantedFaults, DeclaredResources) {
  const std::string setup = "{s_add_u32 s0, s0, s16}|s_addc_u32 s1, s1, 0|";
  expect_caught({
      {"gfx1100", "v8 is beyond the 8 VGPRs", "v_mov_b32 v8, 0", {}, {"next_free_vgpr {9/8}"}},
      {"gfx942", "v8 is beyond the 8 VGPRs", "v_mov_b32 v8, 0", {}, {"accum_offset {12/8}"}},
      {"gfx942", "a8 is beyond the 8 AGPRs", "v_accvgpr_write_b32 a8, 0", {}, {"next_free_vgpr {57/56}"}},
      {"gfx906", "s28 is beyond", "s_mov_b32 s28, 0", {}, {"next_free_sgpr {29/24}"}},
      {"gfx1100", "outside its 124 bytes of shared", "ds_write_b32 v1, v0", {}, {"group_segment_fixed_size {128/124}"}},
      {"gfx1100",
       "outside its 16 bytes of stack",
       "scratch_store_b32 off, v0, off offset:16",
       {},
       {"enable_private_segment 1", "private_segment_fixed_size {20/16}"}},
      {"gfx1100",
       "outside its 0 bytes of stack",
       "scratch_store_b32 off, v0, off",
       {},
       {"enable_private_segment {1/0}", "private_segment_fixed_size 16"}},
      {"gfx906",
       "this wave's scratch",
       setup + "buffer_store_dword v0, off, s[0:3], 0",
       {},
       {"user_sgpr_private_segment_buffer 1", "system_sgpr_private_segment_wavefront_offset 1",
        "private_segment_fixed_size 4"}},
      {"gfx1100", "padded", "", {}, {"user_sgpr_count {15/2}"}},
      {"gfx1151", "does not fit", "", {1024}, {"next_free_vgpr {192/200}"}},
  });
}

TEST_F(PlantedFaults, Addresses) {
  const std::string at_end = "v_mov_b32 v1, 0x3fffc|";
  expect_caught({
      {"gfx1100", "0 bytes past the end", at_end + "global_load_b32 v2, v1, s[0:1] {/offset:4}"},
      {"gfx1100", "across the end", at_end + "global_store_{b32 v1, v2/b64 v1, v[2:3]}, s[0:1]"},
      {"gfx906", "null pointer", "s_mov_b64 exec, 0|s_mov_b64 s[4:5], {s[0:1]/0}|s_load_dword s6, s[4:5], 0"},
      {"gfx906", "outside every allocation", "s_mov_b64 s[4:5], {s[0:1]/s[8:9]}|global_load_dword v2, v1, s[4:5]"},
      {"gfx906", "read-only", "{s_nop 0/s_getpc_b64 s[0:1]}|v_mov_b32 v1, 0|global_store_dword v1, v1, s[0:1]"},
      {"gfx906", "misaligned", "global_atomic_add v1, v0, s[0:1] offset:{4/2}"},
      {"gfx906", "two low bits", "s_load_dword s4, s[0:1], {4/2}"},
      {"gfx906", "there is no code",
       "s_getpc_b64 s[4:5]|s_add_u32 s4, s4, 12|s_addc_u32 s5, s5, 0|s_setpc_b64 {s[4:5]/s[0:1]}"},
      {"gfx906", "no gfx906 instruction", "{s_nop 0/.long 0xffffffff}"},
      {"gfx1100", "trapped", "{s_nop 0/s_trap 2}"},
  });
}

TEST_F(PlantedFaults, SharedMemoryRaces) {
  const std::string write = "v_xor_b32 v2, 0x100, v1|ds_write_b32 v1, v0|";
  const std::string read = "|ds_read_b32 v3, v2|s_waitcnt lgkmcnt(0)|";
  const std::string barrier = "s_waitcnt lgkmcnt(0)|s_barrier";
  expect_caught({
      {"gfx1100", "shared-memory race", write + "s_waitcnt lgkmcnt(0)|{s_barrier}" + read, {128}},
      {"gfx942", "shared-memory race", write + "{s_waitcnt lgkmcnt(0)}|s_barrier" + read, {128}},
      {"gfx906", "shared-memory race", write + barrier + read + "{s_barrier}|ds_write_b32 v1, v2", {128}},
      {"gfx1100", "shared-memory race", "v_mov_b32 v2, 0|ds_{add_u32/write_b32} v2, v0", {64}},
      {"gfx1100", "shared-memory race", "v_mov_b32 v2, 0|ds_write_b32 v2, {v2/v0}|ds_read_b32 v3, v2", {64}},
      {"gfx1100", "shared-memory race", "v_lshrrev_b32 v2, 5, v0|ds_write_{b8/b16} v2, v0", {64}},
  });
}

TEST_F(PlantedFaults, NeverWrittenData) {
  const std::string load = "{ds_write_b32 v1, v1}|ds_read_b32 v2, v1|s_waitcnt lgkmcnt(0)|";
  const std::string unwritten = "ds_read_b32 v2, v1|s_waitcnt lgkmcnt(0)|";
  expect_caught({
      {"gfx906", "decides a branch",
       load + "v_add_u32 v2, 1, v2|v_cmp_eq_u32 vcc, 5, v2|s_and_saveexec_b64 s[4:5], vcc"},
      {"gfx906", "decides a branch", load + "v_readfirstlane_b32 s4, v2|s_cmp_eq_u32 s4, 5|s_cbranch_scc1 0"},
      {"gfx1100", "decides a branch", load + "v_cmp_gt_f32 vcc_lo, 0, v2|s_cbranch_vccnz 0"},
      {"gfx1100", "decides an address", load + "v_and_b32 v2, 0xfc, v2|global_store_dword v2, v0, s[0:1]"},
      // Data that is loaded and then not chosen decides nothing.
      {"gfx1100", "decides a branch",
       unwritten + "v_cmp_eq_u32 s4, 5, v2|s_and_b32 s4, s4, {0/4}|s_and_saveexec_b32 s5, s4"},
      {"gfx1100", "decides an address",
       unwritten + "s_mov_b32 s4, {0/4}|v_cndmask_b32 v2, v1, v2, s4|v_and_b32 v2, 0xfc, v2|ds_read_b32 v3, v2"},
  });
}

// Block 0 writes data, fences and raises a flag. Block 1 waits for the flag and reads the data.
std::string message_passing(const std::string& release, const std::string& acquire, const char* coherent) {
  return "v_mov_b32 v2, 0|s_cmp_eq_u32 s15, 0|s_cbranch_scc0 1f|global_store_dword v1, v0, s[0:1] offset:256|" +
         release + "|global_atomic_swap v2, v1, s[0:1]|s_endpgm|1:|global_load_dword v3, v2, s[0:1] " + coherent +
         "|s_waitcnt vmcnt(0)|v_readfirstlane_b32 s4, v3|s_cmp_eq_u32 s4, 0|s_cbranch_scc1 1b|" + acquire +
         "|global_load_dword v3, v1, s[0:1] offset:256";
}

TEST_F(PlantedFaults, StaleData) {
  const std::string store = "v_xor_b32 v2, 0x100, v1|global_store_dword v1, v0, s[0:1]|";
  const std::string load = "|global_load_dword v3, v2, s[0:1]";
  expect_caught({
      {"gfx1100", "scalar cache", store + "s_waitcnt_vscnt null, 0|s_load_dword s4, s[0:1], {512/4}"},
      {"gfx1100",
       "signalled before",
       message_passing("{s_waitcnt_vscnt null, 0}", "buffer_gl1_inv|buffer_gl0_inv", "glc"),
       {0, 2}},
      {"gfx942",
       "signalled before",
       message_passing("{buffer_wbl2 sc1}|s_waitcnt vmcnt(0)", "buffer_inv sc1", "sc1"),
       {0, 2}},
      {"gfx1100", "no buffer_gl0_inv", store + "s_waitcnt_vscnt null, 0|s_barrier|{buffer_gl0_inv}" + load, {128}},
      {"gfx1100",
       "no buffer_gl0_inv",
       store + "s_waitcnt_vscnt null, 0|s_barrier" + load,
       {128},
       {"workgroup_processor_mode {0/1}"}},
      {"gfx1100", "without waiting", store + "{s_waitcnt_vscnt null, 0}|s_barrier|buffer_gl0_inv" + load, {128}},
      {"gfx906", "without waiting", store + "{s_waitcnt vmcnt(0)}|s_barrier" + load, {128}},
      {"gfx1100",
       "another block",
       message_passing("s_waitcnt_vscnt null, 0", "{buffer_gl1_inv}|buffer_gl0_inv", "glc"),
       {0, 2}},
      {"gfx906", "another block", message_passing("s_waitcnt vmcnt(0)", "{buffer_wbinvl1_vol}", "glc"), {0, 2}},
      {"gfx942",
       "another block",
       message_passing("buffer_wbl2 sc1|s_waitcnt vmcnt(0)", "buffer_inv {sc1/sc0}", "sc1"),
       {0, 2}},
  });
}

// Wave 0 waits for a flag that wave 1 raises, which the faulty twin does only after a barrier.
std::string flag_and_barrier(const std::string& raise, const std::string& poll) {
  return "v_mov_b32 v2, 0|ds_write_b32 v2, v2|s_waitcnt 0|s_barrier|v_readfirstlane_b32 s4, v0|s_cmp_eq_u32 s4, "
         "0|s_cbranch_scc1 1f|{/s_barrier}|" +
         raise + "|{s_barrier}|s_endpgm|1:|" + poll +
         "|s_waitcnt 0|v_cmp_eq_u32 vcc_lo, 0xfc, v3|s_cbranch_vccz 1b|s_barrier";
}

TEST_F(PlantedFaults, Deadlocks) {
  expect_caught({
      {"gfx1100",
       "waits for it at the barrier",
       flag_and_barrier("ds_storexchg_rtn_b32 v3, v2, v1", "ds_read_b32 v3, v2"),
       {64}},
      {"gfx1100",
       "waits for it at the barrier",
       flag_and_barrier("global_atomic_swap v2, v1, s[0:1]", "global_load_dword v3, v2, s[0:1] glc"),
       {64}},
      {"gfx906",
       "loops for ever",
       "s_mov_b32 s4, 0|1:|s_barrier|s_add_u32 s4, s4, {1/0}|s_cmp_lt_u32 s4, 1000|s_cbranch_scc1 1b",
       {128}},
      {"gfx906", "loops for ever",
       "s_mov_b32 s4, 0|1:|s_add_u32 s4, s4, {1/0}|s_cmp_lt_u32 s4, 100000|s_cbranch_scc1 1b"},
  });
}

}  // namespace
}  // namespace wavecc::testing
