// How code that runs inside another program finds the wavecc that it came with.
#pragma once

#include <string>

namespace wavecc {

// The folder above lib/dynamic, if we are in a shared library there. Otherwise the wavecc that the program was built
// against, or failing that, the one on PATH. Empty if none is there.
std::string find_installation();

}  // namespace wavecc
