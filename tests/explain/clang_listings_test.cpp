// The assembler, the disassembler and the explainer on what clang writes.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "assembly/assembler.h"
#include "explain/disassembler.h"
#include "explain/explain_instruction.h"
#include "tests/common/llvm_tools.h"

namespace wavecc::testing {
namespace {

// The lines of a listing that hold an instruction.
std::set<std::string_view> instructions_in(std::string_view listing) {
  std::set<std::string_view> lines;
  while (!listing.empty()) {
    const std::string_view line = listing.substr(0, listing.find('\n'));
    listing.remove_prefix(std::min(listing.size(), line.size() + 1));
    if (line.size() > 1 && line[0] == '\t' && line[1] >= 'a' && line[1] <= 'z') lines.insert(line);
  }
  return lines;
}

void expect_explained_both_ways(std::string_view line, const isa::Target* target) {
  constexpr std::string_view kLabel = "dwords";
  const explain::Explanation from_text = explain::explain_instruction(line, {&target, 1}, false);
  ASSERT_TRUE(from_text.is_legal) << from_text.text;
  const size_t start = from_text.text.find("\ndwords ") + 1 + kLabel.size();
  const std::string dwords = from_text.text.substr(start, from_text.text.find('\n', start) - start);
  ASSERT_EQ(explain::explain_instruction(dwords, {&target, 1}, false).text, from_text.text);
}

class ClangListings : public LlvmToolsTest, public ::testing::WithParamInterface<const char*> {
 protected:
  void check(const std::string& source) const {
    SCOPED_TRACE(source);
    const std::string listing = output_of({"bench/peer/clang-cuda", GetParam(), source, "-", "-S"});
    const elf::CodeObject theirs = assemble_with_llvm(listing, target_);
    expect_same_program(elf::read_code_object(assembly::assemble(listing, source, nullptr)), theirs);
    expect_same_program(elf::read_code_object(assembly::assemble(explain::disassemble(theirs), source, nullptr)),
                        theirs);
    for (const std::string_view line : instructions_in(listing)) expect_explained_both_ways(line, &target_);
  }

  const isa::Target& target_ = *isa::find_target(GetParam());
};

TEST_P(ClangListings, OfTheBenchmarks) {
  for (const std::string& source : benchmark_kernels()) check(source);
}

TEST_P(ClangListings, WithCallsTemplatesAndData) { check("tests/explain/calls_and_data.cu"); }

INSTANTIATE_TEST_SUITE_P(Targets, ClangListings, ::testing::Values("gfx1100", "gfx942"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace wavecc::testing
