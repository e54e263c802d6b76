// How waves start, how work-groups share the host, and that no code can bring the host down.
#include <gmock/gmock.h>

#include <atomic>
#include <cfenv>
#include <cstring>
#include <random>
#include <thread>

#include "elf/kernel_descriptor.h"
#include "encode/encoder.h"
#include "runtime/emu/row.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/common/sample_instructions.h"
#include "tests/emu/rig.h"

namespace wavecc::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Dispatching = LlvmToolsTest;

TEST_F(Dispatching, IdsArriveWhereTheDescriptorSays) {
  const KernelSource kernel{
      "v_mov_b32 v3, s13|v_lshl_or_b32 v3, s14, 8, v3|v_lshl_or_b32 v3, s15, 16, v3|v_mov_b32 v4, 0|"
      "global_store_dwordx4 v4, v[0:3], s[0:1]",
      {"user_sgpr_count 13", "system_sgpr_workgroup_id_y 1", "system_sgpr_workgroup_id_z 1",
       "system_vgpr_workitem_id 2"}};
  for (const char* target : {"gfx906", "gfx90a", "gfx1100"}) {
    Rig rig(target, kernel, {.threads = 1});
    emu::Dispatch packet = rig.packet(0);
    packet.group_size = {5, 4, 3};
    packet.grid_size = {13, 8, 12};
    ASSERT_FALSE(rig.gpu.dispatch(packet));
    // The last thread of the last block stores last, and that block is only three wide.
    rig.data.resize(4);
    if (rig.gpu.target().features.packed_work_item_ids) {
      EXPECT_THAT(rig.data, ElementsAre(2 | 3 << 10 | 2 << 20, emu::kPoison, emu::kPoison, 0x030102)) << target;
    } else {
      EXPECT_THAT(rig.data, ElementsAre(2, 3, 2, 0x030102));
    }
  }
}

TEST_F(Dispatching, NoWaveGetsPastALoadBeforeTheOthersLeaveTheBarrier) {
  Rig rig("gfx1100", {"v_mov_b32 v1, 0|v_mov_b32 v2, 7|ds_store_b32 v1, v2|s_waitcnt lgkmcnt(0)|s_barrier|"
                      "scratch_store_b32 off, v2, off|scratch_load_b32 v2, off, off|s_waitcnt vmcnt(0)|"
                      "ds_load_b32 v3, v1|global_load_b32 v2, v1, s[0:1] offset:1024|s_waitcnt vmcnt(0) lgkmcnt(0)|"
                      "ds_store_b32 v1, v2|v_lshlrev_b32 v0, 2, v0|global_store_b32 v0, v3, s[0:1]",
                      {"group_segment_fixed_size 4", "private_segment_fixed_size 4", "enable_private_segment 1"}});
  ASSERT_EQ(rig.complaint(0, {128}), "");
  rig.data.resize(128);
  EXPECT_THAT(rig.data, ::testing::Each(7));
}

TEST_F(Dispatching, BufferAndFlatReachTheSameScratch) {
  Rig rig("gfx906",
          {"s_add_u32 s0, s0, s16|s_addc_u32 s1, s1, 0|s_add_u32 flat_scratch_lo, s6, s16|s_addc_u32 flat_scratch_hi, "
           "s7, 0|"
           "s_movk_i32 s8, 0x400|v_mov_b32 v2, 4|buffer_store_dword v0, v2, s[0:3], s8 offen offset:8|"
           "s_mov_b64 s[8:9], src_private_base|v_mov_b32 v2, 24|v_mov_b32 v3, s9|flat_load_dwordx2 v[4:5], v[2:3]|"
           "v_lshlrev_b32 v1, 3, v0|global_store_dwordx2 v1, v[4:5], s[4:5]",
           {"user_sgpr_private_segment_buffer 1", "user_sgpr_flat_scratch_init 1", "private_segment_fixed_size 32",
            "system_sgpr_private_segment_wavefront_offset 1"}});
  ASSERT_EQ(rig.complaint(0, {100}), "");
  for (uint32_t thread = 0; thread < 100; ++thread) {
    EXPECT_EQ(rig.data[thread * 2], emu::kPoison);
    EXPECT_EQ(rig.data[thread * 2 + 1], thread);
  }
}

TEST_F(Dispatching, ResidentBlocksCanWaitForOneAnother) {
  const KernelSource barrier{
      "v_mov_b32 v1, 0|v_mov_b32 v2, 1|global_atomic_add v1, v2, s[0:1]|1:|global_load_dword v3, v1, s[0:1] glc|"
      "v_cmp_gt_u32 vcc_lo, 12800, v3|s_cbranch_vccnz 1b|s_barrier|global_atomic_add v1, v2, s[0:1] offset:4"};
  for (const uint32_t threads : {1, 3}) {
    Rig rig("gfx1100", barrier, {.threads = threads});
    ASSERT_EQ(rig.complaint(0, {64, 200}), "");
    EXPECT_EQ(rig.data[1], 12800U);
  }
}

TEST_F(Dispatching, UnderTheChecksALaterBlockCanGetAhead) {
  const KernelSource take_ticket{
      "s_mov_b32 exec_lo, 1|v_mov_b32 v1, 0|v_mov_b32 v2, 1|global_atomic_add v3, v1, v2, s[0:1] glc|"
      "s_lshl_b32 s2, s15, 2|v_mov_b32 v1, s2|s_waitcnt vmcnt(0)|global_store_dword v1, v3, s[0:1] offset:4"};
  Rig rig("gfx1100", take_ticket, {.check = true, .threads = 1});
  ASSERT_EQ(rig.complaint(0, {.blocks = 5}), "");
  rig.data.resize(6);
  EXPECT_THAT(rig.data, ElementsAre(5, 0, 4, 3, 2, 1));
}

TEST_F(Dispatching, MemoryComesAndGoesWhileAKernelWaitsForTheHost) {
  Rig rig("gfx1100", {"v_mov_b32 v1, 0|v_mov_b32 v2, 1|global_store_dword v1, v2, s[0:1] offset:8|"
                      "1:|global_load_dwordx2 v[2:3], v1, s[0:1] glc|v_cmp_eq_u32 vcc_lo, 0, v3|s_cbranch_vccnz 1b|"
                      "global_store_dword v[2:3], v0, off"});
  std::vector<uint32_t> late(1);
  for (const bool is_freed : {false, true}) {
    std::fill_n(rig.data.begin(), 3, 0);
    std::string complaint;
    std::thread kernel([&] { complaint = rig.complaint(); });
    while (std::atomic_ref(rig.data[2]).load() == 0) std::this_thread::yield();
    is_freed ? rig.gpu.remove_memory(late.data()) : rig.gpu.add_memory(late.data(), sizeof late[0]);
    std::atomic_ref(*reinterpret_cast<uint64_t*>(rig.data.data())).store(reinterpret_cast<uint64_t>(late.data()));
    kernel.join();
    EXPECT_EQ(late[0], 31U);
    EXPECT_EQ(complaint.find("was freed") != std::string::npos, is_freed) << complaint;
  }
}

TEST_F(Dispatching, TheHostsRoundingModeIsItsOwn) {
  Rig rig("gfx906", {"v_mov_b32 v1, 0|v_mov_b32 v2, 1|v_add_f32 v2, 1.0, v2|global_store_dword v1, v2, s[0:1]"});
  std::fesetround(FE_UPWARD);
  EXPECT_EQ(rig.complaint(), "");
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rig.data[0], 0x3f800000U);
}

TEST_F(Dispatching, ALongRunShowsProgressAndErasesIt) {
  char* text = nullptr;
  size_t size = 0;
  std::FILE* terminal = open_memstream(&text, &size);
  Rig rig("gfx906", KernelSource{""}, {.threads = 1, .terminal = terminal, .progress_milliseconds = 0});
  EXPECT_EQ(rig.complaint(0, {64, 20000}), "");
  std::fclose(terminal);
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  EXPECT_THAT(text, HasSubstr(" of 20000 blocks"));
  EXPECT_THAT(text, ::testing::EndsWith("\r\x1b[K"));
}

TEST_F(Dispatching, ImpossiblePacketsAreRefused) {
  Rig rig("gfx1100", KernelSource{""});
  const std::pair<const char*, void (*)(emu::Dispatch&)> cases[] = {
      {"size is 0", [](emu::Dispatch& packet) { packet.grid_size[2] = 0; }},
      {"more than 1024", [](emu::Dispatch& packet) { packet.group_size = {64, 32, 1}; }},
      {"bytes of LDS", [](emu::Dispatch& packet) { packet.group_segment_size = 65537; }},
      {"bytes of scratch", [](emu::Dispatch& packet) { packet.private_segment_size = 1 << 20; }},
      {"not aligned to 16", [](emu::Dispatch& packet) { packet.kernarg_address += 8; }},
      {"no kernel descriptor", [](emu::Dispatch& packet) { packet.kernel_object = 64; }},
  };
  for (const auto& [reason, spoil] : cases) {
    emu::Dispatch packet = rig.packet(0);
    spoil(packet);
    EXPECT_THAT(rig.gpu.dispatch(packet).value_or(emu::Fault{}).message, HasSubstr(reason));
  }
}

// Runs single instructions, with every register poisoned.
class Sandbox {
 public:
  explicit Sandbox(const isa::Target& target) : gpu_(target, {.check = true, .deadlock_milliseconds = 1}) {
    elf::KernelDescriptor descriptor{
        .entry_offset = 256, .accum_offset = 63, .user_sgpr_count = 15, .wave32 = target.wave_size == 32};
    elf::set_register_counts(descriptor, target, target.accumulators == isa::Accumulators::Unified ? 512 : 256, 108);
    std::memcpy(image_.data(), elf::pack_descriptor(descriptor, target).data(), elf::kKernelDescriptorSize);
  }

  std::string run(std::span<const uint32_t> words) {
    const uint32_t end = encode::encode(isa::make_immediate(isa::Op::s_endpgm, 0), gpu_.target()).words[0];
    std::fill(std::copy(words.begin(), words.end(), image_.begin() + 64), image_.end(), end);
    gpu_.add_memory(image_.data(), sizeof image_, emu::Access::Code);
    const std::optional<emu::Fault> fault = gpu_.dispatch({.kernel_name = "k",
                                                           .grid_size = {40, 1, 1},
                                                           .group_size = {40, 1, 1},
                                                           .kernel_object = reinterpret_cast<uint64_t>(image_.data())});
    gpu_.remove_memory(image_.data());
    return fault ? fault->message : "";
  }

 private:
  emu::Gpu gpu_;
  alignas(256) std::array<uint32_t, 72> image_ = {};
};

TEST(EveryInstruction, IsImplementedAndLegalToBothJudges) {
  for (const isa::Target* target : distinct_targets()) {
    Sandbox sandbox(*target);
    for (const isa::Instruction& instruction : sample_instructions(*target, 2)) {
      const std::string complaint = sandbox.run(encode::encode(instruction, *target).view());
      const bool is_plain = !instruction.clamp && instruction.extension == isa::Extension::None &&
                            !isa::info(instruction.op).has(isa::kMatrix);
      EXPECT_THAT(is_plain ? complaint : "", Not(HasSubstr("does not implement")));
      EXPECT_THAT(complaint, Not(HasSubstr("constant bus")));
      EXPECT_THAT(complaint, Not(HasSubstr("VOPD")));
    }
  }
}

TEST(RandomWords, EndInAnErrorOrNormally) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const char* name : {"gfx942", "gfx1151"}) {
    Sandbox sandbox(*isa::find_target(name));
    int faults = 0;
    for (int round = 0; round < 3000; ++round) {
      const std::array<uint32_t, 2> words = {static_cast<uint32_t>(random()), static_cast<uint32_t>(random())};
      faults += sandbox.run(words).empty() ? 0 : 1;
    }
    EXPECT_GT(faults, 100);
    EXPECT_LT(faults, 2900);
  }
}

}  // namespace
}  // namespace wavecc::testing
