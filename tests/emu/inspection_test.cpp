// What a user sees of their own kernel: its bugs by source line, a trace, a profile and coverage.
#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/launcher/waverun.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/common/peer_compiler.h"

namespace wavecc::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kSource = "tests/emu/user_bugs.cu";

int64_t line_of(const std::string& comment) {
  const std::string text = read_file(kSource);
  const auto end = text.begin() + static_cast<ptrdiff_t>(text.find("// " + comment + "\n"));
  return std::count(text.begin(), end, '\n') + 1;
}

class Inspection : public LlvmToolsTest {
 protected:
  void compile(const char* target, const std::vector<std::string>& flags = {"-gline-tables-only"}) {
    write_file(folder_.file("k.hsaco"), compile_with_clang(kSource, target, flags));
  }

  // All that waverun prints, on either stream.
  std::string run(std::vector<std::string> words) {
    words.insert(words.begin(), {folder_.file("k.hsaco"), "--grid=1"});
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    std::string error;
    try {
      launcher::waverun(words, {.backend = hsa::Backend::Emulator, .check = true});
    } catch (const InputError& stopped) {
      error = stopped.what();
    }
    return ::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr() + error;
  }

  std::string run_wasteful(const std::string& option) {
    return run({"wasteful", "--block=32", "f32[512]", "i32:0", option});
  }

  TemporaryFolder folder_;
};

TEST_F(Inspection, BugsAreReportedByLineBlockAndThread) {
  const std::pair<const char*, const char*> bugs[] = {
      {"past_the_end", "thread \\(64, 0, 0\\) writes 4 bytes .* past the end of an allocation of 256 bytes"},
      {"outside_shared", "thread \\(95, 0, 0\\) writes .* outside its 384 bytes of shared memory"},
      {"race", "shared-memory race: thread \\(64, 0, 0\\)"},
      {"unwritten_branch", "never-written data decides a branch in thread \\(0, 0, 0\\)"},
      {"unwritten_address", "never-written data decides an address in thread \\(0, 0, 0\\)"},
  };
  for (const char* target : {"gfx1100", "gfx942"}) {
    compile(target);
    for (const auto& [kernel, finding] : bugs) {
      EXPECT_EQ(run({kernel, "--block=96", "i32[64]", "i32:0"}), "");
      EXPECT_THAT(run({kernel, "--block=96", "i32[64]", "i32:1"}),
                  AllOf(ContainsRegex(finding), HasSubstr("block (0, 0, 0)"),
                        HasSubstr(formatted("user_bugs.cu:{},", line_of(kernel)))));
    }
  }
}

TEST_F(Inspection, TraceProfileAndCoverageFollowTheSource) {
  compile("gfx1100");
  EXPECT_THAT(
      run_wasteful("--trace"),
      AllOf(HasSubstr("// conflicts\n"), HasSubstr("= [0 128 256 384 ... 3968]"), HasSubstr("exec_lo = 0x000000ff"),
            HasSubstr("  000000ff  global_store_b32"), Not(HasSubstr("// unreached"))));
  EXPECT_THAT(run_wasteful("--trace=0,1"), HasSubstr("cannot trace wave 1 of block 0"));
  EXPECT_THAT(run_wasteful("--profile"),
              AllOf(ContainsRegex(formatted(" 100% +0 +31  user_bugs.cu:{} ", line_of("conflicts"))),
                    ContainsRegex(formatted(" [2-7][0-9]% +7 +0  user_bugs.cu:{} ", line_of("scattered")))));
  EXPECT_EQ(run_wasteful("--coverage=" + folder_.file("lcov")), "");
  EXPECT_THAT(read_file(folder_.file("lcov")), AllOf(HasSubstr("SF:" + canonical_path(kSource) + "\n"),
                                                     HasSubstr(formatted("DA:{},32\n", line_of("conflicts"))),
                                                     HasSubstr(formatted("DA:{},0\n", line_of("unreached")))));
}

TEST_F(Inspection, WithoutLinesTheProfileIsByInstruction) {
  compile("gfx906", {});
  EXPECT_THAT(run_wasteful("--profile"), ContainsRegex(" 31  \\+0x[0-9a-f]+: ds_write_b32"));
  EXPECT_THAT(run_wasteful("--coverage=" + folder_.file("lcov")), HasSubstr("needs code compiled with -lineinfo"));
}

}  // namespace
}  // namespace wavecc::testing
