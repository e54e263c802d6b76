// The default target, on mock topology files.
#include "driver/machine_targets.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "support/file.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

class MachineTargets : public ::testing::Test {
 protected:
  ~MachineTargets() override { unsetenv("HSA_OVERRIDE_GFX_VERSION"); }

  // Its name, and the VGPRs that a block of 1024 threads may have.
  std::string default_for(int version, const char* posed) {
    for (const int node : {0, 1}) {
      std::filesystem::create_directories(root_.file(std::to_string(node)));
      write_file(root_.file(formatted("{}/properties", node)), formatted("gfx_target_version {}\n", node * version));
    }
    setenv("HSA_OVERRIDE_GFX_VERSION", posed, 1);
    const std::vector<const isa::Target*> targets = targets_of_machine(root_.file(""));
    if (targets.empty()) return "none";
    const isa::Target& target = *suited_to_machine(targets.front(), root_.file(""));
    return formatted("{} {}", target.name, isa::vgpr_limit_for_block(target, 1024));
  }

  TemporaryFolder root_;
};

TEST_F(MachineTargets, FollowTheOverrideButKeepToTheChipsRegisters) {
  EXPECT_EQ(default_for(110003, ""), "gfx1103 128");
  EXPECT_EQ(default_for(110003, "11.0.0"), "gfx1100 128");
  EXPECT_EQ(default_for(110001, "11.0.0"), "gfx1100 192");
  EXPECT_EQ(default_for(110502, "11.5.1"), "gfx1151 128");
  EXPECT_EQ(default_for(90012, "9.0.0"), "gfx900 64");
  EXPECT_EQ(default_for(90010, "9.0"), "gfx90a 128");
  EXPECT_EQ(default_for(100305, "10.3.0"), "gfx1030 128");
  EXPECT_EQ(default_for(70001, ""), "none");
}

}  // namespace
}  // namespace wavecc::driver
