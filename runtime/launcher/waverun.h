// waverun, less its process.
#pragma once

#include <span>
#include <string>

#include "runtime/hsa/settings.h"

namespace wavecc::launcher {

// Does what the command line says, and returns the standard output. Throws InputError or hsa::Error, and then no
// file has been written unless writing is what failed.
std::string waverun(std::span<const std::string> words, const hsa::Settings& settings);

}  // namespace wavecc::launcher
