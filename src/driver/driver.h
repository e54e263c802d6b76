// The wavecc command, as a function.
#pragma once

#include <span>
#include <string>

namespace wavecc::driver {

// `arguments` leave out the program's name; `root` holds our include and lib. Prints to stderr, and returns the exit
// status. With -run, the program replaces this process.
int run(std::span<const std::string> arguments, const std::string& root);

// The root of the installation that the running program is in.
std::string installation_root();

}  // namespace wavecc::driver
