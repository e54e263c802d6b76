// Formatting the records of device printf.
#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <variant>

#include "runtime/hsa/services.h"

namespace wavecc::hsa {
namespace {

using Argument = std::variant<int64_t, double, const char*>;

std::string format(const std::vector<Argument>& arguments) {
  std::vector<uint64_t> words;
  for (const Argument& argument : arguments) {
    if (const auto* integer = std::get_if<int64_t>(&argument)) words.push_back(*integer);
    if (const auto* real = std::get_if<double>(&argument)) words.push_back(std::bit_cast<uint64_t>(*real));
    if (const auto* text = std::get_if<const char*>(&argument)) {
      const size_t start = words.size();
      words.resize(start + std::strlen(*text) / 8 + 1);
      std::memcpy(&words[start], *text, std::strlen(*text));
    }
  }
  return format_message(words);
}

TEST(Messages, FormatAsCDoes) {
  EXPECT_EQ(format({"[%+05d] [%-4u] %#x", -42, 7, 255}), "[-0042] [7   ] 0xff");
  EXPECT_EQ(format({"%u %lld %zu %hhd %hu", -1, INT64_MIN, -1, 200, -1}),
            "4294967295 -9223372036854775808 18446744073709551615 -56 65535");
  EXPECT_EQ(format({"%8.3lf %e %g %.f", 3.14159, 1e10, 0.5, 2.5}), "   3.142 1.000000e+10 0.5 2");
  EXPECT_EQ(format({"%s|%.2s|%c|100%%", "8 chars.", "cut", 'x'}), "8 chars.|cu|x|100%");
  EXPECT_EQ(format({"[%*d] [%*d] [%.*f]", 3, 1, -3, 2, 1, 0.25}), "[  1] [2  ] [0.2]");
}

TEST(Messages, SurviveBadFormatsAndShortRecords) {
  EXPECT_EQ(format({"%n %y %", 1}), "%n %y %");
  EXPECT_EQ(format({"%d [%s]"}), "0 []");
  EXPECT_EQ(format({}), "");
  EXPECT_EQ(format({0x6867666564636261}), "abcdefgh");
}

}  // namespace
}  // namespace wavecc::hsa
