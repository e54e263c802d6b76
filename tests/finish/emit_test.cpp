// Whole programs through finish(): the code object, and what LLVM makes of the listing.
#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "assembly/assembler.h"
#include "elf/line_table.h"
#include "explain/disassembler.h"
#include "explain/machine_code.h"
#include "machine/finish/finish.h"
#include "support/file.h"
#include "support/format.h"
#include "tests/common/llvm_tools.h"
#include "tests/finish/function_text.h"

namespace wavecc::testing {
namespace {

using machine::AllocatedFunction;
using machine::AllocatedProgram;
using ::testing::HasSubstr;

AllocatedFunction make_kernel(const std::string& name, std::string_view code, const isa::Target& target) {
  AllocatedFunction kernel = parse_function(code, target);
  kernel.name = name;
  kernel.is_kernel = true;
  kernel.numbered_sgprs = 34;
  kernel.metadata = {.name = name,
                     .symbol = name + ".kd",
                     .kernarg_segment_size = 8,
                     .wavefront_size = target.wave_size,
                     .sgpr_count = kernel.numbered_sgprs + reserved_sgprs(target, false),
                     .vgpr_count = 11};
  kernel.metadata.arguments = {{.name = "n",
                                .type_name = "pair<\"a\", 1>*",
                                .size = 8,
                                .value_kind = "global_buffer",
                                .address_space = "global"}};
  kernel.descriptor = {.kernarg_size = 8, .denorm_mode_32 = 3, .user_sgpr_count = 2, .enable_kernarg_pointer = 1};
  kernel.descriptor.wave32 = target.wave_size == 32;
  if (target.accumulators == isa::Accumulators::Unified) kernel.descriptor.accum_offset = 2;
  set_register_counts(kernel.descriptor, target, kernel.metadata.vgpr_count, kernel.metadata.sgpr_count);
  return kernel;
}

// Its names are ones that an assembler could take for something else.
AllocatedProgram program_with_data(const isa::Target& target) {
  std::string code;
  for (int reference = 0; reference < 4; ++reference)
    append_formatted(code, "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, ref{0}\ns_addc_u32 s5, s5, ref{0}\n", reference);
  code += "loop:\ns_swappc_b64 s[30:31], s[4:5]\ns_cbranch_scc1 loop\ndone:\ns_endpgm";
  AllocatedProgram program;
  program.functions = {make_kernel("v0", code, target), parse_function("s_setpc_b64 s[30:31]", target),
                       make_kernel("true", "s_endpgm", target)};
  program.functions[1].name = "a helper";
  program.variables = {{"vcc", 40, 16, true, true, {1, 2, 3}, {}},
                       {"zeros", 1000, 8, true, false, {}, {}},
                       {"pointers", 24, 8, false, false, {9}, {{16, {true, 1, 0}}, {8, {false, 0, 2}}}}};
  program.references = {{false, 0, 4}, {false, 1, 0}, {false, 2, 8}, {true, 1, 0}};
  return program;
}

void expect_variables_load(const elf::CodeObject& object) {
  constexpr uint64_t kBase = 0x7f0000000000;
  std::vector<uint8_t> image(object.image_size, 0xcc);
  object.load(image, kBase);
  const auto quad_at = [&](std::string_view symbol, size_t offset) {
    uint64_t value = 0;
    std::memcpy(&value, &image[object.find_symbol(symbol)->address + offset], sizeof value);
    return value;
  };
  EXPECT_EQ(quad_at("vcc", 0), 0x030201U);
  EXPECT_EQ(object.find_symbol("vcc")->address % 16, 0U);
  EXPECT_EQ(quad_at("zeros", 992), 0U);
  EXPECT_EQ(quad_at("pointers", 0), 9U);
  EXPECT_EQ(quad_at("pointers", 8), kBase + object.find_symbol("vcc")->address + 2);
  EXPECT_EQ(quad_at("pointers", 16), kBase + object.find_symbol("a helper")->address);
}

using Emission = LlvmToolsTest;

TEST_F(Emission, ListingAndCodeObjectAgreeOnEveryTarget) {
  for (const isa::Target& target : isa::all_targets()) {
    SCOPED_TRACE(target.name);
    ir::PassRunner passes;
    const machine::FinishedProgram finished =
        finish(program_with_data(target), target, passes, {.wants_listing = true});
    const elf::CodeObject ours = elf::read_code_object(finished.code_object);
    EXPECT_EQ(ours.kernels[1].entry_address % elf::kKernelEntryAlignment, 0U);
    expect_variables_load(ours);
    for (const std::string& listing : {finished.listing, explain::disassemble(ours)}) {
      for (const elf::CodeObject& again : {assemble_with_llvm(listing, target),
                                           elf::read_code_object(assembly::assemble(listing, "listing", nullptr))}) {
        expect_same_program(ours, again);
        expect_variables_load(again);
      }
    }
  }
}

TEST_F(Emission, LlvmReadsTheMetadataAndTheLineTable) {
  const isa::Target& target = *isa::find_target("gfx1100");
  SourceManager sources;
  const SourceFile& file = sources.add_file("folder/kernel.cu", "first\nsecond\n  third\n");
  AllocatedProgram program;
  program.functions = {make_kernel("kernel", "s_mov_b32 s0, 1000\ns_mov_b32 s1, 0\ns_endpgm", target)};
  program.functions[0].blocks[0].instructions[0].location = {file.start.offset + 15};
  program.functions[0].blocks[0].instructions[2].location = {file.start.offset + 6};
  ir::PassRunner passes;
  const machine::FinishedProgram finished =
      finish(program, target, passes, {.wants_listing = true, .line_info = &sources});

  for (const elf::CodeObject& object :
       {elf::read_code_object(finished.code_object), assemble_with_llvm(finished.listing, target),
        elf::read_code_object(assembly::assemble(finished.listing, "listing", nullptr))}) {
    const elf::LineTable lines = elf::LineTable::read(object);
    const uint64_t entry = object.kernels[0].entry_address;
    EXPECT_EQ(lines.find(entry - 4), nullptr);
    ASSERT_NE(lines.find(entry + 8), nullptr);
    EXPECT_EQ(lines.files()[lines.find(entry + 8)->file], "folder/kernel.cu");
    EXPECT_EQ(lines.find(entry + 8)->line, 3U);
    EXPECT_EQ(lines.find(entry + 8)->column, 3U);
    EXPECT_EQ(lines.find(entry + 12)->line, 2U);
  }

  const TemporaryFolder folder;
  write_file(folder.file("k.hsaco"), finished.code_object);
  EXPECT_THAT(output_of({"llvm-readelf-22", "--notes", folder.file("k.hsaco")}),
              HasSubstr(".symbol:         kernel.kd"));
  EXPECT_THAT(output_of({"llvm-objdump-22", "-d", "-l", folder.file("k.hsaco")}), HasSubstr("folder/kernel.cu:2"));
}

TEST(LongBranches, HopToTheirTargets) {
  constexpr int kParts = 12;
  const isa::Target& target = *isa::find_target("gfx1100");
  // Each part starts by naming itself, and ends with a branch to the part that lies half the function away.
  std::string code;
  for (int part = 0; part < kParts; ++part) {
    append_formatted(code, "part{0}:\ns_movk_i32 s0, {0}\n", part);
    for (int filler = 0; filler < 3500; ++filler) code += "s_mov_b32 s1, 1000\n";
    append_formatted(code, "s_cbranch_scc1 part{}\n", (part + kParts / 2) % kParts);
  }
  AllocatedProgram program;
  program.functions = {make_kernel("kernel", code + "end:\ns_endpgm", target)};
  ir::PassRunner passes;
  const elf::CodeObject object = elf::read_code_object(finish(program, target, passes).code_object);

  std::map<uint64_t, explain::CodeLine> lines;
  for (const explain::CodeLine& line :
       explain::decode_code(object, object.kernels[0].entry_address, object.kernels[0].code_size))
    lines[line.address] = line;
  const auto land = [&](uint64_t address) {
    while (lines.at(address).instruction->op == isa::Op::s_branch) address = *lines.at(address).branch_target();
    return lines.at(address);
  };
  int part = -1;
  int fillers = 0;
  for (explain::CodeLine line = lines.begin()->second; line.instruction->op != isa::Op::s_endpgm;
       line = land(line.end())) {
    if (line.instruction->op == isa::Op::s_movk_i32) {
      EXPECT_EQ(line.instruction->immediate, ++part);
    } else if (const auto goal = line.branch_target()) {
      EXPECT_EQ(land(*goal).instruction->op, isa::Op::s_movk_i32);
      EXPECT_EQ(land(*goal).instruction->immediate, (part + kParts / 2) % kParts);
    } else {
      ++fillers;
    }
  }
  EXPECT_EQ(fillers, kParts * 3500);
}

}  // namespace
}  // namespace wavecc::testing
