// Dominators, loops and value facts.
#include <gmock/gmock.h>

#include <random>
#include <string>

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/loops.h"
#include "ir/parse.h"
#include "ir/queries.h"
#include "ir/value_facts.h"
#include "opt/constant_folding.h"

namespace wavecc::ir {
namespace {

Function parse_function(const std::string& blocks) {
  return parse("wavecc-ir 1\nfunction @f(i32) max_threads 128 {\n" + blocks + "}\n").functions[0];
}

Function random_graph(std::mt19937& random, BlockId size) {
  Function function;
  Builder builder(function);
  function.blocks.resize(size);
  for (BlockId block = 0; block < size; ++block) {
    builder.append_to(block);
    const BlockId first = 1 + random() % (size - 1);
    builder.branch(builder.boolean(true), first, random() % 3 == 0 ? first : 1 + random() % (size - 1));
  }
  remove_unreachable_blocks(function);
  return function;
}

bool reaches_avoiding(const Function& function, BlockId target, BlockId avoided) {
  std::vector<BlockId> seen{0};
  for (size_t next = 0; next < seen.size(); ++next) {
    if (seen[next] == avoided) continue;
    if (seen[next] == target) return true;
    for (const BlockId successor : function.blocks[seen[next]].successors)
      if (std::ranges::count(seen, successor) == 0) seen.push_back(successor);
  }
  return false;
}

TEST(Dominators, AgreeWithTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Function function = random_graph(random, 12);
    const Dominators dominators(function);
    for (BlockId above = 0; above < function.blocks.size(); ++above)
      for (BlockId below = 0; below < function.blocks.size(); ++below)
        ASSERT_EQ(dominators.dominates(above, below), !reaches_avoiding(function, below, above)) << round;
  }
}

TEST(Loops, Nest) {
  const Function function =
      parse_function("b0:\njump b1\nb1:\njump b2\nb2:\nbranch i1 1, b2, b3\nb3:\nbranch i1 1, b1, b4\nb4:\nreturn\n");
  const LoopForest loops(function, Dominators(function));
  ASSERT_EQ(loops.size(), 2U);
  EXPECT_THAT(loops[0].blocks, testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(loops[0].latch, 3U);
  EXPECT_EQ(loops[1].parent, 0U);
  EXPECT_EQ(loops[1].preheader, 1U);
  EXPECT_EQ(loops.depth(2), 2U);
  EXPECT_FALSE(loops.contains(0, 4));
  EXPECT_TRUE(loops.is_reducible());
}

TEST(Loops, ACycleWithTwoEntriesIsNone) {
  const Function function = parse_function("b0:\nbranch i1 1, b1, b2\nb1:\njump b2\nb2:\njump b1\n");
  const LoopForest loops(function, Dominators(function));
  EXPECT_EQ(loops.size(), 0U);
  EXPECT_FALSE(loops.is_reducible());
}

TEST(ValueFacts, BoundACounterByItsStartAndItsTest) {
  const Function function = parse_function(R"(b0:
    %t: i32 = thread_id
    %s: i32 = shl %t, i32 2
    jump b1
    b1:
    %i: i32 = phi b0: %s, b1: %next
    %next: i32 = add %i, i32 8 nsw
    %more: i1 = slt %next, i32 1000
    branch %more, b1, b2
    b2:
    return
  )");
  const Facts counter = ValueFacts(function)[function.blocks[1].body[0]];
  EXPECT_EQ(counter.signed_min, 0);
  EXPECT_THAT(counter.unsigned_max, testing::AllOf(testing::Ge(996U), testing::Le(999U)));
  EXPECT_EQ(counter.trailing_zeros(), 2U);
}

// Chains of random operations on a parameter, with each step's true value worked out alongside.
TEST(ValueFacts, HoldForActualValues) {
  std::mt19937_64 random(1);
  const Module module;
  for (int round = 0; round < 2000; ++round) {
    const Type type = round % 2 == 0 ? Type::I32 : Type::I64;
    auto any_bits = [&] { return (random() % 2 == 0 ? 1 : -1) * (random() >> random() % 64) & all_ones(type); };
    Function function;
    function.parameters = {type};
    Builder builder(function);
    builder.append_to(builder.create_block());
    std::vector<std::pair<Value, uint64_t>> known{{builder.parameter(0), any_bits()}};
    ValueFacts facts(function, nullptr, ValueFacts::Incremental{});
    for (int step = 0; step < 12; ++step) {
      const auto op = static_cast<Op>(static_cast<int>(Op::Add) + random() % 19);
      auto [left, left_bits] = known[known.size() - 1 - random() % std::min<size_t>(known.size(), 3)];
      auto [right, right_bits] = known[random() % known.size()];
      if (op == Op::FunnelShiftRight) continue;
      if (random() % 2 == 0 || (is_shift(op) && type == Type::I64)) {
        right_bits = is_shift(op) ? random() % 70 : any_bits();
        right = builder.constant(is_shift(op) ? Type::I32 : type, right_bits);
      }
      const Value value = builder.binary(op, left, right);
      const uint64_t operands[] = {left_bits, right_bits};
      const std::optional<uint64_t> bits = opt::fold(module, function, function[value], operands);
      if (!bits) continue;
      facts.update(value);
      const Facts found = facts[value];
      const int64_t as_signed = sign_extend(*bits, bit_count(type));
      ASSERT_TRUE((*bits & found.zeros) == 0 && (~*bits & found.ones) == 0 && found.unsigned_min <= *bits &&
                  *bits <= found.unsigned_max && found.signed_min <= as_signed && as_signed <= found.signed_max)
          << info(op).name << " in round " << round;
      known.emplace_back(value, *bits);
    }
  }
}

}  // namespace
}  // namespace wavecc::ir
