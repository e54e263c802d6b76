// Joins separately compiled modules into one.
#pragma once

#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

// Resolves declarations by name, keeps one copy of each Shareable definition and renames clashing Internal ones.
// What nothing defines stays a declaration. Throws InputError for a name with two External definitions.
Module link(std::vector<Module> modules);

// Rewrites a function's or variable's references after functions and variables have been renumbered.
struct SymbolNumbering {
  std::vector<uint32_t> functions;  // new index by old
  std::vector<uint32_t> globals;

  void apply(Function& function) const;
  void apply(Global& global) const;
};

}  // namespace wavecc::ir
