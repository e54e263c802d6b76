// The text form, the verifier and the linker.
#include <gmock/gmock.h>

#include <string>

#include "ir/link.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "support/error.h"

namespace wavecc::ir {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Module parse_body(const std::string& text) { return parse(std::string(kTextHeader) + "\n" + text); }

constexpr const char* kEverything = R"(wavecc-ir 3
flush_f32_denormals
variable @"odd name\0a" internal constant size 24 align 8 immutable bytes 01ff pointer 8 @helper 0 pointer 16 @tile -4
variable @tile shareable shared size 0 align 16 dynamic

kernel @main(): void external max_threads 64 {
  argument "out" offset 0 size 8 align 8 pointer restrict
  slot $0 size 12 align 4
b0:
  %0: ptr = load arguments constant align 8
  %1: i32 = thread_id #1
  memcpy $0, @"odd name\0a", i64 12 align 4
  jump b1
b1: unroll -1
  %2: i32 = phi b0: i32 -1, b1: %3
  %3: i32 = add %2, %1 nsw nuw
  %4: f32 = call @helper, f32 0.10000000149011612, f64 0x7ff0000000000000
  %5: f32 = machine v_rcp_f32 %4
  store %0, %3 global s8 volatile
  atomic_store %0, %3 #2 global align 4 release
  %6: i1 = slt %3, i32 undefined
  branch %6, b1, b2
b2:
  return
}

function @helper(f32, f64): f32 internal noinline {
b0:
  return p0
}

function @elsewhere(): void external {
}
)";

TEST(TextForm, PrintsWhatItParsed) { EXPECT_EQ(print(parse(kEverything)), kEverything); }

TEST(TextForm, SurvivesBeingCutShortAnywhere) {
  const std::string whole = kEverything;
  size_t refused = 0;
  for (size_t length = 0; length < whole.size(); ++length) {
    try {
      parse(whole.substr(0, length));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, whole.size() * 9 / 10);
}

TEST(TextForm, RefusesOtherVersions) {
  EXPECT_THAT([] { parse("wavecc-ir 7\n"); }, ThrowsMessage<InputError>(HasSubstr("another version")));
}

// The shuffle in the arm is among the lanes that take it, and the last among all that entered.
TEST(TextForm, GivesMasksToTheSyncsOfVersion1) {
  EXPECT_EQ(print(parse(R"(wavecc-ir 1
function @f(i32): i32 external {
b0:
  %odd: i1 = ne p0, i32 0
  branch %odd, b1, b2
b1:
  %some: i32 = shuffle p0, i32 2
  %active: i32 = ballot %odd
  jump b2
b2:
  %all: i32 = ballot %odd #1
  return %all
}
)")),
            R"(wavecc-ir 3

function @f(i32): i32 external {
b0:
  %0: i32 = ballot i1 1
  %1: i1 = ne p0, i32 0
  branch %1, b1, b2
b1:
  %2: i32 = ballot i1 1
  %3: i32 = shuffle_sync %2, p0, i32 2
  %4: i32 = ballot %1
  jump b2
b2:
  %5: i32 = ballot_sync %0, %1
  return %5
}
)");
}

TEST(TextForm, LetsTheSyncsOfVersion1MeetInBothArms) {
  EXPECT_EQ(print(parse(R"(wavecc-ir 1
function @f(i32): i32 external {
b0:
  %odd: i1 = ne p0, i32 0
  branch %odd, b1, b2
b1:
  %left: i32 = shuffle p0, i32 2
  %alone: i32 = shuffle %left, i32 4
  return %alone
b2:
  %right: i32 = shuffle p0, i32 3
  return %right
}
)")),
            R"(wavecc-ir 3

function @f(i32): i32 external {
b0:
  %0: i32 = ballot i1 1
  %1: i1 = ne p0, i32 0
  branch %1, b1, b2
b1:
  %2: i32 = ballot i1 1
  %3: i32 = shuffle_sync %0, p0, i32 2
  %4: i32 = shuffle_sync %2, %3, i32 4
  return %4
b2:
  %5: i32 = shuffle_sync %0, p0, i32 3
  return %5
}
)");
}

TEST(TextForm, RefusesVersion1WhoseArmsMetOnlyOnceInlined) {
  const auto module = [](const std::string& attribute) {
    return "wavecc-ir 1\nfunction @swap(i32): i32 internal " + attribute + R"( {
b0:
  %other: i32 = shuffle p0, i32 1
  return %other
}
function @f(i32): i32 external {
b0:
  %odd: i1 = ne p0, i32 0
  branch %odd, b1, b2
b1:
  %left: i32 = call @swap, p0
  return %left
b2:
  %right: i32 = call @swap, i32 7
  return %right
}
)";
  };
  EXPECT_THROW(parse(module("")), InputError);
  EXPECT_NO_THROW(parse(module("noinline")));
}

TEST(Verifier, NamesEachFault) {
  const std::pair<const char*, const char*> kFaults[] = {
      {"%0: i32 = add p0, i64 1\nreturn", "wrong types"},
      {"%0: i32 = add p0\nreturn", "wrong number of operands"},
      {"%0: i32 = add %1, p0\n%1: i32 = add p0, p0\nreturn", "does not dominate"},
      {"%0: i32 = add p0, %7\nreturn", "no value"},
      {"%0: i32 = add p0, p0", "terminator"},
      {"return p0", "wrong types"},
      {"store $3, p0\nreturn", "names nothing"},
      {"jump b0", "entry has predecessors"},
      {"jump b4", "no block b4"},
      {"branch i1 1, b1, b1\nb1:\nreturn", "once"},
      {"jump b1\nb1:\n%0: i32 = phi b1: p0\nreturn", "predecessors"},
      {"branch i1 1, b1, b2\nb1:\n%0: i32 = add p0, p0\njump b2\nb2:\n%1: i32 = add %0, p0\nreturn",
       "does not dominate"},
  };
  for (const auto& [body, message] : kFaults) {
    const std::string text = std::string("function @f(i32) {\nb0:\n") + body + "\n}\n";
    EXPECT_THAT([&] { parse_body(text); }, ThrowsMessage<InputError>(HasSubstr(message))) << body;
  }
}

std::string linked(const std::string& first, const std::string& second) {
  std::vector<Module> modules;
  modules.push_back(parse_body(first));
  modules.push_back(parse_body(second));
  return print(parse(print(link(std::move(modules)))));
}

TEST(Linker, ResolvesDeclarationsAndKeepsInternalNamesApart) {
  const std::string text = linked(
      "variable @own internal global size 4 align 4\nfunction @f(ptr) {\n}\n"
      "kernel @k() {\nb0:\ncall @f, @own\nreturn\n}\n",
      "variable @own internal global size 8 align 4\nfunction @f(ptr) {\nb0:\nstore p0, @own\nreturn\n}\n");
  EXPECT_THAT(text, HasSubstr("call @f, @own\n"));
  EXPECT_THAT(text, HasSubstr("store p0, @own.1\n"));
  EXPECT_THAT(text, HasSubstr("@own.1 internal global size 8"));
}

TEST(Linker, KeepsOneShareableDefinitionAndRefusesTwoExternalOnes) {
  const std::string shareable = "function @f() shareable {\nb0:\nreturn\n}\n";
  EXPECT_THAT(linked(shareable, shareable), Not(HasSubstr("@f.")));
  const std::string external = "function @f() external {\nb0:\nreturn\n}\n";
  EXPECT_THAT([&] { linked(external, external); }, ThrowsMessage<InputError>(HasSubstr("more than one file")));
}

}  // namespace
}  // namespace wavecc::ir
