// The compiler's listing of each benchmark, through LLVM's tools and through our assembler, is the compiler's code
// object.
#include <gmock/gmock.h>

#include <cstdlib>

#include "assembly/assembler.h"
#include "support/file.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"

namespace wavecc::testing {
namespace {

class BenchmarkListings : public LlvmToolsTest, public ::testing::WithParamInterface<const char*> {
 protected:
  void compile(const char* goal, const std::string& source, const std::string& output) const {
    const char* build = std::getenv("WAVECC_BUILD");
    output_of({join_path(build == nullptr ? "build" : build, "bin/wavecc"), formatted("-arch={}", GetParam()), goal,
               source, "-o", output});
  }
};

TEST_P(BenchmarkListings, AssembleToTheCodeObject) {
  const TemporaryFolder folder;
  for (const std::string& source : benchmark_kernels()) {
    SCOPED_TRACE(source);
    compile("-S", source, folder.file("k.s"));
    compile("--genco", source, folder.file("k.hsaco"));
    const std::string listing = read_file(folder.file("k.s"));
    const elf::CodeObject ours = elf::read_code_object(as_bytes(read_file(folder.file("k.hsaco"))));
    expect_same_program(ours, assemble_with_llvm(listing, *ours.target));
    expect_same_program(ours, elf::read_code_object(assembly::assemble(listing, source, nullptr)));

    const std::string notes = output_of({"llvm-readelf-22", "--notes", folder.file("k.hsaco")});
    ASSERT_FALSE(ours.kernels.empty());
    for (const elf::Kernel& kernel : ours.kernels) EXPECT_THAT(notes, ::testing::HasSubstr(kernel.name + ".kd"));
    EXPECT_THAT(notes, ::testing::Not(::testing::HasSubstr("Invalid")));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, BenchmarkListings, ::testing::Values("gfx1100", "gfx906", "gfx90a", "gfx942"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace wavecc::testing
