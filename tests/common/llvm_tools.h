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
elf::CodeObject assemble_with_llvm(std::string_view listing, const isa::Target& target);
std::vector<uint8_t> section_bytes(const elf::CodeObject& object, std::string_view name);
// .text as one line per instruction, with each PC-relative literal replaced by the symbol that it reaches.
// Two linkers may place data differently, and still agree on this.
std::vector<std::string> position_independent_text(const elf::CodeObject& object);

}  // namespace wavecc::testing
