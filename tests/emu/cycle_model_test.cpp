// The statistics, and the cycle model on cases that can be worked out by hand.
#include <gmock/gmock.h>

#include "support/file.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/emu/rig.h"

namespace wavecc::testing {
namespace {

using CycleModel = LlvmToolsTest;

std::vector<std::string> statistics_of(const char* target, const std::vector<KernelSource>& kernels, Shape shape = {}) {
  const TemporaryFolder folder;
  Rig rig(target, kernels, {.stats_path = folder.file("stats")});
  std::vector<std::string> lines;
  size_t known = 0;
  for (size_t index = 0; index < kernels.size(); ++index) {
    EXPECT_EQ(rig.complaint(index, shape), "");
    lines.push_back(read_file(folder.file("stats")).substr(known));
    known += lines.back().size();
  }
  return lines;
}

double cycles_in(const std::string& line) { return std::stod(line.substr(line.find("\"cycles\": ") + 10)); }

// What one more copy of `text` costs on one more trip of a loop, so that starting, ending and cold caches cancel out.
// v1, v20, v21 and v22 are 4, 8, 128 and 0 times the thread's number.
double cost_of(const char* target, const char* text, Shape shape = {},
               const std::vector<std::string>& directives = {}) {
  const auto repeated = [&](int count, int more_trips) {
    return KernelSource{
        formatted("v_lshlrev_b32 v1, 2, v0|v_lshlrev_b32 v20, 3, v0|v_lshlrev_b32 v21, 7, v0|"
                  "v_mov_b32 v22, 0|s_mov_b32 s6, {}|9:|.rept {}|{}|.endr|s_sub_u32 s6, s6, 1|s_cbranch_scc0 9b",
                  more_trips, count, text),
        directives};
  };
  const std::vector<std::string> lines =
      statistics_of(target, {repeated(100, 0), repeated(100, 1), repeated(200, 0), repeated(200, 1)}, shape);
  return (cycles_in(lines[3]) - cycles_in(lines[2]) - cycles_in(lines[1]) + cycles_in(lines[0])) / 100;
}

TEST_F(CycleModel, StatisticsCountByUnitAndLeaveHintsOut) {
  const KernelSource kernel{
      "s_load_b32 s4, s[0:1]|s_waitcnt lgkmcnt(0)|v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, 0|s_delay_alu 1|s_nop 0|"
      "ds_store_b32 v2, v3|s_clause 1|global_store_b32 v2, v3, s[0:1]|global_store_b32 v2, v3, s[0:1]|"
      "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)",
      {"next_free_vgpr 128", "private_segment_fixed_size 12"}};
  EXPECT_THAT(
      statistics_of("gfx1100", {kernel}, {256, 5})[0],
      ::testing::MatchesRegex("\\{\"kernel\": \"k0\", \"instructions\": 240, \"valu\": 40, \"salu\": 40, \"vmem\": 80, "
                              "\"smem\": 40, \"lds\": 40, \"cycles\": [0-9]+, \"vgprs\": 128, \"sgprs\": [0-9]+, "
                              "\"scratch_bytes\": 12, \"waves_per_simd\": 10\\}\n"));
}

TEST_F(CycleModel, OneWaveAlone) {
  constexpr double kNearest = 73;
  constexpr double kL2 = 210;
  constexpr double kLds = 33;
  const struct {
    const char* target;
    const char* text;
    double clocks;
  } cases[] = {
      {"gfx1100", "v_add_f32 v2, v0, v0", 1},
      {"gfx1100", "v_add_f32 v2, v2, v0", 5},
      {"gfx1100", "v_dual_add_f32 v2, v0, v0 :: v_dual_add_f32 v3, v1, v1", 1},
      {"gfx1100", "v_mul_lo_u32 v2, v0, v0", 4},
      {"gfx1100", "v_rcp_f32 v2, v0|v_add_f32 v3, v0, v0|v_add_f32 v4, v0, v0", 4},
      {"gfx1100", "v_fma_f64 v[2:3], v[4:5], v[4:5], v[4:5]", 32},
      {"gfx1100", "s_add_u32 s4, s4, 1", 2},
      {"gfx1100", "s_branch 1f|s_nop 0|1:", 1 + 32},
      {"gfx1100", "global_load_b32 v2, v1, s[0:1]|s_waitcnt vmcnt(0)", 1 + kNearest + 1},
      {"gfx1100", "global_load_b32 v2, v22, s[0:1] glc|s_waitcnt vmcnt(0)", 4 + kL2 + 1},
      {"gfx1100", "global_load_b32 v2, v21, s[0:1]|s_waitcnt vmcnt(0)", 32 + kNearest + 1},
      {"gfx1100", "ds_load_b32 v2, v1|s_waitcnt lgkmcnt(0)", 1 + kLds + 1},
      {"gfx1100", "ds_load_b32 v2, v20|s_waitcnt lgkmcnt(0)", 2 + kLds + 1},
      {"gfx1100", "ds_load_b64 v[2:3], v20|s_waitcnt lgkmcnt(0)", 2 + kLds + 1},
      {"gfx942", "v_add_f32 v2, v2, v0", 4},
      {"gfx942", "s_nop 2", 12},
      {"gfx942", "v_fma_f64 v[2:3], v[4:5], v[4:5], v[4:5]", 4},
      {"gfx900", "v_fma_f64 v[2:3], v[4:5], v[4:5], v[4:5]", 32},
  };
  // A load costs one more if the data straddles two lines.
  for (const auto& [target, text, clocks] : cases)
    EXPECT_NEAR(cost_of(target, text), clocks, clocks > kNearest ? 1 : 0) << text << " on " << target;
}

TEST_F(CycleModel, ResidentWavesHideLatencyUntilAPipeIsFull) {
  // 16 waves on each SIMD of 16 units.
  const Shape full{256, 128};
  EXPECT_NEAR(cost_of("gfx1100", "s_delay_alu 1|v_add_f32 v2, v2, v0", full), 16, 0.2);
  // Without the hint, each wave's stall holds up the whole SIMD.
  EXPECT_NEAR(cost_of("gfx1100", "v_add_f32 v2, v2, v0", full), 16 * 5, 1);
  const char* load = "global_load_b32 v2, v3, s[0:1] glc|s_waitcnt vmcnt(0)";
  const std::string zeroed = std::string("v_mov_b32 v3, 0|") + load;
  const double roomy = cost_of("gfx1100", zeroed.c_str(), full);
  EXPECT_GT(roomy, 210);
  // With 256 VGPRs only two such groups fit, so the eight go through in four rounds.
  EXPECT_NEAR(cost_of("gfx1100", zeroed.c_str(), full, {"next_free_vgpr 256"}) / 220, 4, 0.2);
  EXPECT_LT(roomy, 2 * 220);
}

TEST_F(CycleModel, AGroupInCuModeHasTwoSimds) {
  const Shape one_group{1024, 1};
  const char* add = "v_add_f32 v2, v0, v1";
  EXPECT_NEAR(cost_of("gfx1100", add, one_group, {"workgroup_processor_mode 1"}), 8, 1);
  EXPECT_NEAR(cost_of("gfx1100", add, one_group, {"workgroup_processor_mode 0"}), 16, 1);
}

TEST_F(CycleModel, BothHalvesOfLdsWorkAtOnceOnlyInCuMode) {
  const Shape full{256, 128};
  constexpr double kWavesOnUnit = 64;
  const char* load = "ds_load_b32 v2, v1";
  EXPECT_NEAR(cost_of("gfx1100", load, full, {"workgroup_processor_mode 1"}), kWavesOnUnit, 1);
  EXPECT_NEAR(cost_of("gfx1100", load, full, {"workgroup_processor_mode 0"}), kWavesOnUnit / 2, 1);
}

TEST_F(CycleModel, OperandsInOneBankAreReadInTurn) {
  const auto cost = [](const char* text) { return cost_of("gfx1100", text); };
  EXPECT_NEAR(cost("v_fma_f32 v2, v4, v9, v14|v_fma_f32 v3, v16, v13, v18|v_fma_f32 v2, v8, v5, v10"), 3, 0.1);
  EXPECT_NEAR(cost("v_fma_f32 v2, v4, v8, v12|v_fma_f32 v3, v16, v20, v24"), 6, 0.1);
}

TEST_F(CycleModel, StreamingIsBoundByBandwidth) {
  const KernelSource stream{
      "v_lshl_add_u32 v1, s15, 8, v0|v_lshlrev_b32 v1, 4, v1|global_store_b128 v1, v[4:7], s[0:1]"};
  EXPECT_NEAR(cycles_in(statistics_of("gfx1100", {stream}, {256, 64})[0]), 256.0 * 64 * 16 / (8 * 16), 100);
}

TEST_F(CycleModel, ALoopBeyondTheInstructionCacheMissesEveryLine) {
  const auto loop = [](int size) {
    return KernelSource{
        formatted("s_mov_b32 s4, 19|1:|.rept {}|v_mov_b32 v2, 0|.endr|s_sub_u32 s4, s4, 1|s_cbranch_scc0 1b", size)};
  };
  const std::vector<std::string> lines = statistics_of("gfx1100", {loop(8000), loop(16384)});
  // A line holds 16 of these, and is fetched once or on each of the 20 trips.
  constexpr double kMiss = 52.0 / 16;
  EXPECT_NEAR(cycles_in(lines[0]) / (20 * 8000), 1 + kMiss / 20, 0.01);
  EXPECT_NEAR(cycles_in(lines[1]) / (20 * 16384), 1 + kMiss, 0.2);
}

}  // namespace
}  // namespace wavecc::testing
