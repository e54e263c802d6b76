// How the launcher core reports what it cannot do, and what has gone wrong on a GPU.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wavecc::hsa {

enum class ErrorKind : uint8_t {
  NoDevice,
  OutOfMemory,
  BadCodeObject,
  BadPtx,
  NoCompiler,
  NoCodeForTarget,
  BadLaunch,
  Faulted,
  NotSupported,
  Other
};

// The message is a sentence for the user, and says what to do where something can be done.
struct Error : std::runtime_error {
  Error(ErrorKind why, const std::string& message) : std::runtime_error(message), kind(why) {}

  ErrorKind kind;
};

// What stopped a GPU. It runs nothing more until it is reset, which a page fault on a card rules out.
enum class Fault : uint8_t { None, IllegalAddress, IllegalInstruction, Trap, Assertion, OutOfResources, Other };

std::string_view describe(Fault fault);

// Writes "wavecc: message" to the standard error.
void tell_user(std::string_view message);

}  // namespace wavecc::hsa
