// Finding GPUs, on mock file trees and mock libraries.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "runtime/emu/hsa/service.h"
#include "runtime/hsa/device.h"
#include "runtime/launcher/device_report.h"
#include "runtime/launcher/waverun.h"
#include "runtime/nvml/gpus.h"
#include "support/file.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/common/peer_compiler.h"

namespace wavecc::launcher {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

hsa_status_t init_knowing_nothing() { return emu::serve_hsa({}).init(); }
hsa_status_t init_knowing_gfx906() { return emu::serve_hsa({{isa::find_target("gfx906")}}).init(); }
hsa_status_t init_knowing_both() {
  return emu::serve_hsa({{isa::find_target("gfx906"), isa::find_target("gfx1100")}}).init();
}
hsa_status_t init_failing() { return HSA_STATUS_ERROR_OUT_OF_RESOURCES; }

class Devices : public ::testing::Test {
 protected:
  Devices() {
    settings_.paths = {root_.file("kfd"), root_.file("dri"), root_.file("nodes"), root_.file("drm"),
                       root_.file("drm.so")};
    put("nodes/0/properties", "cpu_cores_count 8\nsimd_count 0\n");
  }

  void put(const std::string& path, const std::string& text) {
    std::filesystem::create_directories(folder_of(root_.file(path)));
    write_file(root_.file(path), text);
  }

  void add_render_node(int node, const char* vendor) {
    put(formatted("dri/renderD{}", 127 + node), "");
    put(formatted("drm/renderD{}/device/vendor", 127 + node), vendor);
  }

  void add_card(int node, int version) {
    put("kfd", "");
    add_render_node(node, "0x1002\n");
    put(formatted("nodes/{}/properties", node),
        formatted("simd_count 192\nsimd_per_cu 2\ngfx_target_version {}\ndrm_render_minor {}\n", version, 127 + node));
    put(formatted("nodes/{}/mem_banks/0/properties", node), "heap_type 1\nsize_in_bytes 25769803776\n");
  }

  std::string build_library(const std::string& source, const std::string& name) {
    testing::output_of({"cc", "-shared", "-fPIC", "-I.", "tests/launcher/" + source, "-o", root_.file(name)});
    return root_.file(name);
  }

  void add_rocr(const std::string& name, hsa_status_t (*init)()) {
    const std::string& path = settings_.paths.rocr.emplace_back(build_library("mock_rocr.c", name));
    auto& api = *static_cast<hsa::Api*>(dlsym(dlopen(path.c_str(), RTLD_NOW), "mock_api"));
    api = emu::serve_hsa({});
    api.init = init;
  }

  // The targets of the devices that a program gets, or the error.
  std::string open_platform() const {
    try {
      const hsa::Platform platform(settings_, {});
      platform.tell_if_emulating();
      std::string text = platform.is_emulated() ? "emulated" : "real";
      for (const auto& device : platform.devices()) append_formatted(text, " {}", device->target().name);
      return text;
    } catch (const hsa::Error& error) {
      return error.what();
    }
  }

  TemporaryFolder root_;
  hsa::Settings settings_;
};

TEST_F(Devices, NvmlReadsTheKernelsFilesWithoutRocr) {
  add_card(1, 110000);
  put("drm/renderD128/device/mem_info_vram_used", "4096\n");
  put("drm/renderD128/device/hwmon/hwmon3/temp1_input", "51000\n");
  const std::vector<nvml::Gpu> gpus = nvml::find_gpus(settings_);
  ASSERT_EQ(gpus.size(), 1);
  EXPECT_EQ(gpus[0].card.memory_bytes, 25769803776);
  EXPECT_EQ(gpus[0].used_bytes(), 4096);
  EXPECT_EQ(gpus[0].sensor("temp1_input"), 51000);
  EXPECT_EQ(gpus[0].sensor("pwm1"), std::nullopt);
}

TEST_F(Devices, WithNoAmdCardTheEmulatorIsTakenAndSaysSo) {
  add_render_node(1, "0x10de\n");
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(open_platform(), "emulated gfx1100");
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("no AMD GPU found; emulating gfx1100"));
  EXPECT_THAT(report_devices(settings_), HasSubstr("AMD GPUs: none"));
  settings_.backend = hsa::Backend::Rocr;
  EXPECT_THAT(open_platform(), HasSubstr("the kernel shows none"));
}

TEST_F(Devices, ACardWithNoTargetLeavesTheWorkToTheEmulator) {
  add_card(1, 70002);
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(open_platform(), "emulated gfx1100");
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("does not compile for gfx702; emulating gfx1100"));
  setenv("HSA_OVERRIDE_GFX_VERSION_1", "11.0.0", 1);
  EXPECT_THAT(open_platform(), HasSubstr("is not installed"));
  unsetenv("HSA_OVERRIDE_GFX_VERSION_1");
  settings_.backend = hsa::Backend::Rocr;
  EXPECT_THAT(open_platform(), HasSubstr("does not compile for gfx702"));
}

TEST_F(Devices, ACardIsListedWithoutRocrAndIsNotPassedOverForTheEmulator) {
  add_card(1, 90010);
  build_library("mock_libdrm.c", "drm.so");
  EXPECT_THAT(report_devices(settings_),
              HasSubstr("Mock Radeon (gfx90a), 96 compute units, 24.0 GiB\n    not usable: ROCr"));
  EXPECT_THAT(open_platform(), AllOf(HasSubstr("is not installed"), HasSubstr("WAVECC_DEVICE=emu")));
}

TEST_F(Devices, EachObstacleIsNamed) {
  add_card(1, 110000);
  add_card(2, 70001);
  add_render_node(3, "0x1002\n");
  add_rocr("old.so", init_knowing_nothing);
  add_rocr("broken.so", init_failing);
  settings_.paths.rocr.push_back(build_library("mock_libdrm.c", "drm.so"));
  EXPECT_THAT(
      report_devices(settings_),
      AllOf(HasSubstr("old.so offers no GPU"), HasSubstr("broken.so does not start"), HasSubstr("lacks hsa_init"),
            HasSubstr("ROCm 5.3 or later"), HasSubstr("does not compile for gfx701"),
            HasSubstr("36 compute units, 4.0 GiB\n    not usable: the kernel's compute driver skipped it")));
  std::filesystem::permissions(settings_.paths.kfd, std::filesystem::perms::none);
  if (geteuid() != 0) {
    EXPECT_THAT(open_platform(), HasSubstr("join the render group"));
  }
  std::filesystem::remove(settings_.paths.kfd);
  EXPECT_THAT(open_platform(), HasSubstr("there is no " + settings_.paths.kfd));
}

TEST_F(Devices, TheRocrThatKnowsMostCardsIsChosen) {
  add_card(1, 90006);
  add_card(2, 110000);
  settings_.paths.rocr.push_back(root_.file("absent.so"));
  EXPECT_THAT(report_devices(settings_), HasSubstr("it needs the ROCr of ROCm 5.2"));
  add_rocr("old.so", init_knowing_gfx906);
  EXPECT_EQ(open_platform(), "real gfx906");
  EXPECT_THAT(report_devices(settings_), HasSubstr("old.so does not offer it; it needs the ROCr of ROCm 5.3"));
  add_rocr("new.so", init_knowing_both);
  EXPECT_EQ(open_platform(), "real gfx906 gfx1100");
  settings_.cuda_visible_devices = "1,0";
  EXPECT_EQ(open_platform(), "real gfx1100 gfx906");
  settings_.cuda_visible_devices = "";
  EXPECT_EQ(open_platform(), "CUDA_VISIBLE_DEVICES hides every GPU");
}

TEST_F(Devices, ARocrThatNeedsItsOwnCppLibrarySaysHowToLoadIt) {
  add_card(1, 110000);
  put("newer.c", "void newer(void) {}");
  put("rocr.c", "void newer(void); void hsa_init(void) { newer(); }");
  const std::string beside = root_.file("libstdc++.so.6");
  const std::string& rocr = settings_.paths.rocr.emplace_back(root_.file("rocr.so"));
  put("versions", "GLIBCXX_99 { newer; };");
  testing::output_of({"cc", "-shared", "-fPIC", "-Wl,-soname,libstdc++.so.6",
                      "-Wl,--version-script=" + root_.file("versions"), root_.file("newer.c"), "-o", beside});
  testing::output_of({"cc", "-shared", "-fPIC", root_.file("rocr.c"), beside, "-o", rocr});
  EXPECT_THAT(open_platform(), HasSubstr("set LD_PRELOAD=" + beside));
  std::filesystem::remove(beside);
  EXPECT_THAT(open_platform(), AllOf(HasSubstr("does not load"), ::testing::Not(HasSubstr("LD_PRELOAD"))));
}

TEST_F(Devices, AnOverriddenTargetIsNamedAndTheRealChipsLimitsHold) {
  add_card(1, 110003);
  add_rocr("rocr.so", [] { return emu::serve_hsa({{isa::find_target("gfx1100")}}).init(); });
  settings_.overrides_target = true;
  const auto launch = [&](const char* target, const char* block) -> std::string {
    put("k.hsaco", testing::compile_with_clang("tests/launcher/kernels.cu", target));
    const std::string words[] = {root_.file("k.hsaco"), "hoard", "--grid=1", block, "i32[1]"};
    try {
      return waverun(words, settings_);
    } catch (const hsa::Error& error) {
      return error.what();
    }
  };
  EXPECT_THAT(launch("gfx1103", "--block=1"), HasSubstr("HSA_OVERRIDE_GFX_VERSION makes ROCr ask for gfx1100 code"));
  EXPECT_THAT(launch("gfx1100", "--block=512"), HasSubstr("i32[1] = 1"));
  EXPECT_THAT(launch("gfx1100", "--block=1024"), HasSubstr("gfx1103 has too few registers for 1024 threads"));
}

TEST_F(Devices, ALaunchThroughRocrIsTimed) {
  add_card(1, 90006);
  add_rocr("rocr.so", init_knowing_gfx906);
  put("k.hsaco", testing::compile_with_clang("tests/launcher/kernels.cu", "gfx906"));
  settings_.stats_path = root_.file("stats");
  const std::string words[] = {root_.file("k.hsaco"), "put<int>", "--grid=1", "--block=1", "i32[1]", "i32:3"};
  EXPECT_THAT(waverun(words, settings_), HasSubstr("i32[1] = 3"));
  EXPECT_THAT(read_file(settings_.stats_path), HasSubstr(R"({"kernel": "_ZN5tools3putIiEEvPT_S1_", "microseconds": )"));
}

TEST_F(Devices, BothListsOfVisibleDevicesApplyInTurn) {
  hsa::choose_device(settings_, "emu:gfx900,gfx906,gfx942");
  settings_.rocr_visible_devices = "2,1";
  settings_.cuda_visible_devices = "1";
  EXPECT_EQ(open_platform(), "emulated gfx906");
  const std::string uuids[] = {"GPU-aa", "GPU-bb", "GPU-cc"};
  EXPECT_THAT(hsa::visible_devices("GPU-c, 0,-1,1", uuids), ElementsAre(2, 0));
  EXPECT_THROW(hsa::choose_device(settings_, "emu:gfx1"), hsa::Error);
  EXPECT_THROW(hsa::choose_device(settings_, "gpu"), hsa::Error);
}

}  // namespace
}  // namespace wavecc::launcher
