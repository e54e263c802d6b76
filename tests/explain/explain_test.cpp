// What the explainer and the assembler say, about good input and about bad.
#include <gmock/gmock.h>

#include "assembly/assembler.h"
#include "encode/decoder.h"
#include "encode/encoder.h"
#include "explain/anatomy.h"
#include "explain/explain_instruction.h"
#include "support/error.h"
#include "tests/common/sample_instructions.h"

namespace wavecc::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

explain::Explanation explain_on(std::string_view target_name, std::string_view input, bool uses_colour = false) {
  const isa::Target* target = isa::find_target(target_name);
  return explain::explain_instruction(input, {&target, 1}, uses_colour);
}

TEST(Explain, TakesTextDwordsAndLlvmsBytes) {
  const std::string text = explain_on("gfx1100", "v_fma_f32 v0, s1, -v2, 1.0").text;
  EXPECT_THAT(text, HasSubstr("0xD6130000 0x43CA0401"));
  EXPECT_THAT(text, HasSubstr("negate src1"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  for (const char* bits : {"0xD6130000 0x43CA0401", "D6130000 43CA0401", "00 00 13 d6 01 04 ca 43",
                           "v_fma_f32 v0, s1, -v2, 1.0 ; encoding: [0x00,0x00,0x13,0xd6,0x01,0x04,0xca,0x43]"})
    EXPECT_EQ(explain_on("gfx1100", bits).text, text) << bits;
  EXPECT_THAT(explain_on("gfx1100", "s_endpgm", true).text, HasSubstr("\x1b["));
}

TEST(Explain, SaysWhyAFormatWasNeededOrWhichRuleIsBroken) {
  struct Case {
    const char* target;
    const char* input;
    bool is_legal;
    const char* says;
  };
  const Case cases[] = {
      {"gfx1100", "v_add_f32 v0, -v1, v2", true, "no room for modifiers"},
      {"gfx1100", "v_add_f32 v0, v1, s2", true, "no room for a second source"},
      {"gfx1100", "v_cmp_eq_u32 s0, v1, v2", true, "no room for a lane mask"},
      {"gfx1100", "v_add_f32_e64 v0, v1, v2", true, "_e64 asks for it"},
      {"gfx1100", "v_fma_f32 v0, s1, s2, s3", false, "constant bus"},
      {"gfx1100", "v_lshlrev_b64 v[0:1], s0, s[2:3]", false, "constant bus"},
      {"gfx906", "v_cndmask_b32 v0, s0, v1, vcc", false, "constant bus"},
      {"gfx906", "v_fma_f32 v0, v1, v2, 1.5", false, "cannot have a literal"},
      {"gfx1100", "v_fma_f32 v0, v1, 2.5, 1.5", false, "only one literal"},
      {"gfx1100", "v_dual_mul_f32 v0, v1, v2 :: v_dual_mul_f32 v3, v5, v7", false, "banks"},
      {"gfx1100", "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v2, 0", false, "even and the other odd"},
      {"gfx90a", "v_add_f64 v[1:2], v[4:5], v[6:7]", false, "even register"},
      {"gfx1100", "s_load_b128 s[2:5], s[0:1], 0", false, "multiple of 4"},
      {"gfx1100", "global_load_b32 v0, v[0:1], off offset:4096", false, "offset does not fit"},
      {"gfx900", "v_fmac_f32 v0, v1, v2", false, "does not have this instruction"},
      {"gfx1100", "v_mul_f64 v[0:1], 0.1, v[2:3]", false, "the high half"},
  };
  for (const Case& example : cases) {
    const explain::Explanation explanation = explain_on(example.target, example.input);
    EXPECT_EQ(explanation.is_legal, example.is_legal) << example.input;
    EXPECT_THAT(explanation.text, HasSubstr(example.says));
  }
}

TEST(Explain, ComparesTargetsAcrossWaveSizes) {
  const isa::Target* targets[] = {isa::find_target("gfx906"), isa::find_target("gfx1100")};
  const explain::Explanation explanation =
      explain::explain_instruction("v_addc_co_u32 v0, vcc, v1, v2, vcc", targets, false);
  EXPECT_TRUE(explanation.is_legal);
  EXPECT_THAT(explanation.text.substr(0, explanation.text.find('\n')),
              HasSubstr("v_add_co_ci_u32_e32 v0, vcc_lo, v1, v2, vcc_lo"));
}

TEST(Explain, AccountsForEveryBitOfEveryRow) {
  for (const isa::Target* target : distinct_targets()) {
    for (const isa::Instruction& sample : sample_instructions(*target, 3)) {
      const encode::EncodedInstruction encoded = encode::encode(sample, *target);
      const explain::Anatomy anatomy =
          explain::dissect(encode::decode(encoded.view(), *target)->instruction, encoded.view(), *target);
      ASSERT_EQ(anatomy.dwords.size(), encoded.size) << anatomy.text;
      for (unsigned index = 0; index < encoded.size; ++index) {
        uint64_t bits = 1;
        for (const explain::FieldAnatomy& field : anatomy.dwords[index].fields) {
          bits = bits << field.width | field.value;
          ASSERT_FALSE(field.meaning.empty()) << anatomy.text << ": " << field.name;
        }
        ASSERT_EQ(bits, uint64_t{1} << 32 | encoded.words[index]) << anatomy.text;
      }
    }
  }
}

TEST(Assembler, NamesTheLineAndTheMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"s_nop 0\nv_frobnicate v0", "k.s:2: unknown instruction 'v_frobnicate'"},
      {"v_add_f32 v0, v1", "k.s:1: expected ',', but the line ends"},
      {"v_mov_b32 v256, 0", "gfx1100 has no register v256"},
      {"v_fma_f32 v0, s1, s2, s3", "constant bus"},
      {"\n\ns_branch nowhere\ns_endpgm", "k.s:3: 'nowhere' is not defined"},
      {"s_branch far\n.fill 40000, 4, 0\nfar:", "more than 32767 dwords away"},
      {"a:\na:", "k.s:2: 'a' is already defined"},
      {".set a, b\n.set b, a\n.long a", "depends on itself"},
      {".byte 300", "does not fit in 8 bits"},
      {".zero 4000000000", "too large"},
      {".bss\n.long 1", ".bss can hold only zeros"},
      {".macro x", ".endm is missing"},
      {".incbin x", "unknown directive '.incbin'"},
      {".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", "the listing is for gfx906, not gfx1100"},
      {"k:\n.rodata\n.amdhsa_kernel k\n.end_amdhsa_kernel", "lacks .amdhsa_next_free_vgpr"},
      {".amdhsa_kernel k\n", ".end_amdhsa_kernel is missing"},
      {".amdgpu_metadata\namdhsa.kernels: 3\n.end_amdgpu_metadata", "'amdhsa.kernels' has an impossible value"},
      {"global_atomic_add_u32 v0, v1, v2, s[0:1]", "needs 'glc'"},
  };
  for (const auto& [listing, message] : cases)
    EXPECT_THAT([text = listing] { assembly::assemble(text, "k.s", isa::find_target("gfx1100")); },
                ThrowsMessage<InputError>(HasSubstr(message)));
}

}  // namespace
}  // namespace wavecc::testing
