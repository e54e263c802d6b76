// Translates a list of statements: scopes, declarations, labels, branches and guarded instructions.
#pragma once

#include <functional>
#include <span>

#include "ptx/instruction.h"

namespace wavecc::ptx {

// Anything that is not supported, an instruction or a modifier, is an InputError that names it.
// `write_return` ends a block as `ret` does; without it, `ret` is such an error.
void translate_statements(Emitter& ir, Names& names, std::span<const Statement> statements, Volatility volatility,
                          const std::function<void()>& write_return = {});

// Gives a variable its storage, in the function or in the module, and its name in `scope`.
Symbol& declare_local(Emitter& ir, Scope& scope, const Variable& variable);
Symbol& declare(Scope& scope, const Variable& variable);
// All but the pointers among its initial values.
ir::Global make_global(const Variable& variable);

}  // namespace wavecc::ptx
