// Every row of the instruction table against llvm-mc, and back through our decoder.
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>

#include "encode/decoder.h"
#include "encode/encoder.h"
#include "encode/parser.h"
#include "encode/printer.h"
#include "isa/legality.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/common/sample_instructions.h"

namespace wavecc::testing {
namespace {

constexpr unsigned kSamplesPerRow = 24;

std::string in_hex(std::span<const uint32_t> words) {
  std::string text;
  for (const uint32_t word : words) append_formatted(text, " {:08x}", word);
  return text;
}

class InstructionTable : public LlvmToolsTest, public ::testing::WithParamInterface<const isa::Target*> {
 protected:
  void expect_bits_of_llvm(std::span<const isa::Instruction> samples, std::string_view features) const {
    constexpr unsigned kSlotDwords = 4;
    std::string listing;
    for (const isa::Instruction& sample : samples)
      listing += encode::to_text(sample, target_) + "\n.p2alignl 4, 0xcafef00d\n";
    const std::vector<uint8_t> bytes = section_bytes(assemble_with_llvm(listing, target_, features), ".text");
    ASSERT_EQ(bytes.size(), samples.size() * kSlotDwords * 4);
    for (size_t index = 0; index < samples.size(); ++index) {
      std::vector<uint32_t> theirs(kSlotDwords);
      std::memcpy(theirs.data(), &bytes[index * kSlotDwords * 4], kSlotDwords * 4);
      while (theirs.back() == 0xcafef00d) theirs.pop_back();
      const std::string ours = in_hex(encode::encode(samples[index], target_).view());
      EXPECT_TRUE(ours == in_hex(theirs))
          << encode::to_text(samples[index], target_) << ": ours" << ours << ", LLVM's" << in_hex(theirs);
    }
  }

  const isa::Target& target_ = *GetParam();
};

TEST_P(InstructionTable, EveryRowEncodesAsLlvmDoes) {
  std::set<isa::Op> covered;
  std::vector<isa::Instruction> plain;
  std::vector<isa::Instruction> with_halves;
  for (const isa::Instruction& sample : sample_instructions(target_, kSamplesPerRow)) {
    covered.insert(sample.op);
    const std::string text = encode::to_text(sample, target_);
    const bool picks_halves = sample.op_sel != 0 || text.find(".l") != std::string::npos;
    (picks_halves && target_.family->halves == isa::Halves::AsRegisters ? with_halves : plain).push_back(sample);
  }
  for (unsigned index = 0; index < isa::kOpCount; ++index) {
    const auto op = static_cast<isa::Op>(index);
    EXPECT_EQ(covered.contains(op), isa::is_available(op, target_)) << isa::info(op).name;
  }
  expect_bits_of_llvm(plain, "");
  if (!with_halves.empty()) expect_bits_of_llvm(with_halves, "+real-true16");
}

TEST_P(InstructionTable, EveryRowDecodesBack) {
  for (const isa::Instruction& sample : sample_instructions(target_, kSamplesPerRow)) {
    const std::string text = encode::to_text(sample, target_);
    const encode::EncodedInstruction encoded = encode::encode(sample, target_);
    const auto decoded = encode::decode(encoded.view(), target_);
    ASSERT_TRUE(decoded) << text;
    EXPECT_EQ(decoded->size, encoded.size) << text;
    ASSERT_EQ(encode::to_text(decoded->instruction, target_), text);
    EXPECT_EQ(encode::encode(decoded->instruction, target_), encoded) << text;
    EXPECT_FALSE(encode::decode(encoded.view().first(encoded.size - 1), target_)) << text;
  }
}

TEST_P(InstructionTable, EveryRowParsesBack) {
  for (const isa::Instruction& sample : sample_instructions(target_, kSamplesPerRow)) {
    const std::string text = encode::to_text(sample, target_);
    ASSERT_EQ(encode::encode(encode::parse_instruction(text, target_).instruction, target_),
              encode::encode(sample, target_))
        << text;
  }
}

TEST_P(InstructionTable, RandomBitsDecodeToSomethingPrintableOrToNothing) {
  std::mt19937 random(target_.elf_flags);
  unsigned legal = 0;
  for (unsigned round = 0; round < 50000; ++round) {
    std::array<uint32_t, 3> words;
    for (uint32_t& word : words) word = static_cast<uint32_t>(random());
    const auto decoded = encode::decode(words, target_);
    if (!decoded) continue;
    const std::string text = encode::to_text(decoded->instruction, target_);
    if (!isa::is_legal(decoded->instruction, target_)) continue;
    ++legal;
    const auto again = encode::decode(encode::encode(decoded->instruction, target_).view(), target_);
    ASSERT_TRUE(again) << text;
    EXPECT_EQ(again->instruction.op, decoded->instruction.op) << text;
  }
  EXPECT_GT(legal, 1000U);
}

INSTANTIATE_TEST_SUITE_P(Targets, InstructionTable, ::testing::ValuesIn(distinct_targets()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace wavecc::testing
