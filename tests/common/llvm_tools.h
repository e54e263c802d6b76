// LLVM's assembler and linker, as judges of our machine code.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "elf/code_object_reader.h"
#include "isa/target.h"

namespace wavecc::testing {

// Skips its tests if the tools are not installed; under CI=true it fails them instead.
class LlvmToolsTest : public ::testing::Test {
 protected:
  void SetUp() override;
};

// The standard output of a program that must succeed. Throws std::runtime_error with its errors otherwise.
std::string output_of(const std::vector<std::string>& arguments);
// What llvm-mc and ld.lld make of a listing.
elf::CodeObject assemble_with_llvm(std::string_view listing, const isa::Target& target, std::string_view features = "");
std::vector<uint8_t> section_bytes(const elf::CodeObject& object, std::string_view name);
// The same code, descriptors and metadata. Two linkers may place data differently, so a PC-relative address only has to
// reach the same symbol.
void expect_same_program(const elf::CodeObject& ours, const elf::CodeObject& theirs);

// The paths of bench/NAME.cu.
std::vector<std::string> benchmark_kernels();

}  // namespace wavecc::testing
