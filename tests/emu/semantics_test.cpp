// Instructions on known answers, worked out from the ISA guides.
#include <gmock/gmock.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <random>

#include "isa/target.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/numerics.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/emu/rig.h"

namespace wavecc::testing {
namespace {

// Each test runs in each of the emulator's builds that the host can run.
class Semantics : public LlvmToolsTest, public ::testing::WithParamInterface<emu::HostVectors> {
 public:
  Semantics() { emu::host_vectors() = std::min(GetParam(), emu::widest_host_vectors()); }
  ~Semantics() override { emu::host_vectors() = emu::widest_host_vectors(); }
};
INSTANTIATE_TEST_SUITE_P(Builds, Semantics,
                         ::testing::Values(emu::HostVectors::Baseline, emu::HostVectors::Avx2,
                                           emu::HostVectors::Avx512));

constexpr uint64_t kOld = 0x1111222233334444;

uint64_t f(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t d(double value) { return std::bit_cast<uint64_t>(value); }

// The inputs are in v[2:3], v[4:5] and v[6:7], and in the SGPRs of those numbers. The result is v[8:9] or s[8:9],
// which start as kOld. An expected value of up to 32 bits is compared with the low half only.
struct Case {
  const char* text;
  std::array<uint64_t, 3> inputs;
  uint64_t expected;
};

std::string body_of(const Case& test) {
  std::string body = "v_lshlrev_b32 v1, 3, v0|";
  const uint64_t values[] = {test.inputs[0], test.inputs[1], test.inputs[2], kOld};
  for (unsigned word = 0; word < 8; ++word)
    append_formatted(body, "s_mov_b32 s{0}, {1:#x}|v_mov_b32 v{0}, s{0}|", word + 2,
                     static_cast<uint32_t>(values[word / 2] >> word % 2 * 32));
  body += test.text;
  if (std::strstr(test.text, "v8") == nullptr && std::strstr(test.text, "v[8:") == nullptr)
    body += "|v_mov_b32 v8, s8|v_mov_b32 v9, s9";
  return body + "|global_store_dwordx2 v1, v[8:9], s[0:1]";
}

void expect_answers(const char* target, const std::vector<Case>& cases) {
  std::vector<KernelSource> kernels;
  kernels.reserve(cases.size());
  for (const Case& test : cases) kernels.push_back({body_of(test)});
  Rig rig(target, kernels);
  for (size_t index = 0; index < cases.size(); ++index) {
    const Case& test = cases[index];
    EXPECT_EQ(rig.complaint(index), "");
    for (const unsigned lane : {0U, rig.gpu.target().wave_size - 1}) {
      const uint64_t high = test.expected >> 32 != 0 ? rig.data[lane * 2 + 1] : 0;
      EXPECT_EQ(formatted("{:#x}", high << 32 | rig.data[lane * 2]), formatted("{:#x}", test.expected))
          << test.text << " on " << target << ", lane " << lane;
    }
  }
}

TEST_P(Semantics, ScalarUnit) {
  const std::vector<Case> cases = {
      {"s_add_u32 s8, s2, s4|s_addc_u32 s9, s3, s5", {0x1ffffffff, 0x200000002}, 0x400000001},
      {"s_sub_u32 s8, s2, s4|s_subb_u32 s9, s3, s5", {0x500000000, 0x100000001}, 0x3ffffffff},
      {"s_add_i32 s8, s2, s4|s_cselect_b32 s9, 1, 2", {0x7fffffff, 1}, 0x180000000},
      {"s_add_i32 s8, s2, s4|s_cselect_b32 s9, 1, 2", {0xffffffff, 1}, 0x200000000},
      {"s_lshl_b32 s8, s2, s4|s_cselect_b32 s9, 1, 2", {0x80000000, 33}, 0x200000000},
      {"s_ashr_i64 s[8:9], s[2:3], s4", {0x8000000000000000, 60}, 0xfffffffffffffff8},
      {"s_bfe_i32 s8, s2, s4|s_cselect_b32 s9, 1, 2", {0xf00, 0x40008}, 0x1ffffffff},
      {"s_bfe_u64 s[8:9], s[2:3], s4", {0xabcdef0123456789, 0x28000c}, 0xdef0123456},
      {"s_bfe_i64 s[8:9], s[2:3], s4", {0x80000000, 0x200000}, 0xffffffff80000000},
      {"s_mul_hi_i32 s8, s2, s4", {0xfffffffe, 3}, 0xffffffff},
      {"s_flbit_i32 s8, s2|s_flbit_i32_b64 s9, s[4:5]", {0xfff00000, 0x100}, 0x370000000c},
      {"s_ff1_i32_b64 s8, s[2:3]|s_ff1_i32_b32 s9, s4", {0x400000000, 0}, 0xffffffff00000022},
      {"s_brev_b64 s[8:9], s[2:3]", {6}, 0x6000000000000000},
      {"s_absdiff_i32 s8, s2, s4", {0x80000000, 1}, 0x7fffffff},
      {"s_cmpk_lt_i32 s2, 0xffff|s_cselect_b32 s8, 1, 2|s_cmpk_lt_u32 s4, 0xffff|s_cselect_b32 s9, 1, 2",
       {0, 0},
       0x100000002},
      {"s_addk_i32 s8, 0xfffe|s_mulk_i32 s9, 2", {}, 0x2222444433334442},
      {"s_mov_b64 s[8:9], -2", {}, 0xfffffffffffffffe},
      {"s_bitset1_b64 s[8:9], 63", {}, 0x9111222233334444},
      {"s_pack_lh_b32_b16 s8, s2, s4", {0xaaaabbbb, 0xccccdddd}, 0xccccbbbb},
      {"s_bitreplicate_b64_b32 s[8:9], s2", {0x80000005}, 0xc000000000000033},
      {"s_mov_b64 s[8:9], src_shared_base", {}, uint64_t{emu::kSharedAperture} << 32},
      {"s_cmp_eq_u32 s2, s2|s_add_u32 s8, src_scc, 4", {}, 5},
      {"s_mov_b32 m0, 3|s_nop 0|s_movrels_b32 s8, s2", {0, 0x700000000}, 7},
      {"s_call_b64 s[10:11], 1f|s_branch 2f|1:|s_mov_b32 s8, 9|s_setpc_b64 s[10:11]|2:", {}, 9},
  };
  expect_answers("gfx906", cases);
  expect_answers("gfx1100", cases);
  expect_answers("gfx1151", {{"s_fmac_f32 s2, s4, s6|s_mov_b32 s8, s2", {f(1), f(2), f(3)}, f(7)},
                             {"s_cmp_nlt_f32 s2, s4|s_cselect_b32 s8, 1, 2", {f(NAN), f(2)}, 1},
                             {"s_cvt_hi_f32_f16 s8, s2", {0xc0003c00}, f(-2)},
                             {"s_add_f16 s8, s2, s4", {0x3c00, 0x3c00}, 0x4000}});
}

TEST_P(Semantics, VectorUnitOnBothFamilies) {
  const std::vector<Case> cases = {
      {"v_bcnt_u32_b32 v8, v2, v4", {0xf0f0, 5}, 13},
      {"v_ffbh_i32 v8, v2|v_ffbh_u32 v9, v4", {0xffff0000, 0}, 0xffffffff00000010},
      {"v_alignbyte_b32 v8, v2, v4, v6", {0x11223344, 0x55667788, 5}, 0x44556677},
      {"v_alignbit_b32 v8, v2, v4, v6", {1, 2, 32}, 2},
      {"v_perm_b32 v8, v2, v4, v6", {0x11223344, 0x55668788, 0x0c080701}, 0x00ff1187},
      {"v_bfe_i32 v8, v2, 4, 4|v_bfe_u32 v9, v2, 28, 8", {0x900000a0}, 0x9fffffffa},
      {"v_mul_i32_i24 v8, v2, v4|v_mul_hi_u32_u24 v9, v2, v2", {0x1ffffff, 3}, 0xfffffffffffd},
      {"v_mad_i64_i32 v[8:9], vcc, v2, v4, v[6:7]", {0xffffffff, 2, 0x300000000}, 0x2fffffffe},
      {"v_sub_co_u32 v8, vcc, v2, v4|v_subb_co_u32 v9, vcc, v3, v5, vcc", {0x500000000, 1}, 0x4ffffffff},
      {"v_add_u32 v8, v2, v4 clamp|v_sub_i32 v9, v6, v4 clamp", {0xfffffff0, 0x20, 0x80000001}, 0x80000000ffffffff},
      {"v_sad_u32 v8, v2, v4, v6", {0x80000000, 1, 1}, 0x80000000},
      {"v_lerp_u8 v8, v2, v4, v6", {0xff01, 0xfe02, 0x0001}, 0xfe02},
      {"v_med3_i32 v8, v2, v4, v6", {0xfffffff0, 9, 3}, 3},
      {"v_dot4_u32_u8 v8, v2, v4, v6", {0x01020304, 0xff000002, 1}, 264},
      {"v_lshlrev_b64 v[8:9], v4, v[2:3]", {0x80000001, 65}, 0x100000002},
      {"v_cmp_lt_i64 vcc, v[2:3], v[4:5]|v_cndmask_b32 v8, 1, 2, vcc", {0x8000000000000000, 1}, 2},
      {"v_cmp_neq_f32 vcc, v2, v2|v_cndmask_b32 v8, 1, -v4, vcc", {f(NAN), f(3)}, f(-3)},
      {"v_cmp_class_f32 vcc, v2, v4|v_cndmask_b32 v8, 1, 2, vcc", {0x80000001, 0x10}, 2},
      {"v_swap_b32 v8, v9", {}, 0x3333444411112222},
      {"v_fma_f32 v8, -v2, abs(v4), s6", {f(2), f(-3), f(1)}, f(-5)},
      {"v_fma_f32 v8, v2, v2, v4", {f(1 + 0x1p-23F), f(-1 - 0x1p-22F)}, f(0x1p-46F)},
      {"v_add_f32 v8, v2, v4 clamp|v_add_f32 v9, v2, v2 clamp", {f(3), f(NAN)}, f(1) << 32},
      {"v_mul_f32 v8, v2, v4 mul:2", {f(3), f(1)}, f(3)},
      {"v_max_f32 v8, v2, v4|v_min_f32 v9, v6, 0", {f(NAN), f(2), f(-0.0F)}, f(-0.0F) << 32 | f(2)},
      {"v_min_f32 v8, v2, v4", {0x7f800001, f(2)}, 0x7fc00001},
      {"v_fract_f32 v8, v2", {f(-0x1p-30F)}, 0x3f7fffff},
      {"v_rndne_f32 v8, v2", {f(2.5F)}, f(2)},
      {"v_rcp_f32 v8, v2|v_sqrt_f32 v9, v4", {1, f(16)}, f(4) << 32 | f(INFINITY)},
      {"v_sin_f32 v8, v2|v_cos_f32 v9, v2", {f(0.5F)}, f(-1) << 32},
      {"v_cvt_i32_f32 v8, v2|v_cvt_u32_f32 v9, abs(v4)", {f(-3e9F), f(-5.9F)}, 0x580000000},
      {"v_cvt_i32_f64 v8, v[2:3]", {d(NAN)}, 0},
      {"v_frexp_exp_i32_f32 v8, v2", {1}, 0xffffff6c},
      {"v_ceil_f64 v[8:9], 0x40090000", {}, d(4)},
      {"v_add_f64 v[8:9], -s[2:3], 1.0", {d(0.25)}, d(0.75)},
      {"v_trig_preop_f64 v[8:9], v[2:3], 0", {d(1)}, 0x3fe45f306dc9c882},
      {"v_cvt_pkrtz_f16_f32 v8, v2, v4", {f(1e9F), f(1.9999F)}, 0x3fff7bff},
      {"v_pk_add_f16 v8, v2, v4 op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1]", {0x40003c00, 0x44003c00}, 0xc2004200},
      {"v_pk_sub_u16 v8, v2, v4 clamp", {0x00050001, 0x00020002}, 0x00030000},
      {"v_pk_mul_f16 v8, v2, 2.0 op_sel_hi:[1,0]", {0x40003c00}, 0x44004000},
      {"v_fma_mix_f32 v8, abs(v2), v4, v6 op_sel:[1,0,0] op_sel_hi:[1,0,1]", {0xc0000000, f(3), 0x3c00}, f(7)},
      {"v_fma_mixhi_f16 v8, v2, v4, v6", {f(1), f(2), f(2)}, 0x44004444},
      {"v_dot2_f32_f16 v8, v2, v4, v6", {0x40003c00, 0x44004200, f(1)}, f(12)},
      {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1|v_add_f32 v8, v2, v4", {f(1), f(0x1p-30F)}, 0x3f800001},
      {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0|v_mul_f32 v8, v2, v4", {0x80000001, f(1e30F)}, f(-0.0F)},
  };
  expect_answers("gfx906", cases);
  // The same in wave32's spelling.
  std::vector<std::string> texts;
  texts.reserve(cases.size());
  std::vector<Case> narrow = cases;
  for (Case& test : narrow) {
    std::string& text = texts.emplace_back(test.text);
    for (const auto& [from, to] :
         {std::pair{"vcc", "vcc_lo"}, {"v_subb_co_u32", "v_sub_co_ci_u32"}, {"v_sub_i32", "v_sub_nc_i32"}})
      for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += std::strlen(to))
        text.replace(at, std::strlen(from), to);
    test.text = text.c_str();
  }
  expect_answers("gfx1100", narrow);
}

TEST_P(Semantics, WhatOnlyGfx9Has) {
  expect_answers(
      "gfx942",
      {
          {"v_add_f16 v8, v2, v4", {0x3c00, 0x3c00}, 0x4000},
          {"v_fma_f16 v8, v2, v4, v6", {0x3c00, 0x3c00, 0x3c00}, 0x33334000},
          {"v_cvt_f16_f32 v8, v2|v_cvt_f16_f32 v9, v4", {f(65520), f(0x1.8p-24F)}, 0x200007c00},
          {"v_add_u32_sdwa v8, sext(v2), v4 dst_sel:DWORD src0_sel:BYTE_1 src1_sel:WORD_1", {0xfe00, 0x50000}, 3},
          {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE", {0x1ab}, 0x33ab4444},
          {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", {0x80}, 0xffff8000},
          {"v_cvt_f32_f16_sdwa v8, -v2 src0_sel:WORD_1", {0x40000000}, f(-2)},
          {"v_pk_fma_f32 v[8:9], s[2:3], v[4:5], 1.0 op_sel:[1,0,0] op_sel_hi:[0,1,0]",
           {f(3) << 32 | f(2), f(5) << 32 | f(4)},
           f(11) << 32 | f(13)},
          {"v_pk_mov_b32 v[8:9], v[2:3], v[4:5] op_sel:[1,0]", {0x100000002, 0x300000004}, 0x400000001},
          {"v_lshl_add_u64 v[8:9], v[2:3], 2, v[4:5]", {0x80000000, 1}, 0x200000001},
          {"v_accvgpr_write_b32 a3, v2|v_mov_b32 v3, 0|v_accvgpr_read_b32 v8, a3", {77}, 77},
          {"v_dot4_i32_i8 v8, v2, v4, v6", {0xff02, 0x0303, 0}, 3},
          {"s_set_gpr_idx_on s6, gpr_idx(SRC0)|v_mov_b32 v8, v2|s_set_gpr_idx_off", {1, 5, 2}, 5},
      });
}

TEST_P(Semantics, WhatOnlyGfx11Has) {
  expect_answers("gfx1100", {
                                {"v_add_f16 v8.l, v2.l, v4.h|v_mov_b32 v8, v8", {0x3c00, 0x3c000000}, 0x33334000},
                                {"v_fmac_f16 v9.h, v2.l, v4.l|v_mov_b32 v8, v9", {0x4000, 0x4000}, 0x44002222},
                                {"v_dual_mov_b32 v8, v9 :: v_dual_mov_b32 v9, v8", {}, 0x3333444411112222},
                                {"v_dual_fmaak_f32 v8, v2, v4, 0x40a00000 :: v_dual_add_nc_u32 v9, s6, v7",
                                 {f(2), f(3), 0x100000002},
                                 0x300000000 | f(11)},
                                {"v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,0,0]", {0xff, 0xff, 0}, 0xffffff01},
                                {"v_minmax_i32 v8, v2, v4, v6", {9, 4, 6}, 6},
                                {"s_mov_b32 m0, 2|v_movrels_b32 v8, v2", {1, 5}, 5},
                                {"v_cmpx_gt_u32 0, v2|v_mov_b32 v8, 0|s_mov_b32 exec_lo, -1", {}, 0x33334444},
                            });
}

TEST_P(Semantics, MemoryFormsAndAtomics) {
  const std::vector<Case> cases = {
      {"ds_write2_b32 v1, v2, v4 offset1:1|ds_read2_b32 v[8:9], v1 offset0:1", {1, 2}, 0x100000002},
      {"ds_write_b32 v1, v2|ds_read_i8 v8, v1 offset:1|ds_read_u16 v9, v1 offset:1", {0x12348056}, 0x3480ffffff80},
      {"ds_write_b16_d16_hi v1, v2|ds_read_u16_d16_hi v8, v1", {0xabcd0000}, 0xabcd4444},
      {"ds_read_b32 v8, v1", {}, 0x7ffadead},
      {"ds_write_b32 v1, v2|ds_dec_u32 v1, v4|ds_max_rtn_i32 v8, v1, v6|ds_read_b32 v9, v1",
       {0, 7, 0xffffffff},
       0x700000007},
      {"global_store_dword v1, v2, s[0:1]|global_atomic_cmpswap v8, v1, v[4:5], s[0:1] glc|global_load_dword v9, v1, "
       "s[0:1]",
       {3, 0x300000009},
       0x900000003},
      {"s_mov_b64 s[10:11], src_shared_base|v_mov_b32 v10, v1|v_mov_b32 v11, s11|flat_store_dword v[10:11], v2 "
       "offset:4|ds_read_b32 v8, v1 offset:4",
       {42},
       42},
  };
  expect_answers("gfx900", cases);
  expect_answers("gfx1100", cases);
  expect_answers("gfx906", {{"ds_write_b32 v1, v2|ds_cmpst_b32 v1, v2, v4|ds_read_b32 v8, v1", {1, 2}, 2},
                            {"ds_write_b32 v1, v2|ds_read_u16_d16 v8, v1", {5}, 0x7ffa0005}});
}

// The lanes start with their own number in v0, and 99 in v8.
struct LaneCase {
  const char* target;
  const char* text;
  uint32_t (*expected)(uint32_t lane);
};

TEST_P(Semantics, AcrossLanes) {
  const LaneCase cases[] = {
      {"gfx906", "v_mov_b32_dpp v8, v0 quad_perm:[1,0,3,2]", [](uint32_t i) { return i ^ 1; }},
      {"gfx906", "v_mov_b32_dpp v8, v0 row_shr:3", [](uint32_t i) { return i % 16 < 3 ? 99 : i - 3; }},
      {"gfx906", "v_mov_b32_dpp v8, v0 row_shl:1 bound_ctrl:1", [](uint32_t i) { return i % 16 == 15 ? 0 : i + 1; }},
      {"gfx906", "v_add_u32_dpp v8, v0, v0 row_bcast:31 row_mask:0xc", [](uint32_t i) { return i < 32 ? 99 : i + 31; }},
      {"gfx906", "v_mov_b32_dpp v8, v0 row_bcast:15 row_mask:0xa",
       [](uint32_t i) { return (i & 16) == 0 ? 99 : i / 16 * 16 - 1; }},
      {"gfx906", "v_mbcnt_lo_u32_b32 v8, -1, 0|v_mbcnt_hi_u32_b32 v8, -1, v8", [](uint32_t i) { return i; }},
      {"gfx906", "v_xor_b32 v2, 0xfc, v1|ds_bpermute_b32 v8, v2, v0", [](uint32_t i) { return 63 - i; }},
      {"gfx906", "ds_permute_b32 v8, v1, v0 offset:4", [](uint32_t i) { return (i + 63) % 64; }},
      {"gfx906", "ds_swizzle_b32 v8, v0 offset:swizzle(SWAP,16)", [](uint32_t i) { return i ^ 16; }},
      {"gfx906", "v_readlane_b32 s4, v0, 40|v_writelane_b32 v8, s4, 33",
       [](uint32_t i) { return i == 33 ? 40U : 99U; }},
      {"gfx1100", "v_mov_b32_dpp v8, v0 row_xmask:5 bank_mask:0x3", [](uint32_t i) { return i % 16 < 8 ? i ^ 5 : 99; }},
      {"gfx1100", "v_mov_b32_dpp v8, v0 row_ror:1", [](uint32_t i) { return (i & 16) | (i + 15) % 16; }},
      {"gfx1100", "v_mov_b32_dpp v8, v0 dpp8:[7,6,5,4,3,2,1,0]", [](uint32_t i) { return i ^ 7; }},
      {"gfx1100", "s_mov_b32 s4, 0x76543210|v_permlanex16_b32 v8, v0, s4, 0xfedcba98",
       [](uint32_t i) { return i ^ 16; }},
      {"gfx1100", "s_mov_b32 exec_lo, 3|ds_bpermute_b32 v8, v1, v0 offset:4|s_mov_b32 exec_lo, -1",
       [](uint32_t i) { return i < 2 ? 1 - i : 99; }},
  };
  for (const LaneCase& test : cases) {
    Rig rig(test.target,
            {formatted("v_lshlrev_b32 v1, 2, v0|v_mov_b32 v8, 99|{}|global_store_dword v1, v8, s[0:1]", test.text)});
    ASSERT_EQ(rig.complaint(), "");
    for (uint32_t lane = 0; lane < rig.gpu.target().wave_size; ++lane)
      ASSERT_EQ(rig.data[lane], test.expected(lane)) << test.text << ", lane " << lane;
  }
}

// Half of the operands have any bits at all; the others have a quotient that is nearly or just denormal.
template <typename Float, typename Bits>
void expect_exact_division(const char* body) {
  constexpr uint32_t kThreads = 256;
  constexpr uint32_t kBlocks = 64;
  Rig rig("gfx906",
          {formatted("v_lshl_add_u32 v0, s15, 8, v0|v_lshlrev_b32 v1, 4, v0|global_load_dwordx4 v[2:5], v1, s[0:1]|{}"
                     "|global_store_dwordx2 v1, v[8:9], s[0:1]",
                     body)});
  std::mt19937_64 random(sizeof(Float));  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 8; ++round) {
    std::vector<Float> expected;
    for (uint32_t index = 0; index < kThreads * kBlocks; ++index) {
      auto denominator = std::bit_cast<Float>(static_cast<Bits>(random()));
      auto numerator = std::bit_cast<Float>(static_cast<Bits>(random()));
      if (index % 2 == 0)
        numerator = denominator * std::numeric_limits<Float>::denorm_min() *
                    (static_cast<Float>(random() >> (40 + index % 24)) / 2);
      // The f64 sequence has one residual step, which leaves it unable to see that a denormal quotient is an exact tie.
      if (sizeof(Float) == 8) numerator = std::nextafter(numerator, Float{0});
      if (index == 1) std::tie(numerator, denominator) = std::pair(Float{1}, std::nextafter(Float{1}, Float{0}));
      std::memcpy(&rig.data[index * 4], &numerator, sizeof(Float));
      std::memcpy(&rig.data[index * 4 + 2], &denominator, sizeof(Float));
      expected.push_back(numerator / denominator);
    }
    ASSERT_EQ(rig.complaint(0, {kThreads, kBlocks}), "");
    for (uint32_t index = 0; index < expected.size(); ++index) {
      Float quotient;
      std::memcpy(&quotient, &rig.data[index * 4], sizeof quotient);
      ASSERT_TRUE(std::isnan(expected[index]) ? std::isnan(quotient)
                                              : emu::bits_of(quotient) == emu::bits_of(expected[index]))
          << std::hexfloat << quotient << " should be " << expected[index];
    }
  }
}

TEST_P(Semantics, DivisionSequencesRoundCorrectly) {
  expect_exact_division<float, uint32_t>(
      "v_div_scale_f32 v10, s[4:5], v4, v4, v2|v_div_scale_f32 v11, vcc, v2, v4, v2|v_rcp_f32 v12, v10|"
      "v_fma_f32 v13, -v10, v12, 1.0|v_fma_f32 v12, v13, v12, v12|v_mul_f32 v13, v11, v12|v_fma_f32 v14, -v10, v13, "
      "v11|"
      "v_fma_f32 v13, v14, v12, v13|v_fma_f32 v14, -v10, v13, v11|v_div_fmas_f32 v8, v14, v12, v13|"
      "v_div_fixup_f32 v8, v8, v4, v2");
  expect_exact_division<double, uint64_t>(
      "v_div_scale_f64 v[10:11], s[4:5], v[4:5], v[4:5], v[2:3]|v_div_scale_f64 v[12:13], vcc, v[2:3], v[4:5], v[2:3]|"
      "v_rcp_f64 v[14:15], v[10:11]|.rept 2|v_fma_f64 v[16:17], -v[10:11], v[14:15], 1.0|"
      "v_fma_f64 v[14:15], v[14:15], v[16:17], v[14:15]|.endr|v_mul_f64 v[16:17], v[12:13], v[14:15]|"
      "v_fma_f64 v[18:19], -v[10:11], v[16:17], v[12:13]|v_div_fmas_f64 v[8:9], v[18:19], v[14:15], v[16:17]|"
      "v_div_fixup_f64 v[8:9], v[8:9], v[4:5], v[2:3]");
}

TEST(Approximations, AreWithinOneUlpButNotAlwaysNearest) {
  int inexact = 0;
  for (int divisor = 3; divisor < 2000; ++divisor) {
    const double exact = 1.0 / divisor;
    const auto nearest = static_cast<float>(exact);
    const float result = emu::approximated(exact);
    ASSERT_LT(std::fabs(result - exact), std::nextafter(nearest, 1.0F) - nearest);
    inexact += result != nearest ? 1 : 0;
    ASSERT_LT(std::fabs(emu::seed(exact) / exact - 1), 0x1p-23);
  }
  EXPECT_GT(inexact, 100);
  EXPECT_GT(std::fabs(emu::seed(1.0 / 3) * 3 - 1), 0x1p-40);
}

TEST(Halves, SurviveTheRoundTrip) {
  for (uint32_t bits = 0; bits < 0x10000; ++bits)
    if (!std::isnan(emu::from_half(bits))) {
      ASSERT_EQ(emu::to_half(emu::from_half(bits)), bits);
    }
}

// A[i][k] = i + 1 for k = 0 and B[0][j] = j + 1, so D[i][j] = (i + 1)(j + 1) + 1 shows where each element lands.
TEST(Halves, RoundAndOverflowInTheHostsDirection) {
  const auto rounded = [](int direction, double value) {
    std::fesetround(direction);
    const volatile double late = value;
    const volatile uint32_t bits = emu::to_half(late);
    std::fesetround(FE_TONEAREST);
    return bits;
  };
  EXPECT_EQ(rounded(FE_TONEAREST, 65519.9), 0x7bff);
  EXPECT_EQ(rounded(FE_TONEAREST, 65520), 0x7c00);
  EXPECT_EQ(rounded(FE_TOWARDZERO, -1e300), 0xfbff);
  EXPECT_EQ(rounded(FE_UPWARD, 65505), 0x7c00);
  EXPECT_EQ(rounded(FE_UPWARD, -1e9), 0xfbff);
  EXPECT_EQ(rounded(FE_UPWARD, 1e-300), 1);
  EXPECT_EQ(rounded(FE_DOWNWARD, 0x1.fffp-15), 0x3ff);
}

TEST_P(Semantics, FastMathFlushesSourcesAndResultsOfActiveLanes) {
  Rig rig("gfx1100", {"v_mov_b32 v1, 0x400000|v_mov_b32 v2, v1|v_mov_b32 v3, 0x800000|v_mov_b32 v4, v1|"
                      "s_mov_b32 exec_lo, 1|v_mul_f32 v2, 4.0, v1|v_mul_f32 v3, -0.5, v3|v_add_nc_u32 v4, 1, v1|"
                      "s_mov_b32 exec_lo, 3|v_lshlrev_b32 v0, 4, v0|global_store_b128 v0, v[1:4], s[0:1]",
                      {"float_denorm_mode_32 0"}});
  ASSERT_EQ(rig.complaint(), "");
  rig.data.resize(8);
  EXPECT_EQ(rig.data,
            (std::vector<uint32_t>{0x400000, 0, 0x80000000, 0x400001, 0x400000, 0x400000, 0x800000, 0x400000}));
}

// The first and the last lane are as far apart as in a run, and two lanes between have changed places.
TEST_P(Semantics, AccessesThatOnlyLookLikeRuns) {
  Rig rig("gfx1100", {"v_lshlrev_b32 v1, 2, v0|global_store_b32 v1, v0, s[0:1]|v_writelane_b32 v1, 12, 5|"
                      "v_writelane_b32 v1, 20, 3|s_waitcnt_vscnt null, 0|global_load_b32 v2, v1, s[0:1]|"
                      "s_waitcnt vmcnt(0)|v_lshl_or_b32 v2, v0, 8, v2|global_store_b32 v1, v2, s[0:1] offset:128"});
  ASSERT_EQ(rig.complaint(), "");
  for (uint32_t word = 0; word < 32; ++word)
    EXPECT_EQ(rig.data[32 + word], (word == 3 || word == 5 ? 8 - word : word) << 8 | word);
}

TEST_P(Semantics, MatrixLayouts) {
  const std::string setup = "v_lshlrev_b32 v1, 4, v0|v_and_b32 v2, 15, v0|v_add_u32 v2, 1, v2|v_cvt_f32_u32 v2, v2|";
  const std::string store = "|global_store_dwordx4 v1, v[16:19], s[0:1]";
  Rig wmma("gfx1100", {setup +
                       "v_cvt_pk_rtz_f16_f32 v8, v2, 0|.irp r,9,10,11,12,13,14,15|v_mov_b32 v\\r, 0|.endr|"
                       "v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[8:15], 1.0" +
                       store});
  Rig mfma("gfx942", {setup +
                      "v_cmp_gt_u32 vcc, 16, v0|v_cndmask_b32 v2, 0, v2, vcc|"
                      "v_mfma_f32_16x16x4_f32 v[16:19], v2, v2, 1.0" +
                      store});
  ASSERT_EQ(wmma.complaint() + mfma.complaint(), "");
  for (uint32_t lane = 0; lane < 32; ++lane)
    for (uint32_t item = 0; item < 4; ++item) {
      EXPECT_EQ(emu::as_float(wmma.data[lane * 4 + item]), (item * 2 + lane / 16 + 1) * (lane % 16 + 1) + 1);
      EXPECT_EQ(emu::as_float(mfma.data[lane * 4 + item]), (lane / 16 * 4 + item + 1) * (lane % 16 + 1) + 1);
    }
}

// The smallest denormal half, 2^-24, times 1.
TEST_P(Semantics, OnlyGfx90aFlushesDenormalFactors) {
  auto product_on = [](const char* target, const std::string& instruction) {
    Rig rig(target, {"v_lshlrev_b32 v1, 2, v0|v_mov_b32 v2, 1|v_mov_b32 v3, 0|v_mov_b32 v4, 0x3c00|v_mov_b32 v5, 0|" +
                     instruction + "|global_store_dword v1, v16, s[0:1]"});
    EXPECT_EQ(rig.complaint(), "");
    return emu::as_float(rig.data[0]);
  };
  EXPECT_EQ(product_on("gfx90a", "v_mfma_f32_4x4x4f16 v[16:19], v[2:3], v[4:5], 0"), 0);
  EXPECT_EQ(product_on("gfx942", "v_mfma_f32_4x4x4_16b_f16 v[16:19], v[2:3], v[4:5], 0"), 0x1p-24F);
  EXPECT_EQ(product_on("gfx90a", "v_dot2_f32_f16 v16, v2, v4, 0"), 0);
  EXPECT_EQ(product_on("gfx942", "v_dot2_f32_f16 v16, v2, v4, 0"), 0x1p-24F);
}

}  // namespace
}  // namespace wavecc::testing
