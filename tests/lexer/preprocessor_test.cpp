// The preprocessor, from text to tokens or to diagnostics.
#include "lexer/preprocessor.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <string>
#include <utility>

#include "lexer/literal.h"
#include "support/error.h"
#include "support/file.h"

namespace wavecc {
namespace {

using testing::HasSubstr;

std::string joined(TokenArray tokens) {
  std::string text;
  for (const Token& token : tokens.first(tokens.size() - 1)) text.append(text.empty() ? "" : " ").append(token.text());
  return text;
}

struct Fixture {
  explicit Fixture(PreprocessorOptions options = {})
      : preprocessor(std::move(options), sources, identifiers, diagnostics) {}

  // The tokens with a space between each pair, or else the diagnostics.
  std::string run(const std::string& source, const std::string& path = "t.cu") {
    try {
      tokens = preprocessor.preprocess_text(path, source);
    } catch (const InputError& error) {
      diagnostics.error(error.location, "{}", error.what());
    }
    return diagnostics.has_errors() ? diagnostics.render() : joined(tokens);
  }

  SourceManager sources;
  IdentifierTable identifiers;
  Diagnostics diagnostics{sources};
  Preprocessor preprocessor;
  TokenArray tokens;
};

struct Case {
  std::string source;
  std::string expected;
};

TEST(Preprocessor, Lexes) {
  const Case cases[] = {
      {"a+++++b<<=c->*d...e<=>f", "a ++ ++ + b <<= c ->* d ... e <=> f"},
      {"k<<<1,2>>>()", "k << < 1 , 2 >> > ( )"},
      {"a<::b> c<:0:> <% %>", "a < :: b > c <: 0 :> <% %>"},
      {"1'000 1e+3f 0x1p-2 .5 1.2.3 0xe+1", "1'000 1e+3f 0x1p-2 .5 1.2.3 0xe+1"},
      {"R\"x(a\")\n// b)x\" u8\"s\" L'\\''", "R\"x(a\")\n// b)x\" u8\"s\" L'\\''"},
      {"#define P \"d\"\n\"%\"P \"s\"_x", "\"%\" \"d\" \"s\"_x"},
      {"a/**/b /*/ c */ d // e \\\n f\ng", "a b d g"},
      {"ab\\\ncd +\\\n= 1\\  \r\n2 /\\\n/ x", "abcd += 12"},
      {"\xef\xbb\xbf#define A 1\r\nA // \xe9\xd6\xd0\r\n/* \xff */ A", "1 1"},
      {"#define A 1\rA\r", "1"},
  };
  for (const auto& [source, expected] : cases) EXPECT_EQ(Fixture().run(source), expected) << source;
}

TEST(Preprocessor, ExpandsMacros) {
  const Case cases[] = {
      {"#define a a b\n#define b a\na b", "a a a b"},
      {"#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g"},
      {"#define f(x) [x]\nf f\n(1) f(f(2))", "f [ 1 ] [ [ 2 ] ]"},
      {"#define id(x) x\n#define self id(self)\nid(self)", "self"},
      {"#define E\n#define later(m) m E\n#define f() 1\n#define scan(x) x\nlater(f)() scan(later(f)())", "f ( ) 1"},
      {"#define s(x) #x\ns( a  +/**/\"\\n\"\n'\"') s()", "\"a + \\\"\\\\n\\\" '\\\"'\" \"\""},
      {"#define c(a,b,d) a##b##d\nc(1,2,3) c(,4,5) c(6,,7) c(,,) c(<,<,=)", "123 45 67 <<="},
      {"#define N 4\n#define c(a,b) a##b\n#define x(a,b) c(a,b)\nc(v,N) x(v,N) c(N,)", "vN v4 4"},
      {"#define p(f,...) g(f,##__VA_ARGS__)\np(a) p(a,b,c)", "g ( a ) g ( a , b , c )"},
      {"#define p(rest...) g(rest)\np() p(1,(2,3))", "g ( ) g ( 1 , ( 2 , 3 ) )"},
      {"#define E\n#define o(a,...) a##__VA_OPT__(x,) #__VA_OPT__(a)\no(q) o(q,E) o(q,1)", "q \"\" q \"\" qx , \"q\""},
      {"#define f(x) x\nf(1\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"},
      {"__COUNTER__ __COUNTER__\n__LINE__\n#line 70 \"x.y\"\n__LINE__ __FILE__", "0 1 2 70 \"x.y\""},
      {"#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1"},
      {"#define N 4\n#pragma unroll N\n#pragma omp x\n_Pragma(\"nounroll\")",
       "#pragma unroll 4 end of pragma #pragma unroll 1 end of pragma"},
  };
  for (const auto& [source, expected] : cases) EXPECT_EQ(Fixture().run(source), expected) << source;
}

TEST(Preprocessor, EvaluatesConditions) {
  for (const char* condition :
       {"-1 < 0 && -1 > 0u", "-7 / 2 == -3 && -7 % 2 == -1", "(1 << 40) == 0x100'0000'0000 && -8 >> 1 == -4",
        "1 || 1 / 0", "(0 ? 1 / 0 : 2) == 2", "0xffffffff > -1", "'a' == 97 && '\\xff' < 0", "not unknown and true",
        "defined __device__ && defined(__CUDACC__) && !defined(nothing)", "__CUDA_ARCH__ >= 300", "HAS(__linux) + 1",
        "__has_include(<stdio.h>) && !__has_include(\"nowhere.h\")", "__cplusplus == 201703L",
        "__has_cpp_attribute(nodiscard) && !__has_builtin(__nothing)", "(-9223372036854775807 - 1) / -1 < 0"}) {
    EXPECT_EQ(Fixture().run(formatted("#define HAS(x) x\n#if {}\nyes\n#else\nno\n#endif", condition)), "yes")
        << condition;
  }
  EXPECT_EQ(
      Fixture().run("#if 0\n#if 1\n#else\n#endif\ndon't /*\n#endif */ R\"(\n#endif)\"\n#elif 1\na\n#elif 1/0\n#endif"),
      "a");
}

TEST(Preprocessor, LocatesErrors) {
  const Case cases[] = {
      {"\n  #include \"absent.h\"", "t.cu:2:12: error: 'absent.h' file not found"},
      {"#error can't", "t.cu:1:2: error: #error can't"},
      {"a /* b", "t.cu:1:3: error: unterminated /* comment"},
      {"#ifdef A\n", "t.cu:1:2: error: unterminated conditional"},
      {"#if 1\n#else\n#else\n#endif", "t.cu:3:2: error: #else after #else"},
      {"#if 1 +\n#endif", "t.cu:1:2: error: expected a value"},
      {"#inclde <x>", "invalid preprocessing directive '#inclde'"},
      {"#define f(a,b)\nf(1)", "t.cu:2:1: error: too few arguments for macro 'f'"},
      {"#define f(a)\nf(1", "t.cu:2:1: error: unterminated use of macro 'f'"},
      {"#define f(a) #b\nf(1)", "t.cu:1:14: error: '#' is not followed"},
      {"#define f(a) a##+\nf(x)", "pasting 'x' and '+'"},
      {"void f() { (]", "t.cu:1:13: error: expected ')'"},
      {"#if " + std::string(5000, '(') + "\n#endif", "nested too deeply"},
      {"#define w(x) x x x x x x x x\nw(w(w(w(w(w(w(w(w(w(w(1)))))))))))", "error: macros expand to more than"},
  };
  for (const auto& [source, expected] : cases) {
    EXPECT_THAT(Fixture({.most_macro_tokens = 20'000}).run(source), HasSubstr(expected));
  }
}

TEST(Diagnostics, ShowTheLineAndTheMacro) {
  EXPECT_EQ(Fixture().run("#define CLOSE )\n\tx = 1 CLOSE;"),
            "t.cu:2:8: error: extraneous ')'\n"
            "    2 |         x = 1 CLOSE;\n"
            "      |               ^~~~~\n"
            "t.cu:1:15: note: expanded from macro 'CLOSE'\n"
            "    1 | #define CLOSE )\n"
            "      |               ^\n");
}

TEST(Diagnostics, StopAtTheLimit) {
  Fixture fixture;
  std::string source;
  for (int i = 0; i < 30; ++i) source += "#error again\n";
  EXPECT_THROW(fixture.run(source), CompilationStopped);
  EXPECT_EQ(fixture.diagnostics.error_count(), DiagnosticOptions().error_limit);
  EXPECT_THAT(fixture.diagnostics.render(), testing::EndsWith("too many errors; stopping now\n"));
}

TEST(Preprocessor, MarksPackedRecordsAndBrackets) {
  Fixture fixture;
  fixture.run("#pragma pack(push, 2)\nstruct { ( ) }\n#pragma pack(pop)\nunion");
  EXPECT_EQ(fixture.tokens[0].pragma_pack, 2);
  EXPECT_EQ(fixture.tokens[1].closer(), &fixture.tokens[4]);
  EXPECT_EQ(fixture.tokens[5].pragma_pack, 0);
}

class Headers : public testing::Test {
 protected:
  Headers() {
    for (const char* name : {"a", "b", "ours", "ours/wavecc", "ours/wavecc/std", "ours/wavecc/device"}) {
      ::mkdir(folder_.file(name).c_str(), 0700);
    }
    write("ours/wavecc/prelude.h", "#define OURS 1\n");
    write("ours/wavecc/c_macros.h", "");
    write("ours/wavecc/library.index",
          "wavecc library index 2\nalpha\twavecc/device/one.h\nbeta\twavecc/device/one.h\nbeta\twavecc/device/two.h\n");
    write("ours/wavecc/device/one.h", "one OURS USERS __OPTION\n#define INNER 2\n");
    write("ours/wavecc/device/two.h", "two INNER\n");
  }

  void write(const std::string& name, std::string_view text) const { write_file(folder_.file(name), text); }
  PreprocessorOptions options() const {
    return {.built_in_folder = folder_.file("ours"),
            .include_folders = {folder_.file("a"), folder_.file("b")},
            .macros = {{"__OPTION=3"}, {"USERS=4"}}};
  }
  std::string run(const std::string& source) const { return Fixture(options()).run(source, folder_.file("t.cu")); }

  TemporaryFolder folder_;
};

TEST_F(Headers, AreSearchedInOrder) {
  write("x.h", "beside");
  write("a/x.h", "first\n#include_next <x.h>");
  write("b/x.h", "second");
  write("a/cmath", "users");
  write("ours/wavecc/std/cmath", "device");
  EXPECT_EQ(run("#include \"x.h\"\n#define X <x.h>\n#include X\n#include <cmath>\n#include <iostream>"),
            "beside first second device");
}

TEST_F(Headers, AreReadOnceIfTheySaySo) {
  write("a/once.h", "#pragma once\nonce");
  write("a/guard.h", "#ifndef G\n#define G\nguard\n#endif\n");
  write("a/half.h", "#ifndef H\n#define H\n#endif\nhalf");
  EXPECT_EQ(run("#include <once.h>\n#include \"b/../a/once.h\"\n#include <guard.h>\n#include <guard.h>\n#undef G\n"
                "#include <guard.h>\n#include <half.h>\n#include <half.h>"),
            "once guard guard half half");
}

struct OneAnswerHost final : HostEnvironment {
  int64_t answer(const std::string& question) override { return question == "__has_builtin(known)" ? 1 : 0; }
};

TEST_F(Headers, ComeFromTheHostsFoldersWithItsMacros) {
  OneAnswerHost host;
  host.macros = "HOSTS 5\n";
  host.folders = {folder_.file("b"), folder_.file("ours"), folder_.file("a")};
  write("a/x.h", "second");
  write("b/x.h", "first\n#include_next <x.h>");
  write("a/cmath", "#if __has_builtin(known) && !__has_builtin(other)\nHOSTS\n#endif");
  write("ours/wavecc/std/cmath", "stand-in");
  PreprocessorOptions with_host = options();
  with_host.headers = HeaderSet::host;
  with_host.host = &host;
  EXPECT_EQ(Fixture(with_host).run("#include <x.h>\n#include <cmath>"), "first second 5");
}

TEST_F(Headers, ThatAreBriefGiveWayWhenTheyFallShort) {
  PreprocessorOptions brief = options();
  brief.headers = HeaderSet::brief;
  EXPECT_EQ(Fixture(brief).run("plain"), "plain");
  EXPECT_THROW(Fixture(brief).run("#include <vector>"), NeedsFullHeaders);
}

TEST_F(Headers, NeverHaveAnErrorPassedOver) {
  write("a/picky.h", "#include <unistd.h>\n#if _POSIX_VERSION < 1\n#error old\n#endif\nread");
  EXPECT_THAT(run("#include <picky.h>"), HasSubstr("#error old"));
}

TEST_F(Headers, ThatIncludeThemselvesAreStopped) {
  write("a/loop.h", "#include <loop.h>");
  EXPECT_THAT(run("#include <loop.h>"),
              testing::AllOf(HasSubstr("In file included from"), HasSubstr("nested more than")));
}

TEST_F(Headers, OfTheLibraryLoadOnceAndIgnoreTheUsersMacros) {
  Fixture fixture(options());
  EXPECT_EQ(fixture.run("#undef OURS\n#define one broken\nUSERS"), "4");
  auto load = [&](std::string_view name) {
    std::string text;
    for (const TokenArray part : fixture.preprocessor.load_library_parts(fixture.identifiers.intern(name))) {
      text += joined(part) + ';';
    }
    return text;
  };
  for (const char* absent : {"a", "alph", "b", "gamma"}) EXPECT_EQ(load(absent), "");
  EXPECT_EQ(load("alpha"), "one 1 USERS 3;");
  EXPECT_EQ(load("beta"), "two 2;");
  EXPECT_EQ(load("beta"), "");
}

TEST(Literals, Numbers) {
  using enum NumberType;
  const struct {
    const char* text;
    NumberType type;
    double value;
  } cases[] = {{"2147483647", int_, 2147483647},
               {"2147483648", long_, 2147483648},
               {"0x8000'0000", unsigned_int, 2147483648},
               {"017uLL", unsigned_long_long, 15},
               {"0b101lu", unsigned_long, 5},
               {"0x1.8p1f", float_, 3},
               {"09.5", double_, 9.5},
               {"1e-45f", float_, 0x1p-149},
               {"4.9e-324", double_, 0x1p-1074},
               {"1e-60f", float_, 0},
               // Rounding to double first would land on the tie, and then go down.
               {"1.00000005960464477539062500001f", float_, 0x1.000002p0}};
  for (const auto& [text, type, value] : cases) {
    Fixture fixture;
    fixture.run(text);
    const NumberLiteral literal = decode_number(fixture.tokens[0]);
    EXPECT_EQ(literal.type, type) << text;
    EXPECT_EQ(literal.is_floating() ? literal.floating : static_cast<double>(literal.integer), value) << text;
  }
  for (const char* text : {"09", "1q", "1e", "0x", "0x1.0", "18446744073709551616", "1.0ff", "1f"}) {
    Fixture fixture;
    fixture.run(text);
    EXPECT_THROW(decode_number(fixture.tokens[0]), InputError) << text;
  }
}

TEST(Literals, CharactersAndStrings) {
  Fixture fixture;
  fixture.run("'\\377' 'ab' u'\\u20ac' \"\\x41\\102\\u00e9\" R\"(\\n)\" u\"\xf0\x9f\x98\x80\"");
  EXPECT_EQ(decode_character(fixture.tokens[0]).value, -1);
  EXPECT_EQ(decode_character(fixture.tokens[1]).value, 0x6162);
  EXPECT_EQ(decode_character(fixture.tokens[2]).value, 0x20ac);
  EXPECT_EQ(decode_string(fixture.tokens.subspan(3, 2)).bytes, "AB\xc3\xa9\\n");
  EXPECT_EQ(decode_string(fixture.tokens.subspan(5, 1)).bytes, std::string("\x3d\xd8\x00\xde", 4));
}

}  // namespace
}  // namespace wavecc
