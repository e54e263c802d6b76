// Random IR goes through the back end and runs on the checking emulator; each thread must compute what it would alone.
// WAVECC_FIRST_SEED and WAVECC_SEEDS choose other or more programs.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "driver/back_end.h"
#include "elf/code_object_reader.h"
#include "ir/print.h"
#include "runtime/emu/gpu.h"
#include "tests/back_end/one_thread.h"
#include "tests/back_end/random_module.h"

namespace wavecc::testing {
namespace {

constexpr uint32_t kThreads = 80;  // so that the last wave is not full

struct alignas(16) Arguments {
  const uint32_t* inputs = nullptr;
  uint32_t* outputs = nullptr;
  std::array<uint32_t, 3> block_counts = {1, 1, 1};
  std::array<uint16_t, 122> group_sizes_and_rest = {kThreads, 1, 1};
};

struct alignas(4096) Page {
  std::array<uint8_t, 4096> bytes;
};

uint32_t setting(const char* name, uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

// Returns the fault's message, or nothing.
std::string launch(const std::vector<uint8_t>& file, const Arguments& arguments) {
  const elf::CodeObject object = elf::read_code_object(file);
  std::vector<Page> pages(object.image_size / sizeof(Page) + 1);
  auto* image = reinterpret_cast<uint8_t*>(pages.data());
  object.load({image, object.image_size}, reinterpret_cast<uintptr_t>(image));
  emu::Gpu gpu(*object.target, {.check = true, .stats_path = "", .threads = 1});
  for (const elf::Segment& segment : object.segments) {
    gpu.add_memory(image + segment.address, segment.memory_size,
                   segment.is_executable ? emu::Access::Code : emu::Access::ReadOnly);
  }
  gpu.add_memory(&arguments, sizeof arguments, emu::Access::ReadOnly);
  gpu.add_memory(arguments.inputs, kInputWords * sizeof(uint32_t), emu::Access::ReadOnly);
  gpu.add_memory(arguments.outputs, kThreads * sizeof(uint32_t));
  const elf::Kernel& kernel = object.kernels.at(0);
  const auto fault = gpu.dispatch({.kernel_name = kernel.name,
                                   .grid_size = {kThreads, 1, 1},
                                   .group_size = {kThreads, 1, 1},
                                   .private_segment_size = kernel.descriptor.private_segment_size,
                                   .kernel_object = reinterpret_cast<uintptr_t>(image + kernel.descriptor_address),
                                   .kernarg_address = reinterpret_cast<uintptr_t>(&arguments)});
  return fault ? fault->message : "";
}

void check_seed(uint32_t seed, const isa::Target& target) {
  SCOPED_TRACE("seed " + std::to_string(seed));
  std::mt19937 random(seed);
  std::vector<uint32_t> inputs(kInputWords);
  for (uint32_t& input : inputs) input = std::bit_cast<uint32_t>(1.0F) + random() % (1U << 24);
  std::vector<uint32_t> expected(kThreads);
  std::vector<uint32_t> actual(kThreads);
  ir::Module module = random_module(seed);
  const Arguments for_reference{inputs.data(), expected.data()};
  for (uint32_t thread = 0; thread < kThreads; ++thread) run_one_thread(module, &for_reference, thread, kThreads);

  const bool explains = setting("WAVECC_SEEDS", 0) == 1;
  driver::BackEndResult result;
  ir::PassRunner passes({.verifies = seed % 8 == 0});
  ASSERT_NO_THROW(result =
                      driver::run_back_end(module, driver::group_into_kin({{&target}})[0], passes,
                                           {.max_registers = seed % 3 == 0 ? 24U : 0U, .wants_listing = explains})[0]);
  const std::string story = explains ? ir::print(module) + result.listing : "";
  ASSERT_EQ(launch(result.code_object, {inputs.data(), actual.data()}), "") << story;
  EXPECT_EQ(actual, expected) << story;
}

class RandomIr : public ::testing::TestWithParam<const char*> {};

TEST_P(RandomIr, EachThreadComputesWhatItWouldAlone) {
  const uint32_t first = setting("WAVECC_FIRST_SEED", 0);
  for (uint32_t seed = first; seed < first + setting("WAVECC_SEEDS", 150) && !HasFailure(); ++seed) {
    check_seed(seed, *isa::find_target(GetParam()));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, RandomIr, ::testing::Values("gfx1100", "gfx1151", "gfx900", "gfx90a", "gfx942"),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace
}  // namespace wavecc::testing
