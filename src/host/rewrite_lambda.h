// Turns an extended lambda into a __wavecc::Closure, whose type tells the device pass what the host compiler knows of
// the lambda's surroundings.
#pragma once

#include "host/declarations.h"
#include "host/host_text.h"
#include "host/sites.h"

namespace wavecc::host {

// `holder` is the function or variable in whose text the lambda stands, and `number` its place among the unit's sites.
// Fills in `site`, unless the lambda is one that no kernel can take: that stays an ordinary lambda.
void rewrite_lambda(HostText& text, const DeclarationIndex& index, const Declaration& holder, const Token* introducer,
                    size_t number, LambdaSite& site);

}  // namespace wavecc::host
