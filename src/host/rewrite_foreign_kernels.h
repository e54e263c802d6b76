// Launches of kernels that a file only declares. One may come from a .s file, whose stub knows no types.
#pragma once

#include <set>
#include <span>

#include "host/declarations.h"

namespace wavecc::host {

// The names that mean just one kernel, with no body, no template parameters and no default arguments.
std::set<const Identifier*> find_foreign_kernels(std::span<const Declaration> declarations,
                                                 const DeclarationIndex& index);

}  // namespace wavecc::host
