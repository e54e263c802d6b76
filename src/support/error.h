// The two ways a stage gives up. Both are exceptions, because the compiler also runs inside other programs.
#pragma once

#include <stdexcept>
#include <string>

#include "support/source_location.h"

namespace wavecc {

// The input cannot be handled. The driver prints the message as an error at `location`.
struct InputError : std::runtime_error {
  explicit InputError(const std::string& message, SourceLocation where = {})
      : std::runtime_error(message), location(where) {}

  SourceLocation location;
};

// One of our own invariants is broken.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

[[noreturn]] void fail_invariant(const char* what, const char* file, int line);

}  // namespace wavecc

// Checked in every build: stopping is always better than wrong code.
#define WAVECC_ASSERT(...) \
  (__builtin_expect(!(__VA_ARGS__), 0) ? ::wavecc::fail_invariant(#__VA_ARGS__, __FILE__, __LINE__) : void())
#define WAVECC_UNREACHABLE(why) ::wavecc::fail_invariant(why, __FILE__, __LINE__)
