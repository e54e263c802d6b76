// Runs the optimiser on each file in tests/opt/cases. In a file, the comments before a kernel say what its result
// holds:
//   ; has: TEXT      the text appears
//   ; lacks: TEXT    it does not
//   ; 3 times: TEXT  it appears exactly so often
// A comment `; target: NAME` chooses the target for the whole file, which is otherwise gfx1100.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <string>

#include "ir/loops.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/queries.h"
#include "isa/target.h"
#include "opt/pipeline.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::opt {
namespace {

using namespace ir;

size_t occurrences(const std::string& text, const std::string& wanted) {
  size_t count = 0;
  for (size_t at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + 1)) ++count;
  return count;
}

void expect_legal(const Function& function) {
  const Dominators dominators(function);
  const LoopForest loops(function, dominators);
  EXPECT_EQ(dominators.order().size(), function.blocks.size());
  EXPECT_TRUE(loops.is_reducible());
  for (const Loop& loop : loops.loops()) EXPECT_TRUE(loop.preheader != kNoBlock && loop.latch != kNoBlock);
  for (const Block& block : function.blocks) {
    for (const Value value : block.body) {
      const Instruction& instruction = function[value];
      EXPECT_FALSE(is_division(instruction.op) || is_bulk_access(instruction.op));
      if (!is_access(instruction.op)) continue;
      EXPECT_EQ(function[instruction.operands[0]].type == Type::I32, instruction.space >= AddressSpace::Shared);
    }
  }
}

Module optimised(const std::string& text, unsigned level) {
  std::smatch target;
  const bool names_target = std::regex_search(text, target, std::regex("; target: (\\w+)"));
  Module module = parse(text);
  PassRunner passes({.verifies = true});
  optimise(module, *isa::find_target(names_target ? target.str(1) : "gfx1100"), passes, {.level = level});
  for (const Function& function : module.functions) expect_legal(function);
  return module;
}

void check_expectations(const std::string& text, const Module& module) {
  const std::regex expectation("; (has|lacks|(\\d+) times): (.*)");
  const std::regex kernel("kernel @(\\w+).*");
  std::vector<std::string> pending;
  std::istringstream lines(text);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_match(line, expectation)) pending.push_back(line);
    if (!std::regex_match(line, match, kernel)) continue;
    std::string result = print(module, *std::ranges::find(module.functions, match.str(1), &Function::name));
    result.erase(0, result.find('\n'));  // the name would match too
    EXPECT_FALSE(pending.empty()) << line;
    for (const std::string& wanted : pending) {
      std::regex_match(wanted, match, expectation);
      const size_t count = occurrences(result, match.str(3));
      const bool holds = match[1] == "has" ? count > 0 : count == (match[1] == "lacks" ? 0 : std::stoul(match.str(2)));
      EXPECT_TRUE(holds) << wanted << "\n" << result;
    }
    pending.clear();
  }
}

class Cases : public testing::TestWithParam<const char*> {};

TEST_P(Cases, GiveWhatTheirCommentsSay) {
  std::stringstream text;
  text << std::ifstream(std::filesystem::path("tests/opt/cases") / (std::string(GetParam()) + ".ir")).rdbuf();
  optimised(text.str(), 0);
  check_expectations(text.str(), optimised(text.str(), 3));
}

INSTANTIATE_TEST_SUITE_P(Optimiser, Cases, testing::Values("values", "slots", "loops", "memory", "calls", "legal"),
                         [](const testing::TestParamInfo<const char*>& file) { return std::string(file.param); });

TEST(Optimiser, RefusesACallToAFunctionThatNothingDefines) {
  EXPECT_THAT([] { optimised("wavecc-ir 1\nfunction @gone() {\n}\nkernel @k() {\nb0:\ncall @gone\nreturn\n}\n", 3); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("undefined reference to 'gone'")));
}

// Counts the values that the passes are shown, which is what their time and memory follow.
size_t work_to_inline_chain(unsigned length) {
  std::string text =
      "wavecc-ir 2\nvariable @out external global size 4 align 4 host_visible\n"
      "function @f0(i32): i32 internal {\nb0:\nreturn p0\n}\n";
  for (unsigned level = 1; level <= length; ++level) {
    text += formatted(
        "function @f{}(i32): i32 internal {{\nb0:\n%a: i32 = mul p0, p0\n%b: i32 = xor %a, i32 {}\n"
        "%c: i32 = call @f{}, %b\nreturn %c\n}}\n",
        level, level, level - 1);
  }
  text += formatted("kernel @k() {{\nb0:\n%t: i32 = thread_id\n%r: i32 = call @f{}, %t\nstore @out, %r\nreturn\n}}\n",
                    length);
  Module module = parse(text);
  size_t work = 0;
  PassRunner passes({.after_pass = [&](Pass, const PassSubject& subject) {
    const Function* function = static_cast<const IrSubject&>(subject).function;
    work += function ? function->value_count() : 0;
  }});
  optimise(module, *isa::find_target("gfx1100"), passes);
  EXPECT_EQ(module.functions.size(), 1U);
  return work;
}

TEST(Optimiser, InlinesALongChainOfCallsInNearlyLinearWork) {
  EXPECT_LT(work_to_inline_chain(3000), 14 * work_to_inline_chain(300));
}

}  // namespace
}  // namespace wavecc::opt
