// The optimiser's entry. Whatever the level, it leaves IR that is legal for the back end (docs/ir.md).
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ir/ir.h"

namespace wavecc::isa {
struct Target;
}

namespace wavecc::opt {

struct Options {
  unsigned level = 3;    // 0 inlines, promotes locals and legalises; anything higher runs every pass
  bool verify = false;   // check the IR after every pass
  bool has_integer_addresses = false;  // as PTX has, which are worth turning back into pointers
  unsigned threads = 1;  // functions to work on at once; it must be 1 with `verify` or `after_pass`
  // Called after each pass with the function it ran on, or null after a pass over the whole module.
  std::function<void(std::string_view pass, const ir::Module& module, const ir::Function* function)> after_pass{};
};

// Keeps kernels, host-visible variables and what they reach; functions and variables are renumbered.
// Throws InputError for a program that cannot be compiled.
void optimise(ir::Module& module, const isa::Target& target, const Options& options = {});

// The names that `after_pass` may be given.
std::span<const std::string_view> pass_names();

}  // namespace wavecc::opt
