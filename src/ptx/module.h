// Translates a whole module of PTX to IR.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.h"
#include "ptx/emitter.h"
#include "ptx/scanner.h"

namespace wavecc::ptx {

struct Translation {
  ir::Module module;
  // The functions of the device library that it declares under these names, and has to be linked with.
  std::vector<std::string> routines;
};

// Throws InputError.
Translation translate_module(const Text& text, const Options& options);

}  // namespace wavecc::ptx
