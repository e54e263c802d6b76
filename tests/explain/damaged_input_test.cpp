// Damaged listings and code objects must give an InputError or a sound result, and nothing else.
// For a longer search: build/tests/explain --gtest_filter='DamagedInput.*' --gtest_shuffle --gtest_repeat=1000
#include <gtest/gtest.h>

#include <random>

#include "assembly/assembler.h"
#include "encode/printer.h"
#include "explain/disassembler.h"
#include "explain/explain_code_object.h"
#include "explain/explain_instruction.h"
#include "support/error.h"
#include "support/file.h"
#include "tests/common/sample_instructions.h"

namespace wavecc::testing {
namespace {

constexpr const char* kListingPath = "tests/explain/every_directive.s";

class DamagedInput : public ::testing::Test {
 protected:
  size_t below(size_t limit) { return random_() % limit; }

  std::string damaged(std::string bytes) {
    constexpr std::string_view kTelling[] = {"0",          "-1", "\xff\xff\xff\xff",
                                             "4294967296", "\n", ",",
                                             "(",          "\"", ":",
                                             "[",          " ",  std::string_view("\0\0\0\0", 4)};
    for (size_t edits = 1 + below(3); edits != 0 && !bytes.empty(); --edits) {
      const size_t place = below(bytes.size());
      const std::string_view piece = kTelling[below(std::size(kTelling))];
      switch (below(8)) {
        case 0:
          bytes.erase(place, below(20));
          break;
        case 1:
          bytes.insert(place, bytes.substr(below(bytes.size()), below(40)));
          break;
        case 2:
        case 3:
          bytes.replace(place, piece.size(), piece);
          break;
        case 4:
          bytes[place] = static_cast<char>(random_());
          break;
        default:
          bytes[place] = static_cast<char>(bytes[place] ^ (1 << below(8)));
          break;
      }
    }
    return bytes;
  }

  // Both outcomes must occur, or the damage is too light or too heavy to test anything.
  template <typename Use>
  void expect_errors_and_results(unsigned rounds, Use use) {
    unsigned errors = 0;
    for (unsigned round = 0; round < rounds; ++round) {
      try {
        use();
      } catch (const InputError& error) {
        EXPECT_STRNE(error.what(), "");
        ++errors;
      }
    }
    EXPECT_GT(errors, 0U);
    EXPECT_LT(errors, rounds);
  }

 private:
  static unsigned seed() { return GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1; }

  std::mt19937 random_{seed()};
};

TEST_F(DamagedInput, Listings) {
  const std::string listing = read_file(kListingPath);
  expect_errors_and_results(1500, [&] { elf::read_code_object(assembly::assemble(damaged(listing), "k.s", nullptr)); });
}

TEST_F(DamagedInput, CodeObjects) {
  const std::string file(as_text(assembly::assemble(read_file(kListingPath), kListingPath, nullptr)));
  expect_errors_and_results(1500, [&] {
    const elf::CodeObject object = elf::read_code_object(as_bytes(damaged(file)));
    explain::explain_code_object(object);
    explain::disassemble(object);
    if (object.image_size > 1 << 20) return;
    std::vector<uint8_t> image(object.image_size);
    object.load(image, 0);
  });
}

TEST_F(DamagedInput, Instructions) {
  const isa::Target* targets[] = {isa::find_target("gfx942"), isa::find_target("gfx1100")};
  for (int turn = 0; turn < 2; ++turn) {
    std::swap(targets[0], targets[1]);
    const std::vector<isa::Instruction> samples = sample_instructions(*targets[0], 2);
    expect_errors_and_results(3000, [&] {
      explain::explain_instruction(damaged(encode::to_text(samples[below(samples.size())], *targets[0])), targets,
                                   false);
    });
  }
}

}  // namespace
}  // namespace wavecc::testing
