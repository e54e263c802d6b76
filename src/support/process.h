// Running other programs. No shell is involved, so arguments arrive exactly as given.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc {

struct Command {
  std::vector<std::string> arguments;         // the first names the program, and is looked up on PATH
  std::vector<std::string> environment = {};  // NAME=VALUE, in addition to our own
  bool capture_output = false;                // otherwise the program shares ours
  bool capture_errors = false;
};

struct CommandResult {
  int status = 0;  // the exit code, or 128 plus the signal that ended the program
  std::string output;
  std::string errors;
};

// Waits for the program to end. Throws InputError if it cannot be started.
CommandResult run_command(const Command& command);

// Replaces this process. The first argument is the program's path. Throws InputError if it cannot be started.
[[noreturn]] void become_program(const std::vector<std::string>& arguments);

// The full path of a program on PATH.
std::optional<std::string> find_program(std::string_view name);

// The arguments as they would be typed into a shell, for people to read.
std::string quote_command(const std::vector<std::string>& arguments);

}  // namespace wavecc
