// Runs LLVM's tools on temporary files.
#include "tests/common/llvm_tools.h"

#include <glob.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "encode/decoder.h"
#include "encode/printer.h"
#include "support/file.h"
#include "support/format.h"
#include "support/process.h"

namespace wavecc::testing {
namespace {

std::string describe_address(const elf::CodeObject& object, uint64_t address) {
  for (const elf::Symbol& symbol : object.symbols)
    if (address - symbol.address < symbol.size) return formatted("{}+{}", symbol.name, address - symbol.address);
  return "an address with no symbol";
}

// One line per instruction, with each PC-relative literal replaced by the symbol that it reaches.
std::vector<std::string> position_independent_text(const elf::CodeObject& object) {
  const std::vector<uint8_t> bytes = section_bytes(object, ".text");
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  const uint64_t start = object.find_section(".text")->address;
  std::vector<std::string> lines;
  size_t after_getpc = 0;
  for (size_t index = 0; index < words.size();) {
    const auto decoded = encode::decode(std::span(words).subspan(index), *object.target);
    if (!decoded) {
      lines.push_back(formatted("{:08x}", words[index++]));
      continue;
    }
    const isa::Instruction& instruction = decoded->instruction;
    const bool holds_address = after_getpc != 0 && instruction.src[1].kind == isa::OperandKind::Literal &&
                               (index == after_getpc || index == after_getpc + 2);
    std::string line =
        holds_address ? std::string(isa::info(instruction.op).name) : encode::to_text(instruction, *object.target);
    for (size_t word = index; word < index + decoded->size - holds_address; ++word)
      append_formatted(line, " {:08x}", words[word]);
    if (holds_address && index == after_getpc + 2)
      line += ' ' +
              describe_address(object, start + 4 * after_getpc + (uint64_t{words[index + 1]} << 32 | words[index - 1]));
    lines.push_back(line);
    index += decoded->size;
    if (instruction.op == isa::Op::s_getpc_b64) after_getpc = index;
  }
  return lines;
}

}  // namespace

void LlvmToolsTest::SetUp() {
  for (const char* tool : {"llvm-mc-22", "ld.lld-22", "llvm-readelf-22", "llvm-objdump-22", "clang-22"}) {
    if (find_program(tool)) continue;
    const char* ci = std::getenv("CI");
    if (ci != nullptr && std::string_view(ci) == "true") FAIL() << tool << " is not installed";
    GTEST_SKIP() << tool << " is not installed";
  }
}

std::string output_of(const std::vector<std::string>& arguments) {
  CommandResult result = run_command({.arguments = arguments, .capture_output = true, .capture_errors = true});
  if (result.status != 0) throw std::runtime_error(quote_command(arguments) + " failed:\n" + result.errors);
  return std::move(result.output);
}

elf::CodeObject assemble_with_llvm(std::string_view listing, const isa::Target& target, std::string_view features) {
  const TemporaryFolder folder;
  write_file(folder.file("listing.s"), listing);
  output_of({"llvm-mc-22", "-triple=amdgcn-amd-amdhsa", formatted("-mcpu={}", target.name), "-filetype=obj",
             formatted("-mattr={}", features), folder.file("listing.s"), "-o", folder.file("listing.o")});
  output_of({"ld.lld-22", "-shared", folder.file("listing.o"), "-o", folder.file("listing.hsaco")});
  return elf::read_code_object(as_bytes(read_file(folder.file("listing.hsaco"))));
}

std::vector<uint8_t> section_bytes(const elf::CodeObject& object, std::string_view name) {
  const elf::Section* section = object.find_section(name);
  if (section == nullptr) return {};
  const std::span<const uint8_t> bytes = object.contents(*section);
  return {bytes.begin(), bytes.end()};
}

void expect_same_program(const elf::CodeObject& ours, const elf::CodeObject& theirs) {
  EXPECT_EQ(ours.elf_flags, theirs.elf_flags);
  const std::vector<std::string> our_text = position_independent_text(ours);
  const std::vector<std::string> their_text = position_independent_text(theirs);
  ASSERT_EQ(our_text.size(), their_text.size());
  for (size_t line = 0; line < our_text.size(); ++line)
    ASSERT_EQ(our_text[line], their_text[line]) << "instruction " << line;
  EXPECT_TRUE(ours.metadata_note == theirs.metadata_note);
  ASSERT_EQ(ours.kernels.size(), theirs.kernels.size());
  for (size_t index = 0; index < ours.kernels.size(); ++index) {
    elf::KernelDescriptor descriptor = theirs.kernels[index].descriptor;
    descriptor.entry_offset = ours.kernels[index].descriptor.entry_offset;
    EXPECT_EQ(pack_descriptor(ours.kernels[index].descriptor, *ours.target), pack_descriptor(descriptor, *ours.target));
    EXPECT_EQ(ours.kernels[index].code_size, theirs.kernels[index].code_size);
  }
}

std::vector<std::string> benchmark_kernels() {
  constexpr std::string_view kSuffix = "_main.cu";
  glob_t found = {};
  if (glob("bench/*_main.cu", 0, nullptr, &found) != 0)
    throw std::runtime_error("tests run from the repository's root");
  std::vector<std::string> paths;
  for (const std::string_view path : std::span(found.gl_pathv, found.gl_pathc))
    paths.push_back(formatted("{}.cu", path.substr(0, path.size() - kSuffix.size())));
  globfree(&found);
  return paths;
}

}  // namespace wavecc::testing
