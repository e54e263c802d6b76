// Pairs what the host compiler produced with what the device pass has, instantiating kernel templates on the way.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "host/embedding.h"
#include "host/host_symbols.h"
#include "host/kernel_uses.h"
#include "host/rewrite.h"
#include "ir/ir.h"
#include "lexer/token.h"
#include "sema/unit.h"

namespace wavecc::host {

// The host compiler's view of a .cu file.
struct HostHalf {
  RewrittenSource source;
  HostSymbols symbols;
  std::function<std::string()> make_assembly;  // for LaunchOrigins; empty text if that fails
};

// The kernel for each of the host's stubs. Also instantiates the device variables that the host did. Throws InputError,
// or CompilationStopped after reporting errors. `host` must outlive the unit, which may ask where a kernel is launched.
std::vector<sema::Function*> find_kernels_of_stubs(const HostHalf& host, sema::Unit& unit,
                                                   std::span<const Token> device_tokens);

// Where the host compiler is not needed: the kernels that find_spelled_uses found.
std::vector<sema::Function*> specialize_spelled_uses(std::span<const SpelledUse> uses, sema::Unit& unit);

// Reports a kernel whose parameters the two compilers laid out differently. `module` is the unit, lowered.
std::vector<Registration> list_registrations(const HostHalf& host, std::span<sema::Function* const> kernels,
                                             sema::Unit& unit, const ir::Module& module);

}  // namespace wavecc::host
