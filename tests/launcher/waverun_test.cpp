// waverun, on clang's code objects.
#include "runtime/launcher/waverun.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <sstream>

#include "runtime/hsa/error.h"
#include "runtime/launcher/npy.h"
#include "support/error.h"
#include "support/file.h"
#include "tests/common/peer_compiler.h"

namespace wavecc::launcher {
namespace {

using ::testing::HasSubstr;

std::string npy_file(const std::string& header, size_t data_bytes) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(data_bytes, '\1');
}

class Waverun : public ::testing::Test {
 protected:
  static const std::string& code() {
    static const std::string bytes = testing::compile_with_clang("tests/launcher/kernels.cu", "gfx906");
    return bytes;
  }

  // The output, or the error. An '@' stands for the test's folder.
  std::string run(const std::string& line, const std::string& image = code()) {
    write_file(folder_.file("k.hsaco"), image);
    std::vector<std::string> words = {folder_.file("k.hsaco")};
    std::istringstream stream(line);
    for (std::string word; stream >> word; words.push_back(word))
      if (const size_t at = word.find('@'); at != std::string::npos) word.replace(at, 1, folder_.path() + "/");
    try {
      return waverun(words, settings_);
    } catch (const InputError& error) {
      return std::string("error: ") + error.what();
    } catch (const hsa::Error& error) {
      return std::string("error: ") + error.what();
    }
  }

  TemporaryFolder folder_;
  hsa::Settings settings_ = {.backend = hsa::Backend::Emulator};
};

TEST_F(Waverun, RunsOnTheTargetOfTheCodeAndSummarises) {
  EXPECT_EQ(run("saxpy --grid 4 --block=256 i32:1000 f32:2 f32[1000]=iota f32[1000]=ones"),
            "argument 3: f32[1000] = 0 1 2 3 ... 996 997 998 999  (min 0, max 999, sum 499500)\n"
            "argument 4: f32[1000] = 1 3 5 7 ... 1993 1995 1997 1999  (min 1, max 1999, sum 1000000)\n");
}

TEST_F(Waverun, PassesStructuresAndDynamicSharedMemory) {
  EXPECT_EQ(run("apply --grid 1 --block 3 --shared 12 {i8:-1,f64:10,i32[3]=iota,i16:0x10}"),
            "argument 1: i32[3] = 35 25 15  (min 15, max 35, sum 75)\n");
}

TEST_F(Waverun, ReadsAndWritesNumpyFiles) {
  run("saxpy --grid 1 --block 4 i32:4 f32:0.5 f32[4]=iota out:@x.npy:f32[2,2]");
  run("saxpy --grid 1 --block 4 i32:4 f32:0 f32[4] out:@y.npy:f32[4]=7");
  EXPECT_THAT(run("saxpy --grid 1 --block 4 i32:4 f32:2 in:@x.npy inout:@y.npy"), HasSubstr("f32[4] = 7 8 9 10"));
  EXPECT_THAT(summarise(parse_npy(read_file(folder_.file("y.npy")))), HasSubstr("f32[4] = 7 8 9 10"));
  EXPECT_THAT(read_file(folder_.file("x.npy")),
              HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2, ), }"));
}

TEST_F(Waverun, FindsAKernelByAnyOfItsNames) {
  for (const char* name : {"put<int>", "tools::put<int>", "tools::put<int>(int*,int)", "_ZN5tools3putIiEEvPT_S1_"})
    EXPECT_THAT(run(std::string(name) + " --grid 1 --block 1 i32[1] i32:-5"), HasSubstr("= -5")) << name;
  EXPECT_THAT(run(""), HasSubstr("tools::put<double>(double*, double)"));
}

TEST_F(Waverun, ExplainsMistakesAndTouchesNoFile) {
  const std::string signature = "saxpy(int, float, float const*, float*)";
  const std::string start = "saxpy --grid 1 --block 1 ";
  const std::string output = " out:@z.npy:f32[1]";
  const std::pair<std::string, std::string> cases[] = {
      {start + "i32:1" + output, "takes 4 arguments, not 2\nthe kernel is " + signature},
      {start + "i64:1 f32:1 f32[1]" + output, "it has 8 bytes, and the parameter has 4\nthe kernel is " + signature},
      {start + "i32:1 i32:1 f32[1]" + output, "the parameter's type is float"},
      {start + "i32:1 f32:1 u64:0" + output, "the parameter is a pointer"},
      {start + "i32:2147483648 f32:1 f32[1]" + output, "i32 cannot hold"},
      {start + "i32:1 f32:1e39 f32[1]" + output, "f32 cannot hold"},
      {start + "i32:1x f32:1 f32[1]" + output, "not a number"},
      {start + "i32:1 f32:1 f33[1]" + output, "not one of the types"},
      {start + "i32:1 f32:1 f32[-1]" + output, "not a length"},
      {start + "i32:1 f32:1 f32[4294967296,4294967296]" + output, "too large"},
      {start + "i32:1 f32:1 f32[99999999999]" + output, "does not fit"},
      {start + "i32:1 f32:1 f32[1]=random" + output, "after '='"},
      {start + "i32:1 f32:1 in:@absent.npy" + output, "absent.npy"},
      {start + "i32:1 f32:1" + output + " out:@absent/y.npy:f32[1]", "there is no folder"},
      {start + "i32:1 f32:1 null" + output, "stopped by an access to an illegal address"},
      {start + "--shared 65537 i32:1 f32:1 f32[1]" + output, "shared memory"},
      {"saxpy --grid 1 --block 33,32 i32:1 f32:1 f32[1]" + output, "at most 1024 threads"},
      {"saxpy --grid 0 --block 1 i32:1 f32:1 f32[1]" + output, "may be 0"},
      {"saxpy --grid 1,65536 --block 1 i32:1 f32:1 f32[1]" + output, "at most 65535 blocks along y"},
      {"saxpy --grid 1 i32:1 f32:1 f32[1]" + output, "both --grid and --block"},
      {"saxpy --grid 1,1,1,1", "X,Y,Z"},
      {"saxpy --fast", "unknown option"},
      {"daxpy", "there is no kernel 'daxpy'; the kernels are:\n  " + signature},
      {"put", "names 2 kernels"},
      {"apply " + std::string(100, '{') + std::string(100, '}'), "nested too deeply"},
  };
  for (const auto& [line, message] : cases) {
    EXPECT_THAT(run(line), HasSubstr(message)) << line;
    ASSERT_FALSE(file_exists(folder_.file("z.npy"))) << line;
  }
}

TEST_F(Waverun, SaysWhichTargetToAdd) {
  hsa::choose_device(settings_, "emu:gfx1151");
  EXPECT_THAT(run("put<int> --grid 1 --block 1 i32[1] i32:1"), HasSubstr("compile it with -arch=gfx1151"));
}

TEST_F(Waverun, TheCheckerSeesTheExactEndOfAnArray) {
  const std::string line = "saxpy --grid 1 --block 4 i32:4 f32:1 f32[3] f32[4]";
  EXPECT_THAT(run(line), HasSubstr("argument 4"));
  settings_.check = true;
  EXPECT_THAT(run(line), HasSubstr("error:"));
}

TEST_F(Waverun, SurvivesDamagedCodeObjects) {
  std::mt19937 random(1);
  const std::string line = "put<int> --grid 1 --block 1 i32[1] i32:1";
  for (size_t length = 0; length < code().size(); length += 211)
    EXPECT_THAT(run(line, code().substr(0, length)), HasSubstr("error: cannot use"));
  ::testing::internal::CaptureStderr();
  for (int round = 0; round < 300; ++round) {
    std::string damaged = code();
    for (int flip = 0; flip < 8; ++flip) damaged[random() % damaged.size()] = static_cast<char>(random());
    EXPECT_THAT(run(line, damaged), ::testing::AnyOf(HasSubstr("error: "), HasSubstr("argument 1")));
  }
  ::testing::internal::GetCapturedStderr();
}

TEST(Npy, RefusesDamagedFiles) {
  const auto header = [](const char* type, const char* order, const char* shape) {
    return std::string("{'descr': ") + type + ", 'fortran_order': " + order + ", 'shape': " + shape + "}";
  };
  const std::string good = npy_file(header("'>i2'", "True", "(3,)"), 6);
  EXPECT_THAT(summarise(parse_npy(good)), HasSubstr("i16[3] = 257 257 257"));
  for (size_t length = 0; length < good.size(); ++length) EXPECT_THROW(parse_npy(good.substr(0, length)), InputError);
  for (const std::string& bad :
       {header("'|O'", "False", "(3,)"), header("''", "False", "(3,)"), header("[('a', '<i2')]", "False", "(3,)"),
        header("'<i2'", "True", "(3, 1)"), header("'<i2'", "False", "(-3,)"), header("'<i2'", "False", "(4,)"),
        header("'<i2'", "False", "(9223372036854775811,)"), header("'<i2'", "0", "(3,)"),
        std::string("{'descr': '<i2'}")})
    EXPECT_THROW(parse_npy(npy_file(bad, 6)), InputError) << bad;
}

// For a long run, repeat it with --gtest_repeat=N --gtest_shuffle, which gives each round another seed.
TEST(Npy, SurvivesRandomDamage) {
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 1);
  const std::string good = npy_file("{'descr': '<f2', 'fortran_order': False, 'shape': (2, 3L), }", 12);
  const std::string likely = "0123456789(),'\"{}[]<>| fiubL";
  for (int round = 0; round < 5000; ++round) {
    std::string file = good;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits)
      file.replace(random() % file.size(), random() % 2, random() % 3,
                   random() % 2 ? likely[random() % likely.size()] : static_cast<char>(random()));
    try {
      const Array array = parse_npy(file);
      ASSERT_EQ(summarise(parse_npy(to_npy(array))), summarise(array));
    } catch (const InputError& error) {
      ASSERT_STRNE(error.what(), "");
    }
  }
}

TEST(Elements, EveryShortFloatSurvivesARoundTrip) {
  for (const char* name : {"f16", "bf16"}) {
    const ElementType& type = *find_element_type(name);
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
      const long double value = load_element(type, reinterpret_cast<const std::byte*>(&bits));
      uint32_t stored = 0;
      store_element(type, value, reinterpret_cast<std::byte*>(&stored));
      ASSERT_TRUE(std::isnan(value) || stored == bits) << name << ' ' << bits;
    }
  }
  const uint16_t largest_half = 0x7bff;
  EXPECT_EQ(load_element(*find_element_type("f16"), reinterpret_cast<const std::byte*>(&largest_half)), 65504);
  EXPECT_THROW(parse_element(*find_element_type("f16"), "65520"), InputError);
}

}  // namespace
}  // namespace wavecc::launcher
